#include "engine/symbolic/diagrams/pair_cache.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/support/job.hpp"

namespace trawl::diagrams {

void PairCache::clear() {
  if (slots_ > std::max(kFewestSlots, 8 * used_)) *this = {};
  std::fill_n(pages_.as<Entry>(), slots_, Entry{});
  used_ = 0;
}

void PairCache::grow() {
  PairCache larger;
  larger.slots_ = std::max(kFewestSlots, slots_ * 2);
  larger.shift_ = std::countl_zero(larger.slots_) + 1;
  larger.pages_ = Pages(larger.slots_ * sizeof(Entry));
  larger.used_ = used_;
  for (std::size_t at = 0; at < slots_; ++at) {
    if (at % 65536 == 0) WorkingFor::check();
    const Entry& entry = pages_.as<Entry>()[at];
    if (entry.first != 0) larger.slot(entry.first, entry.second) = entry;
  }
  *this = std::move(larger);
}

}  // namespace trawl::diagrams
