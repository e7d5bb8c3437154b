#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl::online {

// Tells a system more about a step than its input, and lets it set the model's variables, as
// GraphWalker does with its test classes. It serves one thread.
class Briefing {
 public:
  struct Planned {
    std::string_view model, input;  // as in a TestStep
    StateView source, target;
  };

  virtual ~Briefing() = default;
  // Further members of the request, as JSON, each with a comma in front.
  virtual std::string about(const ModelPtr& model, const Planned& step) = 0;
  // The variables are a JSON object, and their names are those that about() last gave. Throws
  // InputError for one that the model lacks.
  virtual void set(const ModelPtr& model, std::string_view variables, std::vector<Word>& state) = 0;
};

}  // namespace trawl::online
