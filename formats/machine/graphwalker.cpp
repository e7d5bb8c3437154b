// Makes one flat chart of GraphWalker's models. A step is an edge with the vertex that it reaches.
//
// At a shared state GraphWalker may jump to any partner vertex before it takes an edge. A jump
// changes nothing unless a vertex has actions, so the partners become one state, in which all their
// edges are offered and all of them are active. Partners with actions stay apart, and a jump
// between those is a step.
//
// GraphWalker runs the models that have a start one after another. The chart begins at the first
// start, and offers the first steps of the later ones as copies: see add_later_start().

#include "formats/machine/graphwalker.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "engine/models/chart/structure.hpp"
#include "engine/models/chart/walker_project.hpp"
#include "engine/models/script/tokens.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

bool has_actions(const WalkerModel::Element& element) {
  return std::ranges::any_of(element.actions, [](auto& text) { return !trimmed(text).empty(); });
}

bool is_inert(const WalkerModel::Vertex& vertex) {
  return !has_actions(vertex) && vertex.requirements.empty();
}

bool walk_uses_globals(const WalkerModel& model) {
  const auto acts = [](const WalkerModel::Element& element) {
    return std::ranges::any_of(element.actions, mentions_global);
  };
  return std::ranges::any_of(model.vertices, acts) || std::ranges::any_of(model.edges, acts) ||
         std::ranges::any_of(model.edges, mentions_global, &WalkerModel::Edge::guard);
}

class WalkerJoiner {
 public:
  WalkerJoiner(WalkerModels models, const std::string& file, const LoadOptions& options)
      : models_(std::move(models)), options_(options), chart_(file), nodes_(models_.size()) {}

  Statechart join() {
    if (spell_out_globals(models_))
      project_.correction = "a script that mentions 'global.' now has only global variables";
    index_elements();
    const WalkerStarts found = find_walker_starts(models_, chart_.file, options_);
    starts_ = found.all;
    add_states();
    for (std::uint32_t model = 0; model < models_.size(); ++model) {
      for (const WalkerModel::Edge& edge : models_[model].edges) add_edge(edge, model);
    }
    add_jumps();
    add_starts();
    if (!found.doubt.empty()) leave_start_open(found.doubt);
    if (found.guessed || start_skips_something())
      project_.correction = "a walk now starts as in GraphWalker";
    for (const auto& [name, value] : options_.overrides) {
      if (overridden_.contains(name)) continue;
      throw InputError({chart_.file},
                       fmt::format("no action of a model or of its start edge sets '{}'{}", name,
                                   suggestion(name, settable_)));
    }
    if (!blocked_.empty()) {
      options_.warn(
          fmt::format("{}: left out as blocked: {}", chart_.file, fmt::join(blocked_, ", ")));
    }
    chart_.walker_project = std::make_shared<const WalkerProject>(std::move(project_));
    return std::move(chart_);
  }

 private:
  struct Node {
    const WalkerModel::Vertex* vertex = nullptr;
    std::uint32_t model = 0, element = WalkerProject::kOutside, state = Statechart::kRoot;
    std::size_t entering = 0, leaving = 0;

    const std::string& name() const { return vertex->label(); }
  };
  // A transition with the input that fires it.
  struct Offer {
    Statechart::Transition transition;
    Statechart::Input input;
  };
  enum class Ways { all, unguarded, backwards };
  struct AddedEdge {
    std::uint32_t transition, element;
  };

  std::uint32_t add_element(std::uint32_t model, const WalkerModel::Element& element) {
    project_.elements.push_back({models_[model].name, element.name, element.id});
    return project_.elements.size() - 1;
  }

  void index_elements() {
    Texts model_names;
    for (std::uint32_t model = 0; model < models_.size(); ++model) {
      models_[model].name = model_names[model_names.add_unique(models_[model].name)];
      for (const WalkerModel::Vertex& vertex : models_[model].vertices) {
        const auto [entry, added] = nodes_[model].try_emplace(vertex.id, Node{&vertex, model});
        if (!added || vertex.id.empty())
          throw InputError(vertex.where, "its id is missing or used twice");
        vertex_name_users_[vertex.label()].insert(model);
        if (vertex.blocked) {
          blocked_.push_back(vertex.label());
          continue;
        }
        entry->second.element = add_element(model, vertex);
        if (!vertex.shared.empty()) shared_[vertex.shared].push_back(&entry->second);
      }
      for (const WalkerModel::Edge& edge : models_[model].edges) {
        ++node(model, edge, edge.target).entering;
        if (!edge.source.empty()) ++node(model, edge, edge.source).leaving;
        ++edge_name_uses_[edge.name];
      }
    }
    chart_.scopes = model_names.list();
    drop_lone_shared_states();
  }

