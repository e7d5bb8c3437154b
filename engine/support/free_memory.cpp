#include "engine/support/free_memory.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include <sys/resource.h>
#include <unistd.h>

#include "engine/support/memory.hpp"

namespace trawl {
namespace {

constexpr std::size_t kNoMemoryLimit = std::numeric_limits<std::size_t>::max();

// The number after `key` in one of the kernel's tables, or its first number.
std::optional<std::size_t> kernel_number(const std::string& file, const std::string& key = "") {
  std::ifstream table(file);
  for (std::string word; word != key && table >> word;) {
  }
  std::size_t number = 0;
  return table >> number ? std::optional(number) : std::nullopt;
}

struct GroupFiles {
  const char *root, *limit, *usage, *reclaimable;
};

// Every ancestor of a control group may set a limit.
std::size_t free_in_group(const GroupFiles& files, std::string group) {
  std::size_t least = kNoMemoryLimit;
  for (;; group.erase(group.rfind('/'))) {
    const std::string folder = files.root + group + '/';
    if (const auto limit = kernel_number(folder + files.limit)) {
      const std::size_t used = kernel_number(folder + files.usage).value_or(0);
      const std::size_t cache =
          kernel_number(folder + "memory.stat", files.reclaimable).value_or(0);
      least = std::min(least, *limit - std::min(*limit, used - std::min(used, cache)));
    }
    if (group.find('/') == std::string::npos) return least;
  }
}

std::size_t free_in_groups() {
  constexpr GroupFiles kVersion2{"/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"};
  constexpr GroupFiles kVersion1{"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                 "memory.usage_in_bytes", "total_inactive_file"};
  std::size_t least = kNoMemoryLimit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) least = std::min(least, free_in_group(kVersion2, group));
    if (line.find(":memory:") != std::string::npos) {
      least = std::min(least, free_in_group(kVersion1, group));
    }
  }
  return least;
}

}  // namespace

std::size_t usable_memory(unsigned sharers) {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::size_t machine =
      kernel_number("/proc/meminfo", "MemAvailable:").value_or(installed >> 10) << 10;
  rlimit addresses{};
  getrlimit(RLIMIT_AS, &addresses);
  const std::size_t free =
      std::min<std::size_t>(std::min(machine, free_in_groups()) / sharers, addresses.rlim_cur);
  // The kernel needs some of what is free for page tables, and other programs keep running.
  return resident_memory() + free / 20 * 19;
}

}  // namespace trawl
