#include "engine/symbolic/net_question.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/model/named_input.hpp"
#include "engine/model/value_syntax.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {

std::optional<Formula> NetTranslator::translate(const Formula& formula) {
  using Op = Formula::Op;
  Formula out;
  out.wants_trace = formula.wants_trace;
  for (Formula::Node node : formula.nodes()) {
    if (node.is_about_last_step() || node.op == Op::predicate || node.op == Op::cut ||
        node.deadline || node.fairness) {
      return std::nullopt;
    }
    for (const Sum::Term& term : std::exchange(node.sum.terms, {})) {
      if (!add_places(term, node.sum)) return std::nullopt;
    }
    if (node.op == Op::enabled) {
      node = {.op = Op::enabled, .transitions = rules_enabling(node)};
      if (node.transitions.empty()) node.op = Op::disjunction;
    }
    out.add(std::move(node));
  }
  return out;
}

// Exactly one of a variable's places is marked. One without a value is no number, and so no sum.
bool NetTranslator::add_places(const Sum::Term& term, Sum& sum) {
  const auto& [kind, part, value] = term.quantity;
  if (kind == Quantity::Kind::expression) return false;
  if (places_.empty()) {
    places_.resize(model_.outline().parts.size());
    for (std::uint32_t place = 0; place < net_.shows.size(); ++place) {
      for (const Holding& shown : net_.shows[place]) places_[shown.part].emplace_back(place, shown);
    }
  }
  const std::string spelling = plain_spelling(value);
  for (const auto& [place, shown] : places_[part]) {
    double amount = shown.count;
    if (kind == Quantity::Kind::number && shown.count == 0) return false;
    if (kind == Quantity::Kind::number && shown.value != kPlainToken) {
      amount = number_in(model_.value_text(shown.value)).value_or(NAN);
      if (std::trunc(amount) != amount) return false;
    } else if (kind == Quantity::Kind::tokens_of_value &&
               plain_spelling(model_.value_text(shown.value)) != spelling) {
      continue;
    }
    if (amount != 0) sum.terms.push_back({term.factor * amount, {.part = place}});
  }
  return kind != Quantity::Kind::number || !places_[part].empty();
}

std::vector<std::uint32_t> NetTranslator::rules_enabling(const Formula::Node& atom) {
  if (rules_.empty()) {
    rules_.resize(model_.outline().transitions.size());
    for (std::uint32_t rule = 0; rule < net_.rules->all.size(); ++rule) {
      const Step step = net_.step(rule);
      for (const std::uint32_t transition : step.transitions) rules_[transition].push_back(rule);
    }
  }
  std::vector<std::uint32_t> found;
  for (const std::uint32_t transition : atom.transitions)
    found.insert(found.end(), rules_[transition].begin(), rules_[transition].end());
  for (std::uint32_t rule = 0; atom.transitions.empty() && rule < net_.rules->all.size(); ++rule) {
    if (has_input(net_.step(rule), atom.text)) found.push_back(rule);
  }
  sort_unique(found);
  return found;
}

}  // namespace trawl
