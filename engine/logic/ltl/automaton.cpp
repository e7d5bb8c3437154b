#include "engine/logic/ltl/automaton.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/components.hpp"
#include "engine/support/error.hpp"

namespace trawl {
namespace {

[[noreturn]] void refuse_as_too_large(std::string_view cause) {
  throw InputError(fmt::format(
      "the formula is too large for LTL: {}. Ask its parts one by one, and give assumptions such "
      "as 'G F a' as fairness",
      cause));
}

// Where runs can stay and be accepted, in an automaton with these moves.
struct Acceptance {
  explicit Acceptance(const std::vector<std::vector<Automaton::Move>>& moves) {
    OwnedGraph graph;
    for (const auto& from : moves) {
      for (const Automaton::Move& move : from) graph.targets.push_back(move.target);
      graph.end_state();
    }
    Job alone({.threads = 1}, Job::SharingMemory{});
    const Components components(graph.view(), alone);
    component.resize(moves.size());
    can_stay = accepts_some = std::vector<bool>(moves.size());
    for (ComponentId id = components.count(); id-- > 0;) {
      Promises broken = ~Promises{0};
      bool leads_on = false;
      for (const StateId state : components.members(id)) {
        for (const Automaton::Move& move : moves[state]) {
          if (components.of(move.target) == id) broken &= move.promises;
          leads_on = leads_on || accepts_some[move.target];
        }
      }
      for (const StateId state : components.members(id)) {
        component[state] = id;
        can_stay[state] = broken == 0;
        accepts_some[state] = broken == 0 || leads_on;
      }
    }
  }

  std::vector<ComponentId> component;  // all by state
  std::vector<bool> can_stay, accepts_some;
};

}  // namespace

class Automaton::Tableau {
 public:
  explicit Tableau(const NormalForm& form)
      : terms_(form.terms),
        stopwatches_(form.stopwatches),
        obligations_(terms_.size()),
        choices_(terms_.size()) {
    if (form.atoms.size() + stopwatches_.size() > std::numeric_limits<Letter>::digits)
      refuse_as_too_large("it has more than 64 different conditions");
    const std::vector<Use> uses = uses_below(form.root);
    for (TermId id = 0; id <= form.root; ++id) {
      if (uses[id] == Use::obliged) obligations_[id] = obligations_of(id);
      if (uses[id] != Use::none) choices_[id] = unroll(id);
    }
    state_of(obligations_[form.root]);
  }

  std::vector<Node> states() && {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows in the loop
    for (State state = 0; state < states_.size(); ++state) {
      for (const Choice& choice : choices_in(states_[state].obligations)) {
        const State target = state_of(choice.next);
        states_[state].edges.push_back(
            {choice.present, choice.absent, {target, choice.promises, choice.burdens}});
      }
    }
    return std::move(states_);
  }

 private:
  using TermId = NormalForm::TermId;
  using Kind = NormalForm::Term::Kind;
  enum class Use : std::uint8_t { none, unrolled, obliged };

  struct Choice {
    Letter present = 0, absent = 0;
    Promises promises = 0;
    Obligations next = {};
    Stopwatches burdens = 0;

    bool asks_no_more_than(const Choice& other) const {
      return ((present & ~other.present) | (absent & ~other.absent) | (promises & ~other.promises) |
              (burdens & ~other.burdens)) == 0 &&
             (next & ~other.next).none();
    }
  };
  using Choices = std::vector<Choice>;

  std::vector<Use> uses_below(TermId root) const {
    std::vector<Use> uses(terms_.size());
    uses[root] = Use::obliged;
    for (TermId id = root + 1; id-- > 0;) {
      if (uses[id] == Use::none) continue;
      const auto& [kind, operands, atom] = terms_[id];
      if (kind == Kind::until || kind == Kind::release) uses[id] = Use::obliged;
      const Use passed_on = kind == Kind::all ? uses[id] : Use::unrolled;
      for (const TermId operand : operands) uses[operand] = std::max(uses[operand], passed_on);
      if (kind == Kind::next || kind == Kind::release) uses[operands.back()] = Use::obliged;
    }
    return uses;
  }

