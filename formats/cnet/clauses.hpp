#pragma once

// Turns an `input`, `output` or `transition` of a .cnet file into a transition of a coloured net.
//
// A `state` is a place with one token. A transition that mentions it gets a variable of that name
// and arcs that take the token and put it back. The `when` clauses make the guard. The `let`, `set`
// and `reply` clauses make a code segment, in their order, so each sees what those before it have
// set. A `let` that the guard or an arc needs becomes an equation of the guard instead.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/interface/interface.hpp"
#include "formats/cpn/document.hpp"

namespace trawl::cnet {

// In the order of Net::Arc::Kind.
inline constexpr std::string_view kArcWords[]{"take", "put", "read", "unless", "clear"};
// In the order of Monitor::Kind.
inline constexpr std::string_view kMonitorWords[]{
    "marking_size", "breakpoint",       "user_defined",
    "collector",    "file_writer",      "list_length",
    "occurrences",  "place_breakpoint", "transition_breakpoint"};

// A variable, a state or a place, where the text names it.
struct Named {
  std::string name;
  Location where;
  coloured::Text colours = {};  // the name of its colour set, if the text gives one
};

struct Clause {
  std::string word;
  Named subject;  // without a name, it has just the place of the word
  coloured::Text code = {};
};

struct WrittenTransition {
  Role role = Role::internal;
  std::string name;     // on its page
  std::string message;  // the name of the command or event, which several may share
  Location where;
  std::vector<Named> head = {};
  std::vector<Clause> clauses = {};
};

struct Surroundings {
  const cpn::Page& page;
  const std::map<std::string, std::uint32_t>& places;
  const std::set<std::string>& variables;  // declared by `var`
  bool for_editor = false;                 // as in parse_cnet()
};

struct BuiltTransition {
  coloured::Net::Transition transition;
  std::vector<Interface::Field> fields = {};  // its parameters or data
  std::optional<std::string> reply = {};      // the variable that holds it
  bool is_optional = false;
};

// Throws InputError.
BuiltTransition build_transition(const WrittenTransition& written, const Surroundings& around);

// Code that is put together from pieces of the file, and that keeps their places.
class JoinedCode {
 public:
  JoinedCode& operator<<(std::string_view glue);
  JoinedCode& operator<<(const coloured::Text& piece);

  bool empty() const { return joined_.text.empty(); }
  // `element` says in messages what the code is.
  coloured::Text as(std::string element) const;

 private:
  coloured::Text joined_;
};

}  // namespace trawl::cnet
