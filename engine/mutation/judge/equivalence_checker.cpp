#include "engine/mutation/judge/equivalence_checker.hpp"

#include <algorithm>
#include <bit>

#include "engine/mutation/judge/step_rule.hpp"
#include "engine/support/memory.hpp"

namespace trawl::mutation {
namespace {

// Takes those that have the input off the front.
Arrows take_input(Arrows& arrows, TextId input) {
  std::size_t count = 0;
  while (count < arrows.size() && arrows[count].input == input) ++count;
  return std::exchange(arrows, arrows.subspan(count)).first(count);
}

}  // namespace

Fate EquivalenceChecker::separate(std::uint64_t max_pairs) {
  if (mutant_.starts_otherwise()) return Fate::alive;
  if (mutant_.sites() == nullptr) {
    return separate_from(reference_.initial, mutant_.initial(), {max_pairs});
  }
  const Site* nearest = nullptr;
  std::size_t reachable = 0;
  for (const Site& site : *mutant_.sites()) {
    const std::uint32_t depth = reference_.depth(site.state);
    if (depth == Reference::kUnreached) continue;
    ++reachable;
    if (nearest == nullptr || depth < reference_.depth(nearest->state)) nearest = &site;
  }
  if (nearest == nullptr) return Fate::equivalent;

  // Nothing differs before the nearest site. If it is the only one, two runs that are in step again
  // can part only there, so they need not be followed.
  const auto [state, input] = *nearest;
  start(state, state);
  from_site_ = true;
  if (differs(0, reference_.arrows(state, input), mutant_.arrows_for(state, input)))
    return Fate::alive;
  if (reachable == 1) return search(1, {max_pairs});
  return separate_from(reference_.initial, reference_.initial, {max_pairs});
}

Fate EquivalenceChecker::separate_from(StateId original, StateId state, Bounds bounds) {
  start(original, state);
  from_site_ = false;
  return search(0, bounds);
}

void EquivalenceChecker::start(StateId original, StateId state) {
  constexpr std::size_t kFirstSlots = 64;
  pairs_.clear();
  slots_.assign(kFirstSlots, 0);
  hashed_ = 0;
  if (++searches_ <= 1) in_step_.assign(reference_.size(), 0), searches_ = 1;
  add({original, state, 0, nullptr});
}

std::size_t EquivalenceChecker::slot_for(const Pair& pair) const {
  const Word hash = (Word{pair.original} << 32 | pair.state) * 0x9E3779B97F4A7C15;
  for (std::size_t slot = hash >> std::countl_zero(slots_.size() - 1);;
       slot = (slot + 1) & (slots_.size() - 1)) {
    if (slots_[slot] == 0) return slot;
    const Pair& held = pairs_[slots_[slot] - 1];
    if (held.original == pair.original && held.state == pair.state) return slot;
  }
}

void EquivalenceChecker::add(const Pair& pair) {
  if (pair.state == pair.original) {
    if (std::exchange(in_step_[pair.state], searches_) != searches_) pairs_.push_back(pair);
    return;
  }
  std::uint32_t& slot = slots_[slot_for(pair)];
  if (slot != 0) return;
  pairs_.push_back(pair);
  slot = pairs_.size();
  if (2 * ++hashed_ <= slots_.size()) return;
  if (slots_.size() * sizeof(Pair) > Pages::kHuge) require_memory(2 * slots_.size() * sizeof(Pair));
  slots_.assign(4 * slots_.size(), 0);
  for (std::uint32_t i = 0; i < pairs_.size(); ++i) {
    if (pairs_[i].state != pairs_[i].original) slots_[slot_for(pairs_[i])] = i + 1;
  }
}

Fate EquivalenceChecker::search(std::size_t first, Bounds bounds) {
  bool closed = true;
  std::uint32_t steps = 0;
  for (std::size_t next = first, level_end = first; next < pairs_.size(); ++next) {
    job_.check();
    if (next == level_end) ++steps, level_end = pairs_.size();
    if (next >= bounds.pairs || steps > bounds.steps) return Fate::undecided;
    const Pair pair = pairs_[next];
    if (!reference_.is_expanded(pair.original)) {
      closed = false;
      continue;
    }
    const Arrows ways = reference_.arrows(pair.original);
    const bool unchanged = mutant_.unchanged(pair.state);
    if (!unchanged || pair.state != pair.original) {
      const Arrows answers = unchanged ? reference_.arrows(pair.state) : mutant_.arrows(pair.state);
      if (differs(next, ways, answers)) return Fate::alive;
    } else {
      for (const Arrow& way : ways) {
        add({way.target, way.target, static_cast<std::uint32_t>(next), &way});
      }
    }
  }
  return closed ? Fate::equivalent : Fate::undecided;
}

// If the pair passes every step, adds its successors.
bool EquivalenceChecker::differs(std::uint32_t pair, Arrows all_ways, Arrows all_answers) {
  failing_pair_ = pair;
  successors_.clear();
  std::size_t answered = 0;
  for (Arrows rest = all_ways, rest_answers = all_answers; !rest.empty();) {
    const TextId input = rest[0].input;
    while (!rest_answers.empty() && rest_answers[0].input < input) {
      rest_answers = rest_answers.subspan(1);
    }
    const Arrows ways = take_input(rest, input), answers = take_input(rest_answers, input);
    answered += answers.size();
    for (const Arrow& way : ways) {
      const bool plain = ways.size() == 1 && answers.size() == 1 && answers[0].output == way.output;
      const StateId target =
          plain ? answers[0].target : respond(reference_, way, ways, answers).target;
      if (target == kNoState) {
        failing_step_ = way;
        return true;
      }
      if (from_site_ && target == way.target) continue;
      successors_.push_back({way.target, target, pair, &way});
    }
  }
  if (answered < all_answers.size()) {
    failing_step_ = {extra_input(all_ways, all_answers), kRefused, pairs_[pair].original};
    return true;
  }
  for (const Pair& successor : successors_) add(successor);
  return false;
}

// The first by its text, since the numbers of a mutant's own inputs vary between runs.
TextId EquivalenceChecker::extra_input(Arrows all_ways, Arrows all_answers) const {
  Symbols& texts = reference_.inputs;
  // The original is dead here. Any input shows the fault, even one that no model has.
  if (all_answers[0].input == Mutant::kFault) return texts.intern("any");
  TextId least = kNoText;
  for (const Arrow& answer : all_answers) {
    if (!with_input(all_ways, answer.input).empty()) continue;
    if (least == kNoText || texts[answer.input] < texts[least]) least = answer.input;
  }
  return least;
}

std::vector<Arrow> EquivalenceChecker::witness() const {
  if (mutant_.starts_otherwise()) return {};
  std::vector<Arrow> steps{failing_step_};
  for (std::uint32_t at = failing_pair_; at != 0; at = pairs_[at].parent) {
    steps.push_back(*pairs_[at].arrival);
  }
  std::vector<Arrow> whole;
  if (from_site_) whole = reference_.path_to(pairs_[0].original);
  whole.insert(whole.end(), steps.rbegin(), steps.rend());
  return whole;
}

}  // namespace trawl::mutation
