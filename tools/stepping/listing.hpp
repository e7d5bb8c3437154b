#pragma once

// What `trawl step` shows of where it stands.

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/testing/editing/chosen_path.hpp"
#include "formats/logic/trace_view.hpp"
#include "tools/json.hpp"

namespace trawl::stepping {

// The last step with what it changed, and the state.
std::string position_text(const ChosenPath& path, const TraceView& view);
// The enabled steps by number: the first so many of those whose text has the filter.
std::string enabled_text(const ChosenPath& path, const TraceView& view, std::size_t most,
                         std::string_view filter = {});
Json position_json(const ChosenPath& path);

}  // namespace trawl::stepping
