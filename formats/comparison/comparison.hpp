#pragma once

// What `trawl bench` has measured: runs of several variants of a command on several models.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trawl::comparison {

// The options that tell variants apart, and the keys that a run's result may have.
inline constexpr std::array kSettings{"criterion", "search", "store", "commuting", "threads"};
inline constexpr std::array kCounts{"states", "edges", "deadlocks", "depth",
                                    "tests",  "steps", "required",  "covered"};

using Settings = std::map<std::string, std::string>;

enum class Status { complete, stopped, failed, not_run };
std::string_view name_of(Status status);

struct Run {
  Status status = Status::complete;
  std::string cause;  // unless it is complete
  double seconds = 0, cpu_seconds = 0;
  std::size_t peak_memory = 0;
  std::map<std::string, std::uint64_t> counts;
  bool own_fault = false;  // it failed by a fault in trawl itself
};

// The figures of a variant's runs. A stopped run's time and memory are lower bounds.
struct Summary : Run {
  double least_seconds = 0, most_seconds = 0;

  bool measured() const { return status == Status::complete || status == Status::stopped; }
};

// Of a suite, on the model's mutants.
struct Score {
  std::uint64_t mutants = 0, killed = 0;
  double share = 0;  // that is killed of those not proved equivalent
};

struct Variant {
  // The median times and the largest memory, or those of the run that did not finish.
  Summary summary() const;
  // Empty for a search.
  std::string criterion() const;

  Settings settings;
  std::vector<Run> runs;            // only the last may be other than complete
  std::string command = {};         // of an outside generator, whose name stands as its criterion
  std::optional<Score> score = {};  // of its first run's suite
};

struct ModelRuns {
  // Such as "dfs, 2 threads": its first setting, and those that vary in its kind.
  std::string label(const Variant& variant) const;
  // Its median time over that of the fastest complete variant of its kind, if it is complete.
  std::optional<double> relative_time(const Variant& variant) const;
  // A sentence for each count that differs between complete runs that do the same task.
  std::vector<std::string> disagreements() const;

  std::string model;
  std::vector<Variant> variants;
};

struct Comparison {
  bool any(Status status) const;
  bool any_own_fault() const;
  bool counts_agree() const;
  // Whether some variant had less than one core to itself, which makes its time too long.
  bool disturbed() const;
  bool complete() const;
  std::string heading() const;

  std::vector<ModelRuns> models;
  std::uint64_t repeats = 0;
  std::string program, machine;
  bool is_scored = false;
  std::string within = {};  // the restrictions of all runs
};

}  // namespace trawl::comparison
