#include "formats/online/protocol.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <nlohmann/json.hpp>

#include "engine/model/guesses.hpp"
#include "engine/models/script/tokens.hpp"
#include "formats/io/text.hpp"
#include "formats/suite/formats.hpp"
#include "formats/suite/output_names.hpp"

namespace trawl::online {
namespace {

// The length of the ML value that `text` starts with: up to a comma outside brackets and strings.
std::size_t value_length(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (c == ')' || c == ']' || c == '}') {
      --depth;
    } else if (c == ',' && depth == 0) {
      return at;
    }
  }
  return text.size();
}

// The bytes of an ML string literal, given without its quotes.
std::string unescaped(std::string_view literal) {
  constexpr std::string_view kLetters = "abtnvfr";  // the codes 7 to 13
  std::string bytes;
  for (std::size_t at = 0; at < literal.size(); ++at) {
    if (literal[at] != '\\' || at + 1 == literal.size()) {
      bytes += literal[at];
      continue;
    }
    const char c = literal[++at];
    if (const auto code = number_of<unsigned>(literal.substr(at, 3))) {
      bytes += static_cast<char>(*code);
      at += 2;
    } else if (c == '^' && at + 1 < literal.size()) {
      bytes += static_cast<char>(literal[++at] - '@');
    } else {
      const std::size_t letter = kLetters.find(c);
      bytes += letter == std::string_view::npos ? c : static_cast<char>('\a' + letter);
    }
  }
  return bytes;
}

// Integers, booleans and strings become JSON's own. Any other value stays ML text.
void append_value(std::string& out, std::string_view value) {
  const bool negative = value.starts_with('~');
  if (const auto number = number_of<std::uint64_t>(value.substr(negative ? 1 : 0))) {
    out += (negative ? "-" : "") + std::to_string(*number);
  } else if (value == "true" || value == "false") {
    out += value;
  } else if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
    append_json_string(out, unescaped(value.substr(1, value.size() - 2)));
  } else {
    append_json_string(out, value);
  }
}

// It works from the text, because a step that must be refused is no step of the model.
void append_binding(std::string& out, std::string_view input) {
  const std::size_t brace = input.ends_with('}') ? input.find(" {") : std::string_view::npos;
  out += R"(, "transition": )";
  append_json_string(out, input.substr(0, brace));
  out += R"(, "binding": {)";
  std::string_view rest;
  if (brace != std::string_view::npos) rest = input.substr(brace + 2, input.size() - brace - 3);
  for (std::size_t equals = 0; (equals = rest.find('=')) != std::string_view::npos;) {
    if (out.back() != '{') out += ", ";
    append_json_string(out, trimmed(rest.substr(0, equals)));
    out += ": ";
    rest.remove_prefix(equals + 1);
    const std::size_t length = value_length(rest);
    append_value(out, trimmed(rest.substr(0, length)));
    rest.remove_prefix(std::min(length + 1, rest.size()));
  }
  out += '}';
}

// A string of JavaScript's, whose escapes for one byte and for a quote are not JSON's.
void append_script_string(std::string& out, std::string_view literal) {
  out += '"';
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] != '\\') {
      out.append(literal[at] == '"' ? "\\" : "") += literal[at];
    } else if (const char code = literal[++at]; code == 'x') {
      out += "\\u00";
    } else {
      out.append(code == '\'' ? "" : "\\") += code;
    }
  }
  out += '"';
}

// The data becomes JSON, in which `undefined`, `NaN` and `Infinity` are null.
void append_event(std::string& out, std::string_view input) {
  out += R"(, "event": )";
  append_json_string(out, event_of(input));
  const ScriptTokens tokens(data_of(input));
  std::string data;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const ScriptToken& token = tokens[at];
    if (token.kind == ScriptToken::Kind::quoted) {
      append_script_string(data, token.text);
    } else if (tokens[at + 1].is(":")) {
      append_json_string(data, token.text);
    } else if (token.is_one_of({"undefined", "NaN", "Infinity"})) {
      data += "null";
    } else if (!tokens[at + 1].is("Infinity") || !token.is("-")) {
      data += token.text;
    }
  }
  if (nlohmann::json::accept(data)) out += R"(, "data": )" + data;
}

// The ways in which programs say that there is no error.
bool says_no(const nlohmann::json& value) {
  return value.is_null() || value == false || value == 0 ||
         (value.is_string() && trimmed(value.get_ref<const std::string&>()).empty());
}

bool looks_like_error(std::string_view key) {
  constexpr std::array kStems{"err", "refus", "reject", "exception", "fail", "fault"};
  return std::ranges::any_of(kStems, [&](auto stem) { return lower_case(key).starts_with(stem); });
}

Answer no_answer(std::string_view line, const std::string& cause) {
  return {Answer::Kind::fault, "the adapter printed " + excerpt(line) + ", " + cause};
}

}  // namespace

InputForm input_form_of(const Outline& outline) {
  if (outline.inputs_name_transitions()) return InputForm::transition_and_binding;
  return outline.inputs_carry_data ? InputForm::event_and_data : InputForm::text;
}

std::string input_request(std::string_view input, InputForm form) {
  std::string request = R"({"input": )";
  append_json_string(request, input);
  if (form == InputForm::transition_and_binding) append_binding(request, input);
  if (form == InputForm::event_and_data) append_event(request, input);
  return request += "}\n";
}

std::string model_request(std::string_view model, std::string_view input) {
  std::string request = R"({"input": )";
  append_json_string(request, input);
  append_json_string(request += R"(, "model": )", model);
  return request += "}\n";
}

Answer parse_answer(std::string_view line) {
  const nlohmann::json json = nlohmann::json::parse(line, nullptr, false);
  if (!json.is_object()) {
    return no_answer(line, "which is no JSON object; logs belong on standard error");
  }
  const bool heeds_models = json.contains("models") && json["models"] == true;
  for (const auto& [key, kind] :
       {std::pair{"error", Answer::Kind::refusal}, {"output", Answer::Kind::output}}) {
    const auto value = json.find(key);
    if (value == json.end() || value->is_null()) continue;
    if (kind == Answer::Kind::refusal && says_no(*value)) continue;
    if (value->is_structured()) return no_answer(line, "whose " + std::string(key) + " is no text");
    return {kind, value->is_string() ? value->get<std::string>() : value->dump(), heeds_models};
  }
  if (json.contains("output")) return {.heeds_models = heeds_models};
  // What is left would count as "taken, with no output", which must not come of a misunderstanding.
  for (const auto& [key, value] : json.items()) {
    if (key == "error" && value.is_string()) {
      return no_answer(line, "whose error is empty; give a cause to refuse, and {} for no output");
    }
    if (key != "error" && (looks_like_output(key) || (looks_like_error(key) && !says_no(value)))) {
      return no_answer(line, "whose key '" + key + R"(' is unknown; use "output" or "error")");
    }
  }
  return {.heeds_models = heeds_models};
}

std::string excerpt(std::string_view bytes) {
  constexpr std::size_t kLongest = 200;
  return "'" + std::string(bytes.substr(0, kLongest)) + (bytes.size() > kLongest ? "...'" : "'");
}

}  // namespace trawl::online
