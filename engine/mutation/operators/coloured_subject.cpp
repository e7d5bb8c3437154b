// All mutants of a coloured net are compiled into one net, as spare transitions, so they share its
// declarations, its tokens and all that was evaluated for one of them. A mutant only says which
// transitions may fire.
//
// A net that can only be simulated makes its draws from the name of its state. A mutant must not
// fail a test just because it draws other numbers, so it keeps the state in which the original
// would be, its shadow, and draws as that does. These are common random numbers.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/enough_draws.hpp"
#include "engine/model/not_explorable.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/models/coloured/pooled_model.hpp"
#include "engine/mutation/operators/catalogue.hpp"
#include "engine/mutation/operators/coloured_operators.hpp"
#include "engine/mutation/operators/kinds.hpp"

namespace trawl::mutation {
namespace {

using coloured::Code;
using coloured::CompiledNet;
using coloured::Moves;

struct ColouredEdit {
  Description description;
  std::optional<std::uint32_t> transition;
  // What stands in for the transition, if anything. With no transition, it puts a new initial
  // marking on the emptied place of its arc.
  std::optional<std::uint32_t> spare;
};

class ColouredSubject final : public Catalogued<ColouredEdit>, private ColouredProposals {
 public:
  ColouredSubject(const ModelPtr& model, const CompiledNet& net, const Roles& roles, Job& job);

  // None if every outcome of a draw is listed.
  const std::optional<Draws>& draws() const { return draws_; }
  const coloured::CorePtr& core() const { return core_; }
  // Without marks a step's output shows its delays.
  ModelPtr timed_model() const override {
    return roles().marked() && core_->net.time != TimeMode::ignore && !draws_ ? model_ : nullptr;
  }
  std::uint32_t transition_count() const { return net_.transitions.size(); }
  // The one that a spare stands in for.
  std::uint32_t drawn_transition(std::uint32_t t) const {
    return t < transition_count() ? t : replaced_.at(t);
  }

  ModelPtr build(Changes changes) const override {
    coloured::Net built = net_;
    std::vector<std::uint32_t> omitted;
    for (const Change& change : changes) {
      const auto [description, transition, spare] = edit_of(change);
      if (!spare) {
        omitted.push_back(*transition);
      } else if (const auto& drawn = core_->net.source.transitions[*spare]; transition) {
        built.transitions[*transition] = drawn;
      } else {
        built.places[drawn.arcs.back().place].initial = drawn.arcs.back().inscription;
      }
    }
    std::ranges::sort(omitted, std::greater());
    for (const std::uint32_t t : omitted) built.transitions.erase(built.transitions.begin() + t);
    built.modules.clear();
    return coloured::make_model(std::move(built), settings_);
  }

 private:
  std::unique_ptr<Dynamics> dynamics() const override;

  std::optional<std::uint32_t> compiled(coloured::Net::Transition spare) try {
    return draft_->add_spare(std::move(spare));
  } catch (const InputError&) {
    return std::nullopt;
  }

  void replace(std::uint32_t transition, std::optional<coloured::Net::Transition> by,
               Description description) override {
    const auto spare = by ? compiled(std::move(*by)) : std::nullopt;
    if (spare) replaced_[*spare] = transition;
    if (spare || !by) add(transition, {std::move(description), transition, spare});
  }

  void mark(std::uint32_t place, std::string marking, Description description) override {
    using Kind = coloured::Net::Arc::Kind;
    const Kind kind = marking.empty() ? Kind::reset : Kind::output;
    coloured::Net::Transition setter{
        .arcs = {{kind, place, {std::move(marking), description.where}}},
        .instance = net_.places[place].instance};
    if (const auto spare = compiled(std::move(setter))) {
      add(transition_count() + place, {std::move(description), std::nullopt, spare});
    }
  }

  ModelPtr model_;
  coloured::Net net_;
  coloured::Settings settings_;
  std::optional<CompiledNet> draft_;  // while the spares are added
  coloured::CorePtr core_;
  std::optional<Draws> draws_;
  std::map<std::uint32_t, std::uint32_t> replaced_;  // by spare
};

// A state is the Code in each slot, and then those of its shadow if that differs.
class ColouredDynamics final : public Dynamics {
 public:
  explicit ColouredDynamics(const ColouredSubject& subject)
      : subject_(subject),
        core_(*subject.core()),
        net_(core_.net),
        stepper_(*subject.core(), subject.draws() ? Edges::sampled : Edges::every, 1) {}

