#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/models/ml/breakage.hpp"
#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/program.hpp"
#include "engine/models/ml/types/environment.hpp"

namespace trawl::ml {

// Takes the declarations of a net, and of the files that they use, into its environment.
class TopLevel {
 public:
  explicit TopLevel(ProgramOptions options) : environment(std::move(options)) {}

  void declare(std::string_view text, const Location& where);

  Environment environment;
  std::vector<std::string> faults;
  std::vector<std::string> settable;
  std::set<std::string> overridden;

 private:
  void run(Parser& parser, const Syntax& declaration);
  const Syntax& with_overrides(Parser& parser, const Syntax& declaration);
  const Syntax& overriding(Parser& parser, const Syntax& rule, const std::string& name, bool cell);
  void declare_variables(const Syntax& declaration);
  void use(const std::string& path, const Location& where);
  const std::string* record_fault(std::string message);

  Breakage breakage_{environment};
  std::deque<std::string> causes_;
  std::vector<std::string> files_in_use_;
  std::size_t files_used_ = 0;
};

struct Program::State : TopLevel {
  using TopLevel::TopLevel;

  std::map<std::pair<std::string, const ColourSet*>, VariableId> own_variables;
  std::vector<std::pair<std::string, std::optional<ValueSymbol>>> shadowed;  // by those in use
  std::map<std::pair<std::size_t, std::string>, const ColourSet*> inferred;  // by place and text
};

// The cause, with the place in the text and the words there.
InputError located(const TextFault& fault, std::string_view text, const Location& where);

}  // namespace trawl::ml
