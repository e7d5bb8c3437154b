#include "engine/models/script/script.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "engine/models/script/analysis.hpp"
#include "engine/models/script/branches.hpp"
#include "engine/models/script/comparisons.hpp"
#include "engine/models/script/library.hpp"
#include "engine/models/script/sharing.hpp"
#include "engine/models/script/tokens.hpp"
#include "engine/models/script/translation.hpp"

namespace trawl {
namespace {

constexpr std::string_view kGlobalPrefix = "global$", kStatePrefix = "In$";

// `global.x` and `Model.x` are single names to a script.
std::string spelling_of(std::string name) {
  std::ranges::replace(name, '.', '$');
  return name;
}

std::string global_name(const std::string& spelling) {
  return "global." + spelling.substr(kGlobalPrefix.size());
}

std::string unquoted(std::string_view literal) {
  std::string text;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    text += literal[literal[at] == '\\' ? ++at : at];
  }
  return text;
}

// The state that a word of state_flag() stands for.
std::optional<std::uint32_t> flagged_state(const std::string& word, const Texts& states) {
  if (!word.starts_with(kStatePrefix)) return std::nullopt;
  const std::uint32_t state = std::strtoul(&word[kStatePrefix.size()], nullptr, 10);
  return state < states.size() ? std::optional(state) : std::nullopt;
}

// The names of functions that are also given another value, or another body.
std::set<std::string> changing_functions(const std::vector<ScriptSource*>& actions) {
  std::map<std::string, std::string> functions;
  std::set<std::string> changing;
  const auto has_function = [](const ScriptSource* action) {
    return action->text.find("function") != std::string::npos;
  };
  if (std::ranges::none_of(actions, has_function)) return changing;
  for (const ScriptSource* action : actions) {
    SplitScript split = split_off_functions(ScriptTokens(action->text));
    for (const auto& [name, declaration] : split.functions) {
      if (functions.try_emplace(name, declaration).first->second != declaration)
        changing.insert(name);
      split.statements += "\n;" + declaration;
    }
    for (std::string& name : assigned_names(ScriptTokens(split.statements)))
      changing.insert(std::move(name));
  }
  std::erase_if(changing, [&](const std::string& name) { return !functions.contains(name); });
  return changing;
}

// The variable of a script with ScriptRole::declaration, or nothing.
std::string declared_name(const ScriptSource& source, const ScriptDialect& dialect) {
  if (source.role != ScriptRole::declaration) return "";
  const ScriptTokens tokens(source.text);
  const std::string& name = tokens[0].text;
  return tokens.is_name(0) && tokens[1].is("=") && !dialect.is_read_only(name) ? name : "";
}

// Notes what the code of a script with all its names may do.
void describe(Script& script, const ScriptTokens& tokens) {
  script.inert = is_inert(tokens);
  script.changes_objects = !script.constants.empty() && changes_objects(tokens);
  script.shapes_objects = shapes_objects(tokens);
  for (const auto& [name, whole] : compared_with_event(tokens)) {
    if (std::ranges::find(script.variables, name, &Script::Variable::spelling) ==
        script.variables.end())
      continue;
    script.compares_whole_event = whole && script.compared_with_event.empty();
    script.compared_with_event.push_back(name);
  }
  // A script may use a variable through any other name of its group.
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto used = script.sharing.find(tokens[at].text);
    if (used == script.sharing.end()) continue;
    for (Script::Variable& variable : script.variables) {
      const auto own = script.sharing.find(variable.spelling);
      if (own != used && own != script.sharing.end() && own->second == used->second)
        variable.threshold.reset();
    }
  }
}

}  // namespace

std::vector<std::string> syntax_errors(const std::vector<ScriptSource>& sources,
                                       const ScriptDialect& dialect) {
  std::vector<std::string> warnings;
  for (const ScriptSource& source : sources) {
    const std::string error =
        translate_script(without_templates(source.text, source.where), source, dialect)
            .syntax_error;
    if (error.empty()) continue;
    const InputError warning(source.where,
                             error + "; the script raises error.execution if it runs");
    if (std::ranges::find(warnings, warning.what()) == warnings.end())
      warnings.emplace_back(warning.what());
  }
  return warnings;
}

