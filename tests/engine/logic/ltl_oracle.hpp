#pragma once

// LTL and fairness by their definitions, for machines of a few states. It shares nothing with the
// checker: it has its own formulas, tries every valuation of their temporal parts at each position,
// and finds cycles in a transitive closure.

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "tests/support/graphs.hpp"

namespace trawl::test {

// A state, with the input of the step into it. That is empty at the start and while it repeats.
struct Position {
  std::string state, fired;

  auto operator<=>(const Position&) const = default;
};

// A list of parts, each after its operands. The operators are ! & | > X F G U W R, and the atoms
// s (in a state), e (enabled), f (fired) and d (deadlock).
struct PlainLtl {
  struct Part {
    char op = 'd';
    std::size_t left = 0, right = 0;
    std::string name = {}, text = {};

    bool is_temporal() const { return std::string_view("XFGUWR").find(op) != std::string::npos; }
  };
  std::vector<Part> parts;

  const std::string& text() const { return parts.back().text; }

  std::size_t grow(const std::vector<Arc>& arcs, std::mt19937_64& random, int temporal_parts) {
    Part part;
    const Arc& arc = arcs[random() % arcs.size()];
    if (temporal_parts == 0) {
      part.op = "sssseffd"[random() % 8];
      part.name = part.op == 's' ? arc.to : arc.input;
      part.text = part.op == 's'   ? arc.to
                  : part.op == 'd' ? "deadlock"
                                   : (part.op == 'e' ? "enabled(" : "fired(") + arc.input + ")";
    } else {
      part.op = "!&|>>XFFGGUWR"[random() % 13];
      const int rest = temporal_parts - (part.is_temporal() ? 1 : 0);
      const bool is_unary = std::string_view("!XFG").find(part.op) != std::string::npos;
      const int left = is_unary ? rest : static_cast<int>(random() % (rest + 1));
      part.left = part.right = grow(arcs, random, left);
      if (!is_unary) part.right = grow(arcs, random, rest - left);
      const std::string op = part.op == '>' ? "->" : std::string(1, part.op);
      part.text = fmt::format("({} {} {})", is_unary ? "" : parts[part.left].text, op,
                              parts[part.right].text);
    }
    parts.push_back(part);
    return parts.size() - 1;
  }
};

class LtlOracle {
 public:
  // The inputs that are weakly and strongly fair.
  LtlOracle(std::vector<Arc> arcs, std::set<std::string> weak, std::set<std::string> strong)
      : arcs_(std::move(arcs)), weak_(std::move(weak)), strong_(std::move(strong)) {}

  Position start() const { return {arcs_[0].from, ""}; }

  std::set<Position> after(const Position& position) const {
    std::set<Position> next;
    for (const Arc& arc : arcs_) {
      if (arc.from == position.state) next.insert({arc.to, arc.input});
    }
    return next.empty() ? std::set<Position>{{position.state, ""}} : next;
  }

  // Whether a path that passes just these positions for ever is fair.
  bool is_fair(const std::vector<Position>& cycle) const {
    const auto is_served = [&](const std::string& input, std::size_t least_enabled) {
      const auto enables = [&](const Position& at) { return is_enabled(at, input); };
      return std::ranges::count(cycle, input, &Position::fired) != 0 ||
             static_cast<std::size_t>(std::ranges::count_if(cycle, enables)) < least_enabled;
    };
    return std::ranges::all_of(weak_,
                               [&](auto& input) { return is_served(input, cycle.size()); }) &&
           std::ranges::all_of(strong_, [&](auto& input) { return is_served(input, 1); });
  }

  // On the path that goes on from its last position to the one numbered `loop`.
  bool holds_on(const PlainLtl& formula, const std::vector<Position>& path,
                std::size_t loop) const {
    const auto next = [&](std::size_t at) { return at + 1 < path.size() ? at + 1 : loop; };
    std::vector<std::vector<bool>> holds;
    for (const PlainLtl::Part& part : formula.parts) {
      std::vector<bool>& own = holds.emplace_back(path.size());
      for (std::size_t first = 0; first < path.size(); ++first) {
        const std::vector<bool>&a = holds[part.left], &b = holds[part.right];
        if (!part.is_temporal() || part.op == 'X') {
          own[first] =
              part.op == 'X' ? a[next(first)] : at_once(part, path[first], a[first], b[first]);
          continue;
        }
        // The first position that decides it, if any does.
        std::size_t at = first, steps = 0;
        while (steps < path.size() &&
               unrolled(part, a[at], b[at], true) != unrolled(part, a[at], b[at], false)) {
          at = next(at);
          ++steps;
        }
        own[first] = unrolled(part, a[at], b[at], !must_end(part));
      }
    }
    return holds.back()[0];
  }

