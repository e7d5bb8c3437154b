// A mutant is laid over a chart that is ready to run, and interpreted only in the states whose
// steps involve what it changes.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "engine/models/chart/agenda.hpp"
#include "engine/models/chart/interpreter.hpp"
#include "engine/models/script/tokens.hpp"
#include "engine/mutation/operators/chart_operators.hpp"
#include "engine/mutation/operators/chart_patch.hpp"
#include "engine/mutation/operators/kinds.hpp"
#include "engine/support/bytes.hpp"

namespace trawl::mutation {
namespace {

// The reference's states whose steps involve each part of a PatchedChart.
struct Involved {
  using ByPart = std::vector<std::vector<StateId>>;

  ByPart active, entered, scripts;
  StateId end = 0;  // above them all
};

class ChartSubject final : public Catalogued<ChartEdit> {
 public:
  ChartSubject(const ModelPtr& source, const Roles& roles, Job& job);

  ChartDraft draft_of(Changes changes) const {
    ChartDraft draft(original);
    for (const Change& change : changes) edit_of(change).apply(draft);
    draft.finish();
    return draft;
  }
  ModelPtr build(Changes changes) const override { return make_model(draft_of(changes).chart()); }
  ModelPtr timed_model() const override { return original.chart.measures_time() ? model : nullptr; }

  const ModelPtr model;
  const SurveyedChart original;
  Involved involved;

 private:
  std::unique_ptr<Dynamics> dynamics() const override;
};

// A state is its active states, and then the text in each slot.
class ChartDynamics : public Dynamics {
 public:
  explicit ChartDynamics(const ChartSubject& subject) : subject_(subject) {
    for (const Statechart::Input& input : subject.original.chart.inputs) {
      inputs_.push_back(subject.reference().inputs.intern(input.name));
    }
  }

  std::string become(Changes changes) override {
    if (!engine_ || engine_->is_worn()) engine_.emplace(subject_.original);
    engine_->patched.apply(subject_.draft_of(changes));
    find_reach();
    interpret([&](Interpreter& interpreter) {
      const Macrostep& start = interpreter.start();
      encode(start.after);
      if (!subject_.marked()) start_output_ = start.output;
    });
    return key_.bytes;
  }
  std::string_view start_output() const override { return start_output_; }

  void expand(StateId /*id*/, std::string_view state, LazyGraph& graph) override {
    react(state, graph, [](TextId /*input*/) { return true; });
  }

  bool may_differ(StateId id, std::string_view /*state*/) override { return suspects_[id]; }

  const std::vector<TextId>* expand_changed(std::string_view state, LazyGraph& graph) override {
    // With marks, an arrow's input no longer tells which event it stands for.
    // Nor does it with a timer whose sends compute their names.
    if (!engine_->patched.reach().events || subject_.marked() ||
        subject_.model->outline().inputs.empty()) {
      return nullptr;
    }
    react(state, graph,
          [&](TextId input) { return std::ranges::binary_search(changed_inputs_, input); });
    return &changed_inputs_;
  }

  std::string name(std::string_view state) override {
    decode(state);
    const PatchedChart& patched = engine_->patched;
    const IndexedChart& chart = patched.chart();
    const std::vector<Part>& parts = subject_.model->outline().parts;
    std::map<std::uint32_t, std::string> by_cell;
    for (const std::uint32_t id : std::span(snapshot_.active).subspan(1)) {
      by_cell[id] = patched.state_name(id);
    }
    for (std::uint32_t slot = 0; slot < snapshot_.slots.size(); ++slot) {
      if (snapshot_.slots[slot] == kUnset) continue;
      const std::uint32_t cell = chart.cell_of_slot(slot);
      by_cell[cell] = (cell < chart.states.size()
                           ? chart.state_names[cell]
                           : parts.end()[cell - std::ptrdiff_t{chart.cell_count()}].name) +
                      '=' + value_text(snapshot_.slots[slot]);
    }
    std::string name;
    for (const auto& [cell, text] : by_cell) name.append(name.empty() ? "" : ", ").append(text);
    return name;
  }

