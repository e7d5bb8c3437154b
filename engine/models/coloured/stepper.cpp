#include "engine/models/coloured/stepper.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <xxhash.h>

#include "engine/models/coloured/token_rules.hpp"

namespace trawl::coloured {

StepId intern_step(StepTable::Worker& steps, Interpreter& interpreter, const CompiledNet& net,
                   std::uint32_t transition, const Binding& binding, const Outcome& outcome) {
  std::vector<TokenId> values(binding.values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] =
        interpreter.intern_variable(net.transitions[transition].variables[i], binding.values[i]);
  }
  values.insert(values.end(), outcome.results.begin(), outcome.results.end());
  return steps.intern(transition, values, outcome.given, outcome.probability, outcome.branches);
}

Stepper::Stepper(Core& core, Edges edges, std::uint64_t seed)
    : core_(core),
      net_(core.net),
      edges_(edges),
      varying_((net_.time == TimeMode::absolute ? ml::kReadsTime : 0) |
               (edges == Edges::sampled ? ml::kDraws : 0)),
      assigning_(edges == Edges::sampled && net_.references.assigns_others),
      interpreter_(core, edges, seed),
      binder_(core, interpreter_),
      editor_(core, interpreter_),
      steps_(core.steps),
      codes_(core.initial.size()),
      marking_(core.outline.parts.size()),
      fetched_(marking_.size()),
      rooms_(marking_.size()),
      candidates_(net_),
      totals_(net_.places.size()) {
  core.require_explorable(edges);
}

void Stepper::go_to(std::span<const Code> codes) {
  for (std::uint32_t slot = 0; slot < codes.size(); ++slot) set(slot, codes[slot]);
}

bool Stepper::is_local() const {
  return net_.time == TimeMode::ignore && !assigning_ && (net_.effects & varying_) == 0;
}

void Stepper::begin() {
  moves_.list.clear();
  moves_.writes.clear();
  if (binder_.should_forget(editor_.size() + evaluations_ - forgotten_)) {
    forgotten_ = evaluations_;
    arena_.clear();
    effects_.clear();
    binder_.clear();
    editor_.clear();
  }
}

void Stepper::restore_references() {
  std::vector<ml::Value>& stored = interpreter_.references();
  for (std::uint32_t number = 0; number < stored.size(); ++number) {
    const Multiset held = look_at(net_.part_of(number));  // empty if a proof has forgotten it
    stored[number] = held.empty() ? ml::Value() : core_.tokens[held.front().token].value;
  }
  if (assigning_) interpreter_.evaluator().set_assignments(core_.references.at(codes_.back()));
}

void Stepper::begin_draws(std::uint32_t transition, bool firing) {
  if (!seed_) return;
  const std::string& name = net_.source.transitions[transition].name;
  drew_ |= interpreter_.reseed(XXH3_64bits_withSeed(name.data(), name.size(), *seed_ + firing));
}

Multiset Stepper::look_at(std::uint32_t part) {
  if (std::exchange(fetched_[part], codes_[part]) != codes_[part]) {
    marking_[part] = core_.pool.at(part, codes_[part], rooms_[part]);
  }
  return marking_[part];
}

void Stepper::find_bindings(std::uint32_t transition, bool past_guard) {
  for (const std::uint32_t place : net_.transitions[transition].reads) look_at(place);
  found_.clear();
  const bool afresh = assigning_ || net_.transitions[transition].enabling_touches ||
                      (net_.transitions[transition].enabling_effects & varying_) != 0;
  begin_draws(transition, false);
  const auto given = std::ranges::find(given_, transition, &Given::transition);
  if (given == given_.end() && !past_guard)
    return binder_.find(transition, marking_, afresh, found_);
  binder_.find_from(given != given_.end() ? given->starts : Binder::Starts(), past_guard,
                    transition, marking_, found_);
}

bool Stepper::is_candidate(std::uint32_t transition) const {
  const auto marked = [&](std::uint32_t place) { return codes_[place] != 0; };
  return std::ranges::all_of(net_.transitions[transition].required, marked) &&
         std::ranges::none_of(net_.transitions[transition].inhibitors, marked);
}

const Moves& Stepper::moves_of(std::uint32_t transition) {
  begin();
  if (!is_candidate(transition)) return moves_;
  restore_references();
  find_bindings(transition);
  for (const BindingId binding : found_) fire({transition, binding}, {});
  return moves_;
}

double Stepper::clock() {
  return core_.clock_slot ? core_.tokens[look_at(*core_.clock_slot).front().token].stamp : 0;
}

