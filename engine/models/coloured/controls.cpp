#include "engine/model/controls.hpp"

#include <algorithm>

#include "engine/models/coloured/obstacles.hpp"
#include "engine/models/coloured/parameters.hpp"
#include "engine/models/coloured/pooled_model.hpp"
#include "engine/models/coloured/stepper.hpp"
#include "engine/models/ml/colours/colour_data.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::coloured {
namespace {

// A trigger is a transition. Its variables are the transition's, and then the results of its code.
class NetControls final : public Controls {
 public:
  explicit NetControls(const PooledModel& model)
      : model_(model),
        core_(*model.core()),
        net_(core_.net),
        stepper_(core_, Edges::every, 1),
        current_(model.state_words()),
        shown_(net_.transitions.size()) {
    for (std::uint32_t id = 0; id < net_.transitions.size(); ++id) {
      const CompiledTransition& transition = net_.transitions[id];
      testing_.push_back(testing_conjuncts(net_, transition));
      Trigger& trigger = triggers_.emplace_back(Trigger{.name = net_.source.transitions[id].name,
                                                        .has_guard = !testing_[id].empty(),
                                                        .transitions = {id}});
      const ml::Variables free = free_variables(net_, transition);
      std::vector<ml::VariableId> all = transition.variables;
      if (transition.code) std::ranges::copy(transition.code->outputs, std::back_inserter(all));
      for (const ml::VariableId number : all) {
        const ml::Variable& variable = net_.program.variable(number);
        trigger.variables.push_back({ml::domain_of(*variable.colours, net_.program.words()),
                                     std::ranges::binary_search(free, number),
                                     std::ranges::binary_search(transition.plan.open, number)});
        trigger.variables.back().domain.name = variable.name;
      }
    }
  }

  void show(std::uint32_t trigger, const std::string& variable) override {
    const Trigger& own = triggers_[trigger];
    if (const auto* found = own.variable(variable))
      insert_sorted(shown_[trigger], found - own.variables.data());
  }

  void fire(StateView state, std::span<const Stimulus> stimuli, Rivals rivals,
            std::vector<Firing>& out, Inspection* inspection) override {
    go_to(state);
    given_.clear();
    stimulated_.clear();
    for (const Stimulus& stimulus : stimuli) {
      if (stepper_.is_candidate(stimulus.trigger) && give(stimulus))
        stimulated_.push_back(stimulus.trigger);
    }
    if (stimulated_.empty()) return;
    if (net_.priority_classes.size() > 1) {
      std::ranges::stable_sort(stimulated_, {},
                               [&](auto id) { return net_.transitions[id].priority; });
    }
    stepper_.give(given_);
    const Moves& moves = rivals == Rivals::all ? stepper_.moves() : stepper_.moves_now(stimulated_);
    for (const Moves::Move& move : moves.list) {
      Step step = core_.steps.bare(move.step, tokens_);
      const std::uint32_t id = step.transitions[0];
      if (std::ranges::count(stimulated_, id) == 0) continue;
      Firing& firing = out.emplace_back(Firing{id, move.step, std::move(step), {}, current_});
      model_.apply(moves.writes_of(move), firing.target.data());
      for (const std::uint32_t at : shown_[id])
        firing.values[triggers_[id].variables[at].domain.name] = datum(tokens_[at]);
    }
    if (inspection == nullptr) return;
    for (const std::uint32_t id : stimulated_) {
      for (const Binding& binding : stepper_.bindings_past_guard(id))
        inspect(id, binding, rivals == Rivals::all, *inspection);
    }
  }

  bool may_fire(StateView state, std::uint32_t trigger) override {
    go_to(state);
    return stepper_.is_candidate(trigger);
  }

  std::string why_disabled(StateView state, const Stimulus& stimulus) override {
    go_to(state);
    given_.clear();
    if (!give(stimulus)) return "a value is outside its colour set";
    stepper_.give(given_);
    return obstacle_to(stimulus.trigger, stepper_, core_);
  }

  std::string spell(const Stimulus& stimulus) override {
    tokens_.clear();
    for (const ml::VariableId id : net_.transitions[stimulus.trigger].variables) {
      const ml::Variable& variable = net_.program.variable(id);
      const auto given = stimulus.values.find(variable.name);
      const ml::Value value = given != stimulus.values.end()
                                  ? ml::colour_of(*variable.colours, *given, heap_)
                                  : ml::Value();
      const Datum simplest =
          triggers_[stimulus.trigger].variables[tokens_.size()].domain.simplest();
      tokens_.push_back(interpreter_.intern_variable(
          id, value ? value : ml::colour_of(*variable.colours, simplest, heap_)));
    }
    heap_.clear();
    return spelled(stimulus.trigger);
  }

  std::optional<Stimulus> read(std::string_view input) override {
    for (Stimulus stimulus; stimulus.trigger < triggers_.size(); ++stimulus.trigger) {
      if (read_binding(net_, triggers_[stimulus.trigger].name, net_.transitions[stimulus.trigger],
                       input, stimulus.values))
        return stimulus;
    }
    return std::nullopt;
  }

  // The clock is a stamp without a colour.
  Datum datum(ValueId value) override {
    const Token& token = core_.tokens[value];
    return token.colours != nullptr ? ml::datum_of(*token.colours, token.value)
                                    : Datum(token.stamp);
  }

  double next_moment(StateView state) override {
    go_to(state);
    return net_.time == TimeMode::ignore ? kNoMoment : stepper_.time_to_next_token();
  }