 protected:
  // What lasts from one mutant to the next, with the results of the scripts that it has run.
  struct Engine {
    explicit Engine(const SurveyedChart& original) : patched(original) {}

    // Earlier mutants must not bring a later one near the limits on values and scripts.
    bool is_worn() const {
      constexpr std::size_t kMostScripts = 500, kShareOfLimit = 16;
      return patched.new_scripts() > kMostScripts ||
             newest_value > Values::kMaxValues / kShareOfLimit ||
             value_bytes > Values::kMaxBytes / kShareOfLimit;
    }

    PatchedChart patched;
    Values::Worker values{patched.chart().values};
    std::optional<Interpreter> interpreter;
    ValueId newest_value = 0;
    std::size_t value_bytes = 0;
  };

  virtual void prepare(Interpreter& /*interpreter*/) {}
  virtual void note(const Macrostep& /*step*/) {}

  std::optional<Engine> engine_;
  Snapshot snapshot_;

 private:
  // An interpreter that throws is left in the middle of a step.
  template <class Work>
  void interpret(const Work& work) try {
    if (!engine_->interpreter) prepare(engine_->interpreter.emplace(engine_->patched.chart()));
    work(*engine_->interpreter);
  } catch (...) {
    engine_->interpreter.reset();
    throw;
  }

  void find_reach() {
    const auto& [active, entered, scripts, events] = engine_->patched.reach();
    const Involved& involved = subject_.involved;
    suspects_.assign(involved.end, false);
    const auto suspect = [&](const std::vector<std::uint32_t>& parts,
                             const Involved::ByPart& states) {
      for (const std::uint32_t part : parts) {
        if (part >= states.size()) continue;
        for (const StateId state : states[part]) suspects_[state] = true;
      }
    };
    suspect(active, involved.active);
    suspect(entered, involved.entered);
    suspect(scripts, involved.scripts);

    if (!events) return;
    const IndexedChart& chart = engine_->patched.chart();
    changed_inputs_.clear();
    for (const std::uint32_t input : chart.timer_inputs) changed_inputs_.push_back(inputs_[input]);
    for (const std::uint32_t event : *events) {
      for (const auto input : chart.event_inputs[event]) changed_inputs_.push_back(inputs_[input]);
    }
    std::ranges::sort(changed_inputs_);
  }

  template <class Wanted>
  void react(std::string_view state, LazyGraph& graph, const Wanted& wanted) {
    decode(state);
    interpret([&](Interpreter& interpreter) {
      interpreter.offered(snapshot_, offered_);
      for (const std::uint32_t input : offered_) {
        const auto report = [&](const Macrostep& step) {
          note(step);
          encode(step.after);
          const Arrow seen = subject_.marked()
                                 ? seen_with_marks(input, step)
                                 : Arrow{input_id(input, step), output_id(step.output)};
          graph.add(seen.input, seen.output, key_.bytes);
        };
        if (wanted(inputs_[input])) interpreter.react(snapshot_, input, std::cref(report));
      }
    });
  }

  void encode(const Snapshot& snapshot) {
    key_.bytes.clear();
    key_.number(snapshot.active.size());
    for (const std::uint32_t id : snapshot.active) key_.number(id);
    for (const ValueId value : snapshot.slots) {
      const std::string_view text = engine_->values[value];
      key_.text(text);
      if (value <= engine_->newest_value) continue;
      engine_->newest_value = value;
      engine_->value_bytes += text.size();
    }
  }

  void decode(std::string_view state) {
    ByteReader in(state);
    snapshot_.active.resize(in.number());
    for (std::uint32_t& id : snapshot_.active) id = in.number();
    snapshot_.slots.clear();
    while (!in.at_end()) snapshot_.slots.push_back(engine_->values.intern(in.text()));
  }

  Arrow seen_with_marks(std::uint32_t input, const Macrostep& step) const {
    Role role = Role::internal;
    for (const std::uint32_t fired : step.fired) role = std::max(role, role_of(fired));
    const Reference& reference = subject_.reference();
    return marked_arrow(role, subject_.original.chart.inputs[input].name, reference.inputs,
                        reference.outputs);
  }

