#include "engine/model/code_map.hpp"

#include <algorithm>
#include <cmath>

#include "engine/support/sorted.hpp"

namespace trawl {

std::optional<Relation> relation_of(std::string_view sign) {
  if (sign == "<") return Relation::less;
  if (sign == "<=") return Relation::at_most;
  if (sign == ">") return Relation::greater;
  if (sign == ">=") return Relation::at_least;
  if (sign == "=" || sign == "==" || sign == "===") return Relation::equal;
  if (sign == "<>" || sign == "!=" || sign == "!==") return Relation::unequal;
  return std::nullopt;
}

bool relates(Relation relation, double left, double right) {
  switch (relation) {
    case Relation::less:
      return left < right;
    case Relation::at_most:
      return left <= right;
    case Relation::greater:
      return left > right;
    case Relation::at_least:
      return left >= right;
    default:
      return (left == right) == (relation == Relation::equal);
  }
}

bool is_at_limit(Relation relation, double left, double right) {
  const double nearest = left == std::floor(left) && right == std::floor(right) ? 1 : 0.01;
  return left == right || (std::abs(left - right) <= nearest &&
                           relates(relation, left, right) != relates(relation, right, right));
}

void Decision::conjoin(const Decision& other) {
  const bool was_empty = nodes.empty();
  nodes.insert(nodes.end(), other.nodes.begin(), other.nodes.end());
  if (!was_empty && !other.nodes.empty()) nodes.push_back(Node::both);
}

// The condition decides unless an operand beside its way to the root settles their operator alone.
bool Decision::is_decided_by(std::size_t condition, std::span<const Truth> values) const {
  struct Operand {
    Truth truth;
    bool has_condition;
  };
  std::vector<Operand> stack;
  for (std::size_t next = 0; const Node node : nodes) {
    if (node == Node::condition) {
      stack.push_back({values[next], next == condition});
      ++next;
    } else if (node == Node::negation) {
      Truth& truth = stack.back().truth;
      if (truth != Truth::unknown) truth = truth == Truth::yes ? Truth::no : Truth::yes;
    } else {
      const Operand right = stack.back();
      stack.pop_back();
      Operand& left = stack.back();
      const Truth settles = node == Node::both ? Truth::no : Truth::yes;
      if (left.has_condition && right.truth == settles) return false;
      if (right.has_condition && (left.truth == settles || left.truth == Truth::unknown))
        return false;
      if (left.truth != settles && left.truth != Truth::unknown) left.truth = right.truth;
      left.has_condition |= right.has_condition;
    }
  }
  return values[condition] != Truth::unknown;
}

std::string limit_name(const CodeMap& code, std::uint32_t goal) {
  return code.comparisons[goal / 2].name + (goal % 2 == 1 ? ": just holds" : ": just fails");
}

std::string condition_name(const CodeMap& code, std::uint32_t goal) {
  return code.conditions[goal / 2] + (goal % 2 == 1 ? ": decides as true" : ": decides as false");
}

void decisive_readings(const CodeMap& code, const CodeReadings& all, CodeReadings& decisive) {
  using Kind = CodeReading::Kind;
  decisive.clear();
  std::vector<Decision::Truth> values;
  for (auto next = all.begin(); next != all.end(); ++next) {
    if (next->kind == Kind::comparison) decisive.push_back(*next);
    if (next->kind != Kind::guard) continue;
    const CodeMap::Guard& guard = code.guards[next->site];
    const auto count = std::ranges::count(guard.decision.nodes, Decision::Node::condition);
    values.clear();
    for (auto ahead = next; ahead != all.end() && std::ssize(values) < count; ++ahead) {
      if (ahead->kind == Kind::condition) values.push_back(ahead->truth);
    }
    if (std::ssize(values) < count) return;
    for (std::uint32_t condition = 0; condition < values.size(); ++condition) {
      const auto first = next + 1;
      next = std::ranges::find(first, all.end(), Kind::condition, &CodeReading::kind);
      if (!guard.decision.is_decided_by(condition, values)) continue;
      decisive.insert(decisive.end(), first, next + 1);
      decisive.back().site = guard.first_condition + condition;
    }
  }
}

std::vector<std::uint32_t> take_limits(std::vector<std::uint32_t>& noted) {
  std::vector<std::uint32_t> limits(std::ranges::lower_bound(noted, kAtLimit), noted.end());
  noted.resize(noted.size() - limits.size());
  for (std::uint32_t& limit : limits) limit ^= kAtLimit;
  return limits;
}

void note_comparison(std::uint32_t site, Relation relation, double left, double right,
                     std::vector<std::uint32_t>* branches, CodeReadings* readings) {
  constexpr std::size_t kMostReadings = 100'000;  // a long loop tells nothing new
  if (branches != nullptr && is_at_limit(relation, left, right))
    insert_sorted(*branches, kAtLimit | goal_of(site, relates(relation, left, right)));
  if (readings != nullptr && readings->size() < kMostReadings)
    readings->push_back({CodeReading::Kind::comparison, site, left, right});
}

}  // namespace trawl
