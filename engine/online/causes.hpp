#pragma once

#include <exception>
#include <map>
#include <string>
#include <vector>

#include "engine/online/shrinker.hpp"
#include "engine/testing/suite.hpp"

namespace trawl::online {

// One fault fails many tests. This groups them, and shrinks only a failure with a new *symptom*:
// its verdict, the operation or transition at which it shows, and the field that differs.
//
// A fault that corrupts the state can show in many operations. So two shrunk tests also count as
// one cause if the last step of one shows its symptom after the other's earlier steps, or if, with
// the same verdict and field, a longer one has all the operations of one with three steps or more.
class Causes {
 public:
  struct Cause {
    std::string symptom;  // the first that it had, which names it
    // Of its shortest test.
    Suite test;
    Result failure;  // without the trace
  };

  Causes(Guide& guide, Shrinker& shrinker, Retracer& retracer)
      : guide_(guide), shrinker_(shrinker), retracer_(retracer) {}

  // `stopped` gets the LimitReached, if shrinking was stopped. The result lasts until the next
  // call.
  const Cause& cause_of(Result failure, const std::string& test, std::exception_ptr& stopped);

 private:
  std::string symptom_of(const Result& failure);
  std::string_view operation_of(const HistoryStep& step);
  std::vector<std::string> operations_in(const History& trace);
  bool has_same_cause(const Result& failure, const Cause& known);
  bool shows_after(const History& earlier, const Result& last);

  Guide& guide_;
  Shrinker& shrinker_;
  Retracer& retracer_;
  std::vector<Cause> causes_;
  std::map<std::string, std::size_t> by_symptom_;
  std::map<std::string, int> shrunk_to_others_;  // by symptom
};

}  // namespace trawl::online
