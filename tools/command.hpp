#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/options.hpp"
#include "tools/session.hpp"

namespace trawl {

// Every command takes MODEL and the shared options, which reach it through the Session.
class Command {
 public:
  virtual ~Command() = default;
  // The options outlive the run.
  virtual void declare(Options& options) = 0;
  virtual Exit run(Session& session) = 0;
  // The model beside which the setup file lies. Empty if there is no one model.
  virtual std::string model_of_setup(const SharedOptions& shared) const { return shared.model; }
  // A further model, which has a setup file of its own. Before the first model's file is read, the
  // command is told the options that this one has. Its own variables then hold those values too.
  virtual std::string second_model() const { return {}; }
  virtual void take_second_options(const SharedOptions& /*shared*/) {}
  // Whether the ranks of an MPI launcher can share it. Then all of them call run().
  virtual bool distributes() const { return false; }
  // Adds what the command needs of the model, once its options are known.
  virtual void ask_of_model(LoadOptions& /*load*/) const {}
};

struct CommandEntry {
  std::string name, summary, example;
  std::unique_ptr<Command> command;
};

std::vector<CommandEntry>& commands();

// A command's file adds it with: const bool kAdded = add_command<Explore>(...);
// The example's lines must work in a folder that has only data/; a test runs them.
template <class Kind>
bool add_command(const char* name, const char* summary, const char* example) {
  commands().push_back({name, summary, example, std::make_unique<Kind>()});
  return true;
}

}  // namespace trawl
