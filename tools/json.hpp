#pragma once

#include <nlohmann/json_fwd.hpp>

namespace trawl {

// A command's result keeps its keys in the order in which they were set.
using Json = nlohmann::ordered_json;

}  // namespace trawl