// `offer` passes the candidates to consider(), most urgent first.
template <class Offer>
void Stepper::find_first(PriorityClasses priority_classes, Offer offer) {
  begin();
  restore_references();
  for (double now = clock(); now != kNever;) {
    if (core_.clock_slot) interpreter_.evaluator().set_time(now);
    enabled_.clear();
    first_ = {.now = now};
    offer();
    if (first_.time == now || (first_.time != kNever && !first_.reads_clock)) return;
    now = std::min(first_.time, next_tick(priority_classes, now));
  }
}

void Stepper::find_first() {
  find_first(net_.priority_classes, [&] {
    for (std::size_t word = 0; word < candidates_.words(); ++word) {
      for (Word rest = candidates_[word]; rest != 0; rest &= rest - 1) {
        consider(candidates_.transition_at(64 * word + std::countr_zero(rest)));
      }
    }
  });
}

// A tester can wait only while nothing has to happen.
void Stepper::offer_waiting() {
  const auto is_patient = [&](Enabled one) {
    return std::ranges::binary_search(net_.source.patient, one.transition);
  };
  if (enabled_.empty() || !std::ranges::all_of(enabled_, is_patient)) return;
  const std::uint32_t waiting = net_.source.waiting.value();
  find_bindings(waiting);
  for (const BindingId binding : found_) enabled_.push_back({waiting, binding});
}

const Moves& Stepper::fire_first() {
  if (net_.source.waiting) offer_waiting();
  if (first_.time != kNever) fire_all_at(first_.time);
  return moves_;
}

const Moves& Stepper::moves() {
  find_first();
  return fire_first();
}

double Stepper::waiting_time() {
  find_first();
  return first_.time - clock();
}

const Moves& Stepper::moves(PriorityClasses priority_classes) {
  find_first(priority_classes, [&] {
    for (const auto& members : priority_classes) {
      for (const std::uint32_t transition : members) {
        if (is_candidate(transition)) consider(transition);
      }
    }
  });
  return fire_first();
}

const Moves& Stepper::moves_now(std::span<const std::uint32_t> transitions) {
  begin();
  restore_references();
  const double now = clock();
  if (core_.clock_slot) interpreter_.evaluator().set_time(now);
  enabled_.clear();
  first_ = {.now = now};
  for (const std::uint32_t transition : transitions) {
    if (is_candidate(transition)) consider(transition);
  }
  if (first_.time != now) first_.time = kNever;
  return fire_first();
}

std::vector<Binding> Stepper::bindings_past_guard(std::uint32_t transition) {
  const CompiledTransition& compiled = net_.transitions[transition];
  const bool fires = first_.time != kNever;
  if (!is_candidate(transition) || (fires && first_.priority < compiled.priority)) return {};
  const double now = fires ? first_.time : first_.now;
  for (const std::uint32_t place : compiled.timed_inhibitors) {
    if (first_stamp(place, -kNever) <= now) return {};
  }
  restore_references();
  find_bindings(transition, true);
  std::vector<Binding> ready;
  for (const BindingId id : found_) {
    if (ready_time(marking_, binder_[id].timed, core_.tokens) <= now) ready.push_back(binder_[id]);
  }
  return ready;
}

std::vector<Binding> Stepper::bindings_at_any_time(std::uint32_t transition) {
  begin();
  restore_references();
  if (core_.clock_slot) interpreter_.evaluator().set_time(clock());
  find_bindings(transition, true);
  std::vector<Binding> all;
  all.reserve(found_.size());
  for (const BindingId id : found_) all.push_back(binder_[id]);
  return all;
}

double Stepper::time_to_next_token() {
  const double now = clock();
  return next_tick(net_.priority_classes, now) - now;
}

void Stepper::pass(double time) {
  move_clock(clock() + time);
  for (const auto& [slot, code] : passing_) set(slot, code);
}

// Keeps the most urgent of the bindings that are ready first.
void Stepper::consider(std::uint32_t index) {
  const CompiledTransition& transition = net_.transitions[index];
  if (first_.time == first_.now && first_.priority < transition.priority) return;
  find_bindings(index);
  double inhibited = kNever;  // from this time on
  for (const std::uint32_t place : transition.timed_inhibitors) {
    inhibited = std::min(inhibited, first_stamp(place, -kNever));
  }
  for (const BindingId binding : found_) {
    const double ready =
        std::max(first_.now, ready_time(marking_, binder_[binding].timed, core_.tokens));
    if (ready >= inhibited) continue;
    if (ready < first_.time) {
      enabled_.clear();
      first_.time = ready;
      first_.priority = transition.priority;
    }
    if (ready == first_.time && transition.priority == first_.priority)
      enabled_.push_back({index, binding});
  }
  if ((transition.enabling_effects & varying_ & ml::kReadsTime) != 0) first_.reads_clock = true;
}

