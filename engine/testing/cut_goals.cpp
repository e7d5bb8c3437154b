#include "engine/testing/cut_goals.hpp"

#include <set>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/testing/partial/unreachable_goals.hpp"

namespace trawl {

std::string steps_are_cut(const Outline& outline) {
  return fmt::format("{} leaves out steps", outline.restrictions.text());
}

void open_cut_goals(const Graph& graph, const Aims& aims, Achieved& achieved, Job& job) {
  achieved.least_cost.reset();
  if (achieved.infeasible == 0) return;
  const std::vector<std::string> names = std::exchange(achieved.infeasible_names, {});
  const std::set<std::string> missed(names.begin(), names.end());
  std::vector<bool> wanted(aims.size());
  for (Goal goal = 0; goal < aims.size(); ++goal) wanted[goal] = missed.contains(aims.names[goal]);
  const std::vector<bool> unreachable = unreachable_goals(graph.model(), aims, wanted, job);
  std::multiset<std::string> proved;  // two goals may have one name
  for (Goal goal = 0; goal < aims.size(); ++goal) {
    if (unreachable[goal]) proved.insert(aims.names[goal]);
  }

  const std::uint64_t unnamed = std::exchange(achieved.infeasible, 0) - names.size();
  for (const std::string& name : names)
    (proved.extract(name) ? add_infeasible : add_open)(achieved, [&] { return name; });
  achieved.open += unnamed;
  if (achieved.open > 0)
    achieved.why_open = steps_are_cut(graph.outline()) + ", which may lead to what is open";
}

}  // namespace trawl