  // They include what the term implies at once, so that `G F a` is one state with or without `F a`.
  Obligations obligations_of(TermId id) {
    const auto& [kind, operands, atom] = terms_[id];
    Obligations all;
    if (kind == Kind::all) {
      for (const TermId operand : operands) all |= obligations_[operand];
      return all;
    }
    if (kind == Kind::release) all = obligations_[operands[1]];
    if (obliged_terms_.size() == all.size())
      refuse_as_too_large(fmt::format("it has more than {} temporal parts", all.size()));
    obliged_terms_.push_back(id);
    return all.set(obliged_terms_.size() - 1);
  }

  Choices unroll(TermId id) {
    const auto& [kind, operands, atom] = terms_[id];
    switch (kind) {
      case Kind::atom:
        return {{.present = Letter{1} << atom}};
      case Kind::negated_atom:
        return {{.absent = Letter{1} << atom}};
      case Kind::next:
        return {{.next = obligations_[operands[0]]}};
      case Kind::burden:
        return {{.burdens = Stopwatches{1} << atom}};
      case Kind::until:
        if (untils_ + stopwatches_.size() == std::numeric_limits<Promises>::digits)
          refuse_as_too_large("it waits for more than 64 things");
        return either(choices_[operands[1]],
                      both(choices_[operands[0]],
                           {{.promises = Promises{1} << untils_++, .next = obligations_[id]}}));
      case Kind::release:
        return both(choices_[operands[1]],
                    either(choices_[operands[0]], {{.next = obligations_[id]}}));
      default:
        Choices all(kind == Kind::all ? 1 : 0);
        for (const TermId operand : operands) {
          all = kind == Kind::all ? both(all, choices_[operand])
                                  : either(std::move(all), choices_[operand]);
        }
        return all;
    }
  }

  // A term comes after those that it implies, and they need no unrolling of their own.
  Choices choices_in(Obligations left) {
    Choices all(1);
    for (std::size_t bit = obliged_terms_.size(); bit-- > 0;) {
      if (!left[bit]) continue;
      all = both(all, choices_[obliged_terms_[bit]]);
      left &= ~obligations_[obliged_terms_[bit]];
    }
    return all;
  }

  Choices both(const Choices& first, const Choices& second) {
    Choices all;
    for (const Choice& a : first) {
      spend(second.size());
      for (const Choice& b : second) {
        const Choice joint{a.present | b.present, a.absent | b.absent, a.promises | b.promises,
                           a.next | b.next, a.burdens | b.burdens};
        if ((joint.present & joint.absent) == 0) add(joint, all);
      }
    }
    return all;
  }

  Choices either(Choices all, const Choices& more) {
    for (const Choice& choice : more) add(choice, all);
    return all;
  }

  void add(const Choice& choice, Choices& all) {
    constexpr std::uint64_t kCostOfKeeping = 16;
    spend(all.size() + kCostOfKeeping);
    if (std::ranges::any_of(all, [&](const Choice& old) { return old.asks_no_more_than(choice); }))
      return;
    std::erase_if(all, [&](const Choice& old) { return choice.asks_no_more_than(old); });
    all.push_back(choice);
  }

  State state_of(const Obligations& obligations) {
    constexpr std::size_t kMostStates = 10'000;
    const auto [entry, is_new] = numbers_.try_emplace(obligations, states_.size());
    if (is_new) states_.push_back({obligations, running_with(obligations)});
    if (states_.size() > kMostStates)
      refuse_as_too_large("its automaton would have more than 10,000 states");
    return entry->second;
  }

  Stopwatches running_with(const Obligations& obligations) const {
    Stopwatches running = 0;
    for (std::size_t watch = 0; watch < stopwatches_.size(); ++watch) {
      const Obligations& asked = obligations_[stopwatches_[watch].put_off];
      if (asked.any() && (asked & ~obligations).none()) running |= Stopwatches{1} << watch;
    }
    return running;
  }

