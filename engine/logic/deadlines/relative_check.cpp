#include "engine/logic/deadlines/relative_check.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "engine/logic/replay.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/logic/vacuity.hpp"
#include "engine/model/relative_time.hpp"
#include "engine/model/timing.hpp"
#include "engine/model/walker.hpp"

namespace trawl {
namespace {

bool is_about_cycles(const Question& question) {
  return std::ranges::any_of(question.formula.nodes(), [](const Formula::Node& node) {
    return node.deadline || node.fairness || node.op == Formula::Op::exists_path;
  });
}

// `initial` can tell too, as the clock never comes back, and so can a token's value with a stamp.
bool can_tell_the_time(const Model& net, const Formula& formula) {
  const std::optional<std::uint32_t> clock = clock_of(net.outline());
  const auto code_reads_clock = [&](const std::string& text) {
    const std::optional<std::vector<std::uint32_t>> read = net.parts_read_by(text);
    return !read || std::ranges::count(*read, clock) != 0;
  };
  const auto reads_clock = [&](const Sum::Term& term) {
    const auto& [kind, part, value] = term.quantity;
    if (kind == Quantity::Kind::expression) return code_reads_clock(value);
    return part == clock || value.find('@') != std::string::npos;
  };
  return std::ranges::any_of(formula.nodes(), [&](const Formula::Node& node) {
    return node.op == Formula::Op::initial || std::ranges::any_of(node.sum.terms, reads_clock) ||
           (node.op == Formula::Op::predicate && code_reads_clock(node.text));
  });
}

// Null if the net, or what restricts it, needs the clock.
ModelPtr without_clock(const ModelPtr& model, const Model& net) {
  const auto* timed = dynamic_cast<const RelativeTime*>(&net);
  const Restriction* restriction = restriction_of(*model);
  if (timed == nullptr ||
      (restriction != nullptr &&
       (restriction->horizon || restriction->record.max_depth ||
        (restriction->constraint && can_tell_the_time(net, *restriction->constraint))))) {
    return nullptr;
  }
  ModelPtr relative = timed->with_relative_time();
  return relative ? restricted_like(*model, std::move(relative)) : nullptr;
}

// Both nets list their edges in one order. The trace stays as it is if rounding makes them differ.
void show_with_clock(const ModelPtr& model, const ModelPtr& relative, Trace& trace, Job& job) {
  Walker with(model), without(relative);
  Choices taken;
  for (const Trace::Move& move : trace.moves) {
    job.check();
    const auto has_step = [&](Walker& walker, std::size_t edge) {
      if (edge >= walker.edges().size()) return false;
      const Step step = walker.model()->step(walker.edges().labels()[edge]);
      return step.input == move.input && step.output == move.output;
    };
    const Successors& edges = without.edges();
    std::size_t edge = 0;
    while (edge < edges.size() && !(has_step(without, edge) &&
                                    without.model()->state_name(edges.state(edge)) == move.state))
      ++edge;
    if (edge == edges.size() || !has_step(with, edge)) return;
    without.take(edge);
    with.take(taken.emplace_back(edge));
  }
  Trace shown = trace_along(model, taken, job);
  shown.loop_start = trace.loop_start;
  shown.shortest = trace.shortest;
  shown.overrun = trace.overrun;
  trace = std::move(shown);
}

}  // namespace

Answers in_relative_time(const ModelPtr& model, const std::vector<Question>& questions,
                         const CheckOnModel& ask, Job& job) {
  const ModelPtr whole = whole_of(*model);
  const Model& net = whole ? *whole : *model;
  const ModelPtr relative =
      std::ranges::any_of(questions, is_about_cycles) ? without_clock(model, net) : nullptr;
  if (!relative) return ask(model, questions);

  std::vector<bool> needs_clock;
  std::vector<Question> with, without;
  for (const Question& question : questions) {
    const Premises* premises = question.formula.premises.get();
    needs_clock.push_back(can_tell_the_time(net, question.formula) ||
                          (premises != nullptr && can_tell_the_time(net, premises->written)));
    (needs_clock.back() ? with : without).push_back(question);
  }
  if (std::ranges::none_of(without, is_about_cycles)) return ask(model, questions);
  Answers found;
  try {
    found = ask(relative, without);
  } catch (const InputError&) {
    // A step may have set a stamp. Any other fault shows again.
    return ask(model, questions);
  }
  Answers answers = with.empty() ? Answers() : ask(model, with);
  if (found.stopped) answers.stopped = found.stopped;
  for (std::size_t i = 0, next = 0; i < questions.size(); ++i) {
    if (needs_clock[i]) continue;
    Answer& answer = *answers.list.insert(answers.list.begin() + i, std::move(found.list[next++]));
    if (answer.trace) show_with_clock(model, relative, *answer.trace, job);
    if (answer.standstill) show_with_clock(model, relative, *answer.standstill, job);
  }
  return answers;
}

}  // namespace trawl