// The least stamp on the place that is later than `after`, or kNever.
double Stepper::first_stamp(std::uint32_t place, double after) {
  double first = kNever;
  for (const Held& held : look_at(place)) {
    const double stamp = core_.tokens[held.token].stamp;
    if (stamp > after) first = std::min(first, stamp);
  }
  return first;
}

// While nothing is enabled, CPN Tools moves the clock to each time at which a token becomes ready
// for an input or inhibitor arc, even if that arc's transition stays disabled. Only a guard that
// reads the clock can tell.
double Stepper::next_tick(PriorityClasses priority_classes, double now) {
  double next = kNever;
  const auto watch = [&](std::uint32_t place, double early) {
    const auto stamp_after = [&](double after) { return first_stamp(place, after); };
    next = std::min(next, next_readiness(now, early, stamp_after));
  };
  for (const auto& members : priority_classes) {
    for (const std::uint32_t transition : members) {
      for (const auto& [place, term] : net_.transitions[transition].inputs) {
        if (net_.places[place].timed && codes_[place] != 0)
          watch(place, fixed_delay(term, interpreter_.evaluator()));
      }
      for (const std::uint32_t place : net_.transitions[transition].timed_inhibitors)
        watch(place, 0);
    }
  }
  return next;
}

// Fills `passing_`, and returns the moment from which new stamps count.
Moment Stepper::move_clock(double now) {
  if (core_.clock_slot) interpreter_.evaluator().set_time(now);
  passing_.clear();
  Moment moment;
  if (now > 0) moment = {now, interpreter_.tokens().stamped(kPlainToken, now)};
  if (now > 0 && core_.clock_slot) {
    passing_.push_back({*core_.clock_slot, editor_.clock(moment)});
  } else if (now > 0) {
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      if (!net_.places[place].timed || codes_[place] == 0) continue;
      passing_.push_back({place, editor_.shift(place, codes_[place], moment)});
    }
    moment = {};
  }
  return moment;
}

void Stepper::fire_all_at(double now) {
  const Moment moment = move_clock(now);
  for (const Enabled& enabled : enabled_) fire(enabled, moment);
}

void Stepper::fire(Enabled enabled, Moment now) {
  for (const Effect& effect : effects_of(enabled).list) {
    auto& writes = moves_.writes;
    const auto first = static_cast<std::uint32_t>(writes.size());
    writes.insert(writes.end(), passing_.begin(), passing_.end());
    for (const Edit& edit : effect.edits) {
      const auto shifted = std::ranges::find(passing_, edit.place, &Moves::Write::slot);
      const Code before = shifted != passing_.end() ? shifted->code : codes_[edit.place];
      writes.push_back({edit.place, editor_.apply(edit, before, now)});
    }
    for (const Moves::Write& write : effect.references) writes.push_back(write);
    moves_.list.push_back({effect.step, first, static_cast<std::uint32_t>(writes.size())});
  }
}

const Stepper::Effects& Stepper::effects_of(Enabled enabled) {
  if (enabled.binding >= effects_.size()) effects_.resize(enabled.binding + 1);
  Effects& effects = effects_[enabled.binding];
  if (effects.lasting) return effects;

  const Binding& binding = binder_[enabled.binding];
  if (binding.fault) std::rethrow_exception(binding.fault);
  ++evaluations_;
  begin_draws(enabled.transition, true);
  ml::Evaluator& evaluator = interpreter_.evaluator();
  restore_references();
  evaluator.take_effects();
  const std::vector<Outcome> outcomes = interpreter_.outcomes(enabled.transition, binding.values);
  const ml::Effects done = evaluator.take_effects();

  std::vector<Effect> list;
  for (const Outcome& outcome : outcomes) {
    Effect& effect = list.emplace_back();
    effect.edits = arena_.keep(editor_.edits(net_.transitions[enabled.transition], binding.taken,
                                             arena_.keep(outcome.given)));
    if (edges_ != Edges::enough) {
      effect.step = intern_step(steps_, interpreter_, net_, enabled.transition, binding, outcome);
    }
    std::vector<Moves::Write> references;
    references.reserve(outcome.assigned.size());
    for (const auto& [number, contents] : outcome.assigned)
      references.push_back({net_.part_of(number), editor_.only(net_.part_of(number), contents)});
    if (assigning_ && (done & ml::kAssigns) != 0) {
      references.push_back({static_cast<std::uint32_t>(codes_.size() - 1),
                            core_.references.add(interpreter_.shared_evaluator())});
    }
    if (!references.empty()) effect.references = arena_.keep(references);
  }
  effects = {arena_.keep(list), !assigning_ && (done & (varying_ | ml::kUsesStored)) == 0};
  return effects;
}

}  // namespace trawl::coloured
