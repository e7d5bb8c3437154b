#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace trawl {

// A number that a state gives to one of its parts.
struct Quantity {
  enum class Kind : std::uint8_t {
    tokens,
    tokens_of_value,  // those whose value is written as `value`
    number,           // a variable's value, with true as 1; NaN if it is no number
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

enum class Relation : std::uint8_t { less, at_most, equal, unequal, at_least, greater };
enum class Paths : std::uint8_t { some, all };

// A CTL formula, or a question for a bound. It is a list of nodes, each after its operands, so that
// nothing has to recurse on it. Paths are maximal: they are infinite or end in a dead state.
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
    exists_until,
    exists_globally,
    entered,  // the step into the state, or the start, entered `part`
    cut,      // a restriction has cut a step from the state
  };

  struct Node {
    Op op = Op::conjunction;
    std::vector<NodeId> operands = {};
    Sum sum = {};
    std::vector<std::uint32_t> transitions = {};
    std::string text = {};
    std::uint32_t part = 0;
    bool temporal = false;  // it speaks of other states; set by add()

    bool is_about_a_path() const { return op >= Op::exists_next && op <= Op::exists_globally; }
    bool is_true() const { return op == Op::conjunction && operands.empty(); }
  };

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  // The node that was added last.
  NodeId root() const { return nodes_.size() - 1; }
  bool asks_for_bound() const { return nodes_.back().op == Op::bound; }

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
  NodeId finally(Paths paths, NodeId a);
  NodeId globally(Paths paths, NodeId a);
  NodeId until(Paths paths, NodeId a, NodeId b);
  NodeId weak_until(Paths paths, NodeId a, NodeId b);
  NodeId release(Paths paths, NodeId a, NodeId b) { return weak_until(paths, b, all_of({a, b})); }

  // By node: whether one of `roots` depends on it.
  std::vector<bool> needed_by(std::span<const NodeId> roots) const;
  // The formula whose root is this node.
  Formula part(NodeId top) const;

  // A user wrote it, and so may have named a state by mistake: see passed_states.hpp.
  bool is_users = false;
  // If not, a search may give its verdict without the trace that shows it.
  bool wants_trace = true;

 private:
  std::vector<Node> nodes_;
};

}  // namespace trawl
