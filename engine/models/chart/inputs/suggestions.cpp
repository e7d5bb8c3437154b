#include "engine/models/chart/inputs/suggestions.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "engine/models/chart/inputs/expressions.hpp"

namespace trawl {
namespace {

using UseKind = EventUse::Kind;
using Choices = std::vector<std::string>;

std::optional<double> finite_number(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return {};
  return number;
}

// All that the scripts do with one value and with its members.
class Shape {
 public:
  Shape(std::span<const EventUse> uses, std::string_view field, const Evaluator& evaluate) {
    for (const EventUse& use : uses) {
      if (use.path.empty() || use.path[0] != field) continue;
      Shape* shape = this;
      for (const std::string& key : std::span(use.path).subspan(1)) shape = &shape->members_[key];
      shape->take(use, evaluate);
    }
  }
  Shape() = default;

  const std::set<std::string>& strings() const { return strings_; }
  // Whether no script needs the value to be there, or one at least asks first.
  bool may_be_missing() const { return tested_ || (members_.empty() && methods_.empty()); }

  Choices values() const {
    Choices values = is_sequence() ? sequences() : members_.empty() ? scalars() : objects();
    if (methods_.empty()) values.insert(values.end(), others_.begin(), others_.end());
    return values;
  }

 private:
  void take(const EventUse& use, const Evaluator& evaluate) {
    switch (use.kind) {
      case UseKind::other:
        return;
      case UseKind::truth:
        tested_ = true;
        return;
      case UseKind::equality:
      case UseKind::order:
        return add_constant(evaluate(use.operand), use.kind == UseKind::order);
      case UseKind::type:
        return add_constant(example_of(evaluate(use.operand)), false);
      case UseKind::method:
        if (use.operand != "toString" && use.operand != "toFixed") methods_.insert(use.operand);
        return;
      case UseKind::element:
      case UseKind::key:
        return add_all(evaluate(use.kind == UseKind::element ? use.operand : keys_of(use.operand)));
    }
  }

  static std::string keys_of(const std::string& table) {
    return fmt::format("Object.keys({}).map(function (key) {{ return isNaN(key) ? key : +key; }})",
                       table);
  }

  static std::string example_of(const std::string& type) {
    const std::map<std::string, std::string> examples{{R"("number")", "1"},
                                                      {R"("string")", R"("a")"},
                                                      {R"("boolean")", "true"},
                                                      {R"("object")", "{}"}};
    return examples.contains(type) ? examples.at(type) : "undefined";
  }

  void add_all(const std::string& list) {
    if (!list.starts_with('[')) return add_constant(list, false);
    for (const std::string& item : items_of(ScriptTokens(list), 0)) add_constant(item, false);
  }

  void add_constant(const std::string& value, bool ordered) {
    if (const auto number = finite_number(value)) {
      numbers_.insert(*number);
      if (ordered) numbers_.insert({*number - 1, *number + 1});
      if (ordered) limits_.insert(*number);
    } else if (value.starts_with('"')) {
      strings_.insert(value);
    } else if (value == "true" || value == "false") {
      boolean_ = true;
    } else if (value == "undefined" || value == "null") {
      tested_ = true;
    } else if (!value.empty() && members_.empty()) {
      others_.insert(value);
    }
  }

  bool has_array_method() const {
    return std::ranges::any_of(methods_, [](const std::string& name) {
      return ScriptToken{.text = name}.is_one_of({"forEach", "map", "filter", "some", "every",
                                                  "reduce", "join", "push", "pop", "shift",
                                                  "sort"});
    });
  }

  bool is_sequence() const {
    if (members_.size() > members_.count("length")) return false;
    return !members_.empty() || !methods_.empty();
  }

