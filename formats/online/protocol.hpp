#pragma once

#include <string>
#include <string_view>

#include "engine/model/datum.hpp"
#include "engine/model/outline.hpp"
#include "engine/online/system.hpp"

// What trawl and an adapter say to each other: one JSON object a line.
namespace trawl::online {

inline constexpr std::string_view kResetRequest = "{\"reset\": true}\n";

// What a request gives apart, besides the input's text.
enum class InputForm { text, transition_and_binding, event_and_data };
InputForm input_form_of(const Outline& outline);

// With its line end. `more` are further members, each with a comma in front.
std::string input_request(std::string_view input, InputForm form, std::string_view more = {});
// Likewise, for an input of one of a GraphWalker project's models.
std::string model_request(std::string_view model, std::string_view input,
                          std::string_view more = {});
// Likewise, for a command of an interface. The arguments are a JSON object, or empty.
std::string command_request(std::string_view command, std::string_view arguments);
// A discarded value for what is no JSON, or is nested more than 100 deep.
Datum parsed_json(std::string_view line);
// A string as it is, and any other value as JSON.
std::string text_in(const Datum& value);
bool is_refusal(const Datum& line);
// What a line says apart from its output: a failed assertion, a refusal, a version or variables.
Answer verdict_in(const Datum& line);
// Adds the line's event, or its output, events and state, to an answer of
// engine/interface/answers.hpp.
void add_to_answer(const Datum& line, Datum& answer);
// A line that is no answer gives a fault.
Answer parse_answer(std::string_view line);

// The start of an adapter's bytes, fit for a message.
std::string excerpt(std::string_view bytes);

}  // namespace trawl::online