  void pass(std::vector<Word>& state, double time) override {
    go_to(state);
    stepper_.pass(time);
    state = current_ = model_.packing().pack(stepper_.codes());
  }

  bool reads_clock(std::uint32_t trigger) const override {
    return net_.time == TimeMode::absolute &&
           (net_.transitions[trigger].enabling_effects & ml::kReadsTime) != 0;
  }

 private:
  void go_to(StateView state) {
    model_.packing().follow(current_, state.data(),
                            [&](std::uint32_t slot, Code code) { stepper_.set(slot, code); });
  }

  // Returns false if a value is not in its variable's colour set.
  bool give(const Stimulus& stimulus) {
    const CompiledTransition& transition = net_.transitions[stimulus.trigger];
    if (stimulus.values.empty()) return true;
    std::vector<ml::Value> own(transition.variables.size());
    bool lacks_open = false;
    for (std::size_t at = 0; at < own.size(); ++at) {
      const ml::Variable& variable = net_.program.variable(transition.variables[at]);
      const auto given = stimulus.values.find(variable.name);
      const auto& known = triggers_[stimulus.trigger].variables[at];
      lacks_open |= given == stimulus.values.end() && known.is_open;
      if (given == stimulus.values.end()) continue;
      own[at] = ml::colour_of(*variable.colours, *given, heap_);
      if (!own[at] ||
          (known.is_free && !interpreter_.evaluator().contains(*variable.colours, own[at])))
        return false;
      if (!own[at].is_integer())
        own[at] =
            core_.tokens[interpreter_.intern_variable(transition.variables[at], own[at])].value;
    }
    heap_.clear();
    auto& starts = given_.emplace_back(Stepper::Given{stimulus.trigger}).starts;
    if (!lacks_open) starts.push_back(own);
    for (std::vector<ml::Value> start : lacks_open ? transition.samples : Binder::Starts()) {
      for (std::size_t at = 0; at < own.size(); ++at) start[at] = own[at] ? own[at] : start[at];
      const auto is_same = [&](const std::vector<ml::Value>& other) {
        return std::ranges::equal(
            start, other, [](auto a, auto b) { return a.bits() == b.bits() || ml::equal(a, b); });
      };
      if (std::ranges::none_of(starts, is_same)) starts.push_back(std::move(start));
    }
    return true;
  }

  // From `tokens_`.
  std::string spelled(std::uint32_t transition) const {
    Step step;
    core_.steps.spell_input(transition, tokens_, step);
    return std::move(step.input);
  }

  // Past the guard, an equation may have failed to give a variable its value.
  Decision::Truth truth_of(const ml::Expression& test) try {
    const auto is_bound = [&](ml::VariableId id) {
      return static_cast<bool>(interpreter_.binding()[id]);
    };
    if (!std::ranges::all_of(test.variables, is_bound)) return Decision::Truth::unknown;
    return interpreter_.evaluator().holds(test, interpreter_.binding()) ? Decision::Truth::yes
                                                                        : Decision::Truth::no;
  } catch (const InputError&) {
    return Decision::Truth::unknown;
  }

  void inspect(std::uint32_t id, const Binding& binding, bool spells, Inspection& inspection) {
    const CompiledTransition& transition = net_.transitions[id];
    ml::Evaluator& evaluator = interpreter_.evaluator();
    interpreter_.enter(id, binding.values);
    const bool passes = std::ranges::all_of(testing_[id], [&](const ml::Conjunct* conjunct) {
      return truth_of(conjunct->test) == Decision::Truth::yes;
    });
    CodeReadings& readings = inspection.readings;
    readings.push_back({CodeReading::Kind::guard, id});
    evaluator.note_readings_in(&readings);
    for (const ml::Conjunct* conjunct : testing_[id]) {
      for (const auto& condition : conjunct->conditions) {
        const Decision::Truth truth = truth_of(condition.test);
        readings.push_back({.kind = CodeReading::Kind::condition, .truth = truth});
      }
    }
    if (passes && !binding.fault) {
      for (const ml::Conjunct& conjunct : transition.guard.conjuncts) {
        if (std::ranges::count(testing_[id], &conjunct) == 0) truth_of(conjunct.test);
      }
      try {
        interpreter_.outcomes(id, binding.values);
      } catch (...) {
        evaluator.note_readings_in(nullptr);
        throw;
      }
    }
    evaluator.note_readings_in(nullptr);
    if (passes || !spells || binding.fault) return;
    tokens_.clear();
    for (const ml::Value value : binding.values)
      tokens_.push_back(interpreter_.intern_variable(transition.variables[tokens_.size()], value));
    inspection.rejected.push_back(spelled(id));
  }

  const PooledModel& model_;
  Core& core_;
  const CompiledNet& net_;
  Stepper stepper_;
  Interpreter& interpreter_ = stepper_.interpreter();
  std::vector<Word> current_;
  // By transition.
  std::vector<std::vector<std::uint32_t>> shown_;
  std::vector<std::vector<const ml::Conjunct*>> testing_;

  ml::Heap heap_;
  std::vector<Stepper::Given> given_;
  std::vector<std::uint32_t> stimulated_;
  std::vector<TokenId> tokens_;
};

}  // namespace

std::unique_ptr<Controls> PooledModel::controls() const {
  return core()->net.settings.controlled ? std::make_unique<NetControls>(*this) : nullptr;
}

}  // namespace trawl::coloured
