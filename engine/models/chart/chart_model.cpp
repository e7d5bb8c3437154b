#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "engine/model/passing_states.hpp"
#include "engine/model/plain_net_cache.hpp"
#include "engine/model/value_syntax.hpp"
#include "engine/models/chart/abstraction.hpp"
#include "engine/models/chart/agenda.hpp"
#include "engine/models/chart/chart_codec.hpp"
#include "engine/models/chart/chart_controls.hpp"
#include "engine/models/chart/chart_expander.hpp"
#include "engine/models/chart/chart_net.hpp"
#include "engine/models/chart/chart_outline.hpp"
#include "engine/models/chart/footprints.hpp"
#include "engine/models/chart/further_inputs.hpp"
#include "engine/models/chart/interpreter.hpp"
#include "engine/models/chart/pumping.hpp"
#include "engine/models/chart/statechart.hpp"
#include "engine/models/chart/structure.hpp"
#include "engine/models/chart/walker_project.hpp"
#include "engine/models/script/sandbox.hpp"
#include "engine/models/script/tokens.hpp"

namespace trawl {
namespace {

// Calls `visit` with the parts that are further names of this part. The outline has `parts` in all.
template <class Visit>
void for_each_partner(const Statechart& chart, std::uint32_t part, std::size_t parts,
                      const Visit& visit) {
  auto partner =
      std::ranges::lower_bound(chart.partners, part + 1, {}, &Statechart::Partner::state);
  for (; partner != chart.partners.end() && partner->state == part + 1; ++partner)
    visit(static_cast<std::uint32_t>(parts - (chart.partners.end() - partner)));
}

Step with_partners(Step step, const Statechart& chart, std::size_t parts) {
  for (std::size_t at = 0, states = step.entered.size(); at < states; ++at)
    for_each_partner(chart, step.entered[at], parts,
                     [&](auto part) { step.entered.push_back(part); });
  return step;
}

PlainNet with_partners(PlainNet net, const Statechart& chart, std::size_t parts) {
  for (std::vector<Holding>& shown : net.shows) {
    for (std::size_t at = 0, own = shown.size(); at < own; ++at) {
      for_each_partner(chart, shown[at].part, parts, [&](auto part) {
        shown.push_back({part, kPlainToken, 1});
      });
    }
  }
  net.step = [own = std::move(net.step), &chart, parts](std::uint32_t rule) {
    return with_partners(own(rule), chart, parts);
  };
  return net;
}

// A cover chooses each zone by all else that the state holds.
std::vector<Footprint> whole_footprints(const IndexedChart& chart) {
  std::vector<std::uint32_t> cells(chart.cell_count());
  std::iota(cells.begin(), cells.end(), 0);
  return {chart.inputs.size(), Footprint{cells, cells}};
}

// What all packings of a chart share.
struct SharedChart {
  explicit SharedChart(Statechart source)
      : chart(std::move(source)),
        footprints(footprints_of(chart)),
        outline(outline_of(chart, footprints)),
        steps(chart) {
    std::optional<Sandbox> sandbox;
    for (const Script& script : chart.linked.all()) {
      if (!sandbox) sandbox.emplace();
      sandbox->compile(script);
    }
    Interpreter interpreter(chart);
    const Macrostep& start = interpreter.start();
    outline.start = with_partners(steps.note_start(start), chart, outline.parts.size());
    first = start.after;
  }

  IndexedChart chart;
  std::vector<Footprint> footprints;
  Outline outline;
  ChartSteps steps;
  Snapshot first;
  PlainNetCache plain_net;
};

// Runs a formula's script on states, for one thread.
class ChartQuery {
 public:
  ChartQuery(std::shared_ptr<const SharedChart> shared, ChartPacking packing, Script script)
      : shared_(std::move(shared)),
        packing_(std::move(packing)),
        script_(std::move(script)),
        values_(shared_->chart.values),
        runner_(shared_->chart.linked, values_) {
    Sandbox().compile(script_);
  }

  // kUnset if the script fails on a variable that does not exist yet.
  ValueId value(StateView state) {
    packing_.unpack(state.data(), now_);
    const auto [value, error, branches, compared] = runner_.run(script_, {now_.slots, now_.active});
    const auto unset = [&](const Script::Variable& used) { return now_.slots[used.id] == kUnset; };
    if (error == kUnset || std::ranges::any_of(script_.variables, unset)) return value;
    throw InputError(script_.where, std::string(values_[error]));
  }

  // NaN where there is no value, as for a variable.
  double number(StateView state) {
    const ValueId id = value(state);
    const std::string_view text = id == kUnset ? "undefined" : values_[id];
    if (const std::optional<double> number = number_in(text)) return *number;
    if (text == "undefined" || text == "null" || text == "NaN") return NAN;
    throw InputError(script_.where, fmt::format("its value {:.60} is no finite number", text));
  }

