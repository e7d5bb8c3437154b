#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "engine/models/chart/addresses.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/chart_inputs.hpp"
#include "formats/machine/readers.hpp"
#include "formats/machine/scxml_content.hpp"
#include "formats/machine/scxml_expressions.hpp"
#include "formats/machine/scxml_invoke.hpp"
#include "formats/machine/scxml_syntax.hpp"

namespace trawl {
namespace {

// "a.b.*" and "a.b." mean the same as "a.b".
std::vector<std::string_view> descriptors_of(pugi::xml_node transition) {
  std::vector<std::string_view> descriptors = words_of(transition.attribute("event").value());
  for (std::string_view& descriptor : descriptors) {
    if (descriptor.ends_with(".*")) descriptor.remove_suffix(1);
    if (descriptor.ends_with('.')) descriptor.remove_suffix(1);
    if (descriptor.empty()) descriptor = "*";
  }
  return descriptors;
}

// Passes on the first warning about each element.
auto warning_once(const LoadOptions& options) {
  struct Warned {
    std::mutex mutex;
    std::set<std::pair<std::size_t, std::string>> elements;
  };
  return [warn = options.warn, warned = std::make_shared<Warned>()](const Location& where,
                                                                    std::string_view cause) {
    const std::scoped_lock lock(warned->mutex);
    if (warned->elements.emplace(where.line, where.element).second) {
      warn(InputError(where, std::string(cause)).what());
    }
  };
}

class ScxmlReader {
 public:
  ScxmlReader(const std::filesystem::path& path, const LoadOptions& options)
      : xml_(path), options_(options), overrides_(options.overrides), chart_(path.string()) {}

  Statechart read() {
    if (!is_element(xml_.root(), "scxml")) xml_.fail(xml_.root(), "expected <scxml>");
    chart_.ignores_delays = options_.time == TimeMode::ignore;
    chart_.leaves_parallel = true;
    chart_.error_event = kExecutionError;
    chart_.warn = warning_once(options_);
    for (const std::string& name : options_.host) {
      if (!name.empty()) chart_.host.intern(name);
    }
    check_attributes(xml_, options_);
    declare_children(Statechart::kRoot);
    if (chart_.states.size() == 1) xml_.fail(xml_.root(), "the chart has no states");
    list_refinements();
    for (std::uint32_t state = 0; state < chart_.states.size(); ++state) read_state(state);
    std::ranges::move(top_scripts_, std::back_inserter(chart_.set_up));
    std::ranges::for_each(syntax_errors(chart_.scripts, chart_.dialect), options_.warn);
    add_inputs(chart_, overrides_, options_);
    if (!overrides_.empty()) {
      const std::string& name = overrides_.begin()->first;
      throw InputError({chart_.file}, fmt::format("there is no <data> '{}' to set{}", name,
                                                  suggestion(name, chart_.declared)));
    }
    return std::move(chart_);
  }

 private:
  using Kind = Statechart::State::Kind;

  std::optional<Kind> kind_of(pugi::xml_node node) const {
    if (is_foreign(node)) return std::nullopt;
    if (is_element(node, "state")) return Kind::plain;
    if (is_element(node, "parallel")) return Kind::parallel;
    if (is_element(node, "final")) return Kind::final;
    if (!is_element(node, "history")) return std::nullopt;
    return one_of(xml_, node, "type", {"shallow", "deep"}) == "deep" ? Kind::deep_history
                                                                     : Kind::shallow_history;
  }

  // The first pass, which finds the names of the states, events and invocations.
  void declare_children(std::uint32_t parent) {
    const Kind outer = chart_.states[parent].kind;
    for (const pugi::xml_node node : elements_of(nodes_[parent])) {
      if (is_element(node, "transition") && !is_foreign(node)) {
        for (const std::string_view descriptor : descriptors_of(node))
          chart_.events.intern(descriptor);
      }
      if (is_element(node, "invoke") && !is_foreign(node)) {
        if (parent == Statechart::kRoot || outer > Kind::parallel) refuse_element(xml_, node);
        declare_invocation(xml_, node, parent, chart_, expressions_);
      }
      const auto kind = kind_of(node);
      if (!kind) continue;
      if (outer > Kind::parallel || (outer == Kind::parallel && kind == Kind::final))
        refuse_element(xml_, node);
      const std::uint32_t id = chart_.states.size();
      const std::string_view name = attribute_of(node, "id");
      if (chart_.state_names.intern(name.empty() ? fmt::format("{}#{}", local_name(node), id)
                                                 : name) != id) {
        xml_.fail(node, "another state has this id");
      }
      chart_.states.push_back({*kind, parent});
      nodes_.push_back(node);
      declare_children(id);
    }
  }

