#pragma once

#include <vector>

#include "engine/model/outline.hpp"
#include "formats/graph/binary_file.hpp"

namespace trawl {

// The names in a saved graph. They take one block.
struct Catalogue {
  Outline outline;
  std::vector<Step> steps;
};

// Whether tests mean something else on this model than its steps alone say.
bool has_rules_for_tests(const Outline& outline);
// Whether some inputs are guessed or carry data.
bool has_notes_on_inputs(const Outline& outline);

void write_catalogue(const Outline& outline, const std::vector<Step>& steps, BinaryWriter& out);
Catalogue read_catalogue(BinaryReader& in);

}  // namespace trawl
