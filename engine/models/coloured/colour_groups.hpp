#pragma once

// Groups the places of an unfolding by one component of their colours, such as the receiver of a
// message. That component often names a process, and a process's steps touch little else.

#include <cstdint>
#include <vector>

#include "engine/models/coloured/unfolding.hpp"

namespace trawl::coloured {

// As PlainNet::groupings, those that tell most places apart first. The groups of one colour set are
// numbered in its order, so the neighbours in a ring stay neighbours.
std::vector<std::vector<std::uint32_t>> group_by_components(
    const Core& core, const std::vector<Unfolding::Origin>& origins);

}  // namespace trawl::coloured
