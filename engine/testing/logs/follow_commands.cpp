#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/interfaced_model.hpp"
#include "engine/testing/logs/log_follower.hpp"

namespace trawl {
namespace {

// For a model with an interface. The model's clock is taken to each entry's time, one due moment
// after another. A moment within the margin of the entry may lie before it or after.
class CommandFollower final : public LogFollower {
 public:
  explicit CommandFollower(const ModelPtr& model) {
    const std::shared_ptr<const Interface> interface = interface_of(*model);
    if (interface->clock) margin_ = static_cast<double>(interface->clock->margin());
    responder_ = std::make_unique<Responder>(without_interface(model), interface->exact());
    starts.push_back({model, model->initial_state()});
  }

  bool join(LogEntry& entry, const LogEntry& later) override {
    const bool is_apart = entry.time && later.time && *later.time > *entry.time + margin_;
    if (is_apart || entry.refused || (entry.input.empty() && !entry.output)) return false;
    Datum answer =
        entry.output ? answer_in(*entry.output) : Datum::object({{kPartialAnswer, true}});
    const Datum more = answer_in(later.output.value_or(""));
    if (!answer.is_object()) return false;
    for (const Datum& event : events_of(more)) answer["events"].push_back(event);
    entry.output = datum_text(answer);
    return true;
  }

  Failure follow(Possibilities& now, const LogEntry& entry, bool /*is_first*/) override {
    if (entry.time && !responder_->interface()->clock)
      throw InputError("a log's times need a clock in the model's interface");
    const std::optional<Call> call = responder_->read(entry.input);
    if (!call && !entry.input.empty())
      return {Verdict::invalid_event,
              "the interface has no command of this name with these parameters"};
    entry_ = &entry;
    given_ = entry.output ? answer_in(*entry.output) : Datum();
    if (given_.is_discarded()) return {Verdict::wrong_output, "the output is no JSON object"};
    failure_ = {Verdict::wrong_time, "the model gives no such event at this time"};
    met_.clear();
    next_.clear();
    for (Possibility& one : now) approach(std::move(one), call);
    now = std::move(next_);
    return now.empty() ? failure_ : Failure();
  }

 private:
  std::optional<Call> wait_for(double time) const {
    if (!responder_->interface()->has_waits()) return std::nullopt;
    return responder_->wait(static_cast<std::int64_t>(time));
  }

  // Where a wait without an event leads.
  Possibilities after_silence(const Possibility& from, double time) {
    if (time <= 0) return {from};
    Possibilities silent;
    for (Response& response :
         responder_->respond(from.state, wait_for(time).value(), Responder::Detail::answers).list) {
      const Datum& events = events_of(response.answer);
      if (events.empty()) {
        silent.push_back({from.packing, std::move(response.state), from.time + time});
      } else if (failure_.verdict == Verdict::wrong_time) {
        failure_.message =
            fmt::format("the model gives {} at time {} of the session, and the log does not",
                        datum_text(events), from.time + time);
      }
    }
    return silent;
  }

  void approach(Possibility start, const std::optional<Call>& call) {
    const double moment = std::floor(entry_->time.value_or(start.time));
    for (Possibilities open{std::move(start)}; !open.empty();) {
      WorkingFor::check();
      const Possibility from = std::move(open.back());
      open.pop_back();
      const std::optional<std::int64_t> due =
          entry_->time ? responder_->next_due(from.state) : std::nullopt;
      const double next = due ? from.time + static_cast<double>(*due) : Controls::kNoMoment;
      if (next - 1 >= moment - margin_) {
        for (const Possibility& there : after_silence(from, std::min(moment, next - 1) - from.time))
          take(there, call ? call : wait_for(0), 0);
      }
      if (next > moment + margin_) continue;
      if (!call && next >= moment - margin_)
        take(from, wait_for(next - from.time), next - from.time);
      std::ranges::move(after_silence(from, next - from.time), std::back_inserter(open));
    }
  }

  void take(const Possibility& from, const std::optional<Call>& call, double time) {
    const auto add = [&](Possibility one) {
      if (met_.emplace(one.state, one.time).second) next_.push_back(std::move(one));
    };
    const bool only_marks_time = entry_->input.empty() && !entry_->output;
    if (only_marks_time) return add(from);
    if (!call) return;
    const bool is_known = given_.is_object();
    Responses& responses = responder_->respond(from.state, *call, Responder::Detail::answers,
                                               is_known ? &given_ : nullptr);
    if (entry_->refused && responses.is_refused()) return add(from);
    if (entry_->refused || responses.list.empty()) {
      failure_ =
          entry_->refused
              ? Failure{Verdict::refused,
                        "the log has a refusal, and the model must take this command"}
              : Failure{Verdict::not_refused, "the system took a command that the model refuses"};
      return;
    }
    // A log that was made of a test has its waits as commands.
    if (responder_->operations()[call->operation].is_wait && !call->arguments.empty())
      time = call->arguments.front().get<double>();
    for (Response& response : responses.list) {
      const std::optional<Mismatch> mismatch =
          is_known ? difference(response.answer, given_) : std::nullopt;
      if (!mismatch) {
        add({from.packing, std::move(response.state), from.time + time});
      } else if (!entry_->input.empty() || !events_of(response.answer).empty()) {
        failure_ = {Verdict::wrong_output,
                    fmt::format("{}: the log has {}, and the model {}", mismatch->field,
                                mismatch->given, mismatch->modelled)};
      }
    }
  }

  std::unique_ptr<Responder> responder_;
  double margin_ = 0;

  // Of the present entry.
  const LogEntry* entry_ = nullptr;
  Datum given_;
  Failure failure_;
  std::set<std::pair<std::vector<Word>, double>> met_;
  Possibilities next_;
};

}  // namespace

std::unique_ptr<LogFollower> follow_commands(const ModelPtr& model) {
  return std::make_unique<CommandFollower>(model);
}

}  // namespace trawl
