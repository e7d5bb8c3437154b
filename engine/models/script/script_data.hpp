#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/model/datum.hpp"

// A script's values, as the Sandbox writes them, and JSON.
namespace trawl {

// `undefined`, `NaN` and `Infinity` become null. None for a value that JSON cannot hold.
std::optional<Datum> datum_of_script(std::string_view value);
std::string script_value(const Datum& datum);

}  // namespace trawl
