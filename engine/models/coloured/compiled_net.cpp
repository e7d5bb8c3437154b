#include "engine/models/coloured/compiled_net.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "engine/models/coloured/net_references.hpp"
#include "engine/models/coloured/parameters.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/sorted.hpp"
#include "engine/support/suggestion.hpp"

namespace trawl::coloured {
namespace {

using Kind = Net::Arc::Kind;

std::vector<std::string> settable_names(const Net& net, const ml::Program& program) {
  std::vector<std::string> names = program.settable_names();
  for (const Net::Place& place : net.places) {
    names.push_back(place.name);
    names.insert(names.end(), place.aliases.begin(), place.aliases.end());
  }
  return names;
}

void override_markings(Net& net, const Settings& settings, const ml::Program& program) {
  for (const auto& [name, text] : settings.overrides) {
    if (program.overrode(name)) continue;
    const Location where{.element = std::string(spelled(Setting::overrides)) + ' ' + name};
    const std::vector<std::uint32_t> named = places_called(net, name);
    if (named.empty()) {
      throw InputError(where, "the net has no `val` and no place of this name" +
                                  suggestion(name, settable_names(net, program)));
    }
    // The instances of one drawn place are set together.
    const Net::Place& first = net.places[named.front()];
    for (const std::uint32_t place : named) {
      const Net::Place& other = net.places[place];
      if (other.colours.where.element != first.colours.where.element) {
        throw InputError(where, fmt::format("this can mean \"{}\" or \"{}\"; give the full name",
                                            first.name, other.name));
      }
      net.places[place].initial = {text, where};
    }
  }
}

class NetCompiler {
 public:
  explicit NetCompiler(CompiledNet& net) : net_(net), program_(net.program) {}

  CompiledPlace compile(const Net::Place& source) {
    CompiledPlace place{&program_.colour_set(source.colours.text, source.colours.where)};
    place.timed = place.colours->timed && net_.settings.time != TimeMode::ignore;
    std::vector<ml::Expression> ignored;
    place.initial = tokens(source.initial, place, ignored);
    note_drawn_value(place.initial.effects, source.initial);
    return place;
  }

  CompiledTransition compile(const Net::Transition& source) {
    program_.end_own_variables();  // also those of a transition that has failed to compile
    CompiledTransition transition;
    for (const auto& [name, colours, example] : source.variables) {
      transition.variables.push_back(program_.begin_own_variable(
          name, colours.is_blank() ? program_.colours_of(example.text, example.where)
                                   : program_.colour_set(colours.text, colours.where)));
    }
    transition.guard = program_.compile_guard(source.guard.text, source.guard.where);
    if (transition.guard.is_computed_list) {
      throw InputError(source.guard.where,
                       "CPN Tools does not test a guard that computes a bool list; write its items "
                       "in brackets, or [List.all (fn b => b) (...)]");
    }
    transition.enabling_effects = note(transition.guard.effects, source.guard);
    for (const Net::Arc& arc : source.arcs) add_arc(arc, transition);
    transition.code =
        program_.compile_code(source.code.text, source.code.where, only_in_delays(transition));
    if (transition.code) note(transition.code->action.effects, source.code);
    transition.delay = program_.compile_delay(source.delay.text, source.delay.where);
    if (!source.priority.is_blank()) {
      transition.priority = program_.evaluate_integer(source.priority.text, source.priority.where);
    }
    find_writes(source, transition);
    for (auto* places : {&transition.required, &transition.reads, &transition.writes}) {
      sort_unique(*places);
    }
    find_variables(source, transition);
    if (net_.time == TimeMode::ignore && transition.delay) {
      transition.ignored_delays.push_back(*transition.delay);
      transition.delay.reset();  // its variables still count
    }
    if (transition.delay) note(transition.delay->effects, source.delay);
    program_.end_own_variables();
    transition.plan = plan_bindings(transition.inputs, transition.guard, transition.variables,
                                    program_, source.where, net_.settings.allows_open_variables);
    if (!transition.plan.open.empty())
      transition.samples = samples_of(net_, source.name, transition);
    return transition;
  }

 private:
  // The variables that no output needs for its tokens, and that are not the transition's own.
  ml::Variables only_in_delays(const CompiledTransition& transition) const {
    std::set<ml::VariableId> needed(transition.variables.begin(), transition.variables.end());
    for (const auto& [place, term] : transition.outputs) {
      needed.insert(term.value.untimed.begin(), term.value.untimed.end());
      if (term.count) needed.insert(term.count->variables.begin(), term.count->variables.end());
    }
    ml::Variables others;
    for (ml::VariableId id = 0; id < program_.variable_count(); ++id) {
      if (!needed.contains(id)) others.push_back(id);
    }
    return others;
  }

