#pragma once

#include <vector>

#include "engine/interface/wiring.hpp"

namespace trawl {

// Writes what a model does as the answer that a system should give. See answers.hpp.
class Observer {
 public:
  Observer(const Interface& interface, const Wiring& wiring, const Model& model, Controls& controls)
      : interface_(interface), wiring_(wiring), model_(model), controls_(controls) {}

  // Adds the step's reply and events.
  void add_step(const Firing& firing, Datum& answer);
  // The same for the output of a machine or a chart.
  void add_output(const std::string& output, Datum& answer);
  void add_state(StateView state, Datum& answer);

 private:
  Datum value_of(const Wiring::Observation& observation);

  const Interface& interface_;
  const Wiring& wiring_;
  const Model& model_;
  Controls& controls_;
  std::vector<Holding> held_;
  // Several fields often come from one record.
  ValueId last_token_ = kPlainToken;
  Datum last_value_;
};

}  // namespace trawl