std::string state_flag(std::uint32_t state) { return fmt::format("{}{}", kStatePrefix, state); }

ScriptSet::ScriptSet(const std::vector<ScriptSource>& sources,
                     const std::vector<std::string>& scopes, const Texts& states,
                     const std::vector<Noting>& noting, ScriptDialect dialect)
    : states_(states),
      dialect_(std::move(dialect)),
      has_globals_(!scopes.empty()),
      scopes_(std::max<std::size_t>(scopes.size(), 1)) {
  std::vector<ScriptSource> bodies = sources;
  std::vector<std::vector<std::string>> assigned;
  assigned.reserve(scopes_.size());
  for (std::uint32_t scope = 0; scope < scopes_.size(); ++scope)
    assigned.push_back(take_in(bodies, scope));
  name_variables(assigned, scopes);
  find_groups(bodies);
  const std::vector<Notes> notes = note_branches(bodies, noting);
  for (ScriptId id = bodies.size(); std::vector<Script> & guard : conditions_) {
    for (Script& condition : guard) condition.id = id++;
  }
  std::map<std::tuple<std::string_view, ScriptUse, std::uint32_t, ScriptRole, std::string>,
           ScriptId>
      firsts;
  for (ScriptId id = 0; id < bodies.size(); ++id) {
    const ScriptSource& body = bodies[id];
    const Scope& scope = scopes_[body.scope];
    Script& script = scripts_.emplace_back(link(body, scope, declared_name(sources[id], dialect_)));
    script.id =
        firsts.try_emplace({body.text, body.use, body.scope, body.role, script.declared}, id)
            .first->second;
    script.then_branch = notes[id].then_branch;
    script.guard = notes[id].guard;
    read_event_ |= script.reads_event;
    compares_event_ |= script.compares_whole_event;
  }
}

// Translates the bodies of one scope, and moves their functions into the scope. Returns the names
// that the bodies assign to.
std::vector<std::string> ScriptSet::take_in(std::vector<ScriptSource>& bodies,
                                            std::uint32_t scope) {
  Scope& own = scopes_[scope];
  std::vector<ScriptSource*> actions;
  std::vector<std::string> declared;  // by action
  std::set<std::string> constants;
  std::map<std::string, Location> overwritten, changed;
  for (ScriptSource& body : bodies) {
    if (body.scope != scope) continue;
    if (body.use == ScriptUse::action)
      actions.push_back(&body), declared.push_back(declared_name(body, dialect_));
    Translation translation = translate_script(respelled(body.text, body.where), body, dialect_);
    if (!translation.syntax_error.empty() && !dialect_.scxml)
      throw InputError(body.where, translation.syntax_error);
    body.text = std::move(translation.code);
    own.called.merge(translation.called);
    constants.merge(translation.constants);
    for (const std::string& name : translation.assigned) overwritten.try_emplace(name, body.where);
    for (const std::string& name : translation.changed) changed.try_emplace(name, body.where);
  }
  for (const auto& [name, where] : overwritten) {
    if (constants.contains(name))
      throw InputError(where, fmt::format("the script assigns to the constant '{}'", name));
  }

  const std::set<std::string> changing = changing_functions(actions);
  std::vector<std::string> assigned;
  std::map<std::string, std::size_t> numbers;  // of the scripts that have functions
  for (std::size_t at = 0; at < actions.size(); ++at) {
    ScriptSource& body = *actions[at];
    const ScriptTokens tokens(body.text);
    if (!declared[at].empty()) assigned.push_back(declared[at]);
    std::ranges::move(assigned_names(tokens), std::back_inserter(assigned));
    if (body.text.find("function") == std::string::npos) continue;
    SplitScript split = split_off_functions(tokens, changing);
    // Another scope would not know a function by its name.
    if (scopes_.size() == 1) {
      name_function_values(
          split, fmt::format("function${}_",
                             numbers.try_emplace(body.text, numbers.size()).first->second));
    }
    body.text = std::move(split.statements);
    for (const auto& [name, declaration] : split.functions) {
      if (changing.contains(name)) {
        throw InputError(body.where,
                         fmt::format("the function '{0}' is defined twice, or assigned to; write "
                                     "'{0} = function ...' to make it a variable",
                                     name));
      }
      if (changed.contains(name)) {
        throw InputError(changed[name],
                         fmt::format("a state cannot keep the properties or the prototype of the "
                                     "function '{}'; use a variable instead",
                                     name));
      }
      own.functions.try_emplace(name, ScriptSource{declaration, ScriptUse::action, body.where});
    }
  }
  return assigned;
}

