#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/models/ml/colours/colour_set.hpp"
#include "engine/models/ml/vm/value.hpp"
#include "engine/support/error.hpp"

// The compiled texts of a net. They are plain values that refer into their Program.
namespace trawl::ml {

using VariableId = std::uint32_t;
using Variables = std::vector<VariableId>;  // ascending, without repeats

// Declared by `var`, or by a transition for itself.
struct Variable {
  std::string name;
  const ColourSet* colours = nullptr;
  bool is_own = false;  // of single transitions; not even an equation takes it out of its set
};

// What a result depends on, or changes, apart from the variables: a set of these bits.
using Effects = unsigned;
inline constexpr Effects kDraws = 1;            // draws at random
inline constexpr Effects kReadsTime = 2;        // calls time()
inline constexpr Effects kAssigns = 4;          // changes a reference or an array
inline constexpr Effects kDrawnValue = 8;       // uses a value that a declaration drew at random
inline constexpr Effects kReadsInstance = 16;   // calls inst()
inline constexpr Effects kReadsReference = 32;  // reads a reference or an array
inline constexpr Effects kDrawsDelay = 64;      // has a draw that only sets a delay
inline constexpr Effects kUsesStored = 128;     // has touched a reference that the state holds
inline constexpr Effects kReadsRun = 256;       // asks its Simulator for a number
inline constexpr Effects kStops = 512;          // stops its Simulator

struct Expression {
  Value function;  // takes the values of `variables`
  Variables variables;
  Effects effects = 0;  // all that it might do; Evaluator::take_effects() tells what it did
  const Location* where = nullptr;
  Variables untimed;  // the variables that it needs if time is ignored
  // Most arcs have just a variable or a constant, for which no code need run.
  bool is_variable = false;
  Value constant = {};
};

// The part of an expression that is made of variables, constants, constructors, tuples, records and
// lists. Any other part, such as n+1 in (n+1, x), matches everything.
struct Pattern {
  struct Node {
    enum class Kind { anything, variable, constant, record };
    Kind kind = Kind::anything;
    VariableId variable = 0;
    const ColourSet* must_be_in = nullptr;  // the variable's colour set, if that is restricted
    Value constant;
    std::int64_t tag = 0;
    std::vector<Node> fields;  // of a record; a variable has one if it stands before `as`

    // Lets that variable take any value of its ML type.
    void lift_restriction(VariableId id) {
      if (variable == id) must_be_in = nullptr;
      for (Node& field : fields) field.lift_restriction(id);
    }
  };

  Node root;
  Variables variables;  // those that a match binds
  bool exact = true;  // after a match the expression equals the value, so it need not be evaluated

  // Whether it is `variable as pattern`, which only a match can test.
  bool is_layered() const { return root.kind == Node::Kind::variable && !root.fields.empty(); }
};

// One summand of a multiset: count`value @+ delay.
struct Term {
  enum class Shape { token, multiset, timed_token, timed_multiset };

  Shape shape = Shape::token;
  std::optional<Expression> count;     // none: one
  std::optional<std::int64_t> copies;  // the count, if that is a constant
  Expression value;
  std::vector<Expression> delays;  // they add up
  // Set for a token with a positive constant count, if matching it binds a variable.
  std::optional<Pattern> pattern;
  Variables variables;  // of all its parts

  struct Field {
    Variables variables;
    bool reads_time = false;
  };
  std::vector<Field> fields;  // by position, if the value is a token that is written field by field
};

// An arc's inscription or an initial marking: the sum of its terms.
struct Inscription {
  std::vector<Term> terms;
  Variables variables;
  Effects effects = 0;
};

// One condition of a guard.
struct Conjunct {
  // `pattern = source`, either way round: once the source's variables are bound, matching its value
  // binds the pattern's. Unless the pattern is exact, `test` must still be evaluated.
  struct Equation {
    Pattern pattern;
    Expression source;
    // CPN Tools binds by a whole item of the guard with an exact pattern, and does not test the
    // values against their colour sets. Any other equation only spares trying all the members.
    bool binds_any_value = false;
    // A name in such a pattern that is neither a variable nor a constructor, if there is one.
    std::string value_name;
  };

  Expression test;
  std::vector<Equation> equations;

  // With ProgramOptions::note_branches: the test, taken apart at `andalso`, `orelse` and `not`.
  struct Condition {
    std::string name;
    Expression test;
  };
  std::vector<Condition> conditions = {};
  Decision decision = {};
  std::optional<std::uint32_t> comparison = {};  // if it is an equation of numbers
  std::size_t offset = 0;                        // in the guard's text
};

// The items of a guard's list, with `andalso` split too. A conjunct may rely on those before it, as
// in [l <> [], hd l = x].
struct Guard {
  std::vector<Conjunct> conjuncts;
  Variables variables;
  Effects effects = 0;
  bool is_computed_list = false;  // the whole text is a bool list whose items are not written out
};

// input (...); output (...); action ...
struct CodeSegment {
  Expression action;  // its variables are the inputs that it uses
  Variables inputs;
  std::vector<VariableId> outputs;  // as written
};

// Equal tokens that an inscription stands for.
struct Tokens {
  Value value;
  std::int64_t count = 1;  // positive
  double time = 0;         // the delay after @+
  bool stamped = false;    // written with @, so `time` is a stamp and not a delay
};

}  // namespace trawl::ml
