#include "engine/logic/ltl/normal_form.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/formula_bytes.hpp"
#include "engine/support/error.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

class Normaliser {
 public:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;
  using TermId = NormalForm::TermId;
  using Kind = NormalForm::Term::Kind;

  Normaliser(const Formula& formula, NormalForm& form)
      : formula_(formula),
        form_(form),
        meanings_(formula.nodes().size()),
        terms_(formula.nodes().size()) {}

  TermId term_of(NodeId path) {
    const std::vector<bool> needed = formula_.needed_by({&path, 1});
    for (NodeId id = 0; id <= path; ++id) {
      if (needed[id] && formula_[id].on_path) terms_[id] = translate(formula_[id]);
      if (needed[id] && !formula_[id].on_path) meanings_[id] = meaning_of(formula_[id]);
    }
    return operand(path).holds;
  }

 private:
  struct Both {
    TermId holds = 0, fails = 0;

    Both opposite() const { return {fails, holds}; }
  };

  // Conditions that are written alike get one number. The lowest bit tells a negation.
  std::uint32_t meaning_of(Formula::Node node) {
    for (NodeId& operand : node.operands) operand = meanings_[operand];
    if (node.op == Op::negation) return node.operands[0] ^ 1;
    const bool is_boolean = node.op == Op::conjunction || node.op == Op::disjunction;
    if (is_boolean && node.operands.size() == 1) return node.operands[0];
    if (is_boolean && node.operands.empty()) return node.is_true() ? kTrue : kTrue ^ 1;
    ByteWriter key;
    write_node(node, key);
    return known_.try_emplace(std::move(key.bytes), 2 * known_.size() + 2).first->second;
  }

  Both operand(NodeId id) {
    if (formula_[id].on_path) return terms_[id];
    const std::uint32_t meaning = meanings_[id];
    if ((meaning | 1) == (kTrue | 1)) return meaning == kTrue ? truth_ : truth_.opposite();
    if (const auto opposite = atoms_.find(meaning ^ 1); opposite != atoms_.end())
      return opposite->second.opposite();
    const auto [entry, is_new] = atoms_.try_emplace(meaning);
    if (is_new) {
      const auto atom = static_cast<std::uint32_t>(form_.atoms.size());
      form_.atoms.push_back(id);
      entry->second = {add({Kind::atom, {}, atom}), add({Kind::negated_atom, {}, atom})};
    }
    return entry->second;
  }

  Both translate(const Formula::Node& node) {
    std::vector<TermId> holds, fails;
    for (const NodeId id : node.operands) {
      const Both both = operand(id);
      holds.push_back(both.holds);
      fails.push_back(both.fails);
    }
    if (node.op == Op::negation) return {fails[0], holds[0]};
    if (node.op == Op::conjunction) return {joined(Kind::all, holds), joined(Kind::any, fails)};
    if (node.op == Op::disjunction) return {joined(Kind::any, holds), joined(Kind::all, fails)};
    if (node.op == Op::next) return {temporal(Kind::next, holds), temporal(Kind::next, fails)};
    if (!node.deadline) return {temporal(Kind::until, holds), temporal(Kind::release, fails)};
    const auto [entry, is_new] = deadlines_.try_emplace({holds, *node.deadline});
    if (is_new) {
      entry->second = {timed_until(holds[0], holds[1], *node.deadline),
                       timed_release(fails[0], fails[1], *node.deadline)};
    }
    return entry->second;
  }

  TermId timed_until(TermId a, TermId b, double limit) {
    const TermId burden = add({Kind::burden, {}, next_stopwatch()});
    const TermId put_off = add({Kind::until, {joined(Kind::all, {a, burden}), b}});
    form_.stopwatches.push_back({limit, false, put_off});
    return joined(Kind::any, {b, joined(Kind::all, {a, add({Kind::next, {put_off}})})});
  }

  TermId timed_release(TermId a, TermId b, double limit) {
    const TermId burden = add({Kind::burden, {}, next_stopwatch()});
    const TermId late = add({Kind::atom, {}, NormalForm::late_bit(next_stopwatch())});
    const TermId put_off =
        add({Kind::release, {joined(Kind::any, {a, late}), joined(Kind::any, {b, late})}});
    form_.stopwatches.push_back({limit, true, put_off});
    const TermId goes_on = joined(Kind::all, {burden, add({Kind::next, {put_off}})});
    return joined(Kind::all, {b, joined(Kind::any, {a, goes_on})});
  }

  std::uint32_t next_stopwatch() const {
    if (form_.stopwatches.size() == NormalForm::kMostStopwatches) {
      throw InputError(
          fmt::format("the formula has more than {} deadlines; ask its parts one by one",
                      NormalForm::kMostStopwatches / 2));
    }
    return form_.stopwatches.size();
  }

  TermId joined(Kind kind, std::vector<TermId> operands) {
    const Both constants = kind == Kind::all ? truth_ : truth_.opposite();
    if (std::ranges::count(operands, constants.fails) != 0) return constants.fails;
    std::erase(operands, constants.holds);
    sort_unique(operands);
    return operands.size() == 1 ? operands[0] : add({kind, std::move(operands)});
  }

  // `X true` is true, `a U a` is a, and `a U (a U b)` is `a U b`. So are their duals.
  TermId temporal(Kind kind, std::vector<TermId> operands) {
    const TermId first = operands[0], last = operands.back();
    if (last == truth_.holds || last == truth_.fails) return last;
    const NormalForm::Term& inner = form_.terms[last];
    const bool adds_nothing = first == last || (inner.kind == kind && inner.operands[0] == first);
    return kind != Kind::next && adds_nothing ? last : add({kind, std::move(operands)});
  }

  TermId add(const NormalForm::Term& term) {
    const auto [entry, is_new] = ids_.try_emplace(term, form_.terms.size());
    if (is_new) form_.terms.push_back(term);
    return entry->second;
  }

  static constexpr std::uint32_t kTrue = 0;

  const Formula& formula_;
  NormalForm& form_;
  std::map<NormalForm::Term, TermId> ids_;
  const Both truth_{add({Kind::all}), add({Kind::any})};
  std::map<std::string, std::uint32_t> known_;
  std::vector<std::uint32_t> meanings_;  // by node that holds in a state
  std::vector<Both> terms_;              // by node that holds on a path
  std::map<std::uint32_t, Both> atoms_;  // by meaning
  std::map<std::pair<std::vector<TermId>, double>, Both> deadlines_;  // by operands and limit
};

}  // namespace

NormalForm::NormalForm(const Formula& formula, Formula::NodeId path) {
  root = Normaliser(formula, *this).term_of(path);
}

}  // namespace trawl
