#include "engine/models/coloured/state_expression.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/core.h>

#include "engine/models/ml/basis/library.hpp"
#include "engine/support/sorted.hpp"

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

bool is_declared(ml::Program& program, std::string_view name) {
  try {
    program.evaluate_to_text(name);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

StateExpression::StateExpression(const CompiledNet& net, ml::Program& program,
                                 std::string_view text, Use use)
    : net_(net),
      program_(program),
      use_(use),
      where_{.element =
                 fmt::format("the {} '{}'", use == Use::number ? "number" : "condition", text)},
      first_variable_(program.variable_count()) {
  const std::string code = with_variables_for_places(text);
  if (use == Use::number) {
    code_.push_back(program.compile_number(code, where_));
  } else {
    for (const ml::Conjunct& conjunct : program.compile_guard(code, where_).conjuncts)
      code_.push_back(conjunct.test);
  }
  if (code_.empty()) throw InputError(where_, "it is empty");
  for (const ml::Expression& expression : code_) {
    for (const ml::VariableId variable : expression.variables) {
      if (variable >= first_variable_) continue;
      throw InputError(where_, fmt::format("'{}' is a variable, which has no value in a state",
                                           program.variable(variable).name));
    }
    for (const std::uint32_t reference : program.reference_use(expression).touched)
      insert_sorted(references_, reference);
    effects_ |= expression.effects;
  }
  binding_.resize(program.variable_count());
}

double StateExpression::value(ml::Evaluator& evaluator, const TokensOn& tokens_on) {
  const auto lists = std::span(binding_).subspan(first_variable_);
  std::ranges::transform(places_, lists.begin(), tokens_on);
  if (use_ == Use::condition) {
    const auto holds = [&](const ml::Expression& test) { return evaluator.holds(test, binding_); };
    return std::ranges::all_of(code_, holds) ? 1 : 0;
  }
  try {
    return ml::number_of(evaluator.evaluate(code_[0], binding_));
  } catch (const ml::UncaughtException& error) {
    // A token that is not there has no value, like a variable that is not set.
    const auto holds_several = [](ml::Value tokens) {
      return !tokens.is_integer() && !tokens[1].is_integer();
    };
    if (!std::string_view(error.what()).ends_with("no_singleton") ||
        std::ranges::any_of(lists, holds_several)) {
      throw;
    }
    return NAN;
  }
}

std::string StateExpression::with_variables_for_places(std::string_view text) {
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
std::optional<std::uint32_t> StateExpression::place_named(std::string_view name,
                                                          std::string_view& rest) {
  const bool marked = name.starts_with("Mark.");
  if (marked) name.remove_prefix(name.find('.') + 1);
  if (name.empty() || !is_name_character(name.front())) return std::nullopt;
  std::vector<std::uint32_t> places = places_called(net_.source, name);
  if (places.empty() || (!marked && is_declared(program_, name))) return std::nullopt;
  std::string_view after = rest;
  if (const auto numbered =
          places_called(net_.source, fmt::format("{} {}", name, take_word(after)));
      !numbered.empty()) {
    places = numbered;
    if (marked) take_word(after);
    rest = after;
  }
  if (places.size() > 1) {
    throw InputError(where_, fmt::format("'{}' can mean \"{}\" or \"{}\"; give the full name", name,
                                         net_.source.places[places[0]].name,
                                         net_.source.places[places[1]].name));
  }
  return places.front();
}

std::string StateExpression::variable_for(std::uint32_t place) {
  std::string name = fmt::format("place'{}", place);
  if (std::ranges::count(places_, place) == 0) {
    places_.push_back(place);
    program_.declare(fmt::format("colset {0}'s = list {1}; var {0} : {0}'s;", name,
                                 net_.source.places[place].colours.text),
                     where_);
  }
  return net_.source.places[place].is_variable ? fmt::format("(ms_to_col {})", name) : name;
}

}  // namespace trawl::coloured
