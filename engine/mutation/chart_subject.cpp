// A mutant is laid over a chart that is ready to run, and interpreted only in the states whose
// steps involve what it changes.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "engine/machine/chart/interpreter.hpp"
#include "engine/machine/script/tokens.hpp"
#include "engine/mutation/chart_operators.hpp"
#include "engine/mutation/chart_patch.hpp"
#include "engine/mutation/kinds.hpp"
#include "engine/support/bytes.hpp"

namespace trawl::mutation {
namespace {

// By state of the reference: the sorted parts of a PatchedChart that its steps involve.
using Involved = std::vector<std::vector<std::uint32_t>>;

class ChartSubject final : public Catalogued<ChartEdit> {
 public:
  ChartSubject(const ModelPtr& source, Job& job);

  ChartDraft draft_of(Changes changes) const {
    ChartDraft draft(original);
    for (const Change& change : changes) edit_of(change).apply(draft);
    draft.finish();
    return draft;
  }
  ModelPtr build(Changes changes) const override { return make_model(draft_of(changes).chart()); }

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
    if (!engine_ || engine_->is_worn()) engine_.emplace(subject_.original.chart);
    engine_->patched.apply(subject_.draft_of(changes));
    interpret([&](Interpreter& interpreter) { encode(interpreter.start().after); });
    return key_.bytes;
  }

  void expand(StateId /*id*/, std::string_view state, const Emit& emit) override {
    decode(state);
    interpret([&](Interpreter& interpreter) {
      interpreter.offered(snapshot_, offered_);
      for (const std::uint32_t input : offered_) {
        const auto report = [&](const Macrostep& step) {
          note(step);
          encode(step.after);
          emit({inputs_[input], output_id(step.output)}, key_.bytes);
        };
        interpreter.react(snapshot_, input, std::cref(report));
      }
    });
  }

  bool may_differ(StateId id, std::string_view /*state*/) override {
    return std::ranges::any_of(engine_->patched.changed_parts(), [&](std::uint32_t part) {
      return std::ranges::binary_search(subject_.involved[id], part);
    });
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
      by_cell[cell] = (cell < chart.states.size() ? chart.state_names[cell]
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
    explicit Engine(const Statechart& original) : patched(original) {}

    // Earlier mutants must not bring a later one near the limits on values and scripts.
    bool is_worn() const {
      constexpr std::size_t kMostScripts = 500, kShareOfLimit = 16;
      return patched.new_scripts() > kMostScripts || newest_value > Values::kMaxValues / kShareOfLimit ||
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

  TextId output_id(const std::string& output) {
    const auto [known, fresh] = outputs_.add(KeyTable::Key(output));
    if (fresh) output_ids_.push_back(subject_.reference().outputs.intern(output));
    return output_ids_[known];
  }

  std::string value_text(ValueId value) const {
    std::string states;
    for (const std::uint32_t state : recorded_states(engine_->values[value])) {
      states.append(states.empty() ? "" : " ").append(engine_->patched.state_name(state));
    }
    return states.empty() ? std::string(engine_->values[value]) : script_string(states);
  }

  const ChartSubject& subject_;
  std::vector<TextId> inputs_, output_ids_;
  KeyTable outputs_;
  ByteWriter key_;
  std::vector<std::uint32_t> offered_;
};

// Runs the original, and notes what each state's steps involve.
class NotingChartDynamics final : public ChartDynamics {
 public:
  explicit NotingChartDynamics(ChartSubject& subject)
      : ChartDynamics(subject), involved_(subject.involved) {}

  void expand(StateId id, std::string_view state, const Emit& emit) override {
    parts_.clear();
    ChartDynamics::expand(id, state, emit);
    parts_.insert(parts_.end(), snapshot_.active.begin(), snapshot_.active.end());
    std::ranges::sort(parts_);
    involved_.resize(std::max<std::size_t>(involved_.size(), id + 1));
    involved_[id].assign(parts_.begin(), std::unique(parts_.begin(), parts_.end()));
    bytes_ += sizeof involved_[id] + involved_[id].size() * sizeof(std::uint32_t);
  }

  std::size_t data_seen() override { return bytes_; }

 private:
  void prepare(Interpreter& interpreter) override {
    interpreter.observe([this](const Script& script, const Snapshot& /*now*/) {
      parts_.push_back(engine_->patched.part_of(script));
    });
  }
  void note(const Macrostep& step) override {
    parts_.insert(parts_.end(), step.entered.begin(), step.entered.end());
  }

  Involved& involved_;
  std::vector<std::uint32_t> parts_;
  std::size_t bytes_ = 0;
};

ChartSubject::ChartSubject(const ModelPtr& source, Job& job)
    : Catalogued(job), model(source), original(*chart_of(*source)) {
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

std::unique_ptr<Subject> chart_subject(const ModelPtr& model, Job& job) {
  return chart_of(*model) != nullptr ? std::make_unique<ChartSubject>(model, job) : nullptr;
}

}  // namespace trawl::mutation
