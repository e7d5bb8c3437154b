#include "engine/models/ml/program.hpp"

#include <utility>

#include "engine/models/ml/inscription_compiler.hpp"
#include "engine/models/ml/top_level.hpp"
#include "engine/models/ml/vm/printing.hpp"

namespace trawl::ml {
namespace {

template <class Work>
auto compile_text(Environment& environment, std::string_view text, const Location& where,
                  Work work) {
  try {
    const Branches::Reading reading(environment.branches, text, &where);
    InscriptionCompiler compiler(environment, text, where);
    return work(compiler);
  } catch (const TextFault& fault) {
    throw located(fault, text, where);
  } catch (const Fault& fault) {
    throw InputError(where, fault.what());
  }
}

}  // namespace

Program::Program(ProgramOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Program::Program(Program&&) noexcept = default;
Program& Program::operator=(Program&&) noexcept = default;
Program::~Program() = default;

void Program::declare(std::string_view text, const Location& where) {
  state_->declare(text, where);
}
const std::vector<std::string>& Program::faults() const { return state_->faults; }
const std::vector<std::string>& Program::branches() const {
  return state_->environment.branches.names();
}
const std::vector<CodeMap::Comparison>& Program::comparisons() const {
  return state_->environment.branches.comparisons();
}

const std::vector<std::string>& Program::words() const {
  return state_->environment.branches.words();
}

bool Program::overrode(const std::string& name) const { return state_->overridden.contains(name); }
const std::vector<std::string>& Program::settable_names() const { return state_->settable; }
std::size_t Program::variable_count() const { return state_->environment.variables.size(); }
const Variable& Program::variable(VariableId id) const { return state_->environment.variables[id]; }

const ColourSet& Program::colour_set(std::string_view name, const Location& where) const {
  const std::vector<Lexeme> words = split_lexemes(name);
  if (words.size() == 1) throw InputError(where, "it has no colour set");
  try {
    Environment& environment = state_->environment;
    return *environment.colour_set(environment.top, words.size() == 2 ? words[0].text : name, 0)
                .colours;
  } catch (const TextFault& fault) {
    throw InputError(where, fault.what());
  }
}

VariableId Program::begin_own_variable(const std::string& name, const ColourSet& colours) {
  Environment& environment = state_->environment;
  const auto [known, is_new] =
      state_->own_variables.try_emplace({name, &colours}, environment.variables.size());
  if (is_new) environment.variables.push_back({name, &colours, true});
  const ValueSymbol* other = find_in(environment.net.values, name);
  state_->shadowed.emplace_back(name, other != nullptr ? std::optional(*other) : std::nullopt);
  environment.net.values[name] = {
      ValueSymbol::Kind::local, colours.type, {}, ~static_cast<LocalId>(known->second)};
  return known->second;
}

void Program::end_own_variables() {
  Symbols<ValueSymbol>& values = state_->environment.net.values;
  for (auto& shadowed = state_->shadowed; !shadowed.empty(); shadowed.pop_back()) {
    const auto& [name, symbol] = shadowed.back();
    symbol ? void(values[name] = *symbol) : void(values.erase(name));
  }
}

const ColourSet& Program::colours_of(std::string_view expression, const Location& where) {
  const ColourSet*& known = state_->inferred[{where.line, where.element + std::string(expression)}];
  if (known == nullptr) {
    known = compile_text(state_->environment, expression, where,
                         std::mem_fn(&InscriptionCompiler::colours));
  }
  return *known;
}

Inscription Program::compile_tokens(std::string_view text, const ColourSet& colours,
                                    const Location& where) {
  return compile_text(state_->environment, text, where,
                      [&](InscriptionCompiler& compiler) { return compiler.tokens(colours); });
}

Guard Program::compile_guard(std::string_view text, const Location& where) {
  return compile_text(state_->environment, text, where, std::mem_fn(&InscriptionCompiler::guard));
}

std::optional<CodeSegment> Program::compile_code(std::string_view text, const Location& where,
                                                 const Variables& delays) {
  return compile_text(state_->environment, text, where,
                      [&](InscriptionCompiler& compiler) { return compiler.code(delays); });
}

std::optional<Expression> Program::compile_delay(std::string_view text, const Location& where) {
  return compile_text(state_->environment, text, where, std::mem_fn(&InscriptionCompiler::delay));
}

Expression Program::compile_number(std::string_view text, const Location& where) {
  return compile_text(state_->environment, text, where,
                      std::mem_fn(&InscriptionCompiler::quantity));
}

Expression Program::compile_closed(std::string_view text, const Location& where) {
  return compile_text(state_->environment, text, where, std::mem_fn(&InscriptionCompiler::closed));
}

std::string Program::type_name_for(const ColourSet& colours) {
  Symbols<TypeSymbol>& types = state_->environment.top.types;
  std::string name = "CPN'colours" + std::to_string(types.size());
  types[name] = {colours.type};
  return name;
}

std::int64_t Program::evaluate_integer(std::string_view text, const Location& where) {
  return compile_text(state_->environment, text, where, [&](InscriptionCompiler& compiler) {
    return compiler.constant(state_->environment.types.integer).integer();
  });
}

std::string Program::evaluate_to_text(std::string_view text, const Location& where) {
  return compile_text(state_->environment, text, where, [&](InscriptionCompiler& compiler) {
    Types& types = state_->environment.types;
    Type* type = types.variable(0);
    return show_value(compiler.constant(type), type, types);
  });
}

StoredReferences Program::store_references(std::span<const Expression* const> steps) {
  return ml::store_references(steps, state_->environment);
}

ReferenceUse Program::reference_use(const Expression& expression) {
  return ml::reference_use(expression, state_->environment);
}

}  // namespace trawl::ml
