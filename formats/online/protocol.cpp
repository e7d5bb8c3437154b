#include "formats/online/protocol.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <nlohmann/json.hpp>

#include "engine/model/guesses.hpp"
#include "engine/model/value_syntax.hpp"
#include "engine/models/script/script_data.hpp"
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

// Integers, booleans and strings become JSON's own. Any other value stays ML text.
void append_value(std::string& out, std::string_view value) {
  const bool negative = value.starts_with('~');
  if (const auto number = number_of<std::uint64_t>(value.substr(negative ? 1 : 0))) {
    out += (negative ? "-" : "") + std::to_string(*number);
  } else if (value == "true" || value == "false") {
    out += value;
  } else if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
    append_json_string(out, unescaped_string(value.substr(1, value.size() - 2)));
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

void append_event(std::string& out, std::string_view input) {
  out += R"(, "event": )";
  append_json_string(out, event_of(input));
  if (const auto data = datum_of_script(data_of(input))) out += R"(, "data": )" + datum_text(*data);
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

std::string input_request(std::string_view input, InputForm form, std::string_view more) {
  std::string request = R"({"input": )";
  append_json_string(request, input);
  if (form == InputForm::transition_and_binding) append_binding(request, input);
  if (form == InputForm::event_and_data) append_event(request, input);
  return request.append(more) += "}\n";
}

std::string model_request(std::string_view model, std::string_view input, std::string_view more) {
  std::string request = R"({"input": )";
  append_json_string(request, input);
  append_json_string(request += R"(, "model": )", model);
  return request.append(more) += "}\n";
}

std::string command_request(std::string_view command, std::string_view arguments) {
  std::string request = R"({"command": )";
  append_json_string(request, command);
  return request.append(R"(, "arguments":)").append(arguments.empty() ? " {}" : arguments) += "}\n";
}

// The library compares, copies and prints by recursion.
Datum parsed_json(std::string_view line) {
  constexpr int kMostDepth = 100;
  if (std::ranges::count(line, '[') + std::ranges::count(line, '{') <= kMostDepth)
    return Datum::parse(line, nullptr, false);
  bool is_too_deep = false;
  const auto check = [&](int depth, Datum::parse_event_t, Datum&) {
    return !(is_too_deep |= depth > kMostDepth);
  };
  Datum json = Datum::parse(line, check, false);
  return is_too_deep ? Datum(Datum::value_t::discarded) : std::move(json);
}

std::string text_in(const Datum& value) {
  return value.is_string() ? value.get<std::string>() : datum_text(value);
}

bool is_refusal(const Datum& line) {
  const auto error = line.find("error");
  return error != line.end() && !says_no(*error);
}

Answer verdict_in(const Datum& line) {
  Answer answer;
  if (const auto failed = line.find("failed"); failed != line.end() && !says_no(*failed)) {
    answer = {Answer::Kind::assertion, text_in(*failed)};
  } else if (is_refusal(line)) {
    answer = {Answer::Kind::refusal, text_in(line["error"])};
  }
  answer.heeds_models = line.contains("models") && line["models"] == true;
  if (line.contains("version") && !line["version"].is_null())
    answer.version = text_in(line["version"]);
  if (line.contains("variables") && line["variables"].is_object() && !line["variables"].empty())
    answer.variables = datum_text(line["variables"]);
  return answer;
}

void add_to_answer(const Datum& line, Datum& answer) {
  const auto add_event = [&](const Datum& event) {
    Datum& added = answer["events"].emplace_back();
    added["event"] = event.contains("event") ? event["event"] : event;
    if (event.contains("data") && !event["data"].is_null()) added["data"] = event["data"];
  };
  if (line.contains("event")) return add_event(line);
  for (const char* key : {"output", "state"}) {
    if (const auto value = line.find(key); value != line.end()) answer[key] = *value;
  }
  if (const auto events = line.find("events"); events != line.end() && events->is_object()) {
    add_event(*events);
  } else if (events != line.end()) {
    for (const Datum& event : *events) add_event(event);
  }
}

Answer parse_answer(std::string_view line) {
  const Datum json = parsed_json(line);
  if (!json.is_object()) {
    return no_answer(line, "which is no JSON object; logs belong on standard error");
  }
  Answer answer = verdict_in(json);
  if (answer.kind == Answer::Kind::refusal && json["error"].is_structured())
    return no_answer(line, "whose error is no text");
  if (answer.kind != Answer::Kind::output) return answer;
  if (const auto output = json.find("output"); output != json.end()) {
    if (output->is_structured())
      return no_answer(line, "whose output is no text; values need an interface in the setup file");
    if (!output->is_null()) answer.text = text_in(*output);
    return answer;
  }
  if (json.contains("event") || json.contains("events"))
    return no_answer(line, "but events need an interface in the setup file");
  // What is left would count as "taken, with no output", which must not come of a misunderstanding.
  for (const auto& [key, value] : json.items()) {
    if (key == "error" && value.is_string()) {
      return no_answer(line, "whose error is empty; give a cause to refuse, and {} for no output");
    }
    if (key != "error" && (looks_like_output(key) || (looks_like_error(key) && !says_no(value)))) {
      return no_answer(line, "whose key '" + key + R"(' is unknown; use "output" or "error")");
    }
  }
  return answer;
}

std::string excerpt(std::string_view bytes) {
  constexpr std::size_t kLongest = 200;
  return "'" + std::string(bytes.substr(0, kLongest)) + (bytes.size() > kLongest ? "...'" : "'");
}

}  // namespace trawl::online