  // On a unit place, CPN Tools 4 takes an integer as a number of tokens.
  ml::Inscription tokens_or_count(const Text& text, const ml::ColourSet& colours) {
    try {
      return program_.compile_tokens(text.text, colours, text.where);
    } catch (const InputError& as_tokens) {
      if (colours.kind != ml::ColourSet::Kind::unit) throw;
      const std::size_t time = std::min(text.text.find('@'), text.text.size());
      try {
        return program_.compile_tokens(
            fmt::format("({})`(){}", text.text.substr(0, time), text.text.substr(time)), colours,
            text.where);
      } catch (const InputError&) {
        throw as_tokens;
      }
    }
  }

  ml::Inscription tokens(const Text& text, const CompiledPlace& place,
                         std::vector<ml::Expression>& ignored) {
    ml::Inscription inscription = tokens_or_count(text, *place.colours);
    if (!place.timed) {
      for (ml::Term& term : inscription.terms) {
        ignored.insert(ignored.end(), term.delays.begin(), term.delays.end());
        term.delays.clear();
      }
    }
    return inscription;
  }

  void note_drawn_value(ml::Effects effects, const Text& text) {
    if ((effects & ml::kDrawnValue) != 0 && !net_.uses_drawn_value) {
      net_.uses_drawn_value = text.where;
    }
  }

  ml::Effects note(ml::Effects effects, const Text& text) {
    note_drawn_value(effects, text);
    if ((effects & ml::kReadsTime) != 0 && net_.time == TimeMode::relative) {
      throw InputError(text.where, "it reads the clock, so time cannot be relative");
    }
    net_.effects |= effects;
    return effects;
  }

  void add_arc(const Net::Arc& arc, CompiledTransition& transition) {
    if (arc.kind != Kind::output && arc.kind != Kind::reset) transition.reads.push_back(arc.place);
    const CompiledPlace& place = net_.places[arc.place];
    if (arc.kind == Kind::inhibitor) {
      return (place.timed ? transition.timed_inhibitors : transition.inhibitors)
          .push_back(arc.place);
    }
    if (arc.kind == Kind::reset) return transition.resets.push_back(arc.place);

    Text text = arc.inscription;
    if (text.is_blank()) {
      if (place.colours->kind != ml::ColourSet::Kind::unit) {
        throw InputError(text.where, "the arc has no inscription");
      }
      text.text = "()";
    }
    const ml::Inscription inscription = tokens(text, place, transition.ignored_delays);
    note(inscription.effects, text);
    // One such text can give other tokens than it takes.
    constexpr ml::Effects kUnsteady = ml::kDraws | ml::kAssigns | ml::kReadsReference;
    if ((inscription.effects & kUnsteady) != 0) transition.writes.push_back(arc.place);
    for (const ml::Term& term : inscription.terms) {
      if (arc.kind != Kind::input) transition.outputs.push_back({arc.place, term});
      if (arc.kind == Kind::output) continue;
      transition.inputs.push_back({arc.place, term});
      transition.enabling_effects |= inscription.effects;
      if (term.shape == ml::Term::Shape::token && (!term.count || term.copies > 0)) {
        transition.required.push_back(arc.place);
      }
    }
  }

  // A place that gets back just what it gave is only read.
  void find_writes(const Net::Transition& source, CompiledTransition& transition) const {
    std::map<std::pair<std::uint32_t, std::string_view>, int> balance;
    for (const Net::Arc& arc : source.arcs) {
      if (arc.kind == Kind::inhibitor) continue;
      if (arc.kind == Kind::reset || net_.places[arc.place].timed) {
        transition.writes.push_back(arc.place);
      } else if (arc.kind != Kind::both) {
        balance[{arc.place, arc.inscription.text}] += arc.kind == Kind::input ? -1 : 1;
      }
    }
    for (const auto& [arc, surplus] : balance) {
      if (surplus != 0) transition.writes.push_back(arc.first);
    }
  }

  void find_variables(const Net::Transition& source, CompiledTransition& transition) const {
    std::set<ml::VariableId> variables(transition.variables.begin(), transition.variables.end());
    const auto add = [&](const ml::Variables& more) { variables.insert(more.begin(), more.end()); };
    for (const ArcTerm& output : transition.outputs) add(output.term.variables);
    if (transition.delay) add(transition.delay->variables);
    const auto results = transition.code ? transition.code->outputs : ml::Variables{};
    for (const ml::VariableId result : results) variables.erase(result);
    for (const ArcTerm& input : transition.inputs) add(input.term.variables);
    add(transition.guard.variables);
    if (transition.code) add(transition.code->inputs);
    if (transition.code) add(transition.code->action.variables);
    for (const ml::VariableId result : results) {
      if (!variables.contains(result)) continue;
      throw InputError(source.code.where,
                       fmt::format("its output '{}' is also used by an input arc, the guard or the "
                                   "code segment's own input",
                                   program_.variable(result).name));
    }
    transition.variables.assign(variables.begin(), variables.end());
    std::ranges::sort(transition.variables, {},
                      [&](ml::VariableId id) { return program_.variable(id).name; });
  }

