#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The conditions and comparisons in a model's code, in terms that are the same for every language.
// While a step is inspected, its code leaves a list of readings. From those follow the conditions
// that decide a guard, and the comparisons that stand at their limits.
namespace trawl {

enum class Relation : std::uint8_t { less, at_most, equal, unequal, at_least, greater };

// For `<`, `<=`, `>`, `>=`, and the signs of ML and JavaScript for equal and unequal.
std::optional<Relation> relation_of(std::string_view sign);
bool relates(Relation relation, double left, double right);
// Whether the comparison gives this result only just, so that a limit off by one would change it.
// For numbers that are not whole, a hundredth counts as just past.
bool is_at_limit(Relation relation, double left, double right);

// A guard as a tree over its conditions, in postfix order. The conditions stand from left to right.
struct Decision {
  enum class Node : std::uint8_t { condition, negation, both, either };
  // The code of an unknown condition fails. That is harmless where the guard does not get to it.
  enum class Truth : std::uint8_t { no, yes, unknown };

  // Makes this the conjunction of itself and the other.
  void conjoin(const Decision& other);
  // Whether the guard would give the other result if that condition alone did. This is masking
  // MC/DC (Chilenski, "An investigation of three forms of the MCDC criterion", 2001).
  bool is_decided_by(std::size_t condition, std::span<const Truth> values) const;

  std::vector<Node> nodes;
};

struct CodeMap {
  struct Comparison {
    std::string name;
    Relation relation = Relation::less;
    bool defines =
        false;  // it is an equation that gives a variable its value, and so tests nothing
  };
  struct Guard {
    Decision decision;
    std::uint32_t first_condition = 0;
  };

  std::vector<Comparison> comparisons;  // of numbers
  std::vector<std::string> conditions;  // of all guards, one after another
  std::vector<Guard> guards;
};

// A comparison at its limit, or a condition that decides its guard, with the result that it gives.
inline std::uint32_t goal_of(std::uint32_t site, bool result) {
  return 2 * site + (result ? 1 : 0);
}
std::string limit_name(const CodeMap& code, std::uint32_t goal);
std::string condition_name(const CodeMap& code, std::uint32_t goal);

// Code notes its limits in one sorted list with its branches, where they have this bit.
inline constexpr std::uint32_t kAtLimit = 1U << 31;
// Takes them out of that list.
std::vector<std::uint32_t> take_limits(std::vector<std::uint32_t>& noted);

// A guard's readings are one of kind `guard`, and then for each condition the comparisons in it and
// its own reading. All conditions are evaluated, whether or not the guard needs them.
struct CodeReading {
  enum class Kind : std::uint8_t { comparison, guard, condition };

  Kind kind = Kind::comparison;
  std::uint32_t site = 0;      // the number of the comparison or of the guard
  double left = 0, right = 0;  // of a comparison
  Decision::Truth truth = Decision::Truth::unknown;
};
using CodeReadings = std::vector<CodeReading>;

// Keeps the readings that bear on the step: all but those of the conditions that do
// not decide their guard, and of the comparisons in those. A condition's site is then its number.
void decisive_readings(const CodeMap& code, const CodeReadings& all, CodeReadings& decisive);

// What a model's interpreter does when the user's code compares two numbers. Either list may be
// null. `branches` is sorted.
void note_comparison(std::uint32_t site, Relation relation, double left, double right,
                     std::vector<std::uint32_t>* branches, CodeReadings* readings);

}  // namespace trawl
