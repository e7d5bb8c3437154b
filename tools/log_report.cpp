#include "tools/log_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/counts.hpp"
#include "formats/online/log_file.hpp"

namespace trawl {

Exit check_log(const ModelPtr& model, const std::string& path, const MarkOptions& marks,
               bool any_start, Session& session) {
  constexpr std::uint64_t kMostListed = 50;
  const ModelPtr judge = judging_model(model);
  std::optional<LogChecker> checker;
  // A log is read only once, so stored marks count if the first line has them.
  online::read_log(path, origin_of(*judge), [&](const Suite& stored) -> LogChecker& {
    if (!checker)
      checker.emplace(judge, marks.resolve(judge->outline(), session, {{path, &stored}}).roles,
                      any_start, session.job());
    return *checker;
  });
  const std::vector<LoggedSession> sessions =
      checker ? checker->finish() : std::vector<LoggedSession>();
  if (sessions.empty()) throw InputError({path}, "the log has no step");

  Json results = Json::array();
  std::string text;
  std::uint64_t steps = 0, failed = 0, open = 0;
  for (const LoggedSession& one : sessions) {
    steps += one.steps_passed;
    results.push_back({{"name", one.name},
                       {"verdict", verdict_name(one.verdict)},
                       {"steps_passed", one.steps_passed}});
    if (one.verdict == Verdict::success) continue;
    ++(is_failure(one.verdict) ? failed : open);
    results.back().update({{"line", one.line}, {"input", one.input}, {"message", one.message}});
    if (failed + open > kMostListed) continue;
    text +=
        fmt::format("{}: {}\n  step {}{}: {}\n  {}\n", one.name, verdict_name(one.verdict),
                    one.steps_passed + 1, one.line > 0 ? fmt::format(", line {}", one.line) : "",
                    one.input.empty() ? "(no input)" : one.input, one.message);
  }
  if (failed + open > kMostListed)
    text += fmt::format("and {} more\n", failed + open - kMostListed);
  const std::uint64_t passed = sessions.size() - failed - open;
  text += fmt::format("{}, {} explained: {} passed, {} failed", counted(sessions.size(), "session"),
                      counted(steps, "step"), passed, failed);
  session.print({{"results", results},
                 {"tests", sessions.size()},
                 {"steps", steps},
                 {"passed", passed},
                 {"failed", failed},
                 {"complete", open == 0}},
                text);
  if (open > 0)
    return session.stopped(
        {Limit::size,
         fmt::format("{} may have begun in a state that was not tried", counted(open, "session"))});
  return failed > 0 ? Exit::failed : Exit::done;
}

}  // namespace trawl