  // Strings or arrays, of the lengths that are asked for.
  Choices sequences() const {
    constexpr double kLongest = 100;
    std::set<double> lengths{0, 1};
    if (!members_.empty()) lengths.merge(members_.at("length").numbers());
    std::set<std::string> values;
    for (const double length : lengths) {
      if (length < 0 || length > kLongest) continue;
      const auto size = static_cast<std::size_t>(length);
      values.insert(has_array_method() ? fmt::format("[{}]", fmt::join(Choices(size, "1"), ","))
                                       : script_string(std::string(size, 'a')));
    }
    if (!has_array_method()) values.insert(strings_.begin(), strings_.end());
    return {values.begin(), values.end()};
  }

  std::set<double> numbers() const {
    std::set<double> numbers = numbers_;
    if (numbers.empty()) return numbers;
    if (limits_.empty() || *limits_.rbegin() + 1 < *numbers.rbegin())
      numbers.insert(*numbers.rbegin() + 1);
    if (tested_) numbers.insert(0);
    std::optional<double> below;
    for (const double limit : limits_) {
      const bool is_fraction =
          below && (*below != std::floor(*below) || limit != std::floor(limit));
      if (is_fraction && limit - *below <= 1) numbers.insert((*below + limit) / 2);
      below = limit;
    }
    return numbers;
  }

  Choices scalars() const {
    Choices values;
    for (const double number : numbers()) values.push_back(fmt::to_string(number));
    values.insert(values.end(), strings_.begin(), strings_.end());
    if (!strings_.empty()) values.emplace_back(strings_.contains(R"("")") ? R"("other")" : R"("")");
    if (boolean_ || (tested_ && values.empty())) values.insert(values.end(), {"false", "true"});
    return values.empty() ? Choices{"0", "1"} : values;
  }

  Choices objects() const {
    constexpr std::size_t kMostCombinations = 256;
    std::vector<Choices> fields;
    std::size_t combinations = 1, longest = 0;
    for (const auto& [key, member] : members_) {
      Choices& choices = fields.emplace_back(member.values());
      if (member.tested_ && !member.members_.empty()) choices.emplace_back("undefined");
      for (std::string& choice : choices) choice.insert(0, script_string(key) + ':');
      combinations = std::min(combinations * choices.size(), kMostCombinations + 1);
      longest = std::max(longest, choices.size());
    }
    // Past the limit, each value of each member still occurs.
    const bool all = combinations <= kMostCombinations;
    Choices objects;
    for (std::size_t number = 0; number < (all ? combinations : longest); ++number) {
      Choices chosen;
      for (std::size_t rest = number; const Choices& choices : fields) {
        chosen.push_back(choices[rest % choices.size()]);
        if (all) rest /= choices.size();
      }
      objects.push_back(fmt::format("{{{}}}", fmt::join(chosen, ",")));
    }
    return objects;
  }

  std::map<std::string, Shape> members_;
  std::set<double> numbers_, limits_;  // the limits are those of `<` and its like
  std::set<std::string> strings_, others_, methods_;
  bool tested_ = false, boolean_ = false;
};

}  // namespace

std::vector<std::string> suggested_data(std::span<const EventUse> uses, const Evaluator& evaluate,
                                        bool may_fail) {
  const Shape shape(uses, "data", evaluate);
  Choices values;
  if (may_fail || shape.may_be_missing()) values.emplace_back("undefined");
  for (const std::string& expression : shape.values()) {
    std::string value = evaluate(expression);
    if (!value.empty() && std::ranges::count(values, value) == 0)
      values.push_back(std::move(value));
  }
  return values;
}

std::vector<std::string> suggested_names(std::span<const EventUse> uses,
                                         const Evaluator& evaluate) {
  const Shape shape(uses, "name", evaluate);
  std::vector<std::string> names;
  for (const std::string& text : shape.strings()) {
    if (text.size() > 2 && text.find_first_of("\\ ,") == std::string::npos)
      names.push_back(text.substr(1, text.size() - 2));
  }
  return names;
}

}  // namespace trawl
