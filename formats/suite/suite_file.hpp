#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/model/model.hpp"
#include "engine/testing/conformance/other_answers.hpp"
#include "engine/testing/marks.hpp"
#include "engine/testing/suite.hpp"

namespace trawl {

struct WalkerProject;

// A suite on its way to a file, which appears whole on commit() or not at all.
class SuiteWriter : public TestSink {
 public:
  virtual void commit() = 0;
};

// What some formats need to know of the model.
struct SuiteOrigin {
  // GraphWalker's format lists vertices between the steps: those of a project, or else the states.
  std::string start_vertex = {};
  std::shared_ptr<const WalkerProject> walker_project = {};
  // Generated source runs without the model, so it must list what else a correct system may answer.
  std::function<std::unique_ptr<OtherAnswers>()> other_answers = {};
  // Stored with each test, in the formats that have room for them.
  std::optional<Marks> marks = {};
  bool outputs_are_cubes = false;  // as in the model's outline
  // Set if the model has timers and the tests no marks: the steps then get their waits.
  ModelPtr timed_model = {};
  bool has_models = false;  // as in Outline::models
  bool is_interfaced = false;
  std::string restrictions = {};  // that the tests were made within; stored as the marks are
};

SuiteOrigin origin_of(const Model& model);

// These pick the format by the extension, and throw InputError.
std::unique_ptr<SuiteWriter> open_suite(const std::filesystem::path& path,
                                        const SuiteOrigin& origin = {});
void read_suite(const std::filesystem::path& path, TestSink& sink, const SuiteOrigin& origin = {});
Suite read_suite(const std::filesystem::path& path, const SuiteOrigin& origin = {});

// For a suite that is all there is to test. Throws InputError if it has no step, and no
// output of the start.
void require_steps(const Suite& suite, const std::filesystem::path& path);

}  // namespace trawl
