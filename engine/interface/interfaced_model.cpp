#include "engine/interface/interfaced_model.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/interface/answers.hpp"
#include "engine/model/timing.hpp"
#include "engine/model/wrapper.hpp"
#include "engine/store/byte_interner.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {
namespace {

std::vector<OwnWord> timer_words(const Interface& interface, const Outline& outline) {
  std::vector<OwnWord> words(PassingTime::own_words(&interface, outline));
  for (std::size_t at = 0; at < words.size(); ++at)
    words[at].name = at == 0 ? "timers.moved" : fmt::format("timers.left{}", at);
  return words;
}

StepId intern_step(ByteInterner::Worker& steps, const Step& step) {
  ByteWriter out;
  out.text(step.input).text(step.output);
  for (const auto* list : {&step.transitions, &step.branches, &step.limits, &step.entered})
    out.array(std::span(*list));
  return steps.intern(out.bytes).id;
}

class InterfacedModel final : public Wrapper {
 public:
  InterfacedModel(const ModelPtr& model, std::shared_ptr<const Interface> interface)
      : Wrapper(model, timer_words(*interface, model->outline())), interface(std::move(interface)) {
    Outline& outline = shared_->outline = Wrapper::outline();
    outline.kind = Outline::Kind::chart;
    outline.is_interfaced = true;
    outline.inputs_carry_data = false;
    outline.inputs.clear();
    outline.models.clear();
    outline.guesses.clear();
    for (Transition& transition : outline.transitions) transition.reads = transition.writes = {};
    for (Part& part : outline.parts) {
      if (part.name == kDeadlinesPart) part.name = "timers.zone";  // the steps have no Timing
      if (part.name.starts_with("timers.")) part.kind = Part::Kind::variable;
    }
    const std::unique_ptr<Responder> own = responder();
    outline.start.output = own->start_output();
    outline.start.timing.clear();
    for (const Operation& operation : own->operations()) {
      if (own->lists_only_sample(operation))
        outline.guesses.push_back({Guess::Kind::data, operation.name});
    }
  }

  const Outline& outline() const override { return shared_->outline; }
  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const override;
  std::unique_ptr<InputExpander> input_expander() const override;
  Growth growth(const Batch& recent, std::uint64_t effort) const override {
    return {.parts = Wrapper::growth(recent, effort).parts};
  }
  PumpTest pump_test() const override { return nullptr; }

  Step step(StepId id) const override {
    ByteReader in(shared_->steps[id]);
    Step step;
    step.input = in.text();
    step.output = in.text();
    for (auto* list : {&step.transitions, &step.branches, &step.limits, &step.entered})
      in.array(*list);
    if (const std::size_t brace = step.input.find(" {"); brace != std::string::npos)
      step.binding.emplace_back("arguments", step.input.substr(brace + 1));
    return step;
  }

  // Each is tried in every state.
  ModelPtr with_inputs(std::span<const std::string> inputs) const override {
    const auto wider = std::make_shared<InterfacedModel>(*this);
    wider->further.insert(inputs.begin(), inputs.end());
    return wider;
  }

  ModelPtr unwrapped() const { return inner_model(); }
  std::unique_ptr<Responder> responder() const {
    return std::make_unique<Responder>(inner_model(), interface);
  }
  ByteInterner& steps() const { return shared_->steps; }

  std::shared_ptr<const Interface> interface;
  std::set<std::string> further;

 private:
  struct Shared {
    Outline outline;
    ByteInterner steps;
  };

  std::shared_ptr<Wrapper> copy() const override {
    return std::make_shared<InterfacedModel>(*this);
  }
  std::string legend() const override { return "through an interface"; }

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

class ListingExpander final : public Expander {
 public:
  explicit ListingExpander(const InterfacedModel& model)
      : responder_(model.responder()), steps_(model.steps()), words_(model.state_words()) {
    for (const std::string& input : model.further) {
      if (std::optional<Call> call = responder_->read(input)) further_.push_back(std::move(*call));
    }
  }

  void expand(const Batch& batch, Successors& out) override {
    for (std::uint32_t source = 0; source < batch.size; ++source) {
      const StateView state(batch.states + source * words_, words_);
      edges_.clear();
      for (const Call& call : responder_->listed_calls(state)) add(state, call, source, out);
      for (const Call& call : further_) add(state, call, source, out);
      if (edges_.size() == 0) ++out.deadlocks;
    }
  }

 private:
  void add(StateView state, const Call& call, std::uint32_t source, Successors& out) {
    for (const Response& response :
         responder_->respond(state, call, Responder::Detail::answers).list) {
      const Word step = intern_step(steps_, response.step);
      const std::size_t known = edges_.size();
      if (edges_.intern(ByteWriter().number(step).array(std::span(response.state)).bytes) == known)
        std::ranges::copy(response.state, out.add(source, step));
    }
  }

  std::unique_ptr<Responder> responder_;
  ByteInterner::Worker steps_;
  std::size_t words_;
  std::vector<Call> further_;
  Texts edges_;  // of the present state
};

class CallExpander final : public InputExpander {
 public:
  explicit CallExpander(const InterfacedModel& model)
      : responder_(model.responder()), steps_(model.steps()) {}

  bool expand(StateView state, std::string_view input, std::optional<std::string_view> output,
              Successors& out) override {
    const std::optional<Call> call = responder_->read(input);
    const Datum given = output ? answer_in(*output) : Datum();
    if (!call || given.is_discarded()) return true;
    const Responses& responses =
        responder_->respond(state, *call, Responder::Detail::answers, output ? &given : nullptr);
    for (const Response& response : responses.list) {
      if (!output || !difference(response.answer, given))
        std::ranges::copy(response.state, out.add(0, intern_step(steps_, response.step)));
    }
    return !responses.is_unspecified;
  }

 private:
  std::unique_ptr<Responder> responder_;
  ByteInterner::Worker steps_;
};

std::unique_ptr<Expander> InterfacedModel::expander(Edges /*edges*/, std::uint64_t /*seed*/) const {
  return rewrapped(std::make_unique<ListingExpander>(*this));
}

std::unique_ptr<InputExpander> InterfacedModel::input_expander() const {
  return std::make_unique<CallExpander>(*this);
}

}  // namespace

ModelPtr interfaced(const ModelPtr& model, std::shared_ptr<const Interface> interface) {
  return std::make_shared<InterfacedModel>(controllable(model), std::move(interface));
}

std::shared_ptr<const Interface> interface_of(const Model& model) {
  const auto* own = dynamic_cast<const InterfacedModel*>(&model);
  return own != nullptr ? own->interface : nullptr;
}

ModelPtr without_interface(const ModelPtr& model) {
  const auto* own = dynamic_cast<const InterfacedModel*>(model.get());
  return own != nullptr ? own->unwrapped() : model;
}

std::vector<std::string> further_inputs_of(const Model& model) {
  const auto& further = dynamic_cast<const InterfacedModel&>(model).further;
  return {further.begin(), further.end()};
}

std::unique_ptr<Responder> responder_for(const ModelPtr& model, const Roles& roles) {
  const auto* own = dynamic_cast<const InterfacedModel*>(model.get());
  return own != nullptr ? own->responder()
                        : std::make_unique<Responder>(controllable(model), roles);
}

}  // namespace trawl
