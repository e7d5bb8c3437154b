#include <algorithm>

#include "engine/graph/build.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/models/chart/statechart.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "formats/page/pictures.hpp"
#include "formats/page/sections.hpp"
#include "formats/picture/model_drawing.hpp"

namespace trawl::page {
namespace {

Drawing::Mark mark_of_transition(const Evidence& found, std::uint32_t transition) {
  if (never_fires(found, transition)) return Drawing::Mark::faint;
  if (!found.replayed) return Drawing::Mark::plain;
  return found.fired[transition] ? Drawing::Mark::good : Drawing::Mark::bad;
}

Drawing::Mark mark_of_state(const Evidence& found, std::uint32_t part) {
  if (found.model->outline().parts[part].kind != Part::Kind::state) return Drawing::Mark::plain;
  if (found.report && std::ranges::binary_search(found.report->unreached_states, part))
    return Drawing::Mark::faint;
  if (!found.nodes) return Drawing::Mark::plain;
  return (*found.nodes)[part] ? Drawing::Mark::good : Drawing::Mark::bad;
}

void mark_model(const Evidence& found, Drawing& drawing) {
  for (Drawing::Node& node : drawing.nodes) {
    if (node.subject == Drawing::kNone) continue;
    node.mark = node.shape == Drawing::Shape::transition ? mark_of_transition(found, node.subject)
                                                         : mark_of_state(found, node.subject);
  }
  for (Drawing::Edge& edge : drawing.edges) {
    if (edge.subject != Drawing::kNone) edge.mark = mark_of_transition(found, edge.subject);
  }
}

// By transition: the smallest module that holds it, counted from 1, or 0 for the top level.
std::vector<std::size_t> homes_of_transitions(const Outline& outline) {
  std::vector<std::size_t> homes(outline.transitions.size());
  for (std::size_t id = 0; id < outline.modules.size(); ++id) {
    const std::vector<std::uint32_t>& members = outline.modules[id].transitions;
    for (const std::uint32_t transition : members) {
      std::size_t& home = homes[transition];
      if (home == 0 || members.size() < outline.modules[home - 1].transitions.size()) home = id + 1;
    }
  }
  return homes;
}

// In the module "Page 1", the node "Page'Send 1" is plain "Send".
void drop_page_name(std::string& label, std::string_view module) {
  const std::size_t blank = std::min(module.rfind(' '), module.size());
  const std::string prefix = std::string(module.substr(0, blank)) + '\'';
  const std::string_view suffix = module.substr(blank);
  const std::string_view name = std::string_view(label).substr(0, label.find('\n'));
  if (!name.starts_with(prefix) || !name.substr(prefix.size()).ends_with(suffix)) return;
  label.erase(name.size() - suffix.size(), suffix.size());
  label.erase(0, prefix.size());
}

// A hierarchical net is drawn as its author drew it: a module at a time.
void add_modules(const Drawing& net, const Outline& outline, Sheet& sheet, Job& job) {
  constexpr std::size_t kMostModules = 24;
  struct Members {
    std::vector<std::uint32_t> nodes, edges;
  };
  std::vector<Members> members(outline.modules.size() + 1);
  const std::vector<std::size_t> homes = homes_of_transitions(outline);
  const auto is_transition = [&](std::uint32_t node) {
    return net.nodes[node].shape == Drawing::Shape::transition;
  };
  std::vector<bool> linked(net.nodes.size());
  for (std::uint32_t id = 0; id < net.edges.size(); ++id) {
    const Drawing::Edge& arc = net.edges[id];
    linked[arc.from] = linked[arc.to] = true;
    members[homes[net.nodes[is_transition(arc.from) ? arc.from : arc.to].subject]].edges.push_back(
        id);
  }
  for (std::uint32_t id = 0; id < net.nodes.size(); ++id) {
    if (linked[id]) continue;
    members[is_transition(id) ? homes[net.nodes[id].subject] : 0].nodes.push_back(id);
  }

  std::vector<Picture> pictures;
  std::size_t drawable = 0;
  for (std::size_t home = 0; home < members.size(); ++home) {
    const auto& [nodes, edges] = members[home];
    if ((nodes.empty() && edges.empty()) || ++drawable > kMostModules) continue;
    Picture& picture = pictures.emplace_back(Picture{"The top level", excerpt(net, nodes, edges)});
    if (home == 0) continue;
    const std::string& name = outline.modules[home - 1].name;
    picture.title = html("Module {}", code(name));
    for (Drawing::Node& node : picture.drawing.nodes) drop_page_name(node.label, name);
  }
  add_pictures(std::move(pictures), sheet, job);
  if (drawable <= kMostModules) return;
  sheet.left_out("Modules", html("only the first {} of {} are drawn", kMostModules, drawable));
}

const char* kind_in_words(const Model& model) {
  if (dynamic_cast<const coloured::ColouredModel*>(&model) != nullptr) return "Coloured net";
  const Statechart* chart = chart_of(model);
  if (chart == nullptr) {
    return model.outline().has_places() ? "Petri net" : "State machine";
  }
  const auto is_nested = [](const Statechart::State& state) { return state.parent != 0; };
  return std::ranges::any_of(chart->states, is_nested) ? "Statechart" : "Extended state machine";
}

}  // namespace

Html model_in_words(const Model& model) {
  if (const ModelPtr whole = whole_of(model)) return model_in_words(*whole);
  if (const markov::ListedChain* chain = markov::listed_chain_of(model)) {
    return html("Markov chain with {}", counted(chain->graph.state_count(), "state"));
  }
  const Outline& outline = model.outline();
  const bool net = outline.has_places();
  const std::uint64_t parts =
      std::ranges::count(outline.parts, net ? Part::Kind::place : Part::Kind::state, &Part::kind);
  const bool saved = dynamic_cast<const ExploredModel*>(&model) != nullptr;
  return html("{} with {} and {}", saved ? "Saved graph of a model" : kind_in_words(model),
              counted(parts, net ? "place" : "state"),
              counted(outline.transitions.size(), "transition"));
}

void add_model(const Evidence& found, Sheet& sheet, Job& job) {
  std::optional<Drawing> drawing = drawing_of(*found.model);
  if (!drawing) return;  // the state space is all that there is
  sheet.begin_section("model", "Model");
  const Outline& outline = found.model->outline();
  sheet.paragraph(
      html("{} Long labels are cut; on screen, point at one to read it.",
           outline.has_places()
               ? "Places are round and show their initial tokens, and transitions are square."
               : "Boxes are states, and arrows are transitions."));
  mark_model(found, *drawing);
  if (!outline.modules.empty()) return add_modules(*drawing, outline, sheet, job);
  if (outline.is_flat()) merge_parallel_edges(*drawing);
  std::vector<Picture> one;
  one.push_back({"Picture of the model", std::move(*drawing)});
  add_pictures(std::move(one), sheet, job);
}

}  // namespace trawl::page
