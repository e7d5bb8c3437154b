#include "formats/suite/walker_lines.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "engine/support/error.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

using WalkerElement = WalkerProject::Element;
constexpr std::uint32_t kOutside = WalkerProject::kOutside;

template <class Range, class Item>
bool lists(const Range& range, const Item& item) {
  return std::ranges::find(range, item) != range.end();
}

// Finds the elements that a walk's lines stand for, as a nondeterministic automaton reads a word:
// forwards to all elements that each line can be, then backwards to those that lead on.
class WalkMatcher {
 public:
  // Each allows what the one before it does.
  enum class Leeway { none, later_starts, skipped_jumps };

  WalkMatcher(const WalkerProject& project, std::span<const WalkerLine> lines, Leeway leeway)
      : project_(project), lines_(lines), leeway_(leeway) {
    const std::string& first =
        project.elements[std::min<std::size_t>(1, project.elements.size() - 1)].model;
    several_models_ =
        std::ranges::any_of(std::span(project.elements).subspan(1),
                            [&](const WalkerElement& one) { return one.model != first; });
    layers_.push_back({kOutside});
    const std::uint32_t start = project.starts[0].element;
    if (leeway == Leeway::skipped_jumps && !at(start).is_edge) layers_[0].push_back(start);
    for (const WalkerLine& line : lines) {
      std::vector<std::uint32_t> layer;
      for (const std::uint32_t from : layers_.back()) {
        for_each_next(from, [&](std::uint32_t to) {
          if (fits(to, line)) insert_sorted(layer, to);
        });
      }
      // An id only chooses among namesakes, since an editor may have changed all ids.
      const auto has_other_id = [&](std::uint32_t one) { return at(one).id != line.id; };
      if (!std::ranges::all_of(layer, has_other_id)) std::erase_if(layer, has_other_id);
      if (layer.empty()) break;
      layers_.push_back(std::move(layer));
    }
  }

  std::size_t matched() const { return layers_.size() - 1; }

  void send(TestSink& sink, const std::function<void()>& next_test) {
    drop_dead_ends();
    std::uint32_t here = layers_[0][0];
    for (std::size_t line = 0; line < matched(); ++line) {
      const std::vector<std::uint32_t>& layer = layers_[line + 1];
      const std::uint32_t from = here;
      here = *std::ranges::find_if(layer, [&](std::uint32_t to) { return follows(from, to); });
      if (line == 0 && here == project_.starts[0].element && !at(here).is_edge &&
          !at(here).name.empty())
        sink.add_start_output(at(here).name);
      if (!at(from).is_edge) send_jump(from, here, sink, next_test);
      if (!at(here).is_edge) continue;
      TestStep step{at(here).in_chart};
      if (line + 1 < lines_.size()) step.output = lines_[line + 1].name;
      const auto is_of_model = [&](std::uint32_t one) { return at(one).model == at(here).model; };
      if (several_models_ && std::ranges::all_of(layer, is_of_model)) step.model = at(here).model;
      std::string stranger;
      if (line + 1 == matched() && step.output == at(at(here).next[0]).name)
        step.output = stranger = lines_[line + 1].model + '.' + lines_[line + 1].name;
      sink.add_step(step);
    }
    std::size_t sent = matched() + (at(here).is_edge ? 1 : 0);
    // A walk ends at a vertex, so with an odd number of lines it starts at one: here a wrong one.
    if (sent == 0 && lines_.size() % 2 == 1 &&
        lines_[0].name != at(project_.starts[0].element).name)
      sink.add_start_output(lines_[sent++].name);
    send_line_pairs(lines_.subspan(std::min(sent, lines_.size())), true, sink);
  }

 private:
  const WalkerElement& at(std::uint32_t id) const { return project_.elements[id]; }

  // GraphWalker prints a model's name as if it were a file's, without folder and extension.
  bool fits(std::uint32_t id, const WalkerLine& line) const {
    const WalkerElement& element = at(id);
    return element.name == line.name && (line.input.empty() || line.input == element.in_chart) &&
           (!several_models_ || line.model.empty() || line.model == element.model ||
            line.model == std::filesystem::path(element.model).stem());
  }

  template <class Visit>
  void for_each_next(std::uint32_t from, const Visit& visit) const {
    std::ranges::for_each(at(from).next, visit);
    if (at(from).is_edge) return;
    for (const std::uint32_t partner : at(from).partners) {
      if (at(partner).model != at(from).model) visit(partner);
      if (leeway_ == Leeway::skipped_jumps && at(partner).in_chart == at(from).in_chart)
        std::ranges::for_each(at(partner).next, visit);
    }
    if (from == kOutside) visit(project_.starts[0].element);
    if (leeway_ == Leeway::none) return;
    for (const WalkerProject::Start& start : std::span(project_.starts).subspan(1))
      visit(start.element);
  }

  bool follows(std::uint32_t from, std::uint32_t to) const {
    bool found = false;
    for_each_next(from, [&](std::uint32_t next) { found |= next == to; });
    return found;
  }

