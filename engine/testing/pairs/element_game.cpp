#include "engine/testing/pairs/element_game.hpp"

#include <algorithm>
#include <utility>

namespace trawl {

ElementGame::ElementGame(const ModelPtr& model, const PairTerms& terms, std::uint64_t seed)
    : game_(model, {}, seed), terms_(terms) {}

void ElementGame::begin_test() {
  game_.start_at_initial_state();
  game_.restart();
  const Elements start = terms_.along(terms_.outline.start);
  met_.assign(start.begin(), start.end());
  add_held(game_.state(), met_);
}

void ElementGame::aim_from_here(ConstElementBits aims) {
  game_.start_here();
  met_at_restart_ = met_;
  aims_ = aims;
}

Elements ElementGame::along(std::size_t choice) {
  if (packed_ != game_.packed()) by_step_.clear();
  packed_ = game_.packed();
  const StepId step = game_.edges().labels()[choice];
  if (step >= by_step_.size()) by_step_.resize(std::size_t{step} + 1);
  auto& known = by_step_[step];
  if (known) return *known;
  const Step whole = packed_->step(step);
  const Elements elements = terms_.along(whole);
  return known.emplace(elements.begin(), elements.end());
}

void ElementGame::add_held(StateView state, std::vector<Element>& elements) {
  constexpr Work kHolding = 20;
  if (terms_.kind != PairTerms::Kind::states) return;
  held_.clear();
  game_.packed()->contents(state, held_);
  work_ += kHolding * held_.size();
  for (const Holding& holding : held_) {
    if (terms_.counts_held(holding.part)) elements.push_back(holding.part);
  }
}

Elements ElementGame::ahead(std::size_t choice) {
  if (terms_.kind == PairTerms::Kind::transitions || terms_.outline.notes_entered)
    return along(choice);
  ahead_.clear();
  add_held(game_.edges().state(choice), ahead_);
  return ahead_;
}

void ElementGame::restart() {
  game_.restart();
  met_ = met_at_restart_;
}

bool ElementGame::make(Move move) {
  const std::size_t choice = std::ranges::find(moves(), move) - moves().begin();
  if (choice == moves().size()) return false;
  const Elements elements = along(choice);
  met_.assign(elements.begin(), elements.end());
  game_.make(move);
  add_held(game_.state(), met_);
  return true;
}

double ElementGame::score(std::size_t /*goal*/) {
  const auto has_aim = [&](Elements elements) {
    return std::ranges::any_of(elements, [&](Element element) { return has(aims_, element); });
  };
  bool found = has_aim(met_);
  for (std::size_t choice = 0; !found && choice < moves().size(); ++choice)
    found = has_aim(along(choice));
  return found ? 0 : -1;
}

}  // namespace trawl
