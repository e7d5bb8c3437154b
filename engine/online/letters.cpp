#include "engine/online/letters.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "engine/graph/starts.hpp"
#include "engine/support/bytes.hpp"

namespace trawl::online {

Letters::Letters(const Watchlist& watchlist, Guide& guide)
    : watchlist_(watchlist),
      formula_(watchlist.formula()),
      guide_(guide),
      graph_(guide.graph()),
      has_entry_(has_entry(*graph_.model())) {
  for (NodeId id = 0; id < formula_.nodes().size(); ++id) {
    const Formula::Node& node = formula_[id];
    const bool is_junction =
        node.op == Formula::Op::conjunction || node.op == Formula::Op::disjunction;
    if (node.operands.empty() && !is_junction && node.op != Formula::Op::deadlock &&
        !std::ranges::binary_search(watchlist.event_nodes(), id))
      on_state_.push_back(id);
  }
  start_afresh();
}

void Letters::start_afresh() {
  automata_.clear();
  for (const Watchlist::Monitor& monitor : watchlist_.monitors())
    automata_.push_back(monitor.automaton);
  facts_ = {};
  keys_ = {};
  facts_by_state_.clear();
  letters_.clear();
}

const Letters::Letter& Letters::at_start() {
  events_ = memory_of(graph_.model()->outline().start, {}, watchlist_.events());
  return letter_in(graph_.initial());
}

const Letters::Letter& Letters::after(LabelId label, StateId target) {
  events_ = guide_[label].events;
  return letter_in(target);
}

const Letters::Letter& Letters::letter_in(StateId state) {
  // Memory must not grow with the steps.
  constexpr std::size_t kMostLetters = 1 << 12;
  if (letters_.size() == kMostLetters) start_afresh();
  const TextId facts_id = facts_of(state);
  key_.assign(bytes_of(std::span(&facts_id, 1))).append(bytes_of(events_));
  const TextId id = keys_.intern(key_);
  if (id < letters_.size()) return letters_[id];

  const std::string_view facts = facts_[facts_id];
  const bool is_dead = facts[on_state_.size()] != 0;
  std::vector<Word> enabled;
  read_bytes(facts.substr(on_state_.size() + 1), enabled);
  Valuation holds(formula_.nodes().size());
  for (NodeId node = 0; node < holds.size(); ++node)
    holds[node] = is_dead && formula_[node].op == Formula::Op::deadlock;
  for (std::size_t i = 0; i < on_state_.size(); ++i) holds[on_state_[i]] = facts[i] != 0;
  for (std::size_t bit = 0; const NodeId node : watchlist_.event_nodes()) {
    const std::vector<Word>& words = formula_[node].is_about_last_step() ? events_ : enabled;
    holds[node] = (words[bit / 64] >> bit % 64 & 1) != 0;
    ++bit;
  }
  evaluate(holds);

  Letter letter{ids_of(holds)};
  for (std::uint32_t i = 0; i < watchlist_.premises().size(); ++i) {
    if (holds[watchlist_.premises()[i].node]) letter.premises.push_back(i);
  }
  if (is_dead) {
    for (NodeId node = 0; node < holds.size(); ++node)
      holds[node] = holds[node] && !formula_[node].is_about_last_step();
    evaluate(holds);
    letter.repeated = ids_of(holds);
  }
  return letters_.emplace_back(std::move(letter));
}

TextId Letters::facts_of(StateId state) {
  if (std::exchange(generation_, graph_.generation()) != graph_.generation())
    facts_by_state_.clear();
  if (state >= facts_by_state_.size()) facts_by_state_.resize(std::size_t{state} + 1, kNoText);
  if (facts_by_state_[state] != kNoText) return facts_by_state_[state];

  const bool initial = is_initial(state);
  const Arrows arrows = graph_.arrows(state);  // first, since the model may be outgrown
  std::vector<Word> enabled = memory_of({}, {}, watchlist_.events());
  for (const Arrow& arrow : arrows) {
    const std::vector<Word>& events = guide_[graph_.label(arrow)].events;
    std::ranges::transform(enabled, events, enabled.begin(), std::bit_or());
  }
  if (judged_ != graph_.model()) {
    conditions_.emplace(*graph_.model(), formula_, on_state_);
    judged_ = graph_.model();
  }
  Conditions& conditions = conditions_.value();
  conditions.clear();
  conditions.add_state(graph_.packed(state), initial);
  conditions.evaluate();
  std::string facts;
  for (const NodeId node : on_state_) facts += static_cast<char>(conditions.lanes(node));
  facts += static_cast<char>(arrows.empty());
  return facts_by_state_[state] = facts_.intern(facts.append(bytes_of(enabled)));
}

bool Letters::is_initial(StateId state) {
  const StateId first = graph_.initial();
  if (!has_entry_) return state == first;
  return std::ranges::any_of(graph_.arrows(first), [&](const Arrow& arrow) {
    return graph_.target(first, arrow) == state;
  });
}

void Letters::evaluate(Valuation& holds) const {
  const auto is_true = [&](NodeId node) -> bool { return holds[node]; };
  for (NodeId id = 0; id < holds.size(); ++id) {
    const Formula::Node& node = formula_[id];
    if (node.op == Formula::Op::negation) holds[id] = !holds[node.operands[0]];
    if (node.op == Formula::Op::conjunction)
      holds[id] = std::ranges::all_of(node.operands, is_true);
    if (node.op == Formula::Op::disjunction)
      holds[id] = std::ranges::any_of(node.operands, is_true);
  }
}

std::vector<Automaton::LetterId> Letters::ids_of(const Valuation& holds) {
  std::vector<Automaton::LetterId> ids;
  ids.reserve(automata_.size());
  for (Automaton& automaton : automata_) {
    ids.push_back(automaton.id_of(
        automaton.letter_where([&](Formula::NodeId atom) -> bool { return holds[atom]; })));
  }
  return ids;
}

}  // namespace trawl::online
