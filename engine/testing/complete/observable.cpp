#include "engine/testing/complete/observable.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/support/error.hpp"
#include "engine/support/memory.hpp"
#include "engine/testing/conformance/graph_system.hpp"
#include "engine/testing/conformance/suspension_automaton.hpp"

namespace trawl {
namespace {

// A state is the number of a belief.
class ObservableMachine final : public Model {
 public:
  ObservableMachine(const Graph& graph, const Roles& roles, Job& job) {
    GraphSystem system(graph, roles);
    SuspensionAutomaton automaton(system, job);
    Belief belief{{kInitialState}}, next;
    if (come_to_rest(automaton, belief) != "") {
      throw InputError("this criterion needs a model that gives no output before its first input");
    }
    number_of(belief);
    std::vector<SuspensionAutomaton::VisibleMove> moves;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows in the loop
    for (std::size_t source = 0; source < beliefs_.size(); ++source) {
      job.check();
      belief.clear();
      for (const StateId state : *beliefs_[source]) belief.push_back({state});
      names_.push_back(graph.state_name(belief[0].state));
      automaton.list_moves(belief, moves);
      std::set<TextId> inputs;
      for (const auto& move : moves) inputs.insert(move.arrow.input);
      inputs.erase(kNoText);
      for (const TextId input : inputs) {
        const std::string name(system.output_text(input));
        automaton.after_refusal(next = belief, input, nullptr);
        if (!next.empty()) refuse(name, "be taken or refused");
        automaton.after_input(belief, input, kNoText, next, nullptr);
        const std::optional<std::string> answer = come_to_rest(automaton, next);
        if (!answer) refuse(name, "get different answers");
        steps_.push_back({name, *answer});
        targets_.push_back(number_of(next));
      }
      first_steps_.push_back(steps_.size());
    }
  }

  const Outline& outline() const override { return outline_; }
  std::size_t state_words() const override { return 1; }
  std::vector<Word> initial_state() const override { return {0}; }
  std::unique_ptr<Expander> expander(Edges /*edges*/, std::uint64_t /*seed*/) const override {
    return std::make_unique<StepLister>(*this);
  }
  Step step(StepId id) const override { return steps_[id]; }
  void contents(StateView /*state*/, std::vector<Holding>& /*out*/) const override {}
  std::string state_name(StateView state) const override { return names_[state[0]]; }

 private:
  class StepLister final : public Expander {
   public:
    explicit StepLister(const ObservableMachine& machine) : machine_(machine) {}

    void expand(const Batch& batch, Successors& out) override {
      for (std::uint32_t i = 0; i < batch.size; ++i) {
        const StepId* bounds = &machine_.first_steps_[batch.states[i]];
        if (bounds[0] == bounds[1]) ++out.deadlocks;
        for (StepId id = bounds[0]; id < bounds[1]; ++id) *out.add(i, id) = machine_.targets_[id];
      }
    }

   private:
    const ObservableMachine& machine_;
  };

  // Takes the belief through its outputs and the silence after them. Returns the outputs, or
  // nothing if there could be others. A file's own marks give an input at most one.
  static std::optional<std::string> come_to_rest(SuspensionAutomaton& automaton, Belief& belief) {
    automaton.after_outputs(belief, "", nullptr);
    std::vector<SuspensionAutomaton::VisibleMove> moves;
    automaton.list_moves(belief, moves);
    std::erase_if(moves, [](const auto& move) { return move.arrow.is_input(); });
    std::string said;
    if (!moves.empty()) {
      const auto rests = [&](BelievedState one) { return automaton.rests(one.state); };
      if (moves.front().arrow.output != moves.back().arrow.output) return std::nullopt;
      if (std::ranges::any_of(belief, rests)) return std::nullopt;
      said = automaton.system().output_text(moves[0].arrow.output);
      automaton.after_outputs(belief, said, nullptr);
    }
    automaton.after_silence(belief);
    return belief.empty() ? std::nullopt : std::optional(said);
  }

  StateId number_of(const Belief& belief) {
    constexpr std::size_t kBetweenChecks = 1024, kBytesForBelief = 512;
    std::vector<StateId> states;
    for (const BelievedState one : belief) states.push_back(one.state);
    std::ranges::sort(states);
    const auto [entry, added] = numbers_.try_emplace(std::move(states), beliefs_.size());
    if (!added) return entry->second;
    beliefs_.push_back(&entry->first);
    if (beliefs_.size() % kBetweenChecks == 0) {
      require_memory(kBetweenChecks * (kBytesForBelief + belief.size() * sizeof(StateId)));
    }
    return entry->second;
  }

  [[noreturn]] void refuse(const std::string& input, const char* what) const {
    throw InputError(fmt::format(
        "this criterion needs a deterministic model, but in state '{}', with its internal steps, "
        "the input '{}' may {}; the coverage criteria, such as edges and switch, take any model",
        names_.back(), input, what));
  }

  Outline outline_{.kind = Outline::Kind::chart};
  std::map<std::vector<StateId>, StateId> numbers_;
  std::vector<const std::vector<StateId>*> beliefs_;
  std::vector<std::string> names_;
  std::vector<StepId> first_steps_{0};  // by belief, and then the end
  std::vector<Step> steps_;
  std::vector<StateId> targets_;  // by step
};

}  // namespace

Graph observable_graph(const Graph& graph, const Roles& roles, Job& job) {
  return build_graph(std::make_shared<ObservableMachine>(graph, roles, job), job);
}

}  // namespace trawl
