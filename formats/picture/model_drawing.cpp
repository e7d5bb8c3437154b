#include "formats/picture/model_drawing.hpp"

#include <array>

#include <fmt/core.h>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/models/chart/statechart.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "engine/models/machine/machine.hpp"
#include "engine/models/petri/net.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

void add_line(std::string& label, std::string_view prefix, std::string_view text) {
  if (trimmed(text).empty()) return;
  label.append(label.empty() ? "" : "\n").append(prefix).append(trimmed(text));
}

Drawing draw(const Machine& machine) {
  Drawing drawing{{{"", Drawing::Shape::point}}, {{0, machine.initial + 1}}};
  for (std::uint32_t id = 0; id < machine.states.size(); ++id) {
    drawing.nodes.push_back(
        {machine.states[id], Drawing::Shape::state, id, 's' + machine.states[id]});
  }
  drawing.edges.reserve(machine.arcs.size() + 1);
  for (std::uint32_t id = 0; id < machine.arcs.size(); ++id) {
    const auto& [source, input, output, target] = machine.arcs[id];
    const std::string& answer = machine.outputs[output];
    drawing.edges.push_back({source + 1, target + 1,
                             machine.inputs[input] + (answer.empty() ? "" : " / ") + answer, id});
  }
  return drawing;
}

// A net's places come first, so that their nodes have their numbers.
class NetDrawer {
 public:
  void add_place(std::string label) {
    const std::uint32_t place = drawing.nodes.size();
    drawing.nodes.push_back(
        {std::move(label), Drawing::Shape::place, place, fmt::format("p{}", place)});
  }
  template <class Drawn>
  void add_transition(const Drawn& transition, std::string label) {
    drawing.nodes.push_back({std::move(label), Drawing::Shape::transition, transitions_++,
                             fmt::format("t{} {}", transition.id, transition.name)});
  }
  // Of the last transition. Both kinds of net list their kinds of arc in this order.
  template <class Arc>
  void add_arc(const Arc& arc, const std::string& label) {
    using enum Drawing::Head;
    constexpr std::array kHeads{arrow, arrow, both_ends, circle, double_arrow};
    Drawing::Edge edge{.from = arc.place,
                       .to = static_cast<std::uint32_t>(drawing.nodes.size() - 1),
                       .label = label,
                       .head = kHeads.at(static_cast<std::size_t>(arc.kind))};
    if (arc.kind == decltype(arc.kind)::output) std::swap(edge.from, edge.to);
    drawing.edges.push_back(std::move(edge));
  }

  Drawing drawing;

 private:
  std::uint32_t transitions_ = 0;
};

Drawing draw(const petri::Net& net) {
  NetDrawer drawer;
  for (const petri::Net::Place& place : net.places) {
    std::string label = place.name;
    if (place.tokens != 0) add_line(label, "\u2022 ", std::to_string(place.tokens));
    if (place.capacity != petri::kUnlimited) {
      add_line(label, "capacity ", std::to_string(place.capacity));
    }
    drawer.add_place(std::move(label));
  }
  for (const petri::Net::Transition& transition : net.transitions) {
    std::string label = transition.name;
    if (transition.timing && transition.timing->immediate) add_line(label, "", "immediate");
    if (transition.priority != 0 && transition.priority != petri::Net::Timing::kTimedPriority) {
      add_line(label, "priority ", std::to_string(transition.priority));
    }
    drawer.add_transition(transition, std::move(label));
    for (const petri::Net::Arc& arc : transition.arcs) {
      drawer.add_arc(arc, arc.weight == 1 ? "" : std::to_string(arc.weight));
    }
  }
  return std::move(drawer.drawing);
}

Drawing draw(const coloured::Net& net) {
  NetDrawer drawer;
  for (const coloured::Net::Place& place : net.places) {
    std::string label = place.name;
    add_line(label, "", place.initial.text);
    drawer.add_place(std::move(label));
  }
  for (const coloured::Net::Transition& transition : net.transitions) {
    std::string label = transition.name;
    for (const auto* text : {&transition.guard, &transition.delay, &transition.code}) {
      add_line(label, "", text->text);
    }
    add_line(label, "priority ", transition.priority.text);
    drawer.add_transition(transition, std::move(label));
    for (const coloured::Net::Arc& arc : transition.arcs) drawer.add_arc(arc, arc.inscription.text);
  }
  return std::move(drawer.drawing);
}

