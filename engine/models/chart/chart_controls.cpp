#include "engine/models/chart/chart_controls.hpp"

#include <algorithm>

#include "engine/model/guesses.hpp"
#include "engine/model/named_input.hpp"
#include "engine/models/chart/further_inputs.hpp"
#include "engine/models/script/script_data.hpp"

namespace trawl {
namespace {

class ChartControls final : public Controls {
 public:
  ChartControls(const Model& model, const IndexedChart& chart, const ChartPacking& packing,
                ChartSteps& steps)
      : model_(model),
        chart_(chart),
        packing_(packing),
        steps_(steps),
        values_(chart.values),
        interpreter_(chart) {
    for (std::uint32_t id = 0; id < chart.inputs.size(); ++id) {
      const Statechart::Input& input = chart.inputs[id];
      const TextId trigger = names_.intern(input.event_name());
      if (trigger == triggers_.size()) {
        triggers_.push_back({.name = names_[trigger], .is_expiry = input.timer.has_value()});
        events_.emplace_back();
      }
      events_[trigger].inputs.push_back({id, datum_of_script(input.data).value_or(Datum())});
    }
    for (std::uint32_t trigger = 0; trigger < triggers_.size(); ++trigger) describe(trigger);
  }

  void fire(StateView state, std::span<const Stimulus> stimuli, Rivals /*rivals*/,
            std::vector<Firing>& out, Inspection* inspection) override {
    packing_.unpack(state.data(), from_);
    interpreter_.offered(from_, offered_);
    interpreter_.note_readings_in(inspection != nullptr ? &inspection->readings : nullptr);
    for (const Stimulus& stimulus : stimuli) {
      const Event& event = events_[stimulus.trigger];
      const auto is_meant = [&](const Listed& one) { return agrees(one.values, stimulus.values); };
      if (event.is_open && !stimulus.values.empty() &&
          std::ranges::none_of(event.inputs, is_meant)) {
        const std::uint32_t like = event.inputs.front().input;
        const Datum values = completed(stimulus);
        react(stimulus.trigger, like, values, spelled(stimulus.trigger, values), out, inspection);
      }
      for (const Listed& one : event.inputs) {
        if (is_meant(one))
          react(stimulus.trigger, one.input, one.values, chart_.inputs[one.input], out, inspection);
      }
    }
  }

  std::string spell(const Stimulus& stimulus) override {
    for (const Listed& one : events_[stimulus.trigger].inputs) {
      if (agrees(one.values, stimulus.values)) return chart_.inputs[one.input].name;
    }
    return spelled(stimulus.trigger, completed(stimulus)).name;
  }

  std::optional<Stimulus> read(std::string_view input) override {
    const TextId plain = names_.find(input), trigger = names_.find(event_of(input));
    if (plain != kNoText)
      return Stimulus{plain,
                      triggers_[plain].variables.empty() ? Datum() : values_of(plain, nullptr)};
    const std::optional<Datum> data = datum_of_script(data_of(input));
    if (trigger == kNoText || !data) return std::nullopt;
    return Stimulus{trigger, values_of(trigger, *data)};
  }

  Datum datum(ValueId value) override {
    return datum_of_script(model_.value_text(value)).value_or(Datum());
  }

  Datum events_in(const std::string& output) override {
    Datum events = chart_.walker_project ? Datum() : Datum::array();
    if (events.is_null()) return events;
    for (const std::string_view sent : outer_pieces_of(output)) {
      Datum& event = events.emplace_back();
      event["event"] = event_of(sent);
      if (const std::optional<Datum> data = datum_of_script(data_of(sent))) event["data"] = *data;
    }
    return events;
  }

  bool assign(std::vector<Word>& state, std::uint32_t part, const Datum& value) override {
    const std::optional<std::uint32_t> slot = chart_.slot_of_cell(part + 1);
    if (!slot || !chart_.is_variable(*slot)) return false;
    packing_.unpack(state.data(), from_);
    from_.slots[*slot] = values_.intern_for(*slot, script_value(value));
    packing_.pack(from_, state.data());
    return true;
  }

 private:
  static constexpr const char* kWhole = "data";  // the variable for data that is no object

  struct Listed {
    std::uint32_t input;
    Datum values;
  };
  struct Event {
    std::vector<Listed> inputs;
    bool is_open = false, has_fields = false;
  };

