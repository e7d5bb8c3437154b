#pragma once

#include <optional>
#include <vector>

#include "formats/cpn/document.hpp"

namespace trawl::cpn {

// One of a top page, or of a substitution's subpage.
struct Instance {
  std::size_t page = 0;
  std::int64_t number = 1;  // among those of its page
  std::optional<std::size_t> parent = {};
  std::size_t substitution = 0;  // on the parent's page
};

// Each comes before those below it. Throws InputError if a page contains itself.
std::vector<Instance> instances_of(const std::vector<Page>& pages);

// Makes those instances, and makes one place of a port and its socket, and of a fusion set. The
// net has no declarations yet.
coloured::Net flatten(const std::vector<Page>& pages);

}  // namespace trawl::cpn
