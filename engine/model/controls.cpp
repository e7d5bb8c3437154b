#include "engine/model/controls.hpp"

#include <algorithm>

#include "engine/model/walker.hpp"
#include "engine/support/error.hpp"
#include "engine/support/texts.hpp"

namespace trawl {
namespace {

class PlainControls final : public Controls {
 public:
  explicit PlainControls(ModelPtr model) : walker_(std::move(model)) {
    const Outline& outline = walker_.model()->outline();
    for (const std::string& input : outline.inputs) names_.intern(input);
    if (outline.inputs_name_transitions()) {
      for (const Transition& transition : outline.transitions) names_.intern(transition.name);
    }
    for (const std::string& name : names_.list()) triggers_.push_back({name});
    for (std::uint32_t id = 0; outline.inputs_name_transitions() && id < outline.transitions.size();
         ++id)
      triggers_[names_.find(outline.transitions[id].name)].transitions.push_back(id);
  }

  void fire(StateView state, std::span<const Stimulus> stimuli, Rivals /*rivals*/,
            std::vector<Firing>& out, Inspection* /*inspection*/) override {
    const ModelPtr model = walker_.model();
    if (!std::ranges::equal(state, walker_.state())) walker_.go_to(*model, state);
    const Successors& edges = walker_.edges();
    if (walker_.model() != model) throw LimitReached(Limit::size, "a place holds too many tokens");
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const auto id = static_cast<StepId>(edges.labels()[edge]);
      const TextId trigger = action_of(id);
      if (std::ranges::find(stimuli, trigger, &Stimulus::trigger) == stimuli.end()) continue;
      const StateView target = edges.state(edge);
      out.push_back({trigger, id, model->step(id), {}, {target.begin(), target.end()}});
    }
  }

  bool has_values() const override { return false; }

  std::optional<Stimulus> read(std::string_view input) override {
    const TextId trigger = names_.find(input);
    return trigger == kNoText ? std::nullopt : std::optional(Stimulus{trigger});
  }

 private:
  TextId action_of(StepId id) {
    if (id >= by_step_.size()) by_step_.resize(std::size_t{id} + 1, kNoText);
    if (by_step_[id] != kNoText) return by_step_[id];
    const Outline& outline = walker_.model()->outline();
    const Step step = walker_.model()->step(id);
    return by_step_[id] = names_.find(outline.inputs_name_transitions()
                                          ? outline.transitions[step.transitions.at(0)].name
                                          : step.input);
  }

  Walker walker_;
  Texts names_;
  std::vector<TextId> by_step_;
};

// Reads the input, and fires just that.
class ControlledExpander final : public InputExpander {
 public:
  ControlledExpander(const Model& model, std::unique_ptr<Controls> controls)
      : model_(model), controls_(std::move(controls)) {}

  bool expand(StateView state, std::string_view input, std::optional<std::string_view> output,
              Successors& out) override {
    const std::optional<Stimulus> stimulus = controls_->read(input);
    if (!stimulus) return true;
    firings_.clear();
    controls_->fire(state, {&*stimulus, 1}, Controls::Rivals::all, firings_, nullptr);
    for (const Firing& firing : firings_) {
      if (!output || model_.step(firing.id).output == *output)
        std::ranges::copy(firing.target, out.add(0, firing.id));
    }
    return true;
  }

 private:
  const Model& model_;
  std::unique_ptr<Controls> controls_;
  std::vector<Firing> firings_;
};

}  // namespace

const Trigger::Variable* Trigger::variable(std::string_view wanted) const {
  const auto found = std::ranges::find_if(
      variables, [&](const Variable& one) { return one.domain.name == wanted; });
  return found == variables.end() ? nullptr : &*found;
}

std::optional<Stimulus> Controls::read(std::string_view /*input*/) { return std::nullopt; }

ModelPtr controllable(const ModelPtr& model) {
  ModelPtr widest = model->widest();
  return widest ? widest : model;
}

std::unique_ptr<Controls> controls_of(const ModelPtr& model) {
  std::unique_ptr<Controls> own = model->controls();
  return own ? std::move(own) : std::make_unique<PlainControls>(model);
}

std::unique_ptr<Controls> Model::controls() const { return nullptr; }

std::unique_ptr<InputExpander> Model::input_expander() const {
  if (!has_guesses()) return nullptr;
  std::unique_ptr<Controls> own = controls();
  const auto is_open = [](const Trigger& trigger) {
    return std::ranges::any_of(trigger.variables, &Trigger::Variable::is_open);
  };
  if (!own || std::ranges::none_of(own->triggers(), is_open)) return nullptr;
  return std::make_unique<ControlledExpander>(*this, std::move(own));
}

}  // namespace trawl
