#include "engine/logic/conditions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

#include "engine/logic/last_step.hpp"
#include "engine/model/named_input.hpp"
#include "engine/model/value_syntax.hpp"
#include "engine/support/error.hpp"

namespace trawl {
namespace {

using Op = Formula::Op;

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

bool is_expression(const Quantity& quantity) { return quantity.kind == Quantity::Kind::expression; }

bool by_part(const Quantity& a, const Quantity& b) {
  if (is_expression(a) != is_expression(b)) return is_expression(b);
  return std::tie(a.part, a.kind, a.value) < std::tie(b.part, b.kind, b.value);
}

Quantity respelled(Quantity quantity) {
  if (!is_expression(quantity)) quantity.value = plain_spelling(quantity.value);
  return quantity;
}

bool has_a_name(std::string_view value) {
  return std::ranges::any_of(value, [](unsigned char c) { return std::isalpha(c) != 0; });
}

// No state holds a mistyped token, so a claim that it never occurs would hold. A coloured net can
// tell whether the names in a token exist.
void require_known_tokens(const Model& model, std::span<const Quantity> quantities) {
  std::vector<const Quantity*> named;
  std::vector<std::string_view> texts;
  for (const Quantity& quantity : quantities) {
    if (quantity.kind != Quantity::Kind::tokens_of_value ||
        model.outline().parts[quantity.part].kind != Part::Kind::place ||
        !has_a_name(quantity.value)) {
      continue;
    }
    named.push_back(&quantity);
    texts.push_back(quantity.value);
  }
  if (const auto unknown = first_unknown_value(model, texts)) {
    const Quantity* quantity = named[*unknown];
    throw InputError(fmt::format("'{}' is no value of this net, so place '{}' can never hold it",
                                 quantity->value, model.outline().parts[quantity->part].name));
  }
}

void require_known_input(const Model& model, const std::string& input) {
  if (!model.outline().inputs_name_transitions()) return;
  std::vector<std::string_view> values = values_in(input);
  std::erase_if(values, std::not_fn(has_a_name));
  if (const auto unknown = first_unknown_value(model, values)) {
    throw InputError(fmt::format("'{}' is no value of this net, so '{:.200}' can never fire",
                                 values[*unknown], input));
  }
}

}  // namespace

void require_known_values(const Model& model, const Formula::Node& node) {
  if (node.op == Op::enabled || node.op == Op::fired) require_known_input(model, node.text);
  std::vector<Quantity> quantities;
  quantities.reserve(node.sum.terms.size());
  for (const Sum::Term& term : node.sum.terms) quantities.push_back(term.quantity);
  require_known_tokens(model, quantities);
}

Conditions::Conditions(const Model& model, const Formula& formula, std::span<const NodeId> roots)
    : model_(model),
      formula_(formula),
      lanes_(formula.nodes().size()),
      term_columns_(formula.nodes().size()) {
  const std::vector<bool> needed = formula.needed_by(roots);
  for (NodeId id = 0; id < needed.size(); ++id) {
    if (!needed[id]) continue;
    const Formula::Node& node = formula[id];
    nodes_.push_back(id);
    double weight = 1;
    for (const Sum::Term& term : node.sum.terms) {
      quantities_.push_back(term.quantity);
      weight += std::abs(term.factor);
    }
    most_tokens_ = std::min<std::uint64_t>(most_tokens_, 0x1p53 / weight);
    if (node.op == Op::enabled || node.op == Op::fired) require_known_input(model, node.text);
    if (node.is_about_last_step()) {
      predicates_.emplace_back(id, last_step_predicate(model, node));
      continue;
    }
    if (node.op == Op::enabled) enabling_.add(id, node.transitions, node.text);
    if (node.op == Op::predicate) predicates_.emplace_back(id, model.predicate(node.text));
    if (node.op != Op::initial) continue;
    if (StatePredicate is_initial = initial_predicate(model))
      predicates_.emplace_back(id, std::move(is_initial));
  }
  if (quantities_.empty()) return;

  require_known_tokens(model, quantities_);
  std::ranges::transform(quantities_, quantities_.begin(), respelled);
  std::ranges::sort(quantities_, by_part);
  quantities_.erase(std::unique(quantities_.begin(), quantities_.end()), quantities_.end());
  columns_.resize(quantities_.size());
  first_column_.resize(model.outline().parts.size() + 1);
  for (const Quantity& quantity : quantities_) {
    if (is_expression(quantity)) {
      expressions_.push_back(model.number(quantity.value));
    } else {
      ++first_column_[quantity.part + 1];
    }
  }
  std::partial_sum(first_column_.begin(), first_column_.end(), first_column_.begin());
  for (const NodeId id : nodes_) {
    for (const Sum::Term& term : formula[id].sum.terms) {
      const auto found = std::ranges::lower_bound(quantities_, respelled(term.quantity), by_part);
      term_columns_[id].push_back(found - quantities_.begin());
    }
  }
}

void Conditions::clear() {
  size_ = initial_lanes_ = lanes_with_edges_ = lanes_with_cuts_ = 0;
  for (const NodeId node : nodes_) lanes_[node] = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    columns_[i].fill(quantities_[i].kind == Quantity::Kind::number ? kNoNumber : 0);
  }
}

