#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/simulation/experiment.hpp"
#include "engine/support/bytes.hpp"

namespace trawl::simulation {

// What some runs of one plan have given.
struct Totals {
  // Adds the experiment's present run. One that a limit has stopped has no ending.
  void add(const Experiment& experiment, std::optional<RunEnd> ending);
  // Adds later runs.
  void merge(const Totals& more);

  void write(ByteWriter& bytes) const;
  static Totals read(ByteReader& bytes);

  std::uint64_t runs = 0;
  std::vector<Moments> moments;  // by measure, over the runs that have it
  std::array<std::uint64_t, kRunEnds> endings{};
  std::map<std::string, std::uint64_t> breakpoints;  // how many runs each has stopped
  std::map<std::size_t, std::string> why_not_run;    // by monitor, in the first run that failed it
};

}  // namespace trawl::simulation
