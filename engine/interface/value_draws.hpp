#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/interface/wiring.hpp"
#include "engine/support/random.hpp"

namespace trawl {

// Draws arguments, with a leaning to where faults lie: the ends of a range, small numbers, the
// numbers that the model's code has compared with, and values that the test has used before.
class ValueDraws {
 public:
  explicit ValueDraws(Random& random) : random_(random) {}

  // For the free parameters, or for all.
  Datum arguments(const Operation& operation, bool all = false);
  Datum value(const Domain& domain);
  // One of the numbers that the code has compared with, or a neighbour. None if it knows none.
  std::optional<double> known_number();

  void learn(const CodeReadings& readings);
  void learn(double number);
  // Makes the values in it, such as an id that the system has given, likelier for this test.
  void remember(const Datum& value);
  void begin_test();

 private:
  bool chance(double share) { return random_.fraction() < share; }
  double number(const Domain& domain, double usual);
  Datum fresh(const Domain& domain);

  Random& random_;
  std::vector<double> numbers_;
  std::map<std::string, std::vector<Datum>> used_;  // by parameter or field
  std::vector<Datum> told_;
};

}  // namespace trawl
