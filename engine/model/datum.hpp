#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace trawl {

// A value of any model, as a real system takes and gives it.
using Datum = nlohmann::json;

// The same for equal values: without blanks, and with an object's keys in order.
std::string datum_text(const Datum& value);

}  // namespace trawl
