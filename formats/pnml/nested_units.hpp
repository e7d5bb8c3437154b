#pragma once

#include "engine/models/petri/net.hpp"
#include "formats/pnml/net_elements.hpp"

namespace trawl {

// Gives the places their units, if the file describes a nested-unit Petri net (Garavel, 2015).
// Units are numbered depth first. They bear on speed alone, so a faulty description is no error.
void read_nested_units(const NetElements& elements, petri::Net& net);

}  // namespace trawl
