#pragma once

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"
#include "formats/io/files.hpp"

namespace trawl {

// An edge reads "input / output", or for a net just its input.
void write_aut(const Graph& graph, OutputFile& file, Job& job);
void write_dot(const Graph& graph, OutputFile& file, Job& job);

}  // namespace trawl
