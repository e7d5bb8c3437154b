#pragma once

#include <string>
#include <vector>

#include "engine/model/roles.hpp"
#include "engine/testing/marks.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/command.hpp"

namespace trawl {

// The marks that a command works with, and what they make of the model's transitions.
struct Marking {
  Marks marks;
  Roles roles;
};

struct NamedSuite {
  std::string path;
  const Suite* suite = nullptr;
};

// --inputs and --outputs.
class MarkOptions {
 public:
  void declare(Options& options);
  bool are_typed() const {
    return options_->on_command_line("--inputs") || options_->on_command_line("--outputs");
  }

  // Marks on the command line overrule those that the command's suites store, with a warning.
  // Otherwise the suites and the setup file must agree, as far as they have marks. Throws
  // InputError.
  Marking resolve(const Outline& outline, const Session& session,
                  const std::vector<NamedSuite>& suites = {}) const;

 private:
  void warn_if_overruled(const Outline& outline, const NamedSuite& named,
                         const Session& session) const;

  Marks given_;
  const Options* options_ = nullptr;
};

// For a suite that is read.
// For a suite that is written.
SuiteOrigin origin_of(const ModelPtr& model, const Marking& marking, const Session& session);

}  // namespace trawl
