#include "engine/models/coloured/obstacles.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/models/coloured/coloured_model.hpp"
#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::coloured {
namespace {

// The words of the guard's item that starts at the offset.
std::string item_at(std::string_view guard, std::size_t offset) {
  const std::vector<ml::Lexeme> words = ml::split_lexemes(guard);
  auto word = std::ranges::lower_bound(words, offset, {}, &ml::Lexeme::offset);
  while (word != words.begin() && word[-1].is("(")) --word;
  std::string item;
  for (int depth = 0; word->kind != ml::Lexeme::Kind::end; ++word) {
    depth += ml::depth_change(*word);
    if (depth < 0 || (depth == 0 && word->is_any({",", "andalso"}))) break;
    if (!item.empty() && word[-1].end < word->offset) item += ' ';
    item += guard.substr(word->offset, word->end - word->offset);
  }
  return item;
}

// The first of the guard's items that does not hold, or else their number.
std::size_t first_false(std::uint32_t transition, const Binding& binding, Interpreter& interpreter,
                        const std::vector<ml::Conjunct>& items) {
  interpreter.enter(transition, binding.values);
  const auto is_bound = [&](ml::VariableId id) {
    return static_cast<bool>(interpreter.binding()[id]);
  };
  const auto holds = [&](const ml::Conjunct& item) {
    try {
      return std::ranges::all_of(item.test.variables, is_bound) &&
             interpreter.evaluator().holds(item.test, interpreter.binding());
    } catch (const InputError&) {
      return false;
    }
  };
  return std::ranges::find_if_not(items, holds) - items.begin();
}

}  // namespace

std::string obstacle_to(std::uint32_t transition, Stepper& stepper, const Core& core) {
  const CompiledTransition& compiled = core.net.transitions[transition];
  const auto name_of = [&](std::uint32_t place) { return core.net.source.places[place].name; };
  for (const std::uint32_t place : compiled.required) {
    if (stepper.codes()[place] == 0) return name_of(place) + " is empty";
  }
  for (const std::uint32_t place : compiled.inhibitors) {
    if (stepper.codes()[place] != 0) return name_of(place) + " is not empty";
  }
  const std::vector<Binding> bindings = stepper.bindings_at_any_time(transition);
  if (bindings.empty()) {
    std::set<std::string> places;
    for (const ArcTerm& input : compiled.inputs) places.insert(name_of(input.place));
    return fmt::format("the tokens on {} are not those that it takes", fmt::join(places, " and "));
  }
  // The binding that gets furthest tells most.
  const std::vector<ml::Conjunct>& items = compiled.guard.conjuncts;
  std::size_t furthest = 0;
  for (const Binding& binding : bindings)
    furthest = std::max(furthest, first_false(transition, binding, stepper.interpreter(), items));
  if (furthest < items.size()) {
    const std::string& guard = core.net.source.transitions[transition].guard.text;
    return fmt::format("its condition {} is false", item_at(guard, items[furthest].offset));
  }
  for (const std::uint32_t place : compiled.timed_inhibitors) {
    if (stepper.codes()[place] != 0) return name_of(place) + " is not empty";
  }
  const auto is_timed = [](const Binding& binding) { return !binding.timed.empty(); };
  return std::ranges::all_of(bindings, is_timed)
             ? "its tokens are not ready yet, or another step is more urgent"
             : "";
}

std::string ColouredModel::why_disabled(StateView state, std::uint32_t transition) const {
  std::vector<Holding> held;
  contents(state, held);
  std::vector<std::vector<Held>> marking(core_->outline.parts.size());
  for (const auto& [part, token, count] : held)
    marking[part].push_back({token, static_cast<std::uint32_t>(count)});
  std::vector<Code> codes = core_->initial;
  MultisetPool::Worker pool(core_->pool);
  for (std::uint32_t part = 0; part < marking.size(); ++part) {
    std::ranges::sort(marking[part],
                      [&](Held a, Held b) { return core_->tokens.less(a.token, b.token); });
    codes[part] = pool.intern(part, marking[part]);
  }
  Stepper stepper(*core_, Edges::sampled, 1);
  stepper.go_to(codes);
  return obstacle_to(transition, stepper, *core_);
}

}  // namespace trawl::coloured
