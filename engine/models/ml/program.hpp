#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/ml/colours/colour_set.hpp"
#include "engine/models/ml/inscription.hpp"
#include "engine/models/ml/references.hpp"
#include "engine/support/error.hpp"

namespace trawl::ml {

struct ProgramOptions {
  // ML text that replaces the right side of a top-level `val NAME = ...` or `globref NAME = ...`.
  std::map<std::string, std::string> overrides;
  // Gives the text of a file that `use` or TextIO.openIn names, with the path as the model wrote
  // it, or throws InputError. Any thread may call it. Without it no file can be read.
  std::function<std::string(const std::string& path)> read_file;
  bool real_time = false;  // time() is a real, and not an integer
  std::uint64_t seed = 1;  // for draws in declarations
  bool note_branches = false;
  bool narrow_integers = false;  // int has 31 bits and raises Overflow, as in CPN Tools
  bool ignore_delays = false;    // the right side of @+ is not evaluated
  // Told of each file that the code would write. Any thread may call it.
  std::function<void(const std::string& path)> note_written;
};

// The declarations of a net, and the compiler of its inscriptions. One thread builds it; after that
// any number of Evaluators share it.
//
// Texts are UTF-8. Every compile_ function throws InputError, with `where`, the place in the text
// and the cause, also if the text depends on a broken declaration.
class Program {
 public:
  explicit Program(ProgramOptions options = {});
  Program(Program&&) noexcept;
  Program& operator=(Program&&) noexcept;
  ~Program();

  // Compiles and runs declarations: colset, var, globref, use, and those of Standard ML. A fault
  // only breaks the names that they declare. It throws only for a fault in an override.
  void declare(std::string_view text, const Location& where);
  // The messages of the broken declarations.
  const std::vector<std::string>& faults() const;
  // Whether a declaration has taken the override of that name.
  bool overrode(const std::string& name) const;
  // The names that an override could have.
  const std::vector<std::string>& settable_names() const;

  // With `note_branches`: the ways through the user's `if`s, `orelse`s and matches of several
  // rules.
  const std::vector<std::string>& branches() const;
  // Likewise its comparisons of numbers, and the strings that it mentions.
  const std::vector<CodeMap::Comparison>& comparisons() const;
  const std::vector<std::string>& words() const;

  const ColourSet& colour_set(std::string_view name, const Location& where) const;
  std::size_t variable_count() const;
  const Variable& variable(VariableId id) const;

  // Makes a variable that inscriptions see until end_own_variables(), in place of anything else of
  // its name. The same name and colour set give the same variable again.
  VariableId begin_own_variable(const std::string& name, const ColourSet& colours);
  void end_own_variables();
  // A colour set with all values of the expression's type. The same text gives the same again.
  const ColourSet& colours_of(std::string_view expression, const Location& where);

  // An arc's inscription or an initial marking. A blank text has no terms.
  Inscription compile_tokens(std::string_view text, const ColourSet& colours,
                             const Location& where);
  // A blank text has no conjuncts.
  Guard compile_guard(std::string_view text, const Location& where);
  // None if there is no action. The outputs among `delays` serve only as delays.
  std::optional<CodeSegment> compile_code(std::string_view text, const Location& where,
                                          const Variables& delays = {});
  // A transition's "@+ delay", for Evaluator::number(). None for a blank text or a bare "@+".
  std::optional<Expression> compile_delay(std::string_view text, const Location& where);
  // An expression of an integer type, or of type real.
  Expression compile_number(std::string_view text, const Location& where);
  // An expression of any type that does not see the net's variables.
  Expression compile_closed(std::string_view text, const Location& where);
  // Declares a name for the colour set's type, which may have none, or one that is hidden.
  std::string type_name_for(const ColourSet& colours);
  // A constant, such as a priority.
  std::int64_t evaluate_integer(std::string_view text, const Location& where);
  // Any constant expression, written as a Standard ML system would.
  std::string evaluate_to_text(std::string_view text, const Location& where = {});

  // See references.hpp.
  StoredReferences store_references(std::span<const Expression* const> steps);
  ReferenceUse reference_use(const Expression& expression);

 private:
  friend class Evaluator;
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace trawl::ml
