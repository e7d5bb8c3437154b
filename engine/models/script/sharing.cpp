#include "engine/models/script/sharing.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include "engine/models/script/analysis.hpp"
#include "engine/models/script/library.hpp"
#include "engine/models/script/tokens.hpp"

namespace trawl {
namespace {

// A name with the members that are taken of it, as in `items[i].next`. The name `f()` stands for
// the arguments and the result of the function f.
struct ValuePath {
  std::string root, key;  // the key of the last member, if it is a word
  int steps = 0;
  bool copied = false;     // so that only the objects inside are shared
  bool primitive = false;  // as far as is known
  std::size_t end = 0;
};

// The target, `nesting` levels down, gets the source. A source without a root is a new object.
struct ValueFlow {
  std::string target;
  int nesting = 0;
  ValuePath source;
};

class SharingFinder {
 public:
  explicit SharingFinder(const std::set<std::string>& fixed) : fixed_(fixed) {
    for (const std::string& name : fixed) depths_[name] = kDeepest;
  }

  void read(const ScriptTokens& tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].is("function") && tokens.is_name(at + 1)) read_function(tokens, at);
      const ScriptToken& value = tokens[at + 2];
      if (tokens[at + 1].is(":") &&
          (value.kind == ScriptToken::Kind::number || value.kind == ScriptToken::Kind::quoted ||
           value.is_one_of({"true", "false"}))) {
        primitive_keys_.insert(tokens[at].text);
      }
      if (!tokens.is_name(at) || !tokens.ends_operand(at) || tokens[at - 1].is("function"))
        continue;
      const ValuePath path = path_at(tokens, at, true);
      if (tokens[path.end].is("=")) add_flows(tokens, path.end + 1, path.root, path.steps);
      // To take a field of a value shows that it is an object.
      if (!path.primitive && !path.key.empty()) deepen(path.root, path.steps);
    }
  }

  // Leads each name to one that stands for all the names that it may share an object with.
  std::map<std::string, std::string> leaders() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const ValueFlow& flow : flows_) {
        if (const int depth = carried(flow); depth > 0)
          changed |= deepen(flow.target, flow.nesting + depth);
      }
    }
    std::map<std::string, std::string> leaders;
    const auto leader_of = [&](std::string name) {
      while (leaders.try_emplace(name, name).first->second != name) name = leaders[name];
      return name;
    };
    for (const ValueFlow& flow : flows_) {
      const ValuePath& source = flow.source;
      // What a variable takes from the event is a copy.
      if (source.root.empty() || source.root == "_event") continue;
      const bool wanted = flow.nesting == 0 && !source.copied && depths_[flow.target] > 0;
      if (wanted || carried(flow) > (source.copied ? 1 : 0)) {
        const std::string leader = leader_of(flow.target);
        leaders[leader_of(source.root)] = leader;
      }
    }
    for (auto& [name, leader] : leaders) leader = leader_of(name);
    return leaders;
  }

 private:
  static constexpr int kDeepest = 5;

  bool deepen(const std::string& name, int depth) {
    int& known = depths_[name];
    return std::exchange(known, std::max(known, std::min(depth, kDeepest))) != known;
  }

  int carried(const ValueFlow& flow) {
    const ValuePath& source = flow.source;
    if (source.root.empty() || fixed_.contains(source.root)) return 1;
    return primitive_keys_.contains(source.key) ? 0 : depths_[source.root] - source.steps;
  }

  void read_function(const ScriptTokens& tokens, std::size_t at) {
    const std::string call = tokens[at + 1].text + "()";
    const std::size_t body = tokens.closing(at + 2), end = function_end(tokens, at);
    for (at += 3; at < body; at += 2) flows_.push_back({tokens[at].text, 0, {.root = call}});
    for (; at < end; ++at) {
      if (tokens[at].is("return")) add_flows(tokens, at + 1, call, 0);
    }
  }

  // `with_calls` also adds the flows into the calls along the path.
  ValuePath path_at(const ScriptTokens& tokens, std::size_t at, bool with_calls) {
    ValuePath path{.root = tokens[at].text, .end = at + 1};
    std::size_t& end = path.end;
    const auto pass_arguments = [&](std::size_t open, int nesting) {
      for (std::size_t next = open; with_calls && tokens[next].is_one_of({"(", ","});) {
        next = add_flows(tokens, next + 1, path.root, nesting);
      }
    };
    if (tokens[end].is("(")) {
      path.primitive = !fixed_.contains(path.root);
      path.root += "()";
      if (!path.primitive) pass_arguments(end, 0);
      end = tokens.closing(end) + 1;
    }
    for (bool bracketed = tokens[at - 1].is("(") && !tokens.ends_operand(at - 2);;) {
      const ScriptToken& member = tokens[end + 1];
      if (tokens[end].is(")") && std::exchange(bracketed, false)) {
        ++end;
      } else if (tokens[end].is("[")) {
        path.key = "", path.copied = false, ++path.steps;
        end = tokens.closing(end) + 1;
      } else if (!tokens[end].is(".")) {
        return path;
      } else if (!tokens[end + 2].is("(")) {
        path.key = member.text, path.copied = false, ++path.steps;
        path.primitive |= member.is("length");
        end += 2;
      } else {
        if (member.is_one_of({"push", "unshift", "splice", "fill"}))
          pass_arguments(end + 2, path.steps + 1);
        if (with_calls && tokens[end + 3].is("function")) {
          flows_.push_back({tokens[end + 5].text, 0, {.root = path.root, .steps = path.steps + 1}});
        }
        const bool item = member.is_one_of({"pop", "shift", "find", "findLast", "reduce"});
        path.copied = member.is_one_of({"slice", "splice", "concat", "filter", "map"});
        path.primitive |= !item && !path.copied && !member.is_one_of({"sort", "reverse", "fill"});
        path.key = "", path.steps += item ? 1 : 0;
        end = tokens.closing(end + 2) + 1;
      }
    }
  }

  // Adds the flows of the expression at `at` into the target, and returns where it ends.
  std::size_t add_flows(const ScriptTokens& tokens, std::size_t at, const std::string& target,
                        int nesting) {
    const auto computes = [](const ScriptToken& token) {
      return token.is_one_of({"+", "-", "*", "/", "%", "<", "<=", ">",
                              ">=", "==", "===", "!=", "!==", "!", "typeof", "in", "instanceof"});
    };
    bool copied = false;
    for (int open = 0; at < tokens.size(); ++at) {
      const ScriptToken& token = tokens[at];
      if (open == 0 &&
          (token.is_closing() || token.is_one_of({",", ";"}) || tokens.line_starts_statement(at)))
        break;
      open += token.is_opening() ? 1 : token.is_closing() ? -1 : 0;
      if (token.is_one_of({"[", "{", "new"})) flows_.push_back({target, nesting});
      nesting += token.is_one_of({"[", "{"}) ? 1 : token.is_one_of({"]", "}"}) ? -1 : 0;
      if (token.is("function")) {
        at = function_end(tokens, at) - 1;
      } else if (token.is_one_of({"Object", "Array"}) && !tokens[at + 2].is("keys")) {
        copied = tokens[at + 2].is_one_of({"values", "from"});
      } else if (tokens.is_name(at) && tokens.ends_operand(at) &&
                 !token.is_one_of({kItemsOf, "null", "undefined", "true", "false"}) &&
                 !(tokens[at + 1].is(":") && tokens[at - 1].is_one_of({"{", ","}))) {
        if (tokens[at - 1].is("new") && fixed_.contains(token.text))
          flows_.push_back({target, nesting, {.root = token.text}});
        ValuePath path = path_at(tokens, at, false);
        path.copied |= copied;
        const bool kept = !path.primitive && !computes(tokens[at - 1]) &&
                          !computes(tokens[path.end]) && !tokens[path.end].is("?");
        while (at + 1 < path.end)
          open += tokens[++at].is_opening() ? 1 : tokens[at].is_closing() ? -1 : 0;
        if (kept) flows_.push_back({target, nesting, std::move(path)});
      }
    }
    return at;
  }

  const std::set<std::string>& fixed_;
  std::vector<ValueFlow> flows_;
  std::map<std::string, int> depths_;
  std::set<std::string> primitive_keys_;
};

}  // namespace

std::vector<std::set<std::string>> sharing_groups(
    const std::vector<std::string_view>& codes, const std::set<std::string>& variables,
    const std::set<std::string>& functions_and_constants) {
  // Most models have only numbers and truths. The system's variables start with an underscore.
  const auto may_have_objects = [](std::string_view code) {
    return code.find_first_of("[{._") != code.npos;
  };
  if (std::ranges::none_of(codes, may_have_objects)) return {};
  SharingFinder finder(functions_and_constants);
  for (const std::string_view code : std::set(codes.begin(), codes.end()))
    finder.read(ScriptTokens(code));
  std::map<std::string, std::set<std::string>> by_leader;
  for (const auto& [name, leader] : finder.leaders()) {
    if (variables.contains(name) || functions_and_constants.contains(name))
      by_leader[leader].insert(name);
  }
  std::vector<std::set<std::string>> groups;
  const auto is_variable = [&](const std::string& name) { return variables.contains(name); };
  for (auto& [leader, group] : by_leader) {
    if (group.size() > 1 && std::ranges::any_of(group, is_variable))
      groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace trawl
