#pragma once

#include <cstddef>

namespace trawl {

// What this process can count on: its part of what the machine and its control groups leave free
// for `sharers` processes, within its own limit on addresses.
std::size_t usable_memory(unsigned sharers = 1);

}  // namespace trawl
