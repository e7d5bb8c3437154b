#include "engine/models/chart/local_steps.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "engine/models/chart/fields.hpp"
#include "engine/support/call_meter.hpp"
#include "engine/support/job.hpp"

namespace trawl {
namespace {

using FieldLists = std::vector<std::vector<std::uint32_t>>;

// A variable may be bounded only together with the states whose steps change it. So `joined` puts
// each slot in one component with what else its inputs change. An input that changes much, as a
// reset does, joins nothing.
FieldLists components_of(const IndexedChart& chart, const std::vector<Footprint>& footprints,
                         bool joined) {
  constexpr std::size_t kMostJoined = 8;
  const ChartFields fields(chart);
  std::vector<std::uint32_t> leaders(chart.cell_count());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::uint32_t cell) {
    while (leaders[cell] != cell) cell = leaders[cell] = leaders[leaders[cell]];
    return cell;
  };
  for (std::size_t input = 0; joined && input < footprints.size(); ++input) {
    const std::vector<std::uint32_t> written = fields.fields_of(footprints[input].writes);
    const auto is_slot = [&](std::uint32_t field) { return fields.is_slot(field); };
    if (written.size() > kMostJoined || std::ranges::none_of(written, is_slot)) continue;
    for (const std::uint32_t field : written) {
      const std::uint32_t one = leader_of(field), other = leader_of(written.front());
      leaders[std::max(one, other)] = std::min(one, other);
    }
  }
  FieldLists lists(chart.cell_count());
  for (std::uint32_t cell = 0; cell < lists.size(); ++cell) {
    if (fields.is_field(cell)) lists[leader_of(cell)].push_back(cell);
  }
  std::erase_if(lists, [](const auto& list) { return list.empty(); });
  return lists;
}

class LocalStepFinder {
 public:
  LocalStepFinder(const IndexedChart& chart, const std::vector<Footprint>& footprints,
                  const FieldLists& components, ChartSteps& steps)
      : chart_(chart),
        fields_(chart),
        interpreter_(chart),
        steps_(steps),
        component_of_(chart.cell_count()),
        numbers_(components.size()),
        readers_(components.size()),
        values_(chart.cell_count()) {
    for (const std::vector<std::uint32_t>& fields : components) {
      for (const std::uint32_t field : fields) component_of_[field] = found_.components.size();
      found_.components.push_back({fields});
    }
    for (std::uint32_t input = 0; input < chart.inputs.size(); ++input) {
      if (chart.inputs[input].event) add_view(input, footprints[input]);
    }
  }

  // Throws InputError or LimitReached.
  LocalSteps find(const Snapshot& first) && {
    for (std::uint32_t component = 0; component < numbers_.size(); ++component)
      number_of(component, first);
    while (!stale_.empty()) {
      View& view = views_[stale_.extract(stale_.begin()).value()];
      std::vector<std::uint32_t> known;
      known.reserve(view.read.size());
      for (const std::uint32_t component : view.read) known.push_back(numbers_[component].size());
      interpreter_.confine_to(view.transitions);
      // Counting comes first, since it finds an explosion much sooner.
      const std::uint64_t cost = kForStep + first.active.size() + first.slots.size();
      for_new_combinations(view, known, [&] { spend(cost + kForChange * view.read.size()); });
      for_new_combinations(view, known, [&] { react(view); });
      view.done = std::move(known);
    }
    return std::move(found_);
  }

 private:
  // A unit is some ten nanoseconds.
  static constexpr std::uint64_t kBudget = 50'000'000, kForStep = 200, kForChange = 10;

  // What one input sees. The lists of components are sorted.
  struct View {
    std::uint32_t input = 0;
    std::span<const std::uint32_t> transitions;
    std::vector<std::uint32_t> read, unread;  // it may overwrite the latter
    std::vector<std::uint32_t> done;          // of each that is read: the states that it has tried
    // By position in `read`: the fields that can be compared with their holders from there on.
    std::vector<std::vector<std::pair<std::uint32_t, ChartFields::Holder>>> checks;
  };

  void spend(std::uint64_t work) {
    WorkingFor::check();
    spent_ += work;
    if (spent_ + meter_.calls() > kBudget)
      throw LimitReached(Limit::size, "the chart's steps are not local");
  }

  // Whether a field means anything depends on its holder.
  void add_read(std::uint32_t field, std::set<std::uint32_t>& read) const {
    if (!read.insert(component_of_[field]).second) return;
    for (const std::uint32_t member : found_.components[component_of_[field]].fields) {
      if (const auto holder = fields_.holder_of(member)) add_read(holder->field, read);
    }
  }

  // To overwrite a field takes reset arcs, which some methods cannot handle. So the fields that an
  // input only writes are read too, unless they have many combinations.
  void add_view(std::uint32_t input, const Footprint& footprint) {
    constexpr double kFewCombinations = 256;
    std::set<std::uint32_t> read;
    add_read(Statechart::kRoot, read);  // it tells whether the chart has halted
    for (const std::uint32_t field : fields_.fields_of(footprint.reads)) add_read(field, read);
    const std::vector<std::uint32_t> written = fields_.fields_of(footprint.writes);
    double combinations = 1;
    for (const std::uint32_t field : written) {
      if (fields_.is_slot(field) || found_.components[component_of_[field]].fields.size() > 1)
        add_read(field, read);
      if (!read.contains(component_of_[field]))
        combinations *= static_cast<double>(chart_.nodes[field].children.size() + 1);
    }
    for (const std::uint32_t field : written) {
      if (combinations <= kFewCombinations) add_read(field, read);
    }

    View view{input, footprint.transitions, {read.begin(), read.end()}};
    for (const std::uint32_t field : written) {
      if (!read.contains(component_of_[field])) view.unread.push_back(component_of_[field]);
    }
    view.done.resize(read.size());
    view.checks.resize(read.size());
    for (const std::uint32_t component : view.read) {
      readers_[component].push_back(views_.size());
      for (const std::uint32_t field : found_.components[component].fields) {
        const auto holder = fields_.holder_of(field);
        if (!holder) continue;
        const std::uint32_t later = std::max(component, component_of_[holder->field]);
        view.checks[std::ranges::lower_bound(view.read, later) - view.read.begin()].emplace_back(
            field, *holder);
      }
    }
    spend(kForChange * (read.size() + written.size()));
    views_.push_back(std::move(view));
  }