  // The events that take the name, most particular first.
  std::vector<std::uint32_t> events_matching(std::string_view name) const {
    std::vector<std::uint32_t> events;
    while (const auto event = chart_.event_for(name)) {
      events.push_back(*event);
      name = chart_.events[*event];
      if (name == "*") break;
      name = name.find('.') == name.npos ? "*" : name.substr(0, name.rfind('.'));
    }
    return events;
  }

  void list_refinements() {
    refinements_.resize(chart_.events.size());
    for (std::uint32_t event = 0; event < chart_.events.size(); ++event) {
      for (const std::uint32_t wider : events_matching(chart_.events[event]))
        refinements_[wider].push_back(event);
    }
  }

  void read_state(std::uint32_t id) {
    Statechart::State& state = chart_.states[id];
    if (state.is_history()) return read_history(id);
    const bool root = id == Statechart::kRoot;
    state.initial = targets(nodes_[id], "initial");
    auto invocation = state.invocations.begin();
    for (const pugi::xml_node node : elements_of(nodes_[id])) {
      if (is_foreign(node) || kind_of(node)) continue;
      if (is_element(node, "datamodel")) {
        read_data(node, id);
      } else if (is_element(node, "invoke")) {
        chart_.invocations[*invocation++].finalize =
            read_finalize(xml_, node, content_, expressions_);
      } else if (is_element(node, "initial")) {
        read_default(node, state);
      } else if (root && is_element(node, "script")) {
        content_.add(node, top_scripts_.emplace_back());
      } else if (!root && is_element(node, "transition")) {
        read_transition(node, id);
      } else if (!root && (is_element(node, "onentry") || is_element(node, "onexit"))) {
        Statechart::Block block = content_.block(node);
        if (!block.empty())
          (is_element(node, "onentry") ? state.on_entry : state.on_exit)
              .push_back(std::move(block));
      } else if (state.kind == Kind::final && is_element(node, "donedata")) {
        state.done_data = expressions_.done_data(node);
      } else {
        refuse_element(xml_, node);
      }
    }
    if (state.initial.empty()) state.initial = first_child(id);
    require_below(id, id);
  }

  std::vector<std::uint32_t> first_child(std::uint32_t id) const {
    for (std::uint32_t child = id + 1;
         child < chart_.states.size() && chart_.states[child].parent == id; ++child) {
      if (!chart_.states[child].is_history()) return {child};
    }
    return {};
  }

  void read_history(std::uint32_t id) {
    Statechart::State& history = chart_.states[id];
    if (history.parent == Statechart::kRoot || first_child(history.parent).empty()) {
      xml_.fail(nodes_[id], "a history belongs in a state that holds other states");
    }
    read_default(nodes_[id], history);
    const auto is_own_history = [&](std::uint32_t target) {
      return chart_.states[target].is_history() && chart_.states[target].parent == history.parent;
    };
    if (std::ranges::any_of(history.initial, is_own_history)) {
      xml_.fail(nodes_[id], "a history cannot lead to a history of the same state");
    }
    if (history.initial.empty()) history.initial = chart_.states[history.parent].initial;
    if (std::ranges::any_of(history.initial, is_own_history))
      history.initial = first_child(history.parent);
    require_below(id, history.parent);
  }

  void read_default(pugi::xml_node holder, Statechart::State& state) {
    for (const pugi::xml_node node : elements_of(holder)) {
      if (is_foreign(node)) continue;
      if (!is_element(node, "transition") || !state.initial.empty()) refuse_element(xml_, node);
      if (!attribute_of(node, "cond").empty() || !attribute_of(node, "event").empty()) {
        xml_.fail(node, "a default transition has no event or condition");
      }
      state.initial = targets(node, "target");
      state.on_initial = content_.block(node);
    }
  }

