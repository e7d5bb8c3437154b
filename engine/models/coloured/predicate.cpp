#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <map>
#include <memory>
#include <optional>

#include <fmt/core.h>

#include "engine/models/coloured/pooled_model.hpp"
#include "engine/models/ml/basis/library.hpp"
#include "engine/support/sorted.hpp"
#include "engine/support/word_map.hpp"

namespace trawl::coloured {
namespace {

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '\'' || c == '.' ||
         (c & 0x80) != 0;
}

// Splits off a name or number, a string literal or one other character.
std::string_view take_lexeme(std::string_view& text) {
  std::size_t end = std::min<std::size_t>(1, text.size());
  if (text.starts_with('"')) {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    end = std::min(end + 1, text.size());
  } else if (end > 0 && is_name_character(text.front())) {
    end = std::ranges::find_if_not(text, is_name_character) - text.begin();
  }
  const std::string_view lexeme = text.substr(0, end);
  text.remove_prefix(end);
  return lexeme;
}

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return take_lexeme(text);
}

// Whether the place between these texts is the list of List.all, List.exists or List.null, which
// cannot tell one copy of a token from several.
bool is_taken_as_set(std::string_view before, std::string_view after) {
  std::vector<std::string_view> words;
  while (!before.empty()) words.push_back(take_word(before));
  std::erase(words, "");
  const auto pop = [&] {
    const std::string_view word = words.empty() ? "" : words.back();
    if (!words.empty()) words.pop_back();
    return word;
  };
  std::string_view word = pop();
  for (; word == "("; word = pop()) {
    if (take_word(after) != ")") return false;
  }
  if (word != "List.null") {
    for (int depth = word == ")" ? 1 : 0; depth > 0 && !word.empty();) {
      word = pop();
      depth += word == ")" ? 1 : word == "(" ? -1 : 0;
    }
    if (word = pop(); word != "List.all" && word != "List.exists") return false;
  }
  word = pop();
  return word.empty() || word == "(" || word == "andalso" || word == "orelse" || word == ",";
}

// Only the transitions tell which references are stored, and they may settle their types.
ml::Program own_program(const CompiledNet& net) {
  if (net.references.list.empty()) return declare(net.source, net.settings);
  Settings settings = net.settings;
  settings.warn = Settings().warn;
  return CompiledNet(net.source, std::move(settings)).program;
}

// A condition or a number that a formula asks of a state. It has a program of its own, because
// other threads may be running the net's.
class StateExpression {
 public:
  enum class Use { condition, number };

  StateExpression(const ColouredModel& model, std::string_view text, Use use)
      : model_(model),
        net_(model.core()->net),
        use_(use),
        where_{.element =
                   fmt::format("the {} '{}'", use == Use::number ? "number" : "condition", text)},
        program_(own_program(net_)),
        code_(compile(with_variables_for_places(text))),
        evaluator_(program_),
        binding_(program_.variable_count()) {
    if (code_.empty()) throw InputError(where_, "it is empty");
    for (const ml::Expression& expression : code_) {
      for (const ml::VariableId variable : expression.variables) {
        if (variable >= first_place_variable_) continue;
        throw InputError(where_, fmt::format("'{}' is a variable, which has no value in a state",
                                             program_.variable(variable).name));
      }
      for (const std::uint32_t reference : program_.reference_use(expression).touched)
        insert_sorted(references_, net_.part_of(reference));
      reads_time_ |= (expression.effects & ml::kReadsTime) != 0;
    }
    find_key_fields();
  }

  // That of a condition is 1 or 0.
  double value(StateView state) {
    constexpr std::size_t kMostResults = 1 << 16;
    if (key_fields_.empty()) return evaluate(state);
    Word key = 0;
    for (const auto [word, shift, mask] : key_fields_) {
      key = key << std::popcount(mask) | (state[word] & mask) >> shift;
    }
    if (const std::uint32_t known = known_.find(key); known != WordMap::kAbsent)
      return results_[known];
    if (results_.size() == kMostResults) {
      known_.clear();
      results_.clear();
    }
    results_.push_back(evaluate(state));
    known_.set(key, results_.size() - 1);
    return results_.back();
  }

  void add_reads(std::vector<std::uint32_t>& read, std::vector<std::uint32_t>& counted) const {
    for (const auto& [place, variable] : variables_) read.push_back(place);
    read.insert(read.end(), references_.begin(), references_.end());
    const auto clock = model_.core()->clock_slot;
    if (clock && reads_time_) read.push_back(*clock);
    counted.insert(counted.end(), counted_.begin(), counted_.end());
  }

 private:
  std::vector<ml::Expression> compile(const std::string& text) {
    if (use_ == Use::number) return {program_.compile_number(text, where_)};
    std::vector<ml::Expression> tests;
    for (const ml::Conjunct& conjunct : program_.compile_guard(text, where_).conjuncts)
      tests.push_back(conjunct.test);
    return tests;
  }

  // In a pooled net, the codes of the places that it names and of the clock decide the value.
  void find_key_fields() {
    const auto* pooled = dynamic_cast<const PooledModel*>(&model_);
    if (pooled == nullptr) return;
    for (const auto& [place, variable] : variables_)
      key_fields_.push_back(pooled->packing().field(place));
    for (const std::uint32_t part : references_)
      key_fields_.push_back(pooled->packing().field(part));
    if (const auto clock = pooled->core()->clock_slot; clock && reads_time_) {
      key_fields_.push_back(pooled->packing().field(*clock));
    }
    int bits = 0;
    for (const Packing::Field& field : key_fields_) bits += std::popcount(field.mask);
    if (bits > 64) key_fields_.clear();
  }

