#include "engine/online/value_shrinker.hpp"

#include <algorithm>
#include <cmath>

#include "engine/interface/limits.hpp"

namespace trawl::online {
namespace {

using Fails = std::function<bool(const History&)>;

class ValueShrinker {
 public:
  ValueShrinker(Guide& guide, const History& trace, const Fails& fails)
      : responder_(guide.responder()),
        texts_(guide.graph().texts()),
        trace_(trace),
        fails_(fails) {}

  bool shrink() {
    bool any = join_waits();
    for (std::size_t at = 0; at < trace_.size(); ++at) {
      const std::optional<Call> call = call_at(at);
      if (!call) continue;
      std::vector<Knob> values;
      for_each_value(responder_.operations()[call->operation], call->arguments,
                     [&](const Knob& one) {
                       if (one.is_in_free_parameter) values.push_back(one);
                     });
      for (const Knob& value : values) any |= shrink_value(at, call->operation, value);
    }
    return any;
  }

 private:
  std::optional<Call> call_at(std::size_t at) {
    if (at >= trace_.size() || trace_[at].input == kNoText) return std::nullopt;
    return responder_.read(texts_[trace_[at].input]);
  }

  bool join_waits() {
    bool any = false;
    for (std::size_t at = 1; at < trace_.size(); ++at) {
      const std::optional<Call> first = call_at(at - 1);
      std::optional<Call> second = call_at(at);
      if (!first || !second || first->operation != second->operation ||
          !responder_.operations()[first->operation].is_wait || first->arguments.empty())
        continue;
      second->arguments.front() = first->arguments.front().get<std::int64_t>() +
                                  second->arguments.front().get<std::int64_t>();
      History candidate = trace_;
      candidate[at].input = texts_.intern(responder_.spell(*second));
      candidate.erase(candidate.begin() + at - 1);
      if (fails_(candidate)) any = true, --at;
    }
    return any;
  }

  // `everywhere` also changes the equal values at that place in the other steps.
  bool try_value(std::size_t at, const Knob& knob, const Datum& now, const Datum& value,
                 bool everywhere) {
    History candidate = trace_;
    std::size_t changed = 0;
    for (std::size_t other = 0; other < trace_.size(); ++other) {
      std::optional<Call> call = other == at || everywhere ? call_at(other) : std::nullopt;
      if (!call || !call->arguments.contains(knob.place) || call->arguments[knob.place] != now)
        continue;
      call->arguments[knob.place] = value;
      candidate[other].input = texts_.intern(responder_.spell(*call));
      ++changed;
    }
    return changed > (everywhere ? 1U : 0U) && fails_(candidate);
  }

  bool shrink_value(std::size_t at, std::uint32_t operation, const Knob& knob) {
    const Domain& domain = *knob.domain;
    std::optional<Call> call = call_at(at);
    if (!call || call->operation != operation || !call->arguments.contains(knob.place) ||
        domain.kind == Domain::Kind::record || domain.kind == Domain::Kind::tuple)
      return false;
    Datum now = call->arguments[knob.place];
    const auto takes = [&](const Datum& value) {
      // A wait of no time is one for silence, which is not simpler.
      if (value == now || (responder_.operations()[operation].is_wait && value == 0) ||
          !(try_value(at, knob, now, value, true) || try_value(at, knob, now, value, false)))
        return false;
      now = value;
      return true;
    };
    if (now == domain.simplest()) return false;
    if (takes(domain.simplest())) return true;
    if (domain.kind == Domain::Kind::choice || domain.kind == Domain::Kind::variant ||
        !domain.contains(now))
      return false;
    if (now == domain.nth(1)) return false;
    if (takes(domain.nth(1))) return true;
    // It halves the way between what fails and what passes.
    bool any = false;
    double passing = std::clamp(0.0, domain.low, domain.high), failing = knob.get(call->arguments);
    for (double middle = failing - std::copysign(1.0, failing - passing);
         std::abs(failing - passing) > 1; middle = std::trunc((passing + failing) / 2)) {
      if (middle == passing || middle == failing) break;
      Datum arguments = call->arguments;
      knob.set(arguments, middle);
      const bool still_fails = takes(arguments[knob.place]);
      if (!still_fails && !any) break;  // most failures need just their value, or any
      any |= still_fails;
      (still_fails ? failing : passing) = middle;
    }
    return any;
  }

  Responder& responder_;
  Texts& texts_;
  const History& trace_;
  const Fails& fails_;
};

// Where the model lists all inputs, a step may give way to a shorter or earlier one of its
// operation.
bool take_simpler_inputs(Guide& guide, Retracer& retracer, const History& trace,
                         const Fails& fails) {
  ModelGraph& graph = guide.graph();
  const auto key_of = [&](TextId input) {
    return std::pair(graph.texts()[input].size(), std::string_view(graph.texts()[input]));
  };
  bool any = false;
  for (std::size_t at = 0; at < trace.size(); ++at) {
    const HistoryStep step = trace[at];
    if (step.input == kNoText || step.refused ||
        guide.operation_in(step.input) == graph.texts()[step.input])
      continue;
    std::vector<TextId> simpler;
    for (const Arrow& arrow : graph.arrows(retracer.state_after(std::span(trace).first(at)))) {
      if (arrow.is_input() && guide.operation_in(arrow.input) == guide.operation_in(step.input) &&
          key_of(arrow.input) < key_of(step.input))
        simpler.push_back(arrow.input);
    }
    std::ranges::sort(simpler, {}, key_of);
    for (std::size_t next = 0; next < simpler.size(); next += 1 + next / 4) {
      History candidate = trace;
      candidate[at] = {.input = simpler[next], .model = step.model};
      if (!fails(candidate)) continue;
      any = true;
      break;
    }
  }
  return any;
}

}  // namespace

bool shrink_values(Guide& guide, Retracer& retracer, const History& trace, const Fails& fails) {
  return guide.graph().asks() ? ValueShrinker(guide, trace, fails).shrink()
                              : take_simpler_inputs(guide, retracer, trace, fails);
}

}  // namespace trawl::online
