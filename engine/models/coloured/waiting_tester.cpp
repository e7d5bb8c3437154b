#include "engine/models/coloured/waiting_tester.hpp"

#include "engine/models/coloured/coloured_model.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::coloured {

ModelPtr with_waiting_tester(const Model& model, std::vector<std::uint32_t> patient) {
  using ArcKind = Net::Arc::Kind;
  const auto* coloured = dynamic_cast<const ColouredModel*>(&model);
  if (coloured == nullptr || coloured->core()->net.time == TimeMode::ignore) return nullptr;
  Net net = coloured->core()->net.source;
  const auto tester = static_cast<std::uint32_t>(net.places.size());
  net.declarations.push_back({"colset TRAWL'TESTER = unit timed;"});
  net.places.push_back({.name = "tester", .colours = {"TRAWL'TESTER"}, .initial = {"()"}});
  sort_unique(patient);
  for (const std::uint32_t id : patient)
    net.transitions[id].arcs.push_back({ArcKind::both, tester});
  net.patient = std::move(patient);
  net.waiting = net.transitions.size();
  net.transitions.push_back({.name = "wait", .delay = {"@+1"}, .arcs = {{ArcKind::both, tester}}});
  return make_model(std::move(net), settings_to_rebuild(coloured->core()->net));
}

bool has_waiting_tester(const Model& model) {
  const auto* coloured = dynamic_cast<const ColouredModel*>(&model);
  return coloured != nullptr && coloured->core()->net.source.waiting;
}

}  // namespace trawl::coloured
