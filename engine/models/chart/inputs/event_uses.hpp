#pragma once

// Finds what a chart's scripts do with `_event`, from their tokens alone. It follows a part of the
// event into the parameters and results of functions, and into the variables that it is stored in.
//
// Which parts are looked at is safe: where the whole event goes out of sight, all of it is. What
// they are compared with is only a hint for the values to try.

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/models/script/script.hpp"
#include "engine/models/script/tokens.hpp"

namespace trawl {

struct EventUse {
  enum class Kind : std::uint8_t {
    other,
    truth,     // `if (x)`
    equality,  // `x == operand`, or a case of a switch
    order,     // `x < operand`
    type,      // `typeof x == operand`
    method,    // `x.operand(...)`
    element,   // `operand.indexOf(x)`
    key,       // `operand[x]`
  };
  std::vector<std::string> path;  // such as {"data", "code"}; empty for the whole event
  Kind kind = Kind::other;
  std::string operand = {};

  auto operator<=>(const EventUse&) const = default;
};

// The scripts of a chart, with their functions apart.
class ChartCode {
 public:
  explicit ChartCode(std::span<const Script> scripts);

  // By the script and the functions that it calls.
  std::vector<EventUse> event_uses(ScriptId script) const;
  // The texts that an expression may give, as far as literals tell. One that ends in '*' is the
  // start of a text.
  std::vector<std::string> possible_texts(ScriptId script) const;

 private:
  class Tracker;
  class TextFinder;
  struct Piece {
    ScriptTokens tokens;
    std::string function = {};  // its name, if it is a function
    bool is_condition = false;
    // Of a script: each function that it can reach, also through a variable that holds one.
    std::vector<std::string> callees = {};
  };

  std::vector<Piece> pieces_;                     // the scripts, then the functions
  std::map<std::string, std::size_t> functions_;  // their pieces, by name
};

}  // namespace trawl
