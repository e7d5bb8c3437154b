#pragma once

#include "engine/model/model.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// Looks the patterns of LoadOptions::interface up in the model. For tests it gives the model as
// that interface shows it. Otherwise it gives the model with the interface's timing, which only a
// timed net lacks. Throws InputError.
ModelPtr through_interface(const ModelPtr& model, const LoadOptions& options);

}  // namespace trawl