// With several scopes, a variable has several spellings, so that no path can lead through it.
void ScriptSet::find_groups(const std::vector<ScriptSource>& bodies) {
  if (scopes_.size() > 1 || variables_.size() == 0) return;
  std::vector<std::string_view> codes;
  std::set<std::string> variables, fixed;
  codes.reserve(bodies.size());
  for (const ScriptSource& body : bodies) codes.push_back(body.text);
  for (const auto& [name, function] : scopes_[0].functions)
    codes.push_back(function.text), fixed.insert(name);
  for (const auto& [name, id] : scopes_[0].variables) variables.insert(name);
  for (const auto& [name, value] : dialect_.constants) {
    if (value.starts_with('{') || value.starts_with('[')) fixed.insert(name);
  }
  groups_ = sharing_groups(codes, variables, fixed);
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    for (const std::string& name : groups_[group]) group_of_[name] = group;
  }
}

// The names that `code` may use, besides the given ones. It gains the declarations of the functions
// among them.
std::set<std::string> ScriptSet::gather_names(std::string& code, const Scope& scope,
                                              std::set<std::string> wanted) const {
  std::set<std::string> names;
  const auto add = [&](const std::string& name) {
    if (!names.insert(name).second) return;
    if (const auto function = scope.functions.find(name); function != scope.functions.end())
      code += "\n;" + function->second.text;
    if (const auto group = group_of_.find(name); group != group_of_.end())
      wanted.insert(groups_[group->second].begin(), groups_[group->second].end());
  };
  for (std::size_t done = 0; done < code.size() || !wanted.empty();) {
    const ScriptTokens tokens(std::string_view(code).substr(done));
    done = code.size();
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens.is_name(at)) add(tokens[at].text);
    }
    if (hides_names(tokens)) {
      for (const auto& [name, function] : scope.functions) add(name);
      for (const auto& [name, id] : scope.variables) add(name);
      for (const auto& [name, value] : dialect_.constants) add(name);
      add("_event");
    }
    for (const std::string& name : std::exchange(wanted, {})) add(name);
  }
  return names;
}

// Makes single words of `global.x` and `In('s')`.
ScriptTokens ScriptSet::respelled(std::string_view text, const Location& where) const {
  ScriptTokens tokens = without_templates(text, where);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.is_name(at)) continue;
    if (tokens[at + 1].is(".")) {
      const std::string dotted = tokens[at].text + '.' + tokens[at + 2].text;
      if ((has_globals_ && tokens[at].is("global") && at + 2 < tokens.size()) ||
          variables_.contains(dotted)) {
        tokens.replace(at, at + 3, spelling_of(dotted));
      }
    } else if (tokens[at].is("In") && tokens[at + 1].is("(")) {
      if (tokens[at + 2].kind != ScriptToken::Kind::quoted || !tokens[at + 3].is(")")) {
        throw InputError(where, "In() takes the name of a state in quotes");
      }
      const TextId state = states_.find(unquoted(tokens[at + 2].text));
      if (state == kNoText)
        throw InputError(where, fmt::format("there is no state {}", tokens[at + 2].text));
      tokens.replace(at, at + 4, state_flag(state));
    }
  }
  return tokens;
}

