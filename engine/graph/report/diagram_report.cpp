#include "engine/graph/report/diagram_report.hpp"

#include <map>
#include <string>
#include <utility>

#include "engine/graph/reached.hpp"
#include "engine/graph/report/report.hpp"
#include "engine/symbolic/diagrams/reachable_set.hpp"
#include "engine/symbolic/queries/behaviour.hpp"

namespace trawl {
namespace {

std::vector<PartBounds> bounds_on_diagram(const Model& model, const PlainNet& net,
                                          diagrams::Diagram& diagram, Job& job) {
  std::vector<PartBounds> bounds(model.outline().parts.size());
  std::vector<Sum> sums(bounds.size());  // the parts, and then their values
  std::map<std::pair<std::uint32_t, std::string>, std::size_t> values;
  for (std::uint32_t place = 0; place < net.shows.size(); ++place) {
    for (const auto [part, value, count] : net.shows[place]) {
      const Sum::Term term{static_cast<double>(count), {.part = place}};
      sums[part].terms.push_back(term);
      if (value == kPlainToken) continue;
      const auto [at, is_new] = values.try_emplace({part, model.value_text(value)}, sums.size());
      if (is_new) sums.emplace_back();
      sums[at->second].terms.push_back(term);
    }
  }
  const auto ranges = diagrams::ranges_of(sums, diagram, job);
  const auto tokens = [&](std::size_t sum) {
    return TokenRange{static_cast<std::uint64_t>(ranges[sum].least),
                      static_cast<std::uint64_t>(ranges[sum].most)};
  };
  for (const auto& [key, sum] : values) {
    if (tokens(sum).upper != 0) bounds[key.first].values.push_back({key.second, tokens(sum)});
  }
  for (std::size_t part = 0; part < bounds.size(); ++part) {
    bounds[part].tokens = tokens(part);
    sort_values(bounds[part].values);
  }
  return bounds;
}

void fill(DiagramReport& report, const Model& model, const PlainNet& net, Job& job) {
  const Outline& outline = model.outline();
  diagrams::ReachableSet reachable(net);
  for (Work work = 1 << 20; !reachable.advance(work, job); work += work / 2) {
    if (const std::optional<LimitReached>& limit = reachable.given_up()) throw LimitReached(*limit);
  }
  const std::vector<PartBounds>& bounds =
      report.bounds.emplace(bounds_on_diagram(model, net, reachable.diagram(), job));

  diagrams::DiagramQueries queries(*net.rules, reachable.diagram());
  const std::vector<bool> fire = diagrams::rules_that_fire(queries, job);
  std::vector<Step> steps;
  std::vector<RuleRun> rules_of(outline.transitions.size());
  for (std::uint32_t rule = 0; rule < fire.size(); ++rule) {
    job.check();
    if (!fire[rule]) continue;
    for (const std::uint32_t transition : steps.emplace_back(net.step(rule)).transitions)
      rules_of[transition].push_back(rule);
  }
  report.dead_transitions = unfired_transitions(outline, steps);
  report.unreached_states = states_never_reached(outline, entered_parts(outline, steps), bounds);

  diagrams::Recurrence recurrence = diagrams::find_recurrence(queries, rules_of, job);
  std::vector<std::uint32_t>& live = report.live_transitions.emplace();
  for (std::uint32_t transition = 0; transition < rules_of.size(); ++transition) {
    if (recurrence.is_live[transition]) live.push_back(transition);
  }
  report.home_states = recurrence.home_markings.str();
}

}  // namespace

DiagramReport make_diagram_report(const Model& model, Census census, Job& job) {
  const WorkingFor working(job);
  DiagramReport report{.census = std::move(census)};
  report.stopped = report.census.stopped;
  try {
    if (!report.census.states.empty()) fill(report, model, *model.plain_net(job), job);
  } catch (const LimitReached& limit) {
    report.stopped = limit;
  }
  return report;
}

}  // namespace trawl