 private:
  std::shared_ptr<const SharedChart> shared_;
  ChartPacking packing_;
  Script script_;
  Values::Worker values_;
  ScriptRunner runner_;
  Snapshot now_;
};

class ChartModel : public Model, public PassingStates {
 public:
  ChartModel(std::shared_ptr<SharedChart> shared, ChartPacking packing,
             std::shared_ptr<const ZoneCover> cover = nullptr)
      : shared_(std::move(shared)),
        chart_(shared_->chart),
        packing_(std::move(packing)),
        cover_(std::move(cover)),
        groups_(chart_, cover_ ? whole_footprints(chart_) : shared_->footprints, packing_) {}

  const Statechart& chart() const { return chart_; }

  const Outline& outline() const override { return shared_->outline; }
  std::size_t state_words() const override { return packing_.words(); }
  std::vector<Word> initial_state() const override { return packed(shared_->first); }

  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t /*seed*/) const override {
    const auto roomier_for = [this](const Snapshot& snapshot) {
      return std::make_shared<ChartModel>(shared_, packing_.widened_for(snapshot), cover_);
    };
    return make_chart_expander(
        {chart_, packing_, groups_, shared_->steps, roomier_for, cover_.get()}, edges);
  }

  Step step(StepId id) const override {
    return with_partners(shared_->steps[id], chart_, outline().parts.size());
  }

  void contents(StateView state, std::vector<Holding>& out) const override {
    thread_local Snapshot snapshot;
    packing_.unpack(state.data(), snapshot);
    const auto first = static_cast<std::ptrdiff_t>(out.size());
    for (const std::uint32_t id : std::span(snapshot.active).subspan(1)) {
      out.push_back({id - 1, kPlainToken, 1});
      for_each_partner(chart_, id - 1, outline().parts.size(), [&](auto part) {
        out.push_back({part, kPlainToken, 1});
      });
    }
    for (std::uint32_t slot = 0; slot < snapshot.slots.size(); ++slot) {
      const ValueId value = snapshot.slots[slot];
      if (value != kUnset) out.push_back({chart_.cell_of_slot(slot) - 1, value, 1});
    }
    if (!snapshot.slots.empty())
      std::ranges::sort(out.begin() + first, out.end(), {}, &Holding::part);
  }

  std::string why_disabled(StateView state, std::uint32_t transition) const override {
    Snapshot snapshot;
    packing_.unpack(state.data(), snapshot);
    const Statechart::Transition& drawn = chart_.transitions[transition];
    if (std::ranges::count(snapshot.active, drawn.source) == 0)
      return "the state " + chart_.state_names[drawn.source] + " is not active";
    const auto starts_it = [&](const Statechart::Input& input) {
      return !input.timer && std::ranges::count(drawn.events, input.event) > 0;
    };
    if (!drawn.events.empty() && std::ranges::none_of(chart_.inputs, starts_it))
      return "it waits for an event that is no input, and no step raises that here";
    return drawn.guard ? "its guard " + chart_.scripts[*drawn.guard].text +
                             " is false, or another transition comes first"
                       : "";
  }

  std::string value_text(ValueId value) const override {
    std::string text = agenda_text(chart_, chart_.values[value]);
    if (!text.empty()) return text;
    for (const std::uint32_t state : recorded_states(chart_.values[value])) {
      text.append(text.empty() ? "" : " ").append(chart_.state_names[state]);
    }
    return text.empty() ? std::string(chart_.values[value]) : script_string(text);
  }

  std::vector<Word> adopt(const Model& narrower, StateView state) const override {
    return packed(dynamic_cast<const ChartModel&>(narrower).unpacked(state.data()));
  }

  Growth growth(const Batch& recent, std::uint64_t effort) const override {
    constexpr std::size_t kStarts = 2;
    // Recent states may have so many pending sends that no cycle fits on top.
    std::vector<Snapshot> starts(chart_.timers.empty() ? 0 : 1, shared_->first);
    for (std::size_t at = 0; at < recent.size; at += recent.size / kStarts + 1) {
      starts.push_back(unpacked(recent.states + at * state_words()));
    }
    return find_growth(chart_, starts, effort);
  }

  PumpTest pump_test() const override { return make_pump_test(chart_, packing_, shared_->steps); }

  CutOff cut_off() const override { return cut_off_in(chart_); }

  StatePredicate predicate(std::string_view text) const override {
    const auto query =
        std::make_shared<ChartQuery>(shared_, packing_, chart_.linked.predicate(text));
    return [query](StateView state) { return query->value(state) == kTrue; };
  }

  StateNumber number(std::string_view text) const override {
    const auto query = std::make_shared<ChartQuery>(shared_, packing_, chart_.linked.number(text));
    return [query](StateView state) { return query->number(state); };
  }

  ModelPtr with_fewest_zones(Job& job) const override {
    auto cover = ZoneCover::find(chart_, shared_->first, job);
    if (!cover) return nullptr;
    return std::make_shared<ChartModel>(shared_, packing_,
                                        std::make_shared<ZoneCover>(std::move(*cover)));
  }

