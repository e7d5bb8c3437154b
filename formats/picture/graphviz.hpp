#pragma once

#include <string>
#include <string_view>

#include "engine/support/job.hpp"

namespace trawl {

// Lays a drawing out with Graphviz's `dot` program, and stops it at the job's limits. Throws
// InputError if it fails or takes more processor time than it is given.
std::string render_svg(std::string_view dot, Job& job, unsigned most_seconds = 120);
// The same, as Graphviz's plain list of coordinates.
std::string plain_layout(std::string_view dot, Job& job);

}  // namespace trawl
