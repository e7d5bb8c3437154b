#pragma once

// The options that every command takes.

#include <string>
#include <vector>

#include "engine/support/job.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// The file of standing options that a command has read.
struct Setup {
  std::string path = {};  // empty if there is none
  std::string text = {};
  std::vector<std::string> unused = {};  // the keys that have no effect on this run
  bool has_marks = false;                // whether or not this run uses them
  std::shared_ptr<const Interface> interface = nullptr;
};

struct SharedOptions {
  std::string model;
  Setup setup;
  bool in_bench = false;  // the run is one of `trawl bench`
  bool json = false;
  std::vector<std::string> watch;  // empty also for a command that has no --watch
  JobOptions job;
  LoadOptions load;
};

}  // namespace trawl
