#include "engine/logic/last_step.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "engine/model/abstraction.hpp"
#include "engine/model/edge_wrapper.hpp"
#include "engine/model/named_input.hpp"
#include "engine/support/error.hpp"

namespace trawl {
namespace {

constexpr std::size_t kEventsInWord = 64;

std::size_t words_for(const StepEvents& events) {
  return (events.size() + kEventsInWord - 1) / kEventsInWord;
}

bool has_event(const Step& step, const StepEvent& event) {
  if (event.members.empty()) return has_input(step, event.input);
  const std::vector<std::uint32_t>& list = step.*event.list;
  return std::ranges::find_first_of(list, event.members) != list.end();
}

bool state_tells(const Model& model, const Formula::Node& atom) {
  return atom.op == Formula::Op::entered && enters_what_is_active(model.outline());
}

class LastStep final : public EdgeWrapper {
 public:
  LastStep(ModelPtr model, StepEvents remembered)
      : EdgeWrapper(std::move(model), std::vector<OwnWord>(words_for(remembered))),
        events(std::move(remembered)) {}

  const Outline& outline() const override { return inner().outline(); }
  void contents(StateView state, std::vector<Holding>& out) const override {
    inner().contents(state.subspan(own_words()), out);
  }
  std::string state_name(StateView state) const override {
    return inner().state_name(state.subspan(own_words()));
  }
  // No edge is dropped, so what grows for ever in the model does so here.
  Growth growth(const Batch& recent, std::uint64_t effort) const override {
    return Wrapper::growth(recent, effort);  // NOLINT(bugprone-parent-virtual-call)
  }

  std::unique_ptr<Abstraction> abstraction(const Interest& interest) const override {
    return inner().abstraction(interest);
  }

  const StepEvents events;

 private:
  Rule rule() const override {
    return [this, by_step = std::vector<std::vector<Word>>()](Expansion& from) mutable {
      for (const InnerEdge& edge : from.edges()) {
        if (edge.step >= by_step.size()) by_step.resize(std::size_t{edge.step} + 1);
        std::vector<Word>& memory = by_step[edge.step];
        if (memory.empty()) memory = memory_of(step(edge.step), outline().start, events);
        from.add_with(edge, memory);
      }
    };
  }

  std::shared_ptr<Wrapper> copy() const override { return std::make_shared<LastStep>(*this); }

  std::string legend() const override {
    std::string legend = "whether the last step";
    for (const StepEvent& event : events) {
      legend += fmt::format(" {} {}{};", event.list == &Step::entered ? "entered" : "fired",
                            fmt::join(event.members, " or "), event.input);
    }
    return legend;
  }
};

// Where the wrappers around a model keep an event: a bit of the outermost one's state.
std::optional<std::size_t> bit_of_event(const Model& model, const StepEvent& event) {
  for (const auto* wrapper = dynamic_cast<const Wrapper*>(&model); wrapper != nullptr;
       wrapper = dynamic_cast<const Wrapper*>(&wrapper->inner())) {
    const auto* last = dynamic_cast<const LastStep*>(wrapper);
    if (last == nullptr) continue;
    const auto found = std::ranges::find(last->events, event);
    if (found == last->events.end()) continue;
    return (model.state_words() - last->state_words()) * kEventsInWord +
           (found - last->events.begin());
  }
  return std::nullopt;
}

}  // namespace

const Model& without_memory(const Model& model) {
  const auto* last = dynamic_cast<const LastStep*>(&model);
  return last != nullptr ? without_memory(last->inner()) : model;
}

StepEvent event_in(const Formula::Node& atom) {
  if (atom.op == Formula::Op::entered) return {.members = {atom.part}};
  return {&Step::transitions, atom.transitions, atom.text};
}

void add_untold_events(const Model& model, const Formula& formula, StepEvents& events) {
  for (const Formula::Node& node : formula.nodes()) {
    if (!node.is_about_last_step() || state_tells(model, node)) continue;
    StepEvent event = event_in(node);
    if (!bit_of_event(model, event) && std::ranges::count(events, event) == 0)
      events.push_back(std::move(event));
  }
}

ModelPtr remembering(ModelPtr model, StepEvents events) {
  if (events.empty()) return model;
  return std::make_shared<LastStep>(std::move(model), std::move(events));
}

std::vector<Word> memory_of(const Step& step, const Step& start, const StepEvents& events) {
  std::vector<Word> memory(words_for(events));
  for (std::size_t bit = 0; bit < events.size(); ++bit) {
    if (has_event(step, events[bit]) != has_event(start, events[bit]))
      memory[bit / kEventsInWord] |= Word{1} << bit % kEventsInWord;
  }
  return memory;
}

StatePredicate last_step_predicate(const Model& model, const Formula::Node& atom) {
  if (state_tells(model, atom)) {
    return [&model, part = atom.part, held = std::vector<Holding>()](StateView state) mutable {
      held.clear();
      model.contents(state, held);
      return std::ranges::count(held, part, &Holding::part) != 0;
    };
  }
  const StepEvent event = event_in(atom);
  const std::optional<std::size_t> found = bit_of_event(model, event);
  if (!found) {
    throw InputError(fmt::format("{}() speaks of a step, and cannot be used here",
                                 atom.op == Formula::Op::fired ? "fired" : "entered"));
  }
  return [bit = *found, at_start = has_event(model.outline().start, event)](StateView state) {
    return ((state[bit / kEventsInWord] >> bit % kEventsInWord & 1) != 0) != at_start;
  };
}

StatePredicate initial_predicate(const Model& model) {
  const Model& plain = without_memory(model);
  if (&plain == &model) return nullptr;
  return [initial = plain.initial_state()](StateView state) {
    return std::ranges::equal(state.last(initial.size()), initial);
  };
}

std::string name_with_memory(const Model& model, StateView state) {
  std::string name = model.state_name(state);
  for (const Word word : state.first(state.size() - without_memory(model).state_words()))
    name += fmt::format(" {}", word);
  return name;
}

}  // namespace trawl
