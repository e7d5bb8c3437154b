#include "engine/models/ml/top_level.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/models/ml/colours/colours.hpp"
#include "engine/models/ml/types/elaborator.hpp"
#include "engine/models/ml/types/modules.hpp"

namespace trawl::ml {
namespace {

constexpr std::size_t kMaxUsedFiles = 10'000;
constexpr std::size_t kMaxUseDepth = 50;

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

// The name that a `val` binds, if it binds just one.
const std::string* sole_name(const Syntax& pattern) {
  const Syntax& bare = pattern.kind == Syntax::Kind::typed ? pattern[0] : pattern;
  return bare.kind == Syntax::Kind::name ? &bare.text : nullptr;
}

}  // namespace

InputError located(const TextFault& fault, std::string_view text, const Location& where) {
  constexpr std::size_t kQuoted = 30;
  std::size_t offset = std::min(fault.offset(), text.size());
  const Location there = where.of_byte(text, offset);
  if (!where.pieces.empty()) {  // what a reader has put around the user's words is not quoted
    const Location::Piece& piece = where.piece_at(offset);
    text = text.substr(0, piece.end);
    offset = std::min(std::max(offset, piece.begin), text.size());
  }
  if (offset == text.size()) return {there, fmt::format("at its end: {}", fault.what())};
  const std::size_t column = offset - (text.substr(0, offset).rfind('\n') + 1) + 1;
  std::size_t end = std::min({text.size(), offset + kQuoted, text.find_first_of("\r\n", offset)});
  while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;  // a whole UTF-8 character
  const std::string_view words = text.substr(offset, end - offset);
  if (!where.pieces.empty()) return {there, fmt::format("at '{}': {}", words, fault.what())};
  const bool one_line = text.find('\n') == std::string_view::npos;
  return {where, fmt::format("at {}column {} ('{}'): {}",
                             one_line ? "" : fmt::format("line {}, ", line_at(text, offset)),
                             column, words, fault.what())};
}

void TopLevel::declare(std::string_view text, const Location& where) {
  const Branches::Reading reading(environment.branches, text, &where);
  Parser& parser = environment.parsers.emplace_back(text, environment.fixities);
  while (!parser.at_end()) {
    const std::size_t start = parser.position();
    const std::size_t offset = parser.offset();
    const Syntax* declaration = nullptr;
    const auto fail = [&](const TextFault& fault, const std::string* origin) {
      if (declaration == nullptr) parser.skip_declaration(start);
      const std::string* own = record_fault(located(fault, text, where).what());
      breakage_.mark(parser, start, declaration, origin != nullptr ? origin : own);
    };
    try {
      declaration = &parser.top_declaration();
      run(parser, *declaration);
      breakage_.note_functors(parser, start, *declaration);
    } catch (const BrokenDependency& fault) {
      fail(fault, fault.origin());
    } catch (const TextFault& fault) {
      fail(fault, nullptr);
    } catch (const Fault& fault) {
      fail({offset, fault.what()}, nullptr);
    }
    environment.machine.effects = 0;
    for (const std::string& path : std::exchange(environment.machine.used_files, {})) {
      use(path, where);
    }
  }
}

void TopLevel::run(Parser& parser, const Syntax& declaration) {
  if (declaration.kind == Syntax::Kind::variables) return declare_variables(declaration);
  if (declaration.kind != Syntax::Kind::colour_set) {
    return Modules(environment).declare(with_overrides(parser, declaration), environment.top);
  }
  const Branches::Reading no_steps_code(environment.branches);
  declare_colour_set(declaration, environment);
  for (const auto& [name, constructor] : environment.top.types[declaration.text].constructors) {
    environment.net.values.erase(name);
  }
}

const Syntax& TopLevel::with_overrides(Parser& parser, const Syntax& declaration) {
  if (declaration.kind != Syntax::Kind::values) return declaration;
  SyntaxList rules = declaration.parts;
  for (const Syntax*& rule : rules) {
    const std::string* name = sole_name((*rule)[0]);
    if (name == nullptr) continue;
    settable.push_back(*name);
    if (environment.image.options.overrides.contains(*name)) {
      rule = &overriding(parser, *rule, *name, declaration.text == "globref");
    }
  }
  return parser.node(Syntax::Kind::values, declaration.offset, rules);
}

// The new value must have the type of the old one, if that has any. An integer does for a real.
const Syntax& TopLevel::overriding(Parser& parser, const Syntax& rule, const std::string& name,
                                   bool cell) {
  const Branches::Reading no_steps_code(environment.branches);
  Types& types = environment.types;
  Type* wanted = nullptr;
  try {
    wanted = Elaborator(environment).infer(cell ? rule[1][1] : rule[1], environment.top).type;
  } catch (const TextFault&) {
    wanted = types.variable(0);
  }
  const std::string& text = environment.image.options.overrides.at(name);
  const Location where{.element = "the value given for " + name};
  try {
    Parser& own = environment.parsers.emplace_back(text, environment.fixities);
    const Syntax* value = &own.expression();
    own.expect_end();
    if (resolved(wanted)->name == types.real->name) value = &own.application("CPN'real", *value);
    Elaborator elaborator(environment);
    elaborator.run(*elaborator.check(*value, wanted, environment.top));
    overridden.insert(name);
    return parser.node(Syntax::Kind::rule, rule.offset,
                       {&rule[0], cell ? &own.application("ref", *value) : value});
  } catch (const TextFault& fault) {
    throw located(fault, text, where);
  } catch (const Fault& fault) {
    throw InputError(where, fault.what());
  }
}

void TopLevel::declare_variables(const Syntax& declaration) {
  const Syntax& set = declaration.last();
  const TypeSymbol& symbol = environment.colour_set(environment.top, set.text, set.offset);
  for (const Syntax* name : std::span(declaration.parts).first(declaration.parts.size() - 1)) {
    if (environment.is_constructor(name->text)) continue;
    const auto id = static_cast<LocalId>(environment.variables.size());
    environment.variables.push_back({name->text, symbol.colours});
    environment.net.values[name->text] = {
        ValueSymbol::Kind::local, symbol.body, {}, ~id, symbol.effects};
  }
}

void TopLevel::use(const std::string& path, const Location& where) {
  std::string text;
  try {
    if (std::ranges::count(files_in_use_, path) > 0) throw Fault("it uses itself");
    if (files_in_use_.size() == kMaxUseDepth || ++files_used_ > kMaxUsedFiles) {
      throw Fault(fmt::format("files are nested more than {} deep, or used more than {} times",
                              kMaxUseDepth, kMaxUsedFiles));
    }
    text = environment.machine.file(path);
  } catch (const Fault& fault) {
    const std::string cause = fmt::format("use \"{}\": {}", path, fault.what());
    // The file could give any name a new meaning.
    if (fault.kind() == Fault::Kind::withheld_file) throw InputError(where, cause);
    record_fault(InputError(where, cause).what());
    environment.unread_file = cause;
    return;
  }
  files_in_use_.push_back(path);
  declare(text, {path});
  files_in_use_.pop_back();
}

const std::string* TopLevel::record_fault(std::string message) {
  faults.push_back(message);
  return &causes_.emplace_back(std::move(message));
}

}  // namespace trawl::ml
