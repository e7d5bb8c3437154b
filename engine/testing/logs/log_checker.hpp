#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/duration.hpp"
#include "engine/model/model.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/job.hpp"
#include "engine/testing/conformance/verdict.hpp"

// Checks what a system did. Unlike a test, a log chooses nothing: it passes if any run of the model
// explains it. Each session is a run of its own, and keeps only the states that explain it so far,
// so a log may be endless.
namespace trawl {

// What is absent is not checked.
struct LogEntry {
  std::string session;
  std::string input;  // empty for outputs that come by themselves
  std::optional<std::string> output = {};
  bool refused = false;
  std::string model = {};             // as in a TestStep
  std::optional<Duration> wait = {};  // likewise
  std::optional<double> time = {};    // in the units of an interface's clock
  std::size_t line = 0;
};

struct LoggedSession {
  std::string name;
  Verdict verdict = Verdict::success;
  std::uint64_t steps_passed = 0;
  // Of the step that no run explains. The rest of the session is not checked.
  std::size_t line = 0;
  std::string input = {}, message = {};
};

class LogFollower;

class LogChecker {
 public:
  // With `any_start` a session may begin in any reachable state.
  LogChecker(const ModelPtr& model, const Roles& roles, bool any_start, Job& job);
  ~LogChecker();

  void add(LogEntry entry);
  // The system starts again, and so does a further session of that name.
  void end_session(const std::string& name);
  // Ends all sessions. They are in the order in which they began.
  std::vector<LoggedSession> finish();

 private:
  struct Open;

  void take(Open& session, const LogEntry& entry);

  Job& job_;
  std::unique_ptr<LogFollower> follower_;
  std::map<std::string, std::unique_ptr<Open>> open_;
  std::vector<LoggedSession> sessions_;
};

}  // namespace trawl