  double evaluate(StateView state) {
    held_.clear();
    model_.contents(state, held_);
    evaluator_.reset();
    const TokenTable& tokens = model_.core()->tokens;
    for (const auto& [place, variable] : variables_) binding_[variable] = ml::kNil;
    evaluator_.references().resize(net_.references.list.size());
    std::ranges::reverse(held_);  // lists are built from their ends
    for (const Holding& holding : held_) {
      const Token& token = tokens[holding.value];
      if (holding.part == model_.core()->clock_slot) evaluator_.set_time(token.stamp);
      if (holding.part >= net_.part_of(0) && holding.part < net_.end_of_references())
        evaluator_.references()[holding.part - net_.part_of(0)] = token.value;
      const auto variable = variables_.find(holding.part);
      if (variable == variables_.end()) continue;
      ml::Value& list = binding_[variable->second];
      for (auto i = holding.count; i > 0; --i) list = evaluator_.heap().cons(token.value, list);
    }
    if (use_ == Use::number) return number();
    const auto holds = [&](const ml::Expression& test) { return evaluator_.holds(test, binding_); };
    return std::ranges::all_of(code_, holds) ? 1 : 0;
  }

  // A token that is not there has no value, like a variable that is not set.
  double number() try {
    return ml::number_of(evaluator_.evaluate(code_[0], binding_));
  } catch (const ml::UncaughtException& error) {
    const auto holds_several = [&](const auto& named) {
      const ml::Value tokens = binding_[named.second];
      return !tokens.is_integer() && !tokens[1].is_integer();
    };
    if (!std::string_view(error.what()).ends_with("no_singleton") ||
        std::ranges::any_of(variables_, holds_several)) {
      throw;
    }
    return NAN;
  }

  std::string with_variables_for_places(std::string_view text) {
    std::string rewritten;
    while (!text.empty()) {
      const bool is_label = rewritten.ends_with('#');
      const std::string_view lexeme = take_lexeme(text);
      const auto place = is_label ? std::nullopt : place_named(lexeme, text);
      if (place && !is_taken_as_set(rewritten, text)) counted_.push_back(*place);
      rewritten += place ? variable_for(*place) : std::string(lexeme);
    }
    return rewritten;
  }

  // Takes `Place`, `Page'Place`, `Page'Place 2` or the state-space tool's `Mark.Page'Place 2 n`.
  std::optional<std::uint32_t> place_named(std::string_view name, std::string_view& rest) {
    const bool marked = name.starts_with("Mark.");
    if (marked) name.remove_prefix(name.find('.') + 1);
    if (name.empty() || !is_name_character(name.front())) return std::nullopt;
    std::vector<std::uint32_t> places = places_called(net_.source, name);
    if (places.empty() || (!marked && is_declared(name))) return std::nullopt;
    std::string_view after = rest;
    if (const auto numbered =
            places_called(net_.source, fmt::format("{} {}", name, take_word(after)));
        !numbered.empty()) {
      places = numbered;
      if (marked) take_word(after);
      rest = after;
    }
    if (places.size() > 1) {
      throw InputError(where_, fmt::format("'{}' can mean \"{}\" or \"{}\"; give the full name",
                                           name, net_.source.places[places[0]].name,
                                           net_.source.places[places[1]].name));
    }
    return places.front();
  }

  bool is_declared(std::string_view name) {
    try {
      program_.evaluate_to_text(name);
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  std::string variable_for(std::uint32_t place) {
    std::string name = fmt::format("place'{}", place);
    if (variables_.emplace(place, program_.variable_count()).second) {
      program_.declare(fmt::format("colset {0}'s = list {1}; var {0} : {0}'s;", name,
                                   net_.source.places[place].colours.text),
                       where_);
    }
    return net_.source.places[place].is_variable ? fmt::format("(ms_to_col {})", name) : name;
  }

  const ColouredModel& model_;
  const CompiledNet& net_;
  Use use_;
  Location where_;
  ml::Program program_;
  std::size_t first_place_variable_ = program_.variable_count();
  std::map<std::uint32_t, ml::VariableId> variables_;  // by place
  std::vector<std::uint32_t> counted_;                 // places
  std::vector<std::uint32_t> references_;              // as parts
  std::vector<ml::Expression> code_;  // the number, or the conjuncts of the condition
  bool reads_time_ = false;
  ml::Evaluator evaluator_;
  std::vector<ml::Value> binding_;
  std::vector<Holding> held_;
  std::vector<Packing::Field> key_fields_;  // none if it keeps no results
  WordMap known_;                           // positions among the results
  std::vector<double> results_;
};

}  // namespace

void ColouredModel::add_reads(std::string_view text, std::vector<std::uint32_t>& read,
                              std::vector<std::uint32_t>& counted) const {
  // No text is both. If it is neither, its question is refused when that is compiled.
  std::optional<StateExpression> expression;
  try {
    expression.emplace(*this, text, StateExpression::Use::number);
  } catch (const InputError&) {
    expression.emplace(*this, text, StateExpression::Use::condition);
  }
  expression->add_reads(read, counted);
}

StatePredicate ColouredModel::predicate(std::string_view text) const {
  const auto test = std::make_shared<StateExpression>(*this, text, StateExpression::Use::condition);
  return [test](StateView state) { return test->value(state) != 0; };
}

StateNumber ColouredModel::number(std::string_view text) const {
  const auto number = std::make_shared<StateExpression>(*this, text, StateExpression::Use::number);
  return [number](StateView state) { return number->value(state); };
}

}  // namespace trawl::coloured
