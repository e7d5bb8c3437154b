#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/model/zone.hpp"
#include "engine/testing/logs/log_checker.hpp"

namespace trawl {

// Takes the states that explain a session past its next entry.
class LogFollower {
 public:
  struct Possibility {
    bool operator==(const Possibility&) const = default;

    ModelPtr packing;
    std::vector<Word> state;
    double time = 0;   // on an interface's clock, since the session began
    Zone timers = {};  // of a chart without one
  };
  using Possibilities = std::vector<Possibility>;
  struct Failure {
    Verdict verdict = Verdict::success;
    std::string message = {};
  };

  virtual ~LogFollower() = default;

  virtual Failure follow(Possibilities& now, const LogEntry& entry, bool is_first) = 0;
  // Adds to the entry the events of a later one, if they are part of its answer.
  virtual bool join(LogEntry& entry, const LogEntry& later) = 0;

  Possibilities starts;
  bool lacks_starts = false;  // a session may begin anywhere, and these are not all states
};

std::unique_ptr<LogFollower> follow_steps(const ModelPtr& model, const Roles& roles, Job& job);
std::unique_ptr<LogFollower> follow_commands(const ModelPtr& model);

}  // namespace trawl