  // The work is counted and not timed, so that all machines refuse the same formulas.
  void spend(std::uint64_t comparisons) {
    constexpr std::uint64_t kMostComparisons = 100'000'000;
    if ((spent_ += comparisons) > kMostComparisons)
      refuse_as_too_large("its automaton would have too many edges");
  }

  const std::vector<NormalForm::Term>& terms_;
  const std::vector<NormalForm::Stopwatch>& stopwatches_;
  std::vector<Obligations> obligations_;  // by term
  std::vector<Choices> choices_;          // by term
  std::vector<TermId> obliged_terms_;     // by their bit in Obligations
  std::size_t untils_ = 0;
  std::vector<Node> states_;
  std::unordered_map<Obligations, State> numbers_;
  std::uint64_t spent_ = 0;
};

Automaton::Automaton(const Formula& formula, Formula::NodeId path) {
  const NormalForm form(formula, path);
  atoms_ = form.atoms;
  stopwatches_ = form.stopwatches;
  states_ = Tableau(form).states();
  drop_useless_edges();
}

void Automaton::drop_useless_edges() {
  std::vector<std::vector<Move>> all(size());
  for (State state = 0; state < size(); ++state) {
    for (const Edge& edge : states_[state].edges) {
      Move& move = all[state].emplace_back(edge.move);
      // A stopwatch that must pass its limit cannot run on for ever.
      const Stopwatches runs_on = running_in(state) & running_in(move.target) & ~move.burdens;
      for (std::uint32_t watch = 0; watch < stopwatches_.size(); ++watch) {
        if (stopwatches_[watch].must_pass && (runs_on >> watch & 1) != 0)
          move.promises |= Promises{1} << NormalForm::late_bit(watch);
      }
    }
  }
  const Acceptance acceptance(all);
  for (State state = 0; state < size(); ++state) {
    Node& node = states_[state];
    node.component = acceptance.component[state];
    node.can_stay = acceptance.can_stay[state];
    std::erase_if(node.edges,
                  [&](const Edge& edge) { return !acceptance.accepts_some[edge.move.target]; });
  }
}

Automaton::LetterId Automaton::id_of(Letter letter) {
  const auto [entry, is_new] = letter_ids_.try_emplace(letter, letters_.size());
  if (is_new) letters_.push_back(letter);
  return entry->second;
}

// Edges to one target become one move that makes only their common promises, since a run that takes
// that move again and again can take the edges in turn.
const std::vector<Automaton::Move>& Automaton::find_moves(State state, LetterId letter) {
  Node& node = states_[state];
  std::vector<Move> all;
  for (const Edge& edge : node.edges) {
    if (((edge.present & ~letters_[letter]) | (edge.absent & letters_[letter])) != 0) continue;
    const Move& move = edge.move;
    const auto same = std::ranges::find_if(all, [&](const Move& other) {
      return other.target == move.target && other.burdens == move.burdens;
    });
    (same != all.end() ? *same : all.emplace_back(move)).promises &= move.promises;
  }
  if (letter >= node.moves.size()) node.moves.resize(std::size_t{letter} + 1);
  std::vector<Move>& kept = node.moves[letter].emplace();
  for (const Move& move : all) {
    const auto asks_less = [&](const Move& other) {
      return &other != &move && (other.promises & ~move.promises) == 0 &&
             (other.burdens & ~move.burdens) == 0 &&
             (states_[other.target].obligations & ~states_[move.target].obligations).none();
    };
    if (std::ranges::none_of(all, asks_less)) kept.push_back(move);
  }
  return kept;
}

bool Automaton::accepts_for_ever(State state, LetterId letter) {
  std::vector<bool>& accepting = accepting_for_ever_[letter];
  if (accepting.empty()) {
    std::vector<std::vector<Move>> all;
    for (State from = 0; from < size(); ++from) {
      const std::span<const Move> some = moves(from, letter);
      all.emplace_back(some.begin(), some.end());
    }
    accepting = Acceptance(all).accepts_some;
  }
  return accepting[state];
}

}  // namespace trawl
