#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/restrictions.hpp"
#include "engine/model/time_mode.hpp"

namespace trawl {

struct Interface;

struct LoadOptions {
  // New values for a `val` or an initial marking, by name. A reader refuses a name that it lacks.
  std::map<std::string, std::string> overrides;
  // Folders that the model's code may read, besides its own.
  std::vector<std::filesystem::path> readable_folders;
  std::uint64_t seed = 1;  // for the random draws of declarations and initial markings
  TimeMode time = TimeMode::absolute;
  std::string net;    // which net of a GreatSPN project, if it has several
  std::string start;  // the initial state, where the file leaves it open
  // Gives the `int` of a .cpn file 63 bits, where CPN Tools has 31.
  bool wide_integers = false;
  // What a statechart's host provides: targets and types of <send>, and objects that scripts call.
  std::vector<std::string> host;
  // The model is to be tested. A nondeterministic acceptor then becomes the machine of its sets of
  // states, and beside internal actions an output becomes a step of its own.
  bool for_tests = false;
  bool note_branches = false;  // of the model's code, in its outline and its steps
  // Takes what the user should know but that does not stop the model from running.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  // Takes each file that is read besides the model's own. A model's code may read one at any time,
  // on any thread, and more than once.
  std::function<void(const std::filesystem::path&)> on_further_file = [](const auto&) {};
  // Likewise takes what the model's code reads, by the name that the code gave.
  std::function<void(const std::string& name, std::string_view text)> on_code_read =
      [](const std::string&, std::string_view) {};
  // By event: the data that this input of a statechart can carry, as a JavaScript array.
  std::map<std::string, std::string> data = {};
  std::vector<std::string> further_files = {};  // of the same GraphWalker project
  Restrictions restrictions = {};
  // The criteria on code, and logs, need a model whose steps can be tried and inspected one by one.
  bool inspect_code = false;
  // Whether to search for the values that stand for a net's parameters with too many to list.
  bool seeks_samples = true;
  // With `for_tests`, the model's steps become its commands. Without, only its clock counts.
  std::shared_ptr<const Interface> interface = nullptr;
  // Whether, without that, the interface counts that a .cnet file declares.
  bool takes_own_interface = true;
  // The model's figures are wanted, so its rewards are a part of its meaning.
  bool for_figures = false;
  // The model will only be simulated, so its monitors may change what it does.
  bool runs_monitors = false;

  // For the model's own steps and timing, whoever declares an interface.
  void ignore_interface() {
    interface = nullptr;
    takes_own_interface = false;
  }
};

}  // namespace trawl
