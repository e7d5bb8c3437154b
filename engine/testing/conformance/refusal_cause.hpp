#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/model/model.hpp"

namespace trawl {

// For a user: why the model does not take the input in a state that has just these inputs. The
// input may be shortened as in input_names.hpp. Empty if there is no more to say than that.
std::string refusal_cause(const ModelPtr& model, StateView state, std::string_view input,
                          std::span<const std::string> possible);

}  // namespace trawl
