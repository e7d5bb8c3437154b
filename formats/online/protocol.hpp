#pragma once

#include <string>
#include <string_view>

#include "engine/online/system.hpp"

// What trawl and an adapter say to each other: one JSON object a line.
namespace trawl::online {

inline constexpr std::string_view kResetRequest = "{\"reset\": true}\n";

// With its line end. For a net it also gives the input's transition and binding apart.
std::string input_request(std::string_view input, bool of_net);

// Likewise, for an input of one of a GraphWalker project's models.
std::string model_request(std::string_view model, std::string_view input);

// A line that is no answer gives a fault.
Answer parse_answer(std::string_view line);

// The start of an adapter's bytes, fit for a message.
std::string excerpt(std::string_view bytes);

}  // namespace trawl::online
