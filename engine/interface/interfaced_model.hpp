#pragma once

#include <memory>

#include "engine/interface/responder.hpp"

namespace trawl {

// The model as a tester sees it through the interface. A step is one command or wait with its whole
// answer, and needs no marks. Its input is the command's name and its arguments as JSON, such as
// `set {"rate":5}`, and its output is the answer: see answers.hpp. So every criterion, suite and
// campaign speaks the interface. Throws InputError.
ModelPtr interfaced(const ModelPtr& model, std::shared_ptr<const Interface> interface);

// Null for a model that interfaced() has not made.
std::shared_ptr<const Interface> interface_of(const Model& model);
// The model that interfaced() was given, or else this one.
ModelPtr without_interface(const ModelPtr& model);
// Those that Model::with_inputs() has added.
std::vector<std::string> further_inputs_of(const Model& model);
// The roles serve a model without an interface.
std::unique_ptr<Responder> responder_for(const ModelPtr& model, const Roles& roles);

}  // namespace trawl