  void require_below(std::uint32_t id, std::uint32_t ancestor) const {
    for (const std::uint32_t target : chart_.states[id].initial) {
      if (target != ancestor && common_ancestor(target, ancestor) == ancestor) continue;
      xml_.fail(nodes_[id], fmt::format("its default '{}' is not inside the state",
                                        chart_.state_names[target]));
    }
  }

  std::uint32_t common_ancestor(std::uint32_t one, std::uint32_t other) const {
    while (one != other) {
      std::uint32_t& later = one > other ? one : other;
      later = chart_.states[later].parent;
    }
    return one;
  }

  std::vector<std::uint32_t> targets(pugi::xml_node node, const char* attribute) const {
    const auto place = [&](std::uint32_t id) {
      return chart_.states[id].is_history() ? chart_.states[id].parent : id;
    };
    std::vector<std::uint32_t> ids;
    for (const std::string_view name : words_of(attribute_of(node, attribute))) {
      const TextId id = chart_.state_names.find(name);
      if (id == kNoText) xml_.fail(node, fmt::format("there is no state '{}'", name));
      for (const std::uint32_t other : ids) {
        const std::uint32_t fork = common_ancestor(place(id), place(other));
        if (chart_.states[fork].kind == Kind::parallel && fork != place(id) && fork != place(other))
          continue;
        xml_.fail(node,
                  fmt::format("'{}' and '{}' are not in different regions of a parallel state",
                              chart_.state_names[other], name));
      }
      ids.push_back(id);
    }
    return ids;
  }

  void read_transition(pugi::xml_node node, std::uint32_t source) {
    Statechart::Transition transition{
        .source = source,
        .guard = expressions_.condition(node),
        .targets = targets(node, "target"),
        .internal = one_of(xml_, node, "type", {"external", "internal"}) == "internal",
        .actions = content_.block(node)};
    const auto descriptors = descriptors_of(node);
    for (const std::string_view descriptor : descriptors) {
      std::ranges::copy(refinements_[chart_.events.intern(descriptor)],
                        std::back_inserter(transition.events));
    }
    std::ranges::sort(transition.events);
    transition.name =
        fmt::format("{} -{}{}{}", chart_.state_names[source], fmt::join(descriptors, " "),
                    transition.targets.empty() ? "" : "-> ",
                    fmt::join(words_of(attribute_of(node, "target")), " "));
    chart_.transitions.push_back(std::move(transition));
  }

  void read_data(pugi::xml_node datamodel, std::uint32_t id) {
    const bool late = one_of(xml_, xml_.root(), "binding", {"early", "late"}) == "late" &&
                      id != Statechart::kRoot;
    for (const pugi::xml_node node : elements_of(datamodel)) {
      if (is_foreign(node)) continue;
      if (!is_element(node, "data")) refuse_element(xml_, node);
      const std::string name = chart_.declared.emplace_back(xml_.required(node, "id"));
      const auto given = overrides_.extract(name);
      const std::string text = name + " = " + (given ? given.mapped() : expressions_.value(node));
      const Statechart::Run run{
          expressions_.script(node, text, ScriptUse::action, ScriptRole::declaration),
          !given.empty()};
      Statechart::State& state = chart_.states[id];
      (late ? state.on_first_entry : chart_.set_up).push_back({run});
      if (late) state.entered_mark = chart_.marks.intern("bound." + chart_.state_names[id]);
    }
  }

  XmlFile xml_;
  const LoadOptions& options_;
  std::map<std::string, std::string> overrides_;  // those not yet used
  Statechart chart_;
  ScxmlExpressions expressions_{xml_, chart_, options_};
  ScxmlContent content_{xml_, chart_, expressions_};
  std::vector<pugi::xml_node> nodes_{xml_.root()};       // by state
  std::vector<std::vector<std::uint32_t>> refinements_;  // by event: those that it takes
  std::vector<Statechart::Block> top_scripts_;
};

}  // namespace

Statechart read_scxml(const std::filesystem::path& path, const LoadOptions& options) {
  return ScxmlReader(path, options).read();
}

}  // namespace trawl