  void drop_dead_ends() {
    for (std::size_t layer = matched(); layer-- > 0;) {
      std::erase_if(layers_[layer], [&](std::uint32_t from) {
        return std::ranges::none_of(layers_[layer + 1], [&](auto to) { return follows(from, to); });
      });
    }
  }

  // The chart offers no later start that its edges lead to anyway.
  void require_initial(const WalkerElement& start) const {
    if (!start.is_edge && start.in_chart == at(kOutside).in_chart) return;
    if (start.is_edge && at(start.source).in_chart == at(kOutside).in_chart) return;
    throw InputError(fmt::format(
        "the walk leaps to the start of model '{0}', which trawl enters only through its shared "
        "states; cut the walk there, and give the rest with {1} '{0}.{2}'",
        start.model, spelled(Setting::start), start.id));
  }

  // What it takes to get from a vertex to an element that is none of its edges.
  void send_jump(std::uint32_t from, std::uint32_t to, TestSink& sink,
                 const std::function<void()>& next_test) const {
    const WalkerElement& target = at(to);
    std::string state = at(from).in_chart;
    if (target.is_edge ? at(target.source).in_chart == state && target.source != kOutside
                       : target.in_chart == state) {
      return;
    }
    if (!lists(at(from).partners, to)) {
      const auto start = std::ranges::find(project_.starts, to, &WalkerProject::Start::element);
      if (start == project_.starts.begin() || start == project_.starts.end()) return;
      if (start->offered_in.empty()) require_initial(target);
      if (from != kOutside && !lists(start->offered_in, state)) {
        next_test();
        state = at(kOutside).in_chart;
      }
      if (!start->is_step) return;
    }
    const std::string input = WalkerProject::way_between(state, target.in_chart);
    sink.add_step({input, target.name});
  }

  const WalkerProject& project_;
  std::span<const WalkerLine> lines_;
  Leeway leeway_;
  bool several_models_ = false;
  std::vector<std::vector<std::uint32_t>> layers_;  // where the walk can be after so many lines
};

// Whether a step's state, such as "v_Idle, tries=0", is one of this vertex.
bool is_state_of(std::string_view state, const WalkerElement& vertex) {
  return state.starts_with(vertex.in_chart) &&
         (state.size() == vertex.in_chart.size() || state[vertex.in_chart.size()] == ',');
}

}  // namespace

void send_line_pairs(std::span<const WalkerLine> lines, bool as_outputs, TestSink& sink) {
  for (std::size_t edge = 0; edge < lines.size(); edge += 2) {
    TestStep step{lines[edge].input.empty() ? lines[edge].name : lines[edge].input};
    step.model = lines[edge].model;
    if (edge + 1 < lines.size()) (as_outputs ? step.output : step.state) = lines[edge + 1].name;
    sink.add_step(step);
  }
}

void send_walk(const WalkerProject& project, std::vector<WalkerLine> lines, bool skips_jumps,
               TestSink& sink, const std::function<void()>& next_test) {
  using Leeway = WalkMatcher::Leeway;
  if (skips_jumps) {
    // Such a walk has a line for the initial state, and one for each jump that is a step.
    if (lines.size() % 2 == 1 && lines[0].name == project.elements[kOutside].in_chart)
      lines.erase(lines.begin());
    std::set<std::string_view> inputs{""};
    for (const WalkerElement& element : project.elements) {
      if (element.is_edge) inputs.insert(element.in_chart);
    }
    std::erase_if(lines, [&](const WalkerLine& line) { return !inputs.contains(line.input); });
  }
  std::optional<WalkMatcher> best;
  for (const Leeway leeway : {Leeway::none, Leeway::later_starts, Leeway::skipped_jumps}) {
    if (skips_jumps && leeway != Leeway::skipped_jumps) continue;
    WalkMatcher matcher(project, lines, leeway);
    if (!best || matcher.matched() > best->matched()) best.emplace(std::move(matcher));
    if (best->matched() == lines.size()) break;
  }
  best->send(sink, next_test);
}

WalkMaker::WalkMaker(const WalkerProject& project) : project_(project) {
  for (ElementId id = 0; id < project.elements.size(); ++id) {
    if (at(id).is_edge) edges_by_input_[at(id).in_chart].push_back(id);
  }
}

void WalkMaker::begin() {
  walk_.clear();
  strays_.clear();
  const ElementId start = project_.starts[0].element;
  here_ = at(start).is_edge ? kOutside : start;
  if (here_ != kOutside) walk_.push_back(here_);
}

// The start after the first that offers the edge here, if any.
const WalkerProject::Start* WalkMaker::later_start_for(ElementId edge) const {
  for (const WalkerProject::Start& start : std::span(project_.starts).subspan(1)) {
    const bool leaves_start = !at(start.element).is_edge && at(edge).source != kOutside &&
                              at(start.element).in_chart == at(at(edge).source).in_chart;
    if ((start.element == edge || leaves_start) && lists(start.offered_in, at(here_).in_chart))
      return &start;
  }
  return nullptr;
}

