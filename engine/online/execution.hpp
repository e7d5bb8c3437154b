#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/online/briefing.hpp"
#include "engine/online/dialogue.hpp"
#include "engine/online/shown_behaviours.hpp"
#include "engine/online/system.hpp"
#include "engine/online/trace.hpp"
#include "engine/online/watch.hpp"
#include "engine/testing/conformance/verdict.hpp"

namespace trawl::online {

struct Result {
  Verdict verdict = Verdict::success;
  std::string message;
  History trace;  // after a failure, the last step holds what the model expects
  std::vector<std::uint32_t> violated = {};  // entries of the watchlist

  bool was_late = false;  // see TestReport

  // Of the step that failed.
  std::string given = {};  // what the system answered
  std::string field = {};  // what sets the failure apart from others there, such as "state.rate"
  std::vector<BehaviourId> behaviours = {};
  std::vector<std::uint32_t> transitions = {};
};

// Runs one test after another, on the system and the model at once. Without a system, the model
// answers for it. Each step returns whether the test can go on.
class Execution {
 public:
  // How a prepared step's output counts.
  enum class Outputs {
    expected,  // the system must give it, or another that the model allows in its place
    hints,     // the model alone judges
    loose,     // likewise, and a step that is no longer possible is adapted or left out
  };

  // The watchlist and the briefing may be null.
  Execution(Guide& guide, System* system, Watchlist* watchlist, Random& random,
            Briefing* briefing = nullptr);

  // Before begin(), for a saved test: fails it unless the model starts as the test expects.
  bool expect_at_start(std::optional<std::string_view> output);
  // `prepared` is the steps that will be given first.
  bool begin(std::span<const HistoryStep> prepared = {}, Outputs outputs = Outputs::hints) {
    return watched(reset(prepared, outputs));
  }
  bool take(const HistoryStep& step) { return watched(take_prepared(step)); }
  // A choice without a source must be refused.
  bool take(Tracker::Choice choice) {
    return watched(choice.move.source == kNoState ? give_refused(choice.input) : give(choice, {}));
  }
  // Where the interface states a silence: checks that no further event comes.
  void observe_silence();
  // Once for each test: tells the watchlist what the test has shown.
  void end();

  Tracker& tracker() { return tracker_; }
  // Since the test began, or since forget_shown(), which is for a belief of one state.
  const ShownBehaviours& shown() const { return shown_; }
  void forget_shown() { shown_.forget(tracker_.belief().front().point); }
  Result& result() { return result_; }
  // Null without an interface.
  Dialogue* dialogue() { return dialogue_ ? &*dialogue_ : nullptr; }
  // As the system last stated it.
  const std::string& version() const { return version_; }

 private:
  bool reset(std::span<const HistoryStep> prepared, Outputs outputs);
  bool take_prepared(HistoryStep step);
  const Tracker::Choice* adapted(const HistoryStep& step);
  void send(const Tracker::Choice& choice);
  Answer receive(TextId input);
  bool is_allowed(std::string_view expected, std::string_view output) const;
  bool finish_step(const Answer& answer);
  std::string describe_mismatch(TextId input, std::string_view output);
  bool watched(bool can_go_on);
  const Tracker::Choice* choice_for(const HistoryStep& step);
  bool give(Tracker::Choice choice, const HistoryStep& prepared);
  bool give_refused(TextId input);
  bool judge_start(const Answer& answer);
  bool open(const HistoryStep& prepared, Answer answer);
  bool answer_first();
  void note_place();
  void record(HistoryStep step);
  bool has_other_answers(const Tracker::Choice& choice);
  bool fail_output(const Tracker::Choice& choice, const Answer& answer);
  bool fail_adapter(const Answer& answer);
  bool stop(Verdict verdict, std::string message);

  Guide& guide_;
  ObservedModel& model_;
  ModelGraph& graph_ = model_.graph;
  System* system_;
  Random& random_;
  ShownBehaviours shown_;
  Watchlist* watchlist_;
  std::unique_ptr<Watch> watch_;  // null if nothing is watched
  Tracker tracker_;
  Briefing* briefing_;
  std::optional<Dialogue> dialogue_;
  std::string version_;
  Result result_;
  std::uint64_t place_ = 0;  // see HistoryStep
  bool on_course_ = false;   // the prepared steps still say what must happen
  bool heeds_models_ = true, is_loose_ = false;
};

}  // namespace trawl::online