void Conditions::add_state(StateView state, bool initial) {
  ++size_;
  if (initial) initial_lanes_ |= lane_bit();
  for (const auto& [node, holds] : predicates_) lanes_[node] |= holds(state) ? lane_bit() : 0;
  record_expressions(state);
  if (columns_.size() == expressions_.size()) return;
  held_.clear();
  model_.contents(state, held_);
  for (const Holding& holding : held_) record(holding);
}

void Conditions::record(const Holding& holding) {
  for (std::uint32_t i = first_column_[holding.part]; i < first_column_[holding.part + 1]; ++i) {
    const Quantity& quantity = quantities_[i];
    double& cell = columns_[i][size_ - 1];
    if (quantity.kind == Quantity::Kind::number) {
      cell = holding.value == kPlainToken ? holding.count : value_of(holding.value).number;
    } else if (quantity.kind == Quantity::Kind::tokens ||
               value_of(holding.value).spelling == quantity.value) {
      cell += holding.count;
      if (cell <= most_tokens_) continue;
      throw LimitReached(Limit::size, fmt::format("'{}' holds too many tokens to add up exactly",
                                                  model_.outline().parts[holding.part].name));
    }
  }
}

void Conditions::record_expressions(StateView state) {
  for (std::size_t i = columns_.size() - expressions_.size();
       const StateNumber& number : expressions_) {
    const double value = columns_[i][size_ - 1] = number(state);
    if (std::abs(value) > static_cast<double>(most_tokens_)) {
      throw LimitReached(Limit::size,
                         fmt::format("{{{:.200}}} is {}, which is too large to add up exactly",
                                     quantities_[i].value, value));
    }
    ++i;
  }
}

const Conditions::Value& Conditions::value_of(ValueId id) {
  const auto known = values_.find(id);
  if (known != values_.end()) return known->second;
  const std::string text = model_.value_text(id);
  return values_[id] = {number_in(text).value_or(kNoNumber), plain_spelling(text)};
}

Conditions::Column Conditions::terms_of(NodeId node) const {
  Column total{};
  for (std::size_t i = 0; i < term_columns_[node].size(); ++i) {
    const double factor = formula_[node].sum.terms[i].factor;
    const Column& column = columns_[term_columns_[node][i]];
    for (unsigned lane = 0; lane < kLanes; ++lane) total[lane] += factor * column[lane];
  }
  return total;
}

TRAWL_HOT Word Conditions::compare(NodeId node) const {
  const Column total = terms_of(node);
  const double limit = -formula_[node].sum.constant;
  Word less = 0, equal = 0;
  for (Word lane = 0; lane < kLanes; ++lane) {
    less |= Word{total[lane] < limit} << lane;
    equal |= Word{total[lane] == limit} << lane;
  }
  const Op op = formula_[node].op;
  return (op == Op::equal ? 0 : less) | (op == Op::less ? 0 : equal);
}

void Conditions::evaluate() {
  for (const NodeId id : nodes_) {
    const Formula::Node& node = formula_[id];
    Word& lanes = lanes_[id];
    switch (node.op) {
      case Op::initial:
        lanes |= initial_lanes_;
        break;
      case Op::deadlock:
        lanes = ~lanes_with_edges_;
        break;
      case Op::cut:
        lanes = lanes_with_cuts_;
        break;
      case Op::less:
      case Op::at_most:
      case Op::equal:
        lanes = compare(id);
        break;
      case Op::negation:
        lanes = ~lanes_[node.operands[0]];
        break;
      case Op::conjunction:
        lanes = ~Word{0};
        for (const NodeId operand : node.operands) lanes &= lanes_[operand];
        break;
      case Op::disjunction:
        for (const NodeId operand : node.operands) lanes |= lanes_[operand];
        break;
      default:  // set as the states and edges were added
        break;
    }
  }
}

Conditions::Column Conditions::values(NodeId node) const {
  const bool is_sum = formula_[node].op == Op::bound;
  Column column = is_sum ? terms_of(node) : Column{};
  for (unsigned lane = 0; lane < size_; ++lane)
    column[lane] += is_sum ? formula_[node].sum.constant : lanes_[node] >> lane & 1;
  return column;
}

std::pair<double, unsigned> Conditions::greatest(NodeId node) const {
  const Column total = terms_of(node);
  std::pair best{-std::numeric_limits<double>::infinity(), 0U};
  for (unsigned lane = 0; lane < size_; ++lane) {
    if (total[lane] > best.first) best = {total[lane], lane};
  }
  return {best.first + formula_[node].sum.constant, best.second};
}

}  // namespace trawl
