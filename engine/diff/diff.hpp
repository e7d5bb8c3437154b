#pragma once

// Compares what a tester can see of two models: their inputs, outputs, refusals and silence. Two
// models are the same if no test tells them apart. The first conforms to the second if it takes
// each input that the second must take, and gives only answers that the second allows. That is ioco
// (Tretmans, "Model based testing with labelled transition systems", 2008).

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/job.hpp"

namespace trawl::diff {

struct Compared {
  ModelPtr model;
  Roles roles = {};
};

struct DiffOptions {
  bool conforms = false;
  bool common_inputs = false;  // leave out the inputs that only one of the models has
  // Outputs of either model, or patterns with `*`, each with the name that it is compared by.
  std::vector<std::pair<std::string, std::string>> renamed = {};
};

// An input's outputs. None stands for a refusal.
using Answer = std::optional<std::string>;

struct Difference {
  struct Exchange {
    std::string input;  // empty for what precedes all inputs
    Answer answer;
  };
  // Both models can follow it up to the last answer, which only one of them gives.
  std::vector<Exchange> trace;
  std::vector<Answer> first, second;  // all that each can answer there
};

struct Differences {
  // Those in which other transitions take part are distinct. The shortest come first.
  std::vector<Difference> list;
  std::uint64_t count = 0;  // the list has at most kMostListed
  std::uint64_t pairs = 0;  // of states that were compared
  // Why there may be further differences, or any at all.
  std::optional<LimitReached> stopped = {};
  bool only_delays_are_open = false;  // tests through an interface with a clock would see them
  std::vector<std::string> unused_renamings = {};

  static constexpr std::size_t kMostListed = 10'000;
};

// A large or infinite model is searched only so far, once a difference is known. Throws InputError.
Differences compare(const Compared& first, const Compared& second, const DiffOptions& options,
                    Job& job);

}  // namespace trawl::diff