// The start of some code, on one line and as the user spelled it.
std::string ScriptSet::quoted(const ScriptTokens& tokens, std::size_t begin,
                              std::size_t end) const {
  constexpr std::size_t kLongest = 60;
  std::string text;
  for (std::size_t at = begin; at < end; ++at) {
    if (text.size() > kLongest) return text + "...";
    const std::string& word = tokens[at].text;
    if (at > begin && !tokens[at].gap.empty()) text += ' ';
    if (const auto state = flagged_state(word, states_)) {
      text += fmt::format("In('{}')", states_[*state]);
    } else {
      text += word.starts_with(kGlobalPrefix) ? global_name(word)
                                              : word.substr(0, word.find(kMadeUpMark));
    }
  }
  return text;
}

std::uint32_t ScriptSet::add_branch(const Location& where, std::string_view quote,
                                    std::string_view kind) {
  return branches_.add_unique(InputError(where, fmt::format("'{}': {}", quote, kind)).what());
}

std::optional<std::uint32_t> ScriptSet::add_notes(ScriptSource& source, bool is_guard) {
  const ScriptTokens tokens(source.text);
  const auto name_of = [&](std::size_t begin, std::size_t end) -> std::string {
    return InputError(source.where, fmt::format("'{}'", quoted(tokens, begin, end))).what();
  };
  const NotedScript noted(tokens, source.use != ScriptUse::payload,
                          {[&](std::size_t begin, std::size_t end, std::string_view kind) {
                             return add_branch(source.where, quoted(tokens, begin, end), kind);
                           },
                           [&](std::size_t begin, std::size_t end, Relation relation) {
                             code_map_.comparisons.push_back({name_of(begin, end), relation});
                             return static_cast<std::uint32_t>(code_map_.comparisons.size() - 1);
                           }});
  source.text = noted.code();
  if (!is_guard) return std::nullopt;
  const ScriptGuard guard = guard_in(tokens);
  code_map_.guards.push_back(
      {guard.decision, static_cast<std::uint32_t>(code_map_.conditions.size())});
  std::vector<Script>& conditions = conditions_.emplace_back();
  for (const auto& [begin, end] : guard.conditions) {
    code_map_.conditions.push_back(name_of(begin, end));
    conditions.push_back(
        link({noted.part(begin, end), ScriptUse::condition, source.where, source.scope},
             scopes_[source.scope]));
  }
  return conditions_.size() - 1;
}

// Rewrites the bodies and the functions.
std::vector<ScriptSet::Notes> ScriptSet::note_branches(std::vector<ScriptSource>& bodies,
                                                       const std::vector<Noting>& noting) {
  std::vector<Notes> notes(bodies.size());
  if (noting.empty()) return notes;
  for (Scope& scope : scopes_) {
    for (auto& [name, function] : scope.functions) add_notes(function, false);
  }
  // A reader may add one element's code many times, as for each edge into a GraphWalker vertex.
  std::map<std::tuple<std::size_t, std::string, std::string>, std::size_t> firsts;
  for (std::size_t id = 0; id < bodies.size(); ++id) {
    ScriptSource& body = bodies[id];
    if (noting[id] == Noting::functions) continue;
    if (noting[id] == Noting::outcome) {
      const ScriptTokens tokens(body.text);
      const std::string quote = quoted(tokens, 0, tokens.size());
      notes[id].then_branch = add_branch(body.where, quote, "then");
      add_branch(body.where, quote, "else");
    }
    const std::size_t first =
        firsts.try_emplace({body.where.line, body.where.element, body.text}, id).first->second;
    notes[id].guard =
        first == id ? add_notes(body, noting[id] == Noting::guard) : notes[first].guard;
    body.text = bodies[first].text;
  }
  return notes;
}

