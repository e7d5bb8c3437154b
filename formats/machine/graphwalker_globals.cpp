// GraphWalker has one JavaScript engine for each model and a further one for all. A script that
// holds "global." goes to the latter, with that prefix removed. So in `global.n = 1; m = 2` both
// variables are global, and neither is the `n` or `m` of the model's other scripts.

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "engine/models/script/tokens.hpp"
#include "formats/machine/graphwalker.hpp"

namespace trawl {
namespace {

std::vector<std::string*> scripts_of(WalkerModel& model) {
  std::vector<std::string*> scripts;
  const auto add = [&](std::vector<std::string>& actions) {
    for (std::string& action : actions) scripts.push_back(&action);
  };
  add(model.actions);
  for (WalkerModel::Vertex& vertex : model.vertices) add(vertex.actions);
  for (WalkerModel::Edge& edge : model.edges) {
    add(edge.actions);
    scripts.push_back(&edge.guard);
  }
  return scripts;
}

// Whether the token is a variable's name without a prefix, and not the key of an object.
bool is_bare_variable(const ScriptTokens& tokens, std::size_t at) {
  return tokens.is_name(at) && !(tokens[at + 1].is(":") && tokens[at - 1].is_one_of({"{", ","}));
}

std::set<std::string> global_variables(WalkerModels& models) {
  std::set<std::string> names;
  for (WalkerModel& model : models) {
    for (const std::string* script : scripts_of(model)) {
      if (!mentions_global(*script)) continue;
      const ScriptTokens tokens(*script);
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at + 1].is("=") && (tokens.is_name(at) || tokens[at - 2].is("global")))
          names.insert(tokens[at].text);
      }
    }
  }
  return names;
}

// The names that the model's own engine reads but never sets afresh. GraphWalker fails on those,
// and the author can only mean the variable of that name which the model's other scripts set.
std::set<std::string> unset_own_variables(WalkerModel& model) {
  std::set<std::string> used, set;
  for (const std::string* script : scripts_of(model)) {
    if (mentions_global(*script)) continue;
    const ScriptTokens tokens(*script);
    std::set<std::string> read, written;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (is_bare_variable(tokens, at))
        (tokens[at + 1].is("=") ? written : read).insert(tokens[at].text);
    }
    std::ranges::set_difference(written, read, std::inserter(set, set.end()));
    used.merge(read);
  }
  std::erase_if(used, [&](const std::string& name) { return set.contains(name); });
  return used;
}

}  // namespace

bool mentions_global(const std::string& script) { return script.find("global.") != script.npos; }

bool spell_out_globals(WalkerModels& models) {
  const std::set<std::string> globals = global_variables(models);
  if (globals.empty()) return false;
  bool any = false;
  for (WalkerModel& model : models) {
    const std::set<std::string> own = unset_own_variables(model);
    for (std::string* script : scripts_of(model)) {
      if (!mentions_global(*script)) continue;
      ScriptTokens tokens(*script);
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string name = tokens[at].text;
        if (!is_bare_variable(tokens, at) || !globals.contains(name) || own.contains(name))
          continue;
        tokens.replace(at, at + 1, "global." + name);
        any = true;
      }
      *script = tokens.text(0, tokens.size());
    }
  }
  return any;
}

}  // namespace trawl