void add_block(std::string& label, std::string_view prefix, const Statechart::Block& block,
               const Statechart& chart) {
  for_each_action(block, [&](const Statechart::Action& action) {
    if (const auto* run = std::get_if<Statechart::Run>(&action)) {
      add_line(label, prefix, chart.scripts[run->script].text);
    } else if (const auto* send = std::get_if<Statechart::Send>(&action)) {
      add_line(label, prefix,
               send->name_script ? chart.scripts[*send->name_script].text : send->name);
      if (send->payload) add_line(label, "with ", chart.scripts[*send->payload].text);
      if (const auto& delay = send->delay) {
        add_line(
            label, "after ",
            delay->script ? chart.scripts[*delay->script].text : duration_text(delay->duration));
      }
    } else if (const auto* cancel = std::get_if<Statechart::Cancel>(&action)) {
      add_line(label, prefix,
               "cancel " +
                   (cancel->id.script ? chart.scripts[*cancel->id.script].text : cancel->id.given));
    } else if (const auto* loop = std::get_if<Statechart::ForEach>(&action)) {
      add_line(label, prefix, "for each " + loop->item + " of " + chart.scripts[loop->array].text);
    } else if (const auto* choose = std::get_if<Statechart::Choose>(&action)) {
      for (const auto& branch : choose->branches) {
        if (branch.condition) add_line(label, "if ", chart.scripts[*branch.condition].text);
      }
    }
  });
}

Drawing::Node node_of(std::uint32_t id, const Statechart& chart) {
  constexpr std::array kKinds{"", "parallel", "final", "history", "deep history"};
  const Statechart::State& state = chart.states[id];
  Drawing::Node node{.label = chart.state_names[id], .key = 's' + chart.state_names[id]};
  add_line(node.label, "", kKinds.at(static_cast<std::size_t>(state.kind)));
  add_block(node.label, "default / ", state.on_initial, chart);
  for (const auto& block : state.on_first_entry)
    add_block(node.label, "first entry / ", block, chart);
  for (const auto& block : id == Statechart::kRoot ? chart.set_up : state.on_entry) {
    add_block(node.label, "entry / ", block, chart);
  }
  for (const std::uint32_t service : state.invocations) {
    add_line(node.label, "invoke ", chart.invocations[service].id);
    add_block(node.label, "finalize / ", chart.invocations[service].finalize, chart);
  }
  for (const auto& block : state.on_exit) add_block(node.label, "exit / ", block, chart);
  if (id != Statechart::kRoot) {
    node.subject = id - 1;
  } else if (node.label.empty()) {
    node.shape = Drawing::Shape::point;
  } else {
    node.label.insert(0, "start\n");
  }
  if (state.parent != Statechart::kRoot) node.parent = state.parent;
  node.final = state.kind == Statechart::State::Kind::final;
  return node;
}

Drawing draw(const Statechart& chart) {
  Drawing drawing;
  for (std::uint32_t id = 0; id < chart.states.size(); ++id) {
    drawing.nodes.push_back(node_of(id, chart));
    if (chart.states[id].kind == Statechart::State::Kind::parallel) continue;
    for (const std::uint32_t child : chart.states[id].initial) {
      drawing.edges.push_back({id, child, id == Statechart::kRoot ? "" : "default"});
    }
  }
  std::vector<std::string> events = chart.events.list();
  for (const Statechart::Input& input : chart.inputs) {
    if (input.event && !input.invocation) events[*input.event] = input.event_name();
  }
  for (std::uint32_t id = 0; id < chart.transitions.size(); ++id) {
    const Statechart::Transition& transition = chart.transitions[id];
    std::string label;
    for (const std::uint32_t event : transition.events) add_line(label, "", events[event]);
    if (transition.guard) add_line(label, "", '[' + chart.scripts[*transition.guard].text + ']');
    add_block(label, "/ ", transition.actions, chart);
    const std::vector stays{transition.source};
    for (const std::uint32_t target : transition.targets.empty() ? stays : transition.targets) {
      drawing.edges.push_back({transition.source, target, label, transition.copy_of.value_or(id)});
    }
  }
  return drawing;
}

}  // namespace

std::optional<Drawing> drawing_of(const Model& model) {
  if (const ModelPtr whole = whole_of(model)) return drawing_of(*whole);
  if (const Machine* machine = machine_of(model)) return draw(*machine);
  if (const petri::Net* net = petri::net_of(model)) return draw(*net);
  if (const Statechart* chart = chart_of(model)) return draw(*chart);
  if (const auto* net = dynamic_cast<const coloured::ColouredModel*>(&model)) {
    return draw(net->core()->net.source);
  }
  return std::nullopt;
}

}  // namespace trawl
