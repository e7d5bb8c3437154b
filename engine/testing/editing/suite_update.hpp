#pragma once

// Carries a suite over to a model that has changed, and spells out the names that a suite shortens.
// Both follow each test through the model, and choose at each step among what is possible there.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/job.hpp"
#include "engine/testing/suite.hpp"

namespace trawl {

// The suite with each step of a net in full, as far as its test passes. Throws InputError for a
// name that can mean two of the possible steps.
Suite with_full_names(const ModelPtr& model, Suite suite, const Roles& roles, Job& job);

struct TestUpdate {
  enum class Fate : std::uint8_t { kept, changed, dropped };
  Fate fate = Fate::kept;
  std::string how = {};  // what has changed, or why it is dropped
};

struct UpdatedSuite {
  Suite suite;                    // all its tests pass on the model
  std::vector<TestUpdate> tests;  // by those of the old suite
};

// A test that passes is kept. Another gets the model's names and outputs, and loses the steps that
// are no longer possible. It is dropped if none is left, or if it then repeats an earlier test.
UpdatedSuite update_suite(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job);

}  // namespace trawl
