#pragma once

#include "tools/adapter/adapter.hpp"

namespace trawl {

// For AdapterOptions with an interface: it sends commands, gathers the events that come on lines of
// their own, and lets time pass.
std::unique_ptr<online::System> make_interface_adapter(const AdapterOptions& options,
                                                       const Job& job);

}  // namespace trawl