  std::string become(Changes changes) override {
    swaps_.clear();
    views_.clear();
    view_differs_.clear();
    std::vector<Code> initial = core_.initial;
    for (const Change& change : changes) {
      const auto [description, transition, spare] = subject_.edit_of(change);
      if (transition) {
        swaps_.push_back({*transition, spare});
        continue;
      }
      const std::uint32_t place = net_.source.transitions[*spare].arcs.back().place;
      initial[place] = 0;
      go_to(bytes_of(initial));
      const std::vector only{*spare};
      if (subject_.draws()) stepper_.reseed(subject_.draws()->seed);
      const Moves& moves = stepper_.moves({&only, 1});
      for (const auto& [slot, code] : moves.writes_of(moves.list.at(0))) initial[slot] = code;
    }
    choose_transitions();
    return std::string(subject_.draws() ? with_shadow(initial, core_.initial) : bytes_of(initial));
  }

  void expand(StateId /*id*/, std::string_view state, LazyGraph& graph) override {
    if (subject_.draws()) return expand_drawn(state, graph);
    go_to(state);
    const Moves& moves = stepper_.moves(classes_);
    for (const Moves::Move& move : moves.list) {
      target_ = codes_;
      for (const auto& [slot, code] : moves.writes_of(move)) target_[slot] = code;
      const Arrow seen = label(move.step);
      graph.add(seen.input, seen.output, bytes_of(target_));
    }
  }

  // Where steps are local, the answer is the same for all states that agree on a few places.
  bool may_differ(StateId /*id*/, std::string_view state) override {
    read_bytes(state, codes_);
    const auto may_fire = [&](const Swap& swap) {
      return !is_idle(swap.transition) || (swap.spare && !is_idle(*swap.spare));
    };
    if (std::ranges::none_of(swaps_, may_fire)) return false;
    if (!stepper_.is_local()) return true;
    target_.clear();
    for (const std::uint32_t place : viewed_) target_.push_back(codes_[place]);
    const TextId view = views_.intern(bytes_of(target_));
    if (view == view_differs_.size()) {
      view_differs_.push_back(true);  // should the code fail
      go_to(state);
      view_differs_.back() =
          !std::ranges::all_of(swaps_, [&](auto& swap) { return acts_alike(swap); });
    }
    return view_differs_[view];
  }

  std::string name(std::string_view state) override {
    read_bytes(state.substr(0, state_bytes()), codes_);
    if (!namer_) {
      const coloured::Packing narrow(core_, std::vector(codes_.size(), false));
      namer_.emplace(subject_.core(), narrow.widest(core_));
    }
    return namer_->state_name(namer_->packing().pack(codes_));
  }

  std::size_t data_seen() override { return stepper_.bytes_seen(); }

 private:
  struct Swap {
    std::uint32_t transition;
    std::optional<std::uint32_t> spare;
  };

  std::size_t state_bytes() const { return core_.initial.size() * sizeof(Code); }

  static std::string_view with_shadow(std::vector<Code>& codes, const std::vector<Code>& shadow) {
    if (codes != shadow) codes.insert(codes.end(), shadow.begin(), shadow.end());
    return bytes_of(codes);
  }

  // Calls `visit(step, number of the draw)` for each different step, with its target in target_.
  template <class Visit>
  void draw_moves(std::string_view state, coloured::Stepper::PriorityClasses classes,
                  std::string_view shadow_name, const Visit& visit) {
    const Draws draws = subject_.draws().value_or(Draws());
    go_to(state);
    std::set<StepId> met;
    for (unsigned number = 0; number < draws.in_state; ++number) {
      stepper_.reseed(draws.seed_for(shadow_name, number));
      const Moves& moves = stepper_.moves(classes);
      for (const Moves::Move& move : moves.list) {
        if (!met.insert(move.step).second) continue;
        target_ = codes_;
        for (const auto& [slot, code] : moves.writes_of(move)) target_[slot] = code;
        visit(move.step, number);
      }
      if (!stepper_.reseed(draws.seed)) return;
    }
  }

  // The shadow takes the same step, or else one of the same transition and draw.
  void expand_drawn(std::string_view state, LazyGraph& graph) {
    const std::string_view own = state.substr(0, state_bytes());
    const std::string_view shadow = state.substr(state.size() - state_bytes());
    const std::string shadow_name = name(shadow);
    const auto keys_of = [&](StepId id, unsigned number) {
      const Step step = core_.steps[id];
      return std::array{
          step.input + '\0' + step.output,
          fmt::format("{} {}", subject_.drawn_transition(step.transitions[0]), number)};
    };
    std::map<std::string, std::vector<Code>> shadows;
    if (!swaps_.empty() || own != shadow) {
      draw_moves(shadow, net_.priority_classes, shadow_name, [&](StepId step, unsigned number) {
        for (const std::string& key : keys_of(step, number)) shadows.try_emplace(key, target_);
      });
    }
    draw_moves(own, classes_, shadow_name, [&](StepId step, unsigned number) {
      if (!shadows.empty()) {
        const auto [same, like] = keys_of(step, number);
        const auto next = shadows.find(shadows.contains(same) ? same : like);
        if (next != shadows.end()) with_shadow(target_, next->second);
      }
      const Arrow seen = label(step);
      graph.add(seen.input, seen.output, bytes_of(target_));
    });
  }

