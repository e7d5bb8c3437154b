#include "formats/interface.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "engine/interface/interfaced_model.hpp"
#include "engine/model/relative_time.hpp"
#include "engine/model/short_names.hpp"
#include "engine/model/timing.hpp"
#include "engine/models/chart/statechart.hpp"
#include "engine/models/coloured/waiting_tester.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/transition_patterns.hpp"

namespace trawl {
namespace {

// Some names, as the transitions of an outline, so that they take the same patterns.
Outline as_transitions(const std::set<std::string>& names) {
  Outline outline;
  for (const std::string& name : names) outline.transitions.push_back({name});
  return outline;
}

std::vector<std::uint32_t> instances_called(const Outline& outline, std::string_view name) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t id = 0; id < outline.transitions.size(); ++id) {
    const std::optional<ShortNames> shorter = short_names_of(outline.transitions[id].name);
    if (shorter && shorter->without_instance == name) found.push_back(id);
  }
  return found;
}

std::vector<std::uint32_t> look_up(Interface::Steps& steps, const Outline& outline) try {
  const std::vector<std::uint32_t> found = steps.is_drawn_name
                                               ? instances_called(outline, steps.pattern)
                                               : transitions_matching(outline, steps.pattern);
  for (const std::uint32_t id : found) steps.names.push_back(outline.transitions[id].name);
  return found;
} catch (const InputError& error) {
  throw InputError(steps.where, error.what());
}

std::set<std::string> sent_events(const Model& model) {
  std::set<std::string> names;
  if (const Statechart* chart = chart_of(model)) {
    for_each_action(*chart, [&](const Statechart::Action& action) {
      if (const auto* send = std::get_if<Statechart::Send>(&action)) names.insert(send->name);
    });
  }
  return names;
}

void require_variables(const Interface::Message& message, const Controls& controls) {
  std::vector<std::string> known;
  for (const Trigger& trigger : controls.triggers()) {
    if (std::ranges::count(message.steps.names, trigger.name) == 0) continue;
    for (const Trigger::Variable& variable : trigger.variables)
      known.push_back(variable.domain.name);
  }
  for (const Interface::Field& field : message.fields.value_or(std::vector<Interface::Field>())) {
    if (std::ranges::count(known, field.source) > 0) continue;
    throw InputError(message.steps.where,
                     fmt::format("'{}' has no variable '{}'{}", message.steps.pattern, field.source,
                                 suggestion(field.source, known)));
  }
}

void look_up(Interface::Observation& observation, const Outline& outline) try {
  for (const std::string& name :
       observation.one_of.empty() ? std::vector{observation.field.source} : observation.one_of) {
    const std::vector<std::uint32_t> found = parts_matching(outline, name);
    if (found.size() > 1) {
      throw InputError(fmt::format("'{}' can mean '{}' or '{}'; give the full name", name,
                                   outline.parts[found[0]].name, outline.parts[found[1]].name));
    }
    observation.parts.push_back(outline.parts[found.at(0)].name);
  }
} catch (const InputError& error) {
  throw InputError(observation.where, error.what());
}

void require_fitting(const Interface& interface, const Model& model, const Controls& controls) {
  const Outline& outline = model.outline();
  const auto refuse_if = [&](bool unfit, std::string_view cause) {
    if (unfit) throw InputError(interface.where, std::string(cause));
  };
  refuse_if(!outline.own_roles.empty() || outline.outputs_are_cubes || controls.triggers().empty(),
            "an interface needs a net, a chart, or a machine with plain inputs and outputs");
  refuse_if(outline.has_places() && interface.commands.empty(),
            "the interface of a net must list its commands");
  refuse_if(model.waiting_time() && !interface.clock,
            fmt::format("the net is timed, so its interface needs a clock, such as clock = "
                        "\"virtual\"; {} ignore leaves the time out",
                        spelled(Setting::time_mode)));
  for (std::uint32_t id = 0;
       interface.clock && interface.clock->is_real && id < controls.triggers().size(); ++id) {
    refuse_if(controls.reads_clock(id),
              fmt::format("'{}' reads time() to decide, and a real clock cannot say when that "
                          "changes; let a token with a delay decide",
                          controls.triggers()[id].name));
  }
}

ModelPtr in_relative_time(const ModelPtr& model) {
  const auto* timed = dynamic_cast<const RelativeTime*>(model.get());
  const ModelPtr relative = timed != nullptr ? timed->with_relative_time() : nullptr;
  return relative ? relative : model;
}

// An endless wait would make the net infinite in absolute time.
ModelPtr with_patient_inputs(const ModelPtr& model, Interface interface,
                             const LoadOptions& options) {
  if (!interface.clock || !model->waiting_time()) return model;
  std::vector<std::uint32_t> patient;
  for (Interface::Steps& steps : interface.optional)
    std::ranges::copy(look_up(steps, model->outline()), std::back_inserter(patient));
  for (Interface::Message& command : interface.commands)
    std::ranges::copy(look_up(command.steps, model->outline()), std::back_inserter(patient));
  const ModelPtr waiting = coloured::with_waiting_tester(*model, std::move(patient));
  if (!waiting) return model;
  return options.restrictions.horizon.empty() ? in_relative_time(waiting) : waiting;
}

}  // namespace

Interface::Field field_at(std::string name, const std::string& source) {
  Interface::Field field{std::move(name)};
  for (const std::string_view piece : pieces_of(source, ".")) field.path.emplace_back(piece);
  if (field.path.empty()) return field;
  field.source = field.path[0];
  const bool lists = field.source.ends_with("[]");
  if (lists) field.source.resize(field.source.size() - 2);
  lists ? void(field.path[0] = "[]") : void(field.path.erase(field.path.begin()));
  return field;
}

ModelPtr through_interface(const ModelPtr& loaded, const LoadOptions& options) {
  if (!options.for_tests) return with_patient_inputs(loaded, *options.interface, options);
  const auto interface = std::make_shared<Interface>(*options.interface);
  if (!options.restrictions.horizon.empty())
    throw InputError(interface->where, fmt::format("tests through an interface take no {}",
                                                   spelled(Setting::horizon)));
  const ModelPtr model = in_relative_time(loaded);
  const std::unique_ptr<Controls> controls = controls_of(model);
  require_fitting(*interface, *model, *controls);
  const bool is_net = model->outline().has_places();
  std::set<std::string> names;
  for (const Trigger& trigger : controls->triggers()) names.insert(trigger.name);
  const Outline triggers = is_net ? model->outline() : as_transitions(names);
  const Outline signals = is_net ? triggers : as_transitions(sent_events(*model));
  for (Interface::Message& command : interface->commands) {
    look_up(command.steps, triggers);
    require_variables(command, *controls);
  }
  std::vector<Interface::Message> none;
  for (auto* messages : {&interface->replies, interface->events ? &*interface->events : &none}) {
    for (Interface::Message& message : *messages) {
      look_up(message.steps, signals);
      if (is_net) require_variables(message, *controls);
    }
  }
  for (Interface::Steps& steps : interface->optional) look_up(steps, triggers);
  for (Interface::Observation& observation : interface->observed)
    look_up(observation, model->outline());
  return interfaced(model, interface);
}

}  // namespace trawl