  CompiledNet& net_;
  ml::Program& program_;
};

}  // namespace

ml::Program declare(const Net& net, const Settings& settings) {
  ml::Program program({settings.overrides, settings.read_file, net.real_time, settings.seed,
                       settings.note_branches, settings.narrow_integers,
                       settings.time == TimeMode::ignore, settings.note_written});
  for (const Text& declaration : net.declarations) {
    program.declare(declaration.text, declaration.where);
  }
  return program;
}

Settings settings_to_rebuild(const CompiledNet& net) {
  Settings settings = net.settings;
  std::erase_if(settings.overrides,
                [&](const auto& set) { return !net.program.overrode(set.first); });
  settings.warn = Settings().warn;
  return settings;
}

CutOff cut_off_in(const CompiledNet& net) {
  std::vector<bool> marked, fires(net.source.transitions.size());
  for (const CompiledPlace& place : net.places) marked.push_back(!place.initial.terms.empty());
  const auto is_marked = [&](std::uint32_t place) -> bool { return marked[place]; };
  for (bool grown = true; std::exchange(grown, false);) {
    for (std::uint32_t id = 0; id < fires.size(); ++id) {
      if (fires[id] || !std::ranges::all_of(net.transitions[id].required, is_marked)) continue;
      fires[id] = grown = true;
      for (const ArcTerm& output : net.transitions[id].outputs) marked[output.place] = true;
    }
  }
  CutOff cut;
  for (std::uint32_t id = 0; id < fires.size(); ++id) {
    if (!fires[id]) cut.transitions.push_back(id);
  }
  for (std::uint32_t place = 0; place < marked.size(); ++place) {
    if (!marked[place]) cut.parts.push_back(place);
  }
  return cut;
}

std::vector<std::uint32_t> places_called(const Net& net, std::string_view name) {
  std::vector<std::uint32_t> named;
  for (std::uint32_t i = 0; i < net.places.size(); ++i) {
    if (net.places[i].name == name) return {i};
    if (std::ranges::count(net.places[i].aliases, name) > 0) named.push_back(i);
  }
  return named;
}

CompiledNet::CompiledNet(Net description, Settings chosen)
    : source(std::move(description)),
      settings(std::move(chosen)),
      program(declare(source, settings)) {
  override_markings(source, settings, program);
  NetCompiler compiler(*this);
  for (const Net::Place& place : source.places) {
    places.push_back(compiler.compile(place));
    if (places.back().timed) time = settings.time;
  }
  std::map<std::int64_t, std::vector<std::uint32_t>> by_priority;
  for (std::uint32_t i = 0; i < source.transitions.size(); ++i) {
    transitions.push_back(compiler.compile(source.transitions[i]));
    if (i != source.waiting) by_priority[transitions.back().priority].push_back(i);
  }
  for (auto& [priority, members] : by_priority) priority_classes.push_back(std::move(members));
  store_references(*this);
  for (const std::string& fault : program.faults()) {
    settings.warn(fault + " (this declaration is left out)");
  }
}

bool CompiledNet::has_open_variables() const {
  return std::ranges::any_of(transitions, [](auto& one) { return !one.plan.open.empty(); });
}

const ml::ReferenceUse& CompiledNet::use_of(const ml::Expression& expression) const {
  static const ml::ReferenceUse kNone;
  const auto found = reference_uses.find(expression.function.bits());
  return found == reference_uses.end() ? kNone : found->second;
}

std::uint32_t CompiledNet::add_spare(Net::Transition transition) {
  auto before = std::tuple(effects, uses_drawn_value);
  try {
    CompiledTransition spare = NetCompiler(*this).compile(transition);
    const auto original =
        std::ranges::find(source.transitions, transition.name, &Net::Transition::name);
    const bool is_replacement = original != source.transitions.end();
    if (!std::ranges::includes(is_replacement
                                   ? transitions[original - source.transitions.begin()].plan.open
                                   : ml::Variables(),
                               spare.plan.open))
      throw InputError(transition.where, "it leaves a further variable unbound");
    transitions.push_back(std::move(spare));
  } catch (const InputError&) {
    std::tie(effects, uses_drawn_value) = std::move(before);
    throw;
  }
  note_references(*this, transitions.back());
  source.transitions.push_back(std::move(transition));
  return transitions.size() - 1;
}

}  // namespace trawl::coloured