  void choose_transitions() {
    std::map<std::int64_t, std::vector<std::uint32_t>> by_priority;
    for (std::uint32_t t = 0; t < subject_.transition_count(); ++t) {
      const auto swap = std::ranges::find(swaps_, t, &Swap::transition);
      const auto chosen = swap == swaps_.end() ? std::optional(t) : swap->spare;
      if (chosen) by_priority[net_.transitions[*chosen].priority].push_back(*chosen);
    }
    classes_.clear();
    for (auto& [priority, members] : by_priority) classes_.push_back(std::move(members));
    // No operator joins a transition to a further place.
    viewed_.clear();
    for (const Swap& swap : swaps_) {
      for (const auto& arc : net_.source.transitions[swap.transition].arcs)
        viewed_.push_back(arc.place);
    }
    for (auto part = net_.part_of(0); part < net_.end_of_references(); ++part)
      viewed_.push_back(part);
  }

  void go_to(std::string_view state) {
    read_bytes(state, codes_);
    for (std::uint32_t slot = 0; slot < codes_.size(); ++slot) {
      if (stepper_.codes()[slot] != codes_[slot]) stepper_.set(slot, codes_[slot]);
    }
  }

  // It lacks a token, and has no say in how the clock moves.
  bool is_idle(std::uint32_t t) const {
    return (net_.effects & ml::kReadsTime) == 0 &&
           std::ranges::any_of(net_.transitions[t].required,
                               [&](auto place) { return codes_[place] == 0; });
  }

  bool acts_alike(const Swap& swap) {
    list_moves(swap.transition, before_);
    if (!swap.spare) return before_.empty();
    list_moves(*swap.spare, after_);
    return before_ == after_ && (before_.empty() || net_.transitions[swap.transition].priority ==
                                                        net_.transitions[*swap.spare].priority);
  }

  void list_moves(std::uint32_t transition, std::vector<std::uint32_t>& numbers) {
    numbers.clear();
    const Moves& moves = stepper_.moves_of(transition);
    for (const Moves::Move& move : moves.list) {
      const Arrow seen = label(move.step);
      numbers.insert(numbers.end(), {seen.input, seen.output, move.end_write - move.first_write});
      for (const auto& [slot, code] : moves.writes_of(move))
        numbers.insert(numbers.end(), {slot, code});
    }
  }

  Arrow label(StepId step) {
    if (step >= labels_.size()) labels_.resize(step + 1);
    if (labels_[step]) return *labels_[step];
    Step drawn = core_.steps[step];
    for (std::uint32_t& t : drawn.transitions) t = subject_.drawn_transition(t);
    return labels_[step].emplace(subject_.label_of(drawn));
  }

  const ColouredSubject& subject_;
  const coloured::Core& core_;
  const CompiledNet& net_;
  coloured::Stepper stepper_;
  std::vector<std::optional<Arrow>> labels_;  // by step
  std::optional<coloured::PooledModel> namer_;

  std::vector<Swap> swaps_;
  std::vector<std::vector<std::uint32_t>> classes_;
  std::vector<std::uint32_t> viewed_;  // the swapped transitions' places
  Texts views_;
  std::vector<bool> view_differs_;

  std::vector<Code> codes_, target_;
  std::vector<std::uint32_t> before_, after_;
};

ColouredSubject::ColouredSubject(const ModelPtr& model, const CompiledNet& net, const Roles& roles,
                                 Job& job)
    : Catalogued(job, roles), model_(model), net_(net.source), settings_(settings_to_rebuild(net)) {
  draft_.emplace(net_, settings_);
  for (const auto& [name, propose] : coloured_operators()) {
    begin_operator(name);
    propose(net_, *this);
  }
  core_ = std::make_shared<coloured::Core>(std::move(*draft_));
  draft_.reset();
  try {
    explore_original(std::make_unique<ColouredDynamics>(*this));
  } catch (const NotExplorable&) {
    draws_ = enough_draws(model, job);
    reference_.forget();
    reference_.drawn = true;
    explore_original(std::make_unique<ColouredDynamics>(*this));
  }
}

std::unique_ptr<Dynamics> ColouredSubject::dynamics() const {
  return std::make_unique<ColouredDynamics>(*this);
}

}  // namespace

std::unique_ptr<LazySubject> coloured_subject(const ModelPtr& model, const Roles& roles, Job& job) {
  const auto* net = dynamic_cast<const coloured::ColouredModel*>(model.get());
  return net != nullptr ? std::make_unique<ColouredSubject>(model, net->core()->net, roles, job)
                        : nullptr;
}

}  // namespace trawl::mutation