  ModelPtr with_clock() const override {
    if (!chart_.measures_time() || chart_.clock_mark) return nullptr;
    Statechart clocked = chart();
    clocked.clock_mark = clocked.marks.add_unique(kClockPart);
    return make_model(std::move(clocked));
  }

  PartBits bits_of(std::span<const std::uint32_t> parts) const override {
    std::vector<Word> bits(state_words());
    for (const std::uint32_t part : parts) {
      if (part + 1 >= chart_.cell_count()) return Model::bits_of(parts);  // a partner
      packing_.mark_read(part + 1, bits.data());
    }
    return {bits};
  }

  ModelPtr with_inputs(std::span<const std::string> further) const override {
    std::optional<Statechart> wider = with_further_inputs(chart_, further);
    return wider ? make_model(std::move(*wider)) : nullptr;
  }

  std::unique_ptr<Controls> controls() const override {
    return chart_.note_branches ? make_chart_controls(*this, chart_, packing_, shared_->steps)
                                : nullptr;
  }

  // A copy, since this model notes what its steps have entered and fired.
  std::unique_ptr<Abstraction> abstraction(const Interest& interest) const override {
    if (chart_.linked.variables().size() == 0) return nullptr;
    Statechart quiet = chart();
    quiet.warn = [](const Location& /*where*/, std::string_view /*warning*/) {};
    const ModelPtr copy = make_model(std::move(quiet));
    return abstraction_of(copy, dynamic_cast<const ChartModel&>(*copy).chart_, interest);
  }

  std::shared_ptr<const PlainNet> plain_net(Job& job) const override {
    return shared_->plain_net.get(job, [&] {
      std::optional<PlainNet> net = plain_net_of(chart_);
      return net ? std::make_shared<const PlainNet>(
                       with_partners(std::move(*net), chart_, outline().parts.size()))
                 : nullptr;
    });
  }

  std::unique_ptr<StateCodec> codec() const override {
    const auto repacked = [this](ChartPacking packing) {
      return std::make_shared<ChartModel>(shared_, std::move(packing), cover_);
    };
    return make_chart_codec({chart_, packing_, shared_->first, shared_->steps, repacked});
  }

  Stay stay_in(std::uint32_t part) const override {
    const std::uint32_t state = part + 1;
    if (state >= chart_.states.size() || shared_->steps.has_rested_in(state)) return Stay::rested;
    return shared_->steps.was_entered(state) ? Stay::only_passed : Stay::never_entered;
  }

  // A transition with neither event nor guard is always enabled, also for the states inside.
  bool cannot_rest_in(std::uint32_t part) const override {
    return std::ranges::any_of(chart_.eventless, [&](std::uint32_t id) {
      const Statechart::Transition& transition = chart_.transitions[id];
      return !transition.guard &&
             (transition.source == part + 1 || chart_.is_below(part + 1, transition.source));
    });
  }

  std::vector<std::uint32_t> states_in(std::string_view condition) const override {
    std::vector<std::uint32_t> parts;
    add_parts(parts, chart_.linked.predicate(condition).states);
    return parts;
  }

  Unvisited unvisited() const {
    const std::vector<bool> connected = reachable_states(chart_);
    Unvisited unvisited;
    for (std::uint32_t id = 1; id < chart_.states.size(); ++id) {
      if (connected[id] && !chart_.states[id].is_history() && !shared_->steps.was_entered(id)) {
        unvisited.states.push_back(chart_.state_names[id]);
      }
    }
    for (std::uint32_t id = 0; id < outline().transitions.size(); ++id) {
      if (connected[chart_.transitions[id].source] && !shared_->steps.has_fired(id)) {
        unvisited.transitions.push_back(outline().transitions[id].name);
      }
    }
    return unvisited;
  }

 private:
  std::vector<Word> packed(const Snapshot& snapshot) const {
    std::vector<Word> state(state_words());
    packing_.pack(snapshot, state.data());
    return state;
  }

  Snapshot unpacked(const Word* state) const {
    Snapshot snapshot;
    packing_.unpack(state, snapshot);
    return snapshot;
  }

  std::shared_ptr<SharedChart> shared_;
  const IndexedChart& chart_;
  ChartPacking packing_;
  std::shared_ptr<const ZoneCover> cover_;
  InputGroups groups_;
};

}  // namespace

const Statechart* chart_of(const Model& model) {
  const auto* chart = dynamic_cast<const ChartModel*>(&model);
  return chart != nullptr ? &chart->chart() : nullptr;
}

Unvisited unvisited_in(const Model& model) {
  const auto* chart = dynamic_cast<const ChartModel*>(&model);
  return chart != nullptr ? chart->unvisited() : Unvisited{};
}

ModelPtr make_model(Statechart chart) {
  const auto shared = std::make_shared<SharedChart>(std::move(chart));
  Snapshot widest = shared->first;
  if (shared->chart.note_branches) std::ranges::fill(widest.slots, ~ValueId{0});  // for Controls
  return std::make_shared<ChartModel>(shared, ChartPacking(shared->chart, widest));
}

}  // namespace trawl
