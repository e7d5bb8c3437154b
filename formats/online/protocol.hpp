#pragma once

#include <string>
#include <string_view>

#include "engine/model/outline.hpp"
#include "engine/online/system.hpp"

// What trawl and an adapter say to each other: one JSON object a line.
namespace trawl::online {

inline constexpr std::string_view kResetRequest = "{\"reset\": true}\n";

// What a request gives apart, besides the input's text.
enum class InputForm { text, transition_and_binding, event_and_data };
InputForm input_form_of(const Outline& outline);

// With its line end.
std::string input_request(std::string_view input, InputForm form);

// Likewise, for an input of one of a GraphWalker project's models.
std::string model_request(std::string_view model, std::string_view input);

// A line that is no answer gives a fault.
Answer parse_answer(std::string_view line);

// The start of an adapter's bytes, fit for a message.
std::string excerpt(std::string_view bytes);

}  // namespace trawl::online
