#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/support/error.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

class ScriptTokens;
using ScriptId = std::uint32_t;

enum class ScriptUse : std::uint8_t {
  action,     // statements, which may change variables
  condition,  // true or false
  name,       // an expression that gives a string
  payload,    // an expression that gives an event's data
};

// What an action whose text is `location = value` stands for, if it is more than code.
enum class ScriptRole : std::uint8_t {
  code,
  // SCXML's <assign>. The script fails, and changes nothing, unless the location exists: its
  // variable has been given a value, if only `undefined`, and the owner of its field is an object.
  assignment,
  // SCXML's <data>. The variable exists afterwards. It is `undefined` if the script fails.
  declaration,
};

// What the tool that runs a model adds to JavaScript.
struct ScriptDialect {
  // In SCXML:
  // - `_event` always exists, and is `undefined` while the runner is given no event.
  // - `_event`, the constants and all their fields are read-only. To assign to one is an ordinary
  //   error of the script, and changes nothing.
  // - Text that is wrong in every version of JavaScript is a script that fails when it runs; see
  //   syntax_errors(). Elsewhere it is refused, as newer JavaScript that trawl lacks always is.
  bool scxml = false;
  // By name, as the Sandbox writes values: {"_name", "\"oven\""}, {"_ioprocessors", "{a:{b:1}}"}.
  std::map<std::string, std::string> constants;

  bool is_read_only(const std::string& name) const {
    return scxml && (name == "_event" || constants.contains(name));
  }
};

// A piece of JavaScript in a model.
struct ScriptSource {
  std::string text;
  ScriptUse use = ScriptUse::action;
  Location where;
  std::uint32_t scope = 0;
  ScriptRole role = ScriptRole::code;
};

// A warning for each script that is wrong in every version of JavaScript. Throws InputError.
std::vector<std::string> syntax_errors(const std::vector<ScriptSource>& sources,
                                       const ScriptDialect& dialect);

// Which of a script's branches are noted as it runs. Those of its functions always are.
enum class Noting : std::uint8_t {
  functions,
  code,
  guard,    // also its conditions, one by one
  outcome,  // also whether it holds, as for the condition of an `if`
};

// A script with the functions that it calls, and all that its result can depend on.
struct Script {
  struct Variable {
    std::uint32_t id = 0;
    std::string spelling;             // in the code
    std::optional<double> threshold;  // see counting_threshold()
  };

  ScriptId id = 0;  // of the first script that is the same, so that both share their results
  ScriptUse use = ScriptUse::action;
  Location where;
  std::string code;
  std::size_t declarations = std::string::npos;  // where those of its functions start in the code
  std::string declared;                          // with ScriptRole::declaration: the variable
  std::vector<Variable> variables;
  std::vector<std::pair<std::string, std::string>> constants;  // see ScriptDialect
  std::vector<std::string> functions;
  std::vector<std::string> temporaries;  // see is_made_up()
  std::vector<std::string> hosts;        // names that the model calls and does not declare
  std::vector<std::uint32_t> states;     // the code asks whether they are active by state_flag()
  std::map<std::string, std::size_t, std::less<>> sharing;  // each name's group; see sharing.hpp
  std::vector<std::string> compared_with_event;             // variables
  bool compares_whole_event = false;                        // with just one of them
  bool keeps_spellings = false;  // whether all scripts spell its variables as it does
  bool reads_event = false;
  bool strict = false, has_var = false;  // whether its own code is strict, and has a `var`
  bool inert = false, changes_objects = false, shapes_objects = false;  // see analysis.hpp
  // With Noting::outcome: the branch that it takes if it holds. The next is for when it does not.
  std::optional<std::uint32_t> then_branch;
  std::optional<std::uint32_t> guard;  // with Noting::guard: its number in the CodeMap
};

std::string state_flag(std::uint32_t state);

// A model's scripts. Its variables are the names that they assign to.
class ScriptSet {
 public:
  // If `scopes` names any, each has its own variables, and all share those written `global.name`.
  // `noting` is by source, or empty to note no branches. Throws InputError.
  ScriptSet(const std::vector<ScriptSource>& sources, const std::vector<std::string>& scopes,
            const Texts& states, const std::vector<Noting>& noting = {},
            ScriptDialect dialect = {});

  const Texts& variables() const { return variables_; }
  const Texts& branches() const { return branches_; }
  const CodeMap& code_map() const { return code_map_; }
  // The scripts that evaluate the conditions of that guard.
  const std::vector<Script>& conditions(std::uint32_t guard) const { return conditions_[guard]; }
  const std::vector<Script>& all() const { return scripts_; }
  const Script& operator[](ScriptId id) const { return scripts_[id]; }
  Script& operator[](ScriptId id) { return scripts_[id]; }
  const ScriptDialect& dialect() const { return dialect_; }
  bool read_event() const { return read_event_; }
  bool compares_event() const { return compares_event_; }  // as a whole, with a variable

  // A condition over the variables and states, by their names in the outline.
  Script predicate(std::string_view text) const { return query(text, ScriptUse::condition); }
  // The same for an expression whose value should be a number.
  Script number(std::string_view text) const { return query(text, ScriptUse::payload); }

 private:
  struct Scope {
    std::map<std::string, std::uint32_t> variables;  // by spelling
    std::map<std::string, ScriptSource> functions;   // declarations, by spelling
    std::set<std::string> called;                    // see Translation
  };

  std::vector<std::string> take_in(std::vector<ScriptSource>& bodies, std::uint32_t scope);
  void find_groups(const std::vector<ScriptSource>& bodies);
  std::set<std::string> gather_names(std::string& code, const Scope& scope,
                                     std::set<std::string> wanted) const;
  ScriptTokens respelled(std::string_view text, const Location& where) const;
  std::string quoted(const ScriptTokens& tokens, std::size_t begin, std::size_t end) const;
  std::uint32_t add_branch(const Location& where, std::string_view quote, std::string_view kind);
  struct Notes {
    std::optional<std::uint32_t> then_branch, guard;
  };
  // Rewrites the source. Returns the number of its guard, if it is one.
  std::optional<std::uint32_t> add_notes(ScriptSource& source, bool is_guard);
  std::vector<Notes> note_branches(std::vector<ScriptSource>& bodies,
                                   const std::vector<Noting>& noting);
  void name_variables(const std::vector<std::vector<std::string>>& assigned,
                      const std::vector<std::string>& scope_names);
  Script query(std::string_view text, ScriptUse use) const;
  Script link(const ScriptSource& source, const Scope& scope,
              const std::string& declared = "") const;

  const Texts& states_;
  ScriptDialect dialect_;
  bool has_globals_;
  Texts variables_, branches_;
  std::vector<Scope> scopes_;
  std::vector<Script> scripts_;
  CodeMap code_map_;
  std::vector<std::vector<Script>> conditions_;  // by guard
  std::vector<std::set<std::string>> groups_;    // see sharing.hpp
  std::map<std::string, std::size_t> group_of_;
  bool read_event_ = false, compares_event_ = false;
};

}  // namespace trawl
