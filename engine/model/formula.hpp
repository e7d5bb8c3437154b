#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/code_map.hpp"

namespace trawl {

struct FairnessConstraints;
struct Premises;

// A number that a state gives to one of its parts.
struct Quantity {
  enum class Kind : std::uint8_t {
    tokens,
    tokens_of_value,  // those whose value is written as `value`
    number,           // a variable's value, with true as 1; NaN if it is no number
    expression,       // `value`, in the model's own language; it has no part
  };
  Kind kind = Kind::tokens;
  std::uint32_t part = 0;
  std::string value = {};

  auto operator<=>(const Quantity&) const = default;
};

struct Sum {
  struct Term {
    double factor = 1;
    Quantity quantity;
  };
  std::vector<Term> terms;
  double constant = 0;

  void add(const Sum& other, double factor = 1);
};

// CTL speaks of some or all paths from a state. LTL speaks of one: the path at hand.
enum class Paths : std::uint8_t { some, all, one };
// How much time may pass, in the unit of the model's clock. For a chart that is the millisecond.
using Deadline = std::optional<double>;

// A formula of CTL or LTL, or a question for a bound. It is a list of nodes, each after its
// operands, so that nothing has to recurse on it. Paths are maximal: they are infinite or end in a
// dead state. The LTL formula f is `!exists_path(!f)`, and on its paths a dead state repeats.
class Formula {
 public:
  using NodeId = std::uint32_t;

  enum class Op : std::uint8_t {
    initial,
    deadlock,
    less,  // these three compare `sum` with zero
    at_most,
    equal,
    enabled,    // an edge fires one of `transitions`, or has the input `text`
    predicate,  // `text`, in the model's own language
    bound,      // the greatest value of `sum`; only as the root
    negation,
    conjunction,  // true if it has no operand
    disjunction,
    exists_next,
    exists_until,  // with a deadline, the cuts of a third operand's states lead to the goal
    exists_globally,
    entered,  // the step into the state, or the start, entered `part`
    cut,      // a restriction has cut a step from the state
    fired,    // as `enabled`, but of the step into the state, or the start
    // Some path satisfies the first operand. With a second, a path also counts if it reaches that
    // condition while it can still satisfy the first.
    exists_path,
    next,  // these two hold on a path, and stand only below exists_path
    until,
  };

  struct Node {
    Op op = Op::conjunction;
    std::vector<NodeId> operands = {};
    Sum sum = {};
    std::vector<std::uint32_t> transitions = {};
    std::string text = {};
    std::uint32_t part = 0;
    Deadline deadline = {};  // of exists_until, exists_globally or until
    // Of exists_globally and exists_path. Every finite path goes on to a fair one, so no other
    // operator depends on fairness. With a deadline, only the report of a standstill does.
    std::shared_ptr<const FairnessConstraints> fairness = {};
    // These two are set by add().
    bool temporal = false;  // it speaks of other states
    bool on_path = false;   // it holds on a path, and not in a state

    // It says that some path exists.
    bool is_about_a_path() const {
      return (op >= Op::exists_next && op <= Op::exists_globally) || op == Op::exists_path;
    }
    bool is_about_last_step() const { return op == Op::entered || op == Op::fired; }
    bool is_true() const { return op == Op::conjunction && operands.empty(); }
  };

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  // The node that was added last.
  NodeId root() const { return nodes_.size() - 1; }
  bool asks_for_bound() const { return nodes_.back().op == Op::bound; }

  // Throws InputError unless it is a condition on one state.
  void require_one_state() const;

  NodeId add(Node node);
  // Adds all nodes of another formula, and returns its root.
  NodeId include(const Formula& other);

  NodeId constant(bool value) { return add({value ? Op::conjunction : Op::disjunction}); }
  NodeId compare(const Sum& left, Relation relation, const Sum& right);
  NodeId negation(NodeId a) { return add({Op::negation, {a}}); }
  NodeId all_of(std::vector<NodeId> nodes) { return add({Op::conjunction, std::move(nodes)}); }
  NodeId any_of(std::vector<NodeId> nodes) { return add({Op::disjunction, std::move(nodes)}); }
  NodeId implication(NodeId a, NodeId b) { return any_of({negation(a), b}); }
  NodeId equivalence(NodeId a, NodeId b) { return all_of({implication(a, b), implication(b, a)}); }

  NodeId next(Paths paths, NodeId a);
  NodeId finally(Paths paths, NodeId a, Deadline deadline = {});
  NodeId globally(Paths paths, NodeId a, Deadline deadline = {});
  NodeId until(Paths paths, NodeId a, NodeId b, Deadline deadline = {});
  NodeId weak_until(Paths paths, NodeId a, NodeId b);
  NodeId release(Paths paths, NodeId a, NodeId b) { return weak_until(paths, b, all_of({a, b})); }
  // That every path satisfies `a`, whose temporal operators are those of Paths::one.
  NodeId on_all_paths(NodeId a);

  // From now on only the fair paths count.
  void assume(const std::shared_ptr<const FairnessConstraints>& fairness);
  bool has(Op op) const;
  bool has_deadlines() const;

  // By node: whether one of `roots` depends on it.
  std::vector<bool> needed_by(std::span<const NodeId> roots) const;
  // The formula whose root is this node.
  Formula part(NodeId top) const;

  // A user wrote it, and so may have named a state by mistake: see passed_states.hpp.
  bool is_users = false;
  // If not, a search may give its verdict without the trace that shows it.
  bool wants_trace = true;
  // Those of its implications, if it was read from a text: see vacuity.hpp.
  std::shared_ptr<const Premises> premises;

 private:
  std::vector<Node> nodes_;
};

}  // namespace trawl
