#pragma once

#include <optional>

#include "engine/model/model.hpp"
#include "formats/picture/drawing.hpp"

namespace trawl {

// A model as the user would draw it. Empty for one that is only a graph, such as a listed chain.
std::optional<Drawing> drawing_of(const Model& model);

}  // namespace trawl