  std::uint32_t number_of(std::uint32_t id, const Snapshot& snapshot) {
    constexpr std::size_t kMostStates = 20'000;
    LocalSteps::Component& component = found_.components[id];
    LocalSteps::LocalState state;
    state.reserve(component.fields.size());
    for (const std::uint32_t field : component.fields)
      state.push_back(fields_.value_in(snapshot, field));
    const auto [known, fresh] = numbers_[id].try_emplace(state, component.states.size());
    if (fresh) {
      if (component.states.size() == kMostStates) spend(kBudget + 1);
      for (std::size_t at = 0; at < state.size(); ++at) {
        if (fields_.is_slot(component.fields[at]))
          spend(kForChange * chart_.values[state[at]].size());
      }
      component.states.push_back(std::move(state));
      stale_.insert(readers_[id].begin(), readers_[id].end());
    }
    return known->second;
  }

  // Each has a first component whose state is new. A visit finds it in `chosen_` and `values_`.
  void for_new_combinations(const View& view, const std::vector<std::uint32_t>& known,
                            const std::function<void()>& visit) {
    chosen_.resize(view.read.size());
    for (std::size_t first_new = 0; first_new < known.size(); ++first_new) {
      if (view.done[first_new] == known[first_new]) continue;
      const auto choose = [&](const auto& self, std::size_t at) -> void {
        if (at == known.size()) return visit();
        const std::uint32_t end = at < first_new ? view.done[at] : known[at];
        for (chosen_[at] = at == first_new ? view.done[at] : 0; chosen_[at] < end; ++chosen_[at]) {
          if (assign(view, at)) self(self, at + 1);
        }
      };
      choose(choose, 0);
    }
  }

  // Returns whether the choice fits the earlier ones: a state has a child just when it is active.
  bool assign(const View& view, std::size_t at) {
    const LocalSteps::Component& component = found_.components[view.read[at]];
    spend(component.fields.size());
    for (std::size_t i = 0; i < component.fields.size(); ++i)
      values_[component.fields[i]] = component.states[chosen_[at]][i];
    return std::ranges::all_of(view.checks[at], [&](const auto& check) {
      const auto& [field, holder] = check;
      return (values_[field] != ChartFields::kInactive) == (values_[holder.field] == holder.value);
    });
  }

  // The fields that the input does not read hold whatever earlier inputs left there.
  void react(const View& view) {
    fields_.fill(values_, before_);
    if (interpreter_.has_halted(before_)) return;
    interpreter_.react(before_, view.input, [&](const Macrostep& step) {
      LocalSteps::Move move{steps_.intern(view.input, step, -1)};
      for (std::size_t at = 0; at < view.read.size(); ++at)
        move.changes.push_back({view.read[at], chosen_[at], number_of(view.read[at], step.after)});
      for (const std::uint32_t component : view.unread) {
        const std::uint32_t field = found_.components[component].fields.front();
        const auto holds_field = [&](std::uint32_t domain) {
          return domain == field || chart_.is_below(field, domain);
        };
        if (std::ranges::any_of(step.domains, holds_field))
          move.changes.push_back({component, std::nullopt, number_of(component, step.after)});
      }
      std::ranges::sort(move.changes, {}, &LocalSteps::Change::component);
      spend(kForChange * move.changes.size());
      found_.moves.push_back(std::move(move));
    });
  }

  const IndexedChart& chart_;
  ChartFields fields_;
  Interpreter interpreter_;
  ChartSteps::Worker steps_;
  LocalSteps found_;
  std::vector<std::uint32_t> component_of_;                               // by field
  std::vector<std::map<LocalSteps::LocalState, std::uint32_t>> numbers_;  // by component
  std::vector<std::vector<std::uint32_t>> readers_;                       // likewise, the views
  std::vector<View> views_;
  std::set<std::uint32_t> stale_;  // the views that have new combinations
  std::vector<std::uint32_t> chosen_, values_;
  Snapshot before_;
  CallMeter meter_;
  std::uint64_t spent_ = 0;
};

std::optional<LocalSteps> local_steps_with(const FieldLists& components, const IndexedChart& chart,
                                           const std::vector<Footprint>& footprints,
                                           const Snapshot& first, ChartSteps& steps) try {
  return LocalStepFinder(chart, footprints, components, steps).find(first);
} catch (const InputError&) {  // a search reports it if a run gets there
  return std::nullopt;
} catch (const LimitReached& limit) {
  if (limit.limit() != Limit::size) throw;
  return std::nullopt;
}

}  // namespace

std::optional<LocalSteps> find_local_steps(const IndexedChart& chart,
                                           const std::vector<Footprint>& footprints,
                                           const Snapshot& first, ChartSteps& steps) {
  const FieldLists apart = components_of(chart, footprints, false);
  if (auto found = local_steps_with(apart, chart, footprints, first, steps)) return found;
  const FieldLists joined = components_of(chart, footprints, true);
  return joined != apart ? local_steps_with(joined, chart, footprints, first, steps) : std::nullopt;
}

}  // namespace trawl
