#pragma once

#include "engine/interface/interface.hpp"
#include "engine/model/model.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// `Z.rate` is a field of a record, and `Queue[]` lists all tokens.
Interface::Field field_at(std::string name, const std::string& source);

// Looks the patterns of LoadOptions::interface up in the model. For tests it gives the model as
// that interface shows it. Otherwise it gives the model with the interface's timing, which only a
// timed net lacks. Throws InputError.
ModelPtr through_interface(const ModelPtr& model, const LoadOptions& options);

}  // namespace trawl