  // Whether some fair path that begins with `first` gives the formula this value.
  bool has_path(const PlainLtl& formula, bool value, const std::vector<Position>& first) const {
    std::vector<Node> nodes;
    std::vector<std::vector<std::size_t>> edges;
    std::vector<Node> waiting = valuations(formula, first[0]);
    std::erase_if(waiting,
                  [&](const Node& node) { return node.holds[formula.parts.size() - 1] != value; });
    for (std::size_t at = 1; at < first.size(); ++at) {
      std::vector<Node> next = valuations(formula, first[at]);
      std::erase_if(next, [&](const Node& to) {
        return std::ranges::none_of(waiting, [&](auto& from) { return from.later == to.earlier; });
      });
      waiting = next;
    }
    for (nodes = waiting; edges.size() < nodes.size();) {
      const Node from = nodes[edges.size()];
      std::vector<std::size_t>& targets = edges.emplace_back();
      for (const Position& position : after(from.position)) {
        for (const Node& to : valuations(formula, position)) {
          if (from.later != to.earlier) continue;
          targets.push_back(std::ranges::find(nodes, to) - nodes.begin());
          if (targets.back() == nodes.size()) nodes.push_back(to);
        }
      }
    }
    // A fair cycle either takes a strongly fair input or never enables it.
    const std::vector<std::string> strong(strong_.begin(), strong_.end());
    for (unsigned avoided = 0; avoided < 1U << strong.size(); ++avoided) {
      Nodes allowed;
      for (std::size_t node = 0; node < nodes.size(); ++node) {
        allowed.set(node);
        for (std::size_t bit = 0; bit < strong.size(); ++bit) {
          if ((avoided >> bit & 1) != 0 && is_enabled(nodes[node].position, strong[bit]))
            allowed.reset(node);
        }
      }
      if (has_cycle(nodes, edges, allowed)) return true;
    }
    return false;
  }

 private:
  using Nodes = std::bitset<512>;
  using Parts = std::bitset<128>;
  // A position with a guess, `later`, at what each temporal part needs of the next one.
  struct Node {
    Position position;
    Parts later, earlier = {}, holds = {}, put_off = {};

    bool operator==(const Node&) const = default;
  };

  bool is_enabled(const Position& at, const std::string& input) const {
    return std::ranges::any_of(
        arcs_, [&](const Arc& arc) { return arc.from == at.state && arc.input == input; });
  }

  bool at_once(const PlainLtl::Part& part, const Position& at, bool a, bool b) const {
    if (part.op == 's') return at.state == part.name;
    if (part.op == 'f') return at.fired == part.name;
    if (part.op == 'e') return is_enabled(at, part.name);
    if (part.op == 'd') return std::ranges::count(arcs_, at.state, &Arc::from) == 0;
    return part.op == '!' ? !a : part.op == '&' ? a && b : part.op == '|' ? a || b : !a || b;
  }

  static bool must_end(const PlainLtl::Part& part) { return part.op == 'F' || part.op == 'U'; }

  static bool unrolled(const PlainLtl::Part& part, bool a, bool b, bool later) {
    if (part.op == 'X') return later;
    if (part.op == 'F' || part.op == 'G') return part.op == 'F' ? a || later : a && later;
    return part.op == 'R' ? b && (a || later) : b || (a && later);
  }

  std::vector<Node> valuations(const PlainLtl& formula, const Position& position) const {
    std::vector<Node> all;
    const auto guesses = std::ranges::count_if(formula.parts, &PlainLtl::Part::is_temporal);
    for (unsigned guess = 0; guess < 1U << guesses; ++guess) {
      Node& node = all.emplace_back(Node{position, {}});
      for (std::size_t id = 0, bit = 0; id < formula.parts.size(); ++id) {
        const PlainLtl::Part& part = formula.parts[id];
        const bool a = node.holds[part.left], b = node.holds[part.right];
        if (!part.is_temporal()) {
          node.holds[id] = at_once(part, position, a, b);
          continue;
        }
        node.later[id] = (guess >> bit++ & 1) != 0;
        node.holds[id] = unrolled(part, a, b, node.later[id]);
        node.earlier[id] = part.op == 'X' ? a : node.holds[id];
        // The value would be wrong if no position ever decided it.
        node.put_off[id] = part.op != 'X' && node.holds[id] == must_end(part) &&
                           unrolled(part, a, b, true) != unrolled(part, a, b, false);
      }
    }
    return all;
  }

  bool has_cycle(const std::vector<Node>& nodes, const std::vector<std::vector<std::size_t>>& edges,
                 const Nodes& allowed) const {
    std::vector<Nodes> leads(nodes.size());
    for (std::size_t from = 0; from < nodes.size(); ++from) {
      for (const std::size_t to : edges[from]) leads[from][to] = allowed[from] && allowed[to];
    }
    for (std::size_t through = 0; through < nodes.size(); ++through) {
      for (Nodes& row : leads) {
        if (row[through]) row |= leads[through];
      }
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      std::vector<Position> cycle;
      Parts put_off = Parts().flip();
      for (std::size_t other = 0; other < nodes.size() && leads[node][node]; ++other) {
        if (!leads[node][other] || !leads[other][node]) continue;
        cycle.push_back(nodes[other].position);
        put_off &= nodes[other].put_off;
      }
      if (put_off.none() && is_fair(cycle)) return true;
    }
    return false;
  }

  std::vector<Arc> arcs_;
  std::set<std::string> weak_, strong_;
};

}  // namespace trawl::test
