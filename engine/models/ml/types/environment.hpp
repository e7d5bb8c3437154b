#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/models/ml/branches.hpp"
#include "engine/models/ml/syntax/parser.hpp"
#include "engine/models/ml/types/scope.hpp"
#include "engine/models/ml/types/types.hpp"
#include "engine/models/ml/vm/chance.hpp"
#include "engine/models/ml/vm/code.hpp"
#include "engine/models/ml/vm/machine.hpp"

namespace trawl::ml {

struct Primitive;

// All that the compiler knows about a program: its symbols, and the library. A part of the library
// is compiled when it is first named, so a net pays only for what it uses.
class Environment {
 public:
  explicit Environment(ProgramOptions options);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

  // Null if the name is not declared. Throws TextFault if its declaration is broken.
  const ValueSymbol* find_value(const Scope& scope, std::string_view name, std::size_t offset);
  // Null unless the name is a constructor.
  const ValueSymbol* find_constructor(const Scope& scope, const Syntax& name);
  // These throw TextFault if it is not declared, too.
  const ValueSymbol& value(const Scope& scope, std::string_view name, std::size_t offset);
  const TypeSymbol& type(const Scope& scope, std::string_view name, std::size_t offset);
  const TypeSymbol& colour_set(const Scope& scope, std::string_view name, std::size_t offset);
  const Scope& structure(const Scope& scope, std::string_view name, std::size_t offset);
  const ModuleSymbol& module(const Scope& scope, Symbols<ModuleSymbol> Scope::*table,
                             const Syntax& name);

  const ValueSymbol& library_value(std::string_view name) { return value(library_, name, 0); }
  // The version of an arithmetic Primitive for integers of one width.
  Value sized(std::string_view primitive, std::uint16_t spare_bits);
  Type* library_type(std::string_view name, Type* argument = nullptr);
  bool is_constructor(std::string_view name) const;
  // Whether the name still has the meaning that the library gives it.
  bool is_standard(std::string_view name) const;

  Scope& new_scope(const Scope* outer = nullptr) { return scopes_.emplace_back(Scope{outer}); }
  ValueSymbol native(Type* type, Native function, std::initializer_list<Value> captured = {});
  ValueSymbol constructor(Type* argument, Type* result, std::size_t tag);

  Image image;
  Branches branches;
  Types types;
  SeededChance chance;
  Machine machine;
  Fixities fixities;
  Scope top;
  Scope net;  // adds the variables, which only inscriptions see

  std::deque<ColourSet> colour_sets;
  std::deque<Variable> variables;
  std::deque<Location> locations;
  // The declared values that may hold references or arrays, also those that a later name hides.
  struct Data {
    std::string name;
    Type* type;
    Value value;
  };
  std::vector<Data> declared_data;
  std::deque<Parser> parsers;  // they own the syntax of signatures and functors
  std::string unread_file;     // why the last `use` failed, which may explain an unknown name
  unsigned module_count = 0;   // of signatures and functors
  bool references_hold_draws = false;

 private:
  template <class Symbol>
  const Symbol* find(const Scope& scope, Symbols<Symbol> Scope::*table, std::string_view name,
                     std::size_t offset);
  template <class Symbol>
  const Symbol& require(const Symbol* symbol, const char* what, std::string_view name,
                        std::size_t offset) const;
  void declare_basics();
  void load(std::string_view name);
  ValueSymbol build(const Primitive& primitive, std::uint16_t spare_bits);
  void compile_library(std::string_view text);

  Scope library_;
  Fixities library_fixities_;
  std::deque<Scope> scopes_;
  std::unordered_map<std::string_view, std::string_view> unloaded_;
  std::map<std::pair<std::string_view, std::uint16_t>, Value> sized_;
};

}  // namespace trawl::ml
