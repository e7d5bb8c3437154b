#include "engine/models/machine/machine.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "engine/model/outcomes.hpp"
#include "engine/model/state_codec.hpp"
#include "engine/support/random.hpp"
#include "engine/support/texts.hpp"

namespace trawl {
namespace {

// The arcs that leave each state, in the machine's order.
class ArcsBySource {
 public:
  explicit ArcsBySource(const Machine& machine)
      : first_(machine.states.size() + 2), arcs_(machine.arcs.size()) {
    for (const Machine::Arc& arc : machine.arcs) ++first_[arc.source + 2];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (std::uint32_t arc = 0; arc < arcs_.size(); ++arc) {
      arcs_[first_[machine.arcs[arc].source + 1]++] = arc;
    }
  }

  std::span<const std::uint32_t> operator[](std::size_t state) const {
    return {arcs_.data() + first_[state], arcs_.data() + first_[state + 1]};
  }

 private:
  std::vector<std::uint32_t> first_, arcs_;
};

class MachineExpander : public Expander {
 public:
  MachineExpander(const Machine& machine, const ArcsBySource& leaving)
      : machine_(machine), leaving_(leaving) {}

  void expand(const Batch& batch, Successors& out) override {
    for (std::uint32_t i = 0; i < batch.size; ++i) {
      const auto arcs = leaving_[batch.states[i]];
      if (arcs.empty()) ++out.deadlocks;
      for (const std::uint32_t arc : arcs) *out.add(i, arc) = machine_.arcs[arc].target;
    }
  }

 private:
  const Machine& machine_;
  const ArcsBySource& leaving_;
};

// Gives one outcome of each input of a stochastic machine.
class SamplingMachineExpander : public Expander {
 public:
  SamplingMachineExpander(const Machine& machine, const ArcsBySource& leaving, std::uint64_t seed)
      : machine_(machine), leaving_(leaving), random_(seed) {}

  void expand(const Batch& batch, Successors& out) override {
    for (std::uint32_t i = 0; i < batch.size; ++i) {
      const auto arcs = leaving_[batch.states[i]];
      if (arcs.empty()) ++out.deadlocks;
      const auto probability_of = [&](std::size_t at) { return machine_.probabilities[arcs[at]]; };
      for (std::size_t at = 0; at < arcs.size();) {
        const auto arc = arcs[take_outcome(at, arcs.size(), random_.fraction(), probability_of)];
        *out.add(i, arc) = machine_.arcs[arc].target;
      }
    }
  }

 private:
  const Machine& machine_;
  const ArcsBySource& leaving_;
  Random random_;
};

class MachineModel : public Model {
 public:
  explicit MachineModel(Machine machine) : machine_(std::move(machine)), leaving_(machine_) {
    values_.intern("");  // kPlainToken
    for (const Machine::Variable& variable : machine_.variables) {
      for (const std::string& value : variable.values) values_.intern(value);
    }
  }

  const Machine& machine() const { return machine_; }

  // Naming every arc takes as long as reading it, so it waits until someone asks.
  const Outline& outline() const override {
    std::call_once(outlined_, [this] { outline_ = make_outline(); });
    return outline_;
  }
  bool has_guesses() const override { return false; }
  bool is_restricted() const override { return false; }
  std::size_t state_words() const override { return 1; }
  std::vector<Word> initial_state() const override { return {machine_.initial}; }
  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const override {
    if (edges == Edges::sampled && !machine_.probabilities.empty()) {
      return std::make_unique<SamplingMachineExpander>(machine_, leaving_, seed);
    }
    return std::make_unique<MachineExpander>(machine_, leaving_);
  }

