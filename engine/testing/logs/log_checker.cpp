#include "engine/testing/logs/log_checker.hpp"

#include <fmt/core.h>

#include "engine/graph/model_graph.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/timing.hpp"
#include "engine/testing/logs/log_follower.hpp"

namespace trawl {
namespace {

void start_anywhere(const ModelPtr& model, LogFollower& follower, Job& job) {
  constexpr std::uint64_t kMostStates = 200'000;
  const Outline& outline = model->outline();
  if (has_timers(outline))
    throw InputError(
        "a log of a chart with timers must begin at the start, unless an interface names a clock");
  const std::uint64_t most = outline.is_flat() || job.max_states() != JobOptions().max_states
                                 ? job.max_states()
                                 : kMostStates;
  ModelGraph graph(model, {}, {.bytes = SIZE_MAX});
  StateId next = 0;
  for (; next < graph.size() && graph.size() <= most; ++next) {
    job.check();
    for (const Arrow& arrow : graph.arrows(next)) graph.target(next, arrow);
  }
  follower.lacks_starts = next < graph.size() || samples_inputs(outline);
  follower.starts.clear();
  for (StateId state = 0; state < graph.size(); ++state) {
    const StateView words = graph.packed(state);
    follower.starts.push_back({graph.model(), {words.begin(), words.end()}});
  }
}

}  // namespace

struct LogChecker::Open {
  std::size_t number = 0;
  LogFollower::Possibilities now;
  std::optional<LogEntry> held;  // further events may still join it
  std::optional<double> began;
};

LogChecker::LogChecker(const ModelPtr& model, const Roles& roles, bool any_start, Job& job)
    : job_(job),
      follower_(model->outline().is_interfaced ? follow_commands(model)
                                               : follow_steps(model, roles, job)) {
  if (any_start) start_anywhere(model, *follower_, job);
}

LogChecker::~LogChecker() = default;

void LogChecker::add(LogEntry entry) {
  job_.check();
  std::unique_ptr<Open>& session = open_[entry.session];
  if (!session) {
    session = std::make_unique<Open>(Open{sessions_.size(), follower_->starts});
    sessions_.push_back({entry.session});
  }
  if (entry.time) {
    session->began = session->began.value_or(*entry.time);
    *entry.time -= *session->began;
  }
  std::optional<LogEntry>& held = session->held;
  if (held && entry.input.empty() && !entry.refused && follower_->join(*held, entry)) return;
  if (held) take(*session, *held);
  held = std::move(entry);
}

void LogChecker::take(Open& session, const LogEntry& entry) {
  LoggedSession& result = sessions_[session.number];
  if (result.verdict != Verdict::success) return;
  const auto [verdict, message] = follower_->follow(session.now, entry, result.steps_passed == 0);
  if (verdict == Verdict::success) {
    ++result.steps_passed;
    return;
  }
  session.now = {};
  result = {result.name, verdict, result.steps_passed, entry.line, entry.input, message};
  if (!follower_->lacks_starts) return;
  result.verdict = Verdict::inconclusive;
  result.message +=
      fmt::format("; but the model has more states than the {} that were tried as the start",
                  follower_->starts.size());
}

void LogChecker::end_session(const std::string& name) {
  const auto session = open_.find(name);
  if (session == open_.end()) return;
  if (const std::optional<LogEntry>& held = session->second->held) take(*session->second, *held);
  open_.erase(session);
}

std::vector<LoggedSession> LogChecker::finish() {
  while (!open_.empty()) end_session(std::string(open_.begin()->first));
  return std::move(sessions_);
}

}  // namespace trawl