// Of the edges that fit, one that needs no jump is best. Returns kOutside if none fits.
WalkMaker::ElementId WalkMaker::edge_for(const TestStep& step) const {
  const auto named = edges_by_input_.find(step.input);
  if (named == edges_by_input_.end()) return kOutside;
  ElementId best = kOutside;
  std::tuple<bool, bool, bool> best_merit;
  for (const ElementId id : named->second) {
    const WalkerElement &edge = at(id), &target = at(edge.next[0]);
    const bool leaves_here = here_ == kOutside ? id == project_.starts[0].element
                                               : edge.source != kOutside &&
                                                     at(edge.source).in_chart == at(here_).in_chart;
    if ((!step.model.empty() && step.model != edge.model) ||
        (!leaves_here && later_start_for(id) == nullptr)) {
      continue;
    }
    const std::tuple merit(step.output == target.name,
                           step.state && is_state_of(*step.state, target), edge.source == here_);
    if (best != kOutside && merit <= best_merit) continue;
    best = id;
    best_merit = merit;
  }
  return best;
}

// The vertex to which the step leads without an edge, or kOutside.
WalkMaker::ElementId WalkMaker::jump_for(const TestStep& step) const {
  std::vector<ElementId> targets = at(here_).partners;
  for (const WalkerProject::Start& start : project_.starts) targets.push_back(start.element);
  const auto found = std::ranges::find(targets, step.input, [&](ElementId target) {
    return WalkerProject::way_between(at(here_).in_chart, at(target).in_chart);
  });
  return found != targets.end() ? *found : kOutside;
}

// GraphWalker jumps only between different models.
void WalkMaker::jump(ElementId from, ElementId to, std::vector<ElementId>& walk) const {
  if (from == to) return;
  if (at(from).model == at(to).model) {
    walk.push_back(*std::ranges::find_if(
        at(from).partners, [&](ElementId partner) { return at(partner).model != at(to).model; }));
  }
  walk.push_back(to);
}

void WalkMaker::add(const TestStep& step) {
  const auto add_stray = [&](std::string_view name) {
    walk_.push_back(project_.elements.size() + strays_.size());
    strays_.push_back({std::string(name)});
  };
  const ElementId edge = edge_for(step);
  if (edge == kOutside) {
    if (const ElementId vertex = jump_for(step); vertex != kOutside)
      return walk_.push_back(here_ = vertex);
    add_stray(step.input);
    return add_stray(step.output.value_or(""));
  }
  const ElementId source = at(edge).source;
  const bool leaves_here = here_ != kOutside &&
                           (source == here_ || lists(at(here_).partners, source)) &&
                           at(source).in_chart == at(here_).in_chart;
  const WalkerProject::Start* start = leaves_here ? nullptr : later_start_for(edge);
  if (start != nullptr && start->element != edge) walk_.push_back(here_ = start->element);
  if (leaves_here || (start != nullptr && start->element != edge)) jump(here_, source, walk_);
  walk_.push_back(edge);
  here_ = at(edge).next[0];
  if (step.output.value_or(at(here_).name) != at(here_).name) return add_stray(*step.output);
  walk_.push_back(here_);
}

// The partners that the walk misses are visited when it is in their state for the last time.
std::vector<WalkMaker::ElementId> WalkMaker::with_all_partners() const {
  const auto is_shared = [&](ElementId id) {
    return id < project_.elements.size() && !at(id).partners.empty();
  };
  std::set<ElementId> visited;
  std::map<std::string_view, std::size_t> last_visits;
  for (std::size_t place = 0; place < walk_.size(); ++place) {
    if (!is_shared(walk_[place])) continue;
    visited.insert(walk_[place]);
    last_visits[at(walk_[place]).in_chart] = place;
  }
  std::vector<ElementId> walk;
  for (std::size_t place = 0; place < walk_.size(); ++place) {
    const ElementId own = walk.emplace_back(walk_[place]);
    if (!is_shared(own) || last_visits[at(own).in_chart] != place) continue;
    for (const ElementId partner : at(own).partners) {
      if (at(partner).in_chart == at(own).in_chart && !at(partner).name.empty() &&
          !visited.contains(partner))
        jump(walk.back(), partner, walk);
    }
    if (place + 1 < walk_.size()) jump(walk.back(), own, walk);
  }
  return walk;
}

void WalkMaker::finish(const std::function<void(const WalkerLine&)>& write) {
  WalkerLine line;
  for (const ElementId id : with_all_partners()) {
    if (id >= project_.elements.size()) {
      write(strays_[id - project_.elements.size()]);
      continue;
    }
    const WalkerElement& element = at(id);
    line.name = element.name;
    line.input = element.is_edge && element.name.empty() ? element.in_chart : "";
    line.model = element.model;
    line.id = element.id;
    write(line);
  }
}

}  // namespace trawl