  // A shared state joins different models only.
  void drop_lone_shared_states() {
    std::vector<std::string> lone;
    for (const auto& [name, group] : shared_) {
      if (group.front()->model == group.back()->model) lone.push_back(name);
    }
    if (lone.empty()) return;
    for (const std::string& name : lone) shared_.erase(name);
    options_.warn(fmt::format(
        "{}: no other model has the shared state{} {}; {} adds a further file", chart_.file,
        lone.size() == 1 ? "" : "s", fmt::join(lone, ", "), spelled(Setting::further_files)));
  }

  Node& node(std::uint32_t model, const WalkerModel::Edge& edge, const std::string& id) {
    const auto found = nodes_[model].find(id);
    if (found != nodes_[model].end()) return found->second;
    throw InputError(edge.where, id.empty()
                                     ? "it has no target"
                                     : fmt::format("there is no vertex with the id '{}'", id));
  }

  // The vertex whose state is initial, if any. A walk that starts with an edge does not visit the
  // edge's source. So a source can stand in for `Start` only if it has no other use.
  const Node* initial_vertex() const {
    const auto& [model, vertex, edge] = starts_[0];
    if (vertex != nullptr) return &nodes_[model].at(vertex->id);
    if (edge->source.empty()) return nullptr;
    const Node& source = nodes_[model].at(edge->source);
    const bool idle = source.entering == 0 && source.leaving == 1 &&
                      source.vertex->shared.empty() && is_inert(*source.vertex);
    return idle ? &source : nullptr;
  }

  void add_states() {
    const Node* first = initial_vertex();
    if (first == nullptr) {
      initial_ = chart_.state_names.intern("Start");
      chart_.states.emplace_back();
    }
    for (std::uint32_t model = 0; model < models_.size(); ++model) {
      const WalkerModel& own = models_[model];
      chart_.set_up.push_back(actions(own.actions, model, own.where, true));
      for (const WalkerModel::Vertex& vertex : own.vertices) add_state(nodes_[model].at(vertex.id));
    }
    add_partners();
    if (first != nullptr) initial_ = first->state;
    if (first != nullptr && starts_[0].vertex != nullptr) chart_.set_up.push_back(arrival(*first));
    chart_.states[Statechart::kRoot].initial = {initial_};
    project_.elements[WalkerProject::kOutside].in_chart = chart_.state_names[initial_];
  }

  // The vertices that are one state with this one, and itself.
  std::vector<Node*> merged_with(Node& own) const {
    const auto group = shared_.find(own.vertex->shared);
    const auto acts = [](const Node* member) { return has_actions(*member->vertex); };
    if (group == shared_.end() || std::ranges::any_of(group->second, acts)) return {&own};
    return group->second;
  }

  void add_state(Node& own) {
    if (own.vertex->blocked || own.state != Statechart::kRoot) return;
    const std::vector<Node*> group = merged_with(own);
    std::set<std::uint32_t> namesakes = vertex_name_users_[own.name()];
    for (const Node* member : group) namesakes.erase(member->model);
    const std::uint32_t state = chart_.state_names.add_unique(
        namesakes.empty() ? own.name() : models_[own.model].name + '.' + own.name());
    chart_.states.emplace_back();
    for (Node* member : group) {
      member->state = state;
      project_.elements[member->element].in_chart = chart_.state_names[state];
    }
  }