  // With a new event, a transition has the strongest role that the original gives to that event.
  Role role_of(std::uint32_t fired) const {
    const auto& drawn = subject_.original.chart.transitions;
    const Statechart::Transition& patched = engine_->patched.chart().transitions[fired];
    const std::uint32_t own = patched.copy_of.value_or(fired);
    if (own < drawn.size() && drawn[own].events == patched.events) return subject_.roles().of(own);
    Role role = Role::internal;
    for (std::uint32_t other = 0; other < drawn.size(); ++other) {
      if (std::ranges::find_first_of(patched.events, drawn[other].events) == patched.events.end())
        continue;
      role = std::max(role, subject_.roles().of(drawn[other].copy_of.value_or(other)));
    }
    return role;
  }

  TextId input_id(std::uint32_t input, const Macrostep& step) const {
    return step.computed_input.empty() ? inputs_[input]
                                       : subject_.reference().inputs.intern(step.computed_input);
  }

  TextId output_id(const std::string& output) {
    const TextId known = outputs_.intern(output);
    if (known == output_ids_.size())
      output_ids_.push_back(subject_.reference().outputs.intern(output));
    return output_ids_[known];
  }

  std::string value_text(ValueId value) const {
    std::string states = agenda_text(engine_->patched.chart(), engine_->values[value]);
    if (!states.empty()) return states;
    for (const std::uint32_t state : recorded_states(engine_->values[value])) {
      states.append(states.empty() ? "" : " ").append(engine_->patched.state_name(state));
    }
    return states.empty() ? std::string(engine_->values[value]) : script_string(states);
  }

  const ChartSubject& subject_;
  std::vector<TextId> inputs_, output_ids_, changed_inputs_;
  std::vector<bool> suspects_;  // by the reference's state
  Texts outputs_;
  std::string start_output_;
  ByteWriter key_;
  std::vector<std::uint32_t> offered_;
};

// Runs the original, and notes what each state's steps involve.
class NotingChartDynamics final : public ChartDynamics {
 public:
  explicit NotingChartDynamics(ChartSubject& subject)
      : ChartDynamics(subject), involved_(subject.involved) {}

  void expand(StateId id, std::string_view state, LazyGraph& graph) override {
    expanding_ = id;
    involved_.end = std::max(involved_.end, id + 1);
    ChartDynamics::expand(id, state, graph);
    for (const std::uint32_t active : snapshot_.active) involve(involved_.active, active);
  }

  std::size_t data_seen() override { return bytes_; }

 private:
  void prepare(Interpreter& interpreter) override {
    interpreter.observe([this](const Script& script, const Snapshot& /*now*/) {
      involve(involved_.scripts, &script - engine_->patched.chart().linked.all().data());
    });
  }
  void note(const Macrostep& step) override {
    for (const std::uint32_t entered : step.entered) involve(involved_.entered, entered);
  }

  void involve(Involved::ByPart& states, std::size_t part) {
    if (part >= states.size()) states.resize(part + 1);
    if (expanding_ == kNoState || (!states[part].empty() && states[part].back() == expanding_))
      return;
    states[part].push_back(expanding_);
    bytes_ += sizeof(StateId);
  }

  Involved& involved_;
  StateId expanding_ = kNoState;
  std::size_t bytes_ = 0;
};

ChartSubject::ChartSubject(const ModelPtr& source, const Roles& roles, Job& job)
    : Catalogued(job, roles), model(source), original(*chart_of(*source)) {
  for (const auto& [name, list] : chart_operators()) {
    begin_operator(name);
    list(original, *this);
  }
  explore_original(std::make_unique<NotingChartDynamics>(*this));
}

std::unique_ptr<Dynamics> ChartSubject::dynamics() const {
  return std::make_unique<ChartDynamics>(*this);
}

}  // namespace

std::unique_ptr<LazySubject> chart_subject(const ModelPtr& model, const Roles& roles, Job& job) {
  return chart_of(*model) != nullptr ? std::make_unique<ChartSubject>(model, roles, job) : nullptr;
}

}  // namespace trawl::mutation