  void describe(std::uint32_t id) {
    Event& event = events_[id];
    Trigger& trigger = triggers_[id];
    if (const auto number = chart_.inputs[event.inputs[0].input].event) {
      for (const std::uint32_t taker : chart_.takers[*number]) {
        trigger.transitions.push_back(chart_.transitions[taker].copy_of.value_or(taker));
        trigger.has_guard |= chart_.transitions[taker].guard.has_value();
      }
    }
    const auto has = [&](auto kind) {
      return std::ranges::any_of(event.inputs,
                                 [&](const Listed& one) { return (one.values.*kind)(); });
    };
    if (!has(&Datum::is_structured) && !has(&Datum::is_number) && !has(&Datum::is_string) &&
        !has(&Datum::is_boolean))
      return;
    event.has_fields = has(&Datum::is_object);
    event.is_open = std::ranges::any_of(chart_.guesses, [&](const Guess& guess) {
      return guess.kind == Guess::Kind::data && guess.event == trigger.name;
    });
    std::vector<Datum> examples;
    for (Listed& one : event.inputs) {
      one.values = values_of(id, one.values);
      if (!one.values.contains("")) examples.push_back(one.values);
    }
    for (Domain& field : domain_like(examples).parts) {
      if (!event.is_open)
        field = {Domain::Kind::choice, 0, 0, members_of(examples, field.name), {}, field.name};
      const bool is_open = field.kind != Domain::Kind::choice;
      trigger.variables.push_back({std::move(field), true, is_open});
    }
  }

  // Data of an event with fields that is itself no object stands under the empty name.
  Datum values_of(std::uint32_t trigger, const Datum& data) const {
    if (events_[trigger].has_fields && data.is_object()) return data;
    Datum values;
    values[events_[trigger].has_fields ? "" : kWhole] = data;
    return values;
  }

  static bool agrees(const Datum& listed, const Datum& given) {
    for (auto value = given.begin(); value != given.end(); ++value) {
      if (!listed.contains(value.key()) || listed[value.key()] != *value) return false;
    }
    return true;
  }

  Datum completed(const Stimulus& stimulus) const {
    Datum values = stimulus.values;
    for (const Trigger::Variable& one : triggers_[stimulus.trigger].variables) {
      if (!values.contains(one.domain.name) && !values.contains(""))
        values[one.domain.name] = one.domain.simplest();
    }
    return values;
  }

  Statechart::Input spelled(std::uint32_t trigger, const Datum& values) const {
    Statechart::Input input = chart_.inputs[events_[trigger].inputs.front().input];
    input.name = triggers_[trigger].name;
    input.data.clear();
    const char* key = events_[trigger].has_fields ? "" : kWhole;
    const Datum& data = values.contains(key) ? values[key] : values;
    return with_data(std::move(input), data.is_null() ? "undefined" : script_value(data));
  }

  // `like` is the input itself, or one that differs only in its data.
  void react(std::uint32_t trigger, std::uint32_t like, const Datum& values,
             const Statechart::Input& input, std::vector<Firing>& out, Inspection* inspection) {
    if (!std::ranges::binary_search(offered_, like)) return;
    const std::size_t before = out.size();
    interpreter_.react(from_, input, [&](const Macrostep& step) {
      const bool is_listed = &input == &chart_.inputs[like];
      if (!is_listed) (renamed_ = step).computed_input = input.name;
      const StepId id = steps_.intern(like, is_listed ? step : renamed_, -1);
      Firing& firing = out.emplace_back(
          Firing{trigger, id, model_.step(id), values, std::vector<Word>(packing_.words())});
      packing_.pack(step.after, firing.target.data());
    });
    if (inspection != nullptr && out.size() == before) inspection->rejected.push_back(input.name);
  }

  const Model& model_;
  const IndexedChart& chart_;
  const ChartPacking& packing_;
  ChartSteps::Worker steps_;
  Values::Worker values_;
  Interpreter interpreter_;
  Texts names_;
  std::vector<Event> events_;  // by trigger
  Snapshot from_;
  Macrostep renamed_;
  std::vector<std::uint32_t> offered_;
};

}  // namespace

std::unique_ptr<Controls> make_chart_controls(const Model& model, const IndexedChart& chart,
                                              const ChartPacking& packing, ChartSteps& steps) {
  return std::make_unique<ChartControls>(model, chart, packing, steps);
}

}  // namespace trawl