  // A state has the name of its first vertex, and the others need names too.
  void add_partners() {
    Texts names = chart_.state_names;
    for (const auto& [name, group] : shared_) {
      for (const Node* member : group) {
        for (const Node* other : group) {
          if (other != member)
            project_.elements[member->element].partners.push_back(other->element);
        }
        if (member == group[0] || member->state != group[0]->state) continue;
        const bool alone = vertex_name_users_[member->name()].size() == 1;
        const TextId partner = names.add_unique(
            alone ? member->name() : models_[member->model].name + '.' + member->name());
        chart_.partners.push_back({names[partner], member->state});
      }
    }
    std::ranges::stable_sort(chart_.partners, {}, &Statechart::Partner::state);
  }

  Statechart::Block actions(const std::vector<std::string>& texts, std::uint32_t model,
                            const Location& where, bool initial) {
    Statechart::Block block;
    for (const std::string& text : texts) {
      if (trimmed(text).empty()) continue;
      const std::string code = initial ? with_overrides(text, model) : text;
      block.emplace_back(
          Statechart::Run{chart_.add_script({code, ScriptUse::action, where, model})});
    }
    return block;
  }

  // Puts the user's values into a first action: `n = old` becomes `n = true ? (new) : old`.
  std::string with_overrides(const std::string& text, std::uint32_t model) {
    const ScriptTokens tokens(text);
    std::string result;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      result += tokens.text(at, at + 1);
      const bool global = tokens[at - 1].is(".") && tokens[at - 2].is("global");
      if (!tokens[at + 1].is("=") || !(global || tokens.is_name(at))) continue;
      const std::string name = (global ? "global." : "") + tokens[at].text;
      settable_.insert(name);
      auto given = options_.overrides.find(models_[model].name + '.' + name);
      if (given == options_.overrides.end()) given = options_.overrides.find(name);
      if (given == options_.overrides.end()) continue;
      overridden_.insert(given->first);
      result += fmt::format(" = true ? ({}) :", given->second);
      ++at;
    }
    return result;
  }

  Statechart::Block arrival(const Node& at) {
    Statechart::Block block = actions(at.vertex->actions, at.model, at.vertex->where, false);
    if (!at.vertex->name.empty()) block.emplace_back(Statechart::Send{.name = at.vertex->name});
    return block;
  }

  Offer offer_of(std::string name, Node& target, Statechart::Block first) {
    Offer offer{{.name = name, .targets = {target.state}, .actions = std::move(first)},
                {std::move(name)}};
    if (models_.size() > 1) offer.input.model = target.model;
    Statechart::Block last = arrival(target);
    offer.transition.arrival_actions = last.size();
    std::ranges::move(last, std::back_inserter(offer.transition.actions));
    add_requirements(offer, target);
    return offer;
  }

  // With those of the partners that have no edges, which only a jump can visit.
  void add_requirements(Offer& offer, Node& visited) const {
    for (const Node* member : merged_with(visited)) {
      if (member != &visited && member->entering + member->leaving > 0) continue;
      std::ranges::copy(member->vertex->requirements,
                        std::back_inserter(offer.transition.requirements));
    }
  }

  void add_edge(const WalkerModel::Edge& edge, std::uint32_t model) {
    Node* source = edge.source.empty() ? nullptr : &node(model, edge, edge.source);
    Node& target = node(model, edge, edge.target);
    const std::string from = source != nullptr ? source->name() : "Start";
    const std::string input =
        edge.name.empty() ? WalkerProject::way_between(from, target.name()) : edge.name;
    if (edge.blocked) blocked_.push_back(input);
    if (edge.blocked || target.vertex->blocked || (source != nullptr && source->vertex->blocked))
      return;
    if (!std::isfinite(edge.weight) || edge.weight < 0)
      throw InputError(edge.where, "the weight is negative");

    const bool starts = std::ranges::count(starts_, &edge, &WalkerStart::edge) > 0;
    Offer offer = offer_of(input, target, actions(edge.actions, model, edge.where, starts));
    Statechart::Transition& transition = offer.transition;
    offer.input.chance = edge.weight;
    if (!edge.name.empty() && edge_name_uses_[edge.name] > 1)
      transition.name = fmt::format("{} -{}-> {}", from, edge.name, target.name());
    std::ranges::copy(edge.requirements, std::back_inserter(transition.requirements));
    if (source != nullptr) {
      transition.source = source->state;
      offer.input.lot = source->element;
      if (edge.weight > 0 && !shared_.empty())
        project_.correction = "each vertex of a shared state now has weights of its own";
      // A walk can come to the source without an edge: by starting there, or from another model.
      if (std::ranges::count(starts_, source->vertex, &WalkerStart::vertex) > 0 ||
          shared_.contains(source->vertex->shared)) {
        add_requirements(offer, *source);
      }
    } else if (&edge == starts_[0].edge) {
      transition.source = initial_;
    }
    const bool only_starts = &edge == starts_[0].edge && transition.source == initial_;
    if (!trimmed(edge.guard).empty() && !only_starts)
      transition.guard = chart_.add_script({edge.guard, ScriptUse::condition, edge.where, model});

    const std::uint32_t element = add_element(model, edge);
    WalkerProject::Element& listed = project_.elements[element];
    listed.is_edge = true;
    listed.in_chart = input;
    listed.next = {target.element};
    if (source != nullptr)
      project_.elements[listed.source = source->element].next.push_back(element);
    if (starts) start_edges_[&edge] = {static_cast<std::uint32_t>(inputs_.size()), element};
    add(std::move(offer));
  }

  void add_jump(std::uint32_t from, Node& to) {
    Offer jump = offer_of(
        WalkerProject::way_between(chart_.state_names[from], chart_.state_names[to.state]), to, {});
    jump.transition.source = from;
    jump.input.lot = to.element;
    add(std::move(jump));
  }

  void add_jumps() {
    for (const auto& [name, group] : shared_) {
      for (const Node* from : group) {
        for (Node* to : group) {
          if (from->model != to->model && from->state != to->state) add_jump(from->state, *to);
        }
      }
    }
  }

  // The transition, as the first step of a start that is offered in the state `from`.
  Offer copy_of(std::uint32_t original, std::uint32_t from) const {
    Offer copy{chart_.transitions[original], inputs_[original]};
    copy.transition.source = from;
    copy.transition.copy_of = original;
    return copy;
  }

  void add_starts() {
    for (const WalkerStart& start : starts_) {
      const bool first = &start == starts_.data();
      project_.starts.push_back({start.edge != nullptr
                                     ? start_edges_.at(start.edge).element
                                     : nodes_[start.model].at(start.vertex->id).element});
      if (!first) {
        add_later_start(start, project_.starts.back());
      } else if (start.edge != nullptr &&
                 chart_.transitions[start_edges_.at(start.edge).transition].source != initial_) {
        offer_start(start, initial_, project_.starts.back());
      }
    }
    for (Offer& copy : copies_) add(std::move(copy));
  }

  // Whether the start edge has a guard, or a source that does something. The start skips both.
  bool start_skips_something() const {
    const auto& [model, vertex, edge] = starts_[0];
    if (edge == nullptr) return false;
    return !edge->guard.empty() ||
           (!edge->source.empty() && !is_inert(*nodes_[model].at(edge->source).vertex));
  }

  // Without scripts, all starts give the same graph if all vertices lead to each other. Only some
  // answers then depend on the start, and every test does.
  void leave_start_open(const std::string& doubt) {
    const auto has_all = [](const std::vector<bool>& states) {
      return std::ranges::count(states, false) == 0;
    };
    if (options_.for_tests || !chart_.scripts.empty() || !has_all(reached_states(Ways::all)) ||
        !has_all(reached_states(Ways::backwards))) {
      throw InputError({chart_.file}, doubt);
    }
    project_.start_is_open = true;
    options_.warn(
        fmt::format("{}: no start element is given, so distances count from '{}'; {} names another",
                    chart_.file, chart_.state_names[initial_], spelled(Setting::start)));
  }

  void offer_start(const WalkerStart& start, std::uint32_t from, WalkerProject::Start& listed) {
    listed.offered_in.push_back(chart_.state_names[from]);
    if (start.edge != nullptr) {
      copies_.push_back(copy_of(start_edges_.at(start.edge).transition, from));
      copies_.back().transition.guard.reset();  // GraphWalker does not ask it at the start
      return;
    }
    Node& vertex = nodes_[start.model].at(start.vertex->id);
    const std::vector<std::uint32_t>& leaving = leaving_[vertex.state];
    listed.is_step = has_actions(*start.vertex) || vertex.leaving == 0 || leaving.empty();
    if (listed.is_step) return add_jump(from, vertex);
    for (const std::uint32_t original : leaving) {
      copies_.push_back(copy_of(original, from));
      copies_.back().transition.via = vertex.state;
    }
  }

  // By state: whether such transitions lead there from the starts so far, whatever guards say.
  std::vector<bool> reached_states(Ways ways) const {
    Statechart part(chart_.file);
    part.states = chart_.states;
    const auto keep = [&](const Statechart::Transition& one) {
      if (ways == Ways::unguarded && one.guard) return;
      auto& kept = part.transitions.emplace_back(
          Statechart::Transition{.source = one.source, .targets = one.targets, .via = one.via});
      if (ways == Ways::backwards) std::swap(kept.source, kept.targets[0]);
    };
    std::ranges::for_each(chart_.transitions, keep);
    std::ranges::for_each(copies_, keep, &Offer::transition);
    return reachable_states(part);
  }

  // GraphWalker goes on to a later start when the generators before it stop, unless a jump has led
  // into its model by then. So a start that the walks so far are sure to reach needs nothing. Any
  // other is offered in the initial state, which gives its model tests of its own. But a model
  // that uses global variables depends on how far the others got, so it is offered wherever those
  // may stop.
  void add_later_start(const WalkerStart& start, WalkerProject::Start& listed) {
    const Statechart::Transition* edge =
        start.edge != nullptr ? &chart_.transitions[start_edges_.at(start.edge).transition]
                              : nullptr;
    const std::uint32_t state =
        edge != nullptr ? edge->source : nodes_[start.model].at(start.vertex->id).state;
    if (state != Statechart::kRoot && (edge == nullptr || !edge->guard) &&
        reached_states(Ways::unguarded)[state])
      return;
    project_.correction = "every GraphWalker model that has a start is now run";
    const bool anywhere = walk_uses_globals(models_[start.model]) &&
                          std::ranges::count_if(models_, walk_uses_globals) > 1;
    std::vector<bool> offered =
        anywhere ? reached_states(Ways::all) : std::vector<bool>(chart_.states.size());
    for (const auto& [id, own] : nodes_[start.model]) offered[own.state] = false;
    offered[initial_] = true;
    for (std::uint32_t from = 1; from < offered.size(); ++from) {
      if (offered[from]) offer_start(start, from, listed);
    }
  }

  // An edge with no source, unless it is the first start, leaves the root and is no input.
  void add(Offer offer) {
    auto& [transition, input] = offer;
    transition.events = {chart_.events.intern(std::to_string(chart_.events.size()))};
    input.event = transition.events[0];
    if (transition.source != Statechart::kRoot) chart_.inputs.push_back(input);
    const std::set<std::string> distinct(transition.requirements.begin(),
                                         transition.requirements.end());
    transition.requirements.assign(distinct.upper_bound(""), distinct.end());
    if (starts_.size() > 1) leaving_[transition.source].push_back(inputs_.size());
    inputs_.push_back(std::move(input));
    chart_.transitions.push_back(std::move(transition));
  }

  WalkerModels models_;
  const LoadOptions& options_;
  Statechart chart_;
  WalkerProject project_;
  std::vector<std::map<std::string, Node>> nodes_;  // by model and id
  std::map<std::string, std::vector<Node*>> shared_;
  std::map<std::string, std::set<std::uint32_t>> vertex_name_users_;
  std::map<std::string, std::size_t> edge_name_uses_;
  std::vector<WalkerStart> starts_;
  std::uint32_t initial_ = Statechart::kRoot;
  std::map<const WalkerModel::Edge*, AddedEdge> start_edges_;
  std::vector<Statechart::Input> inputs_;                        // by transition
  std::map<std::uint32_t, std::vector<std::uint32_t>> leaving_;  // transitions, by state
  std::vector<Offer> copies_;                                    // which must come last
  std::vector<std::string> blocked_;
  std::set<std::string> settable_, overridden_;
};

}  // namespace

Statechart join_walker_models(WalkerModels models, const std::string& file,
                              const LoadOptions& options) {
  return WalkerJoiner(std::move(models), file, options).join();
}

}  // namespace trawl
