#include "engine/graph/starts.hpp"

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/model/edge_wrapper.hpp"
#include "engine/support/setting.hpp"

namespace trawl {

bool has_entry(const Graph& graph) {
  const EdgeRange edges = graph.edges(kInitialState);
  return !edges.empty() && chooses_start(graph.step_of(edges.first));
}

bool has_entry(const Model& model) {
  const auto* listed = dynamic_cast<const ListedStarts*>(&model);
  if (listed != nullptr && listed->has_several_starts()) return true;
  if (const auto* wrapper = dynamic_cast<const Wrapper*>(&model))
    return has_entry(wrapper->inner());
  const auto* saved = dynamic_cast<const ExploredModel*>(&model);
  return saved != nullptr && has_entry(saved->graph());
}

std::vector<StateId> starts_of(const Graph& graph) {
  if (!has_entry(graph)) return {kInitialState};
  const std::span<const StateId> starts = graph.successors(kInitialState);
  return {starts.begin(), starts.end()};
}

bool start_is_open(const Model& model) {
  if (const auto* wrapper = dynamic_cast<const Wrapper*>(&model)) {
    const bool open = start_is_open(wrapper->inner());
    // Once edges have changed, the states that lead back no longer tell the possible starts.
    if (open && (model.is_restricted() || dynamic_cast<const EdgeWrapper*>(wrapper) != nullptr))
      ask_for_start("the answer", model);
    return open;
  }
  const auto* listed = dynamic_cast<const ListedStarts*>(&model);
  return listed != nullptr ? listed->start_is_open() : model.outline().start_is_open;
}

void ask_for_start(std::string_view what, const Model& model) {
  if (!model.outline().start_is_open) ask_for_start(what);
  throw InputError(
      fmt::format("no start element is given, and {} depends on the start; name it with {}", what,
                  spelled(Setting::start)));
}

void ask_for_start(std::string_view what) {
  throw InputError(fmt::format(
      "no state of the chain is labelled 'init', and {} depends on the start (PRISM's state 0 need "
      "not be it); give the start's number with {}, or put the .lab file beside the chain",
      what, spelled(Setting::start)));
}

}  // namespace trawl