// A name that several scopes use is shown with its scope's name in front.
void ScriptSet::name_variables(const std::vector<std::vector<std::string>>& assigned,
                               const std::vector<std::string>& scope_names) {
  std::map<std::string, std::set<std::size_t>> users;
  for (std::size_t scope = 0; scope < scopes_.size(); ++scope) {
    for (const std::string& name : assigned[scope]) users[name].insert(scope);
  }
  for (std::size_t scope = 0; scope < scopes_.size(); ++scope) {
    Scope& own = scopes_[scope];
    for (const std::string& name : assigned[scope]) {
      if (own.functions.contains(name) || own.variables.contains(name) || is_made_up(name))
        continue;
      if (name.starts_with(kGlobalPrefix)) {
        const std::uint32_t id = variables_.intern(global_name(name));
        for (Scope& any : scopes_) any.variables[name] = id;
      } else {
        own.variables[name] =
            variables_.add_unique(users[name].size() > 1 ? scope_names[scope] + '.' + name : name);
      }
    }
  }
}

Script ScriptSet::link(const ScriptSource& source, const Scope& scope,
                       const std::string& declared) const {
  Script script{.use = source.use, .where = source.where, .code = source.text};
  // In brackets, `{a: 1}` is an object and not a block.
  if (source.use == ScriptUse::payload) {
    script.code = '(' + script.code.substr(0, script.code.find_last_not_of("; \n") + 1) + "\n)";
  }
  script.declarations = script.code.size();
  if (scope.variables.contains(declared)) script.declared = declared;
  const std::set<std::string> names = gather_names(script.code, scope, {script.declared});
  const ScriptTokens tokens(script.code);
  for (const std::string& name : names) {
    if (const auto group = group_of_.find(name); group != group_of_.end())
      script.sharing.insert(*group);
    if (const auto variable = scope.variables.find(name); variable != scope.variables.end()) {
      script.variables.push_back({variable->second, name, counting_threshold(tokens, name)});
    } else if (scope.functions.contains(name)) {
      script.functions.push_back(name);
    } else if (const auto state = flagged_state(name, states_)) {
      script.states.push_back(*state);
    } else if (dialect_.constants.contains(name)) {
      script.constants.emplace_back(name, dialect_.constants.at(name));
    } else if (name == "_event") {
      // An event takes the place of this value.
      if (dialect_.scxml) script.constants.emplace_back(name, "undefined");
    } else if (is_made_up(name)) {
      script.temporaries.push_back(name);
    } else if (scope.called.contains(name) && !is_built_in(name)) {
      script.hosts.push_back(name);
    }
  }
  script.keeps_spellings = scopes_.size() == 1;
  script.reads_event = names.contains("_event");
  script.strict = source.role == ScriptRole::assignment || is_strict(tokens);
  script.has_var = names.contains("var") || is_strict(tokens);
  describe(script, tokens);
  return script;
}

Script ScriptSet::query(std::string_view text, ScriptUse use) const {
  Scope scope;
  for (const Scope& own : scopes_)
    scope.functions.insert(own.functions.begin(), own.functions.end());
  for (std::uint32_t id = 0; id < variables_.size(); ++id) {
    scope.variables[spelling_of(variables_[id])] = id;
  }
  const Location where{
      .element =
          fmt::format("the {} '{}'", use == ScriptUse::condition ? "condition" : "number", text)};
  ScriptTokens tokens = respelled(text, where);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.is_name(at) || scope.variables.contains(tokens[at].text)) continue;
    if (const TextId state = states_.find(tokens[at].text); state != kNoText)
      tokens.replace(at, at + 1, state_flag(state));
  }
  ScriptSource source{"", use, where};
  const Translation translation = translate_script(tokens, source, dialect_);
  if (!translation.syntax_error.empty()) throw InputError(where, translation.syntax_error);
  source.text = translation.code;
  return link(source, scope);
}

}  // namespace trawl