  Step step(StepId id) const override {
    const Machine::Arc& arc = machine_.arcs[id];
    Step step{machine_.inputs[arc.input], machine_.outputs[arc.output], {id}};
    step.entered = {arc.target};
    if (!machine_.rates.empty()) step.rate = machine_.rates[id];
    if (!machine_.weights.empty()) step.weight = machine_.weights[id];
    if (!machine_.probabilities.empty()) step.probability = machine_.probabilities[id];
    return step;
  }
  void contents(StateView state, std::vector<Holding>& out) const override {
    out.push_back({static_cast<std::uint32_t>(state[0]), kPlainToken, 1});
    for (std::uint32_t part = machine_.states.size(); const auto& variable : machine_.variables) {
      out.push_back({part++, values_.find(variable.values[state[0]]), 1});
    }
  }
  std::string value_text(ValueId value) const override { return values_[value]; }
  std::string state_name(StateView state) const override { return machine_.states[state[0]]; }
  std::string why_disabled(StateView state, std::uint32_t transition) const override {
    const std::uint32_t source = machine_.arcs[transition].source;
    return source == state[0] ? "" : "it leaves the state " + machine_.states[source];
  }
  std::unique_ptr<StateCodec> codec() const override {
    return numbered_states_codec(machine_.states.size());
  }

 private:
  Transition describe(const Machine::Arc& arc) const {
    const std::string& output = machine_.outputs[arc.output];
    Transition transition;
    const std::string_view pieces[] = {
        machine_.states[arc.source], " -",   machine_.inputs[arc.input],
        output.empty() ? "" : "/",   output, "-> ",
        machine_.states[arc.target]};
    for (const std::string_view piece : pieces) transition.name += piece;
    transition.reads = {arc.source};
    transition.writes = {std::min(arc.source, arc.target), std::max(arc.source, arc.target)};
    if (arc.source == arc.target) transition.writes.pop_back();
    return transition;
  }

  Outline make_outline() const {
    Outline outline{.kind = Outline::Kind::machine,
                    .inputs = machine_.inputs,
                    .start = {.output = machine_.start_output, .entered = {machine_.initial}},
                    .notes_entered = true};
    outline.transitions.reserve(machine_.arcs.size());
    for (const Machine::Arc& arc : machine_.arcs) outline.transitions.push_back(describe(arc));
    std::vector<std::pair<std::array<std::uint32_t, 3>, std::uint32_t>> sorted;
    for (std::size_t state = 0; state < machine_.states.size(); ++state) {
      outline.parts.push_back({machine_.states[state], Part::Kind::state});
      sorted.clear();
      for (const std::uint32_t id : leaving_[state]) {
        const Machine::Arc& arc = machine_.arcs[id];
        sorted.push_back({{arc.input, arc.output, arc.target}, id});
      }
      std::ranges::sort(sorted);
      for (std::size_t i = 1, copy = 1; i < sorted.size(); ++i) {
        copy = sorted[i].first == sorted[i - 1].first ? copy + 1 : 1;
        if (copy > 1) outline.transitions[sorted[i].second].name += fmt::format(" #{}", copy);
      }
    }
    for (const Machine::Variable& variable : machine_.variables) {
      outline.parts.push_back({variable.name, Part::Kind::variable});
    }
    outline.outputs_are_cubes = machine_.outputs_are_cubes;
    outline.own_roles = machine_.own_roles;
    outline.why_untestable = machine_.why_untestable;
    for (const std::uint32_t state : machine_.final_states)
      outline.proper_ends.push_back({{state, 1}});
    return outline;
  }

  Machine machine_;
  ArcsBySource leaving_;
  Texts values_;  // of the variables
  mutable std::once_flag outlined_;
  mutable Outline outline_;
};

}  // namespace

std::vector<bool> reachable_states(const Machine& machine) {
  const ArcsBySource leaving(machine);
  std::vector<bool> reached(machine.states.size());
  reached[machine.initial] = true;
  for (std::vector waiting{machine.initial}; !waiting.empty();) {
    const std::uint32_t state = waiting.back();
    waiting.pop_back();
    for (const std::uint32_t arc : leaving[state]) {
      const std::uint32_t target = machine.arcs[arc].target;
      if (!reached[target]) waiting.push_back(target);
      reached[target] = true;
    }
  }
  return reached;
}

ModelPtr make_model(Machine machine) { return std::make_shared<MachineModel>(std::move(machine)); }

const Machine* machine_of(const Model& model) {
  const auto* flat = dynamic_cast<const MachineModel*>(&model);
  return flat != nullptr ? &flat->machine() : nullptr;
}

}  // namespace trawl
