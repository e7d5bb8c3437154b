#include "engine/search/step_chooser.hpp"

namespace trawl {

const StepChooser::Odds& StepChooser::odds_of(StepId id) {
  if (id >= odds_.size()) odds_.resize(std::size_t{id} + 1);
  if (odds_[id].amount < 0) {
    const Step step = model_->step(id);
    const std::optional<double> chosen = given_.of(step);
    if (!chosen) require_odds(model_->outline(), step);
    const double amount = chosen.value_or(own_amount(step).value_or(1));
    odds_[id] = {amount, amount > 0 && is_immediate(step), step.rate.has_value(),
                 own_amount(step).has_value()};
  }
  return odds_[id];
}

std::optional<std::size_t> StepChooser::choose(Walker& walker, Random& random,
                                               const std::vector<bool>& allowed) {
  const Successors& edges = walker.edges();
  if (model_ != walker.model()) {
    model_ = walker.model();
    odds_.clear();
  }
  const std::span labels(edges.labels(), edges.size());
  const bool hurried = std::ranges::any_of(labels, [&](Word id) { return odds_of(id).immediate; });
  choice_.clear();
  pace_ = {};
  for (std::size_t edge = 0; edge < labels.size(); ++edge) {
    const Odds& odds = odds_of(labels[edge]);
    const bool takes_part = (allowed.empty() || allowed[edge]) && !(hurried && odds.timed);
    choice_.add(takes_part ? odds.amount : 0);
    if (takes_part && odds.timed) pace_.rate = pace_.rate.value_or(0) + odds.amount;
    pace_.lacks_odds |= !odds.has_own;
  }
  if (choice_.total() == 0) return std::nullopt;
  return choice_.at(random.fraction());
}

}  // namespace trawl
