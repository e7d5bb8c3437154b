#include "engine/interface/wiring.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/model/short_names.hpp"
#include "engine/model/timing.hpp"

namespace trawl {
namespace {

using Field = Interface::Field;
using Message = Interface::Message;

std::string message_name(const Message& message, const std::string& step) {
  if (!message.name.empty()) return message.name;
  const std::optional<ShortNames> shorter = short_names_of(step);
  return shorter ? std::string(shorter->own) : step;
}

std::vector<std::uint32_t> triggers_of(const Interface::Steps& steps, const Controls& controls) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t trigger = 0; trigger < controls.triggers().size(); ++trigger) {
    if (std::ranges::count(steps.names, controls.triggers()[trigger].name) > 0)
      found.push_back(trigger);
  }
  return found;
}

void narrow(Operation::Parameter& parameter, const Field& field, const Location& where) {
  Domain& domain = parameter.domain;
  const auto refuse = [&](std::string_view cause) {
    throw InputError(where, fmt::format("the parameter '{}' {}", field.name, cause));
  };
  parameter.is_narrowed = field.low || field.high || !field.values.empty();
  if (!field.values.empty()) {
    const auto values = Datum::parse(field.values).get<std::vector<Datum>>();
    for (const Datum& value : values) {
      if (domain.is_bounded && !domain.contains(value))
        refuse(fmt::format("cannot have the value {} in the model", datum_text(value)));
    }
    domain = {.kind = Domain::Kind::choice, .values = values, .name = domain.name};
  }
  if (!field.low && !field.high) return;
  if (domain.kind < Domain::Kind::integer || domain.kind > Domain::Kind::list)
    refuse("is no number, text or list, so it takes no min or max");
  if (domain.is_bounded && (field.low.value_or(domain.low) < domain.low ||
                            field.high.value_or(domain.high) > domain.high))
    refuse(fmt::format("goes only from {} to {} in the model", domain.low, domain.high));
  domain.is_bounded |= field.high.has_value() && (field.low || domain.low == 0);
  domain.low = field.low.value_or(domain.low);
  domain.high = field.high.value_or(domain.high);
  if (domain.low > domain.high) refuse("has no value from its min to its max");
}

// Without a list, they are the variables that the model leaves free.
void add_parameters(Operation& operation, const Message& command, Controls& controls) {
  std::vector<Field> fields = command.fields.value_or(std::vector<Field>());
  for (const std::uint32_t trigger : operation.triggers) {
    for (const Trigger::Variable& variable : controls.triggers()[trigger].variables) {
      const std::string& name = variable.domain.name;
      if (!command.fields && variable.is_free &&
          std::ranges::count(fields, name, &Field::name) == 0)
        fields.push_back({name, name});
    }
  }
  operation.parameters.clear();
  for (const Field& field : fields) {
    std::optional<Operation::Parameter> parameter;
    for (const std::uint32_t trigger : operation.triggers) {
      const Trigger::Variable* variable = controls.triggers()[trigger].variable(field.source);
      if (variable == nullptr) continue;
      if (!parameter) parameter = {variable->domain, field.source};
      parameter->is_free |= variable->is_free;
      controls.show(trigger, field.source);
    }
    if (!parameter) continue;
    parameter->domain.name = field.name;
    narrow(*parameter, field, command.steps.where);
    operation.parameters.push_back(std::move(*parameter));
  }
}

void add_operations(Wiring& wiring, const Interface& interface, Controls& controls,
                    bool has_clock) {
  std::vector<Message> commands = interface.commands;
  if (commands.empty()) {
    for (const Trigger& trigger : controls.triggers()) {
      if (!trigger.is_expiry || !has_clock)
        commands.push_back({trigger.name, {.names = {trigger.name}}});
    }
  }
  for (const Message& command : commands) {
    for (const std::string& step : command.steps.names) {
      const std::string name = message_name(command, step);
      auto operation = std::ranges::find(wiring.operations, name, &Operation::name);
      if (operation == wiring.operations.end())
        operation = wiring.operations.insert(operation, {name});
      for (const std::uint32_t trigger : triggers_of({.names = {step}}, controls))
        operation->triggers.push_back(trigger);
      add_parameters(*operation, command, controls);
    }
  }
  if (!interface.has_waits()) return;
  if (std::ranges::count(wiring.operations, Interface::kWait, &Operation::name) > 0)
    throw InputError(interface.where, "the command 'wait' is trawl's own; give yours another name");
  Operation& wait =
      wiring.operations.emplace_back(Operation{.name = Interface::kWait, .is_wait = true});
  if (interface.clock) {
    wait.parameters.push_back({{.kind = Domain::Kind::integer,
                                .high = 1e12,
                                .name = Interface::kWaitTime,
                                .is_bounded = false},
                               "",
                               true});
  }
}

void add_signals(Wiring& wiring, const std::vector<Message>& messages, bool are_events,
                 Controls& controls, bool are_sent) {
  for (const Message& message : messages) {
    for (const std::string& step : message.steps.names) {
      const Wiring::Signal signal{step, are_events ? message_name(message, step) : "",
                                  message.fields};
      if (are_sent) {
        wiring.sent.push_back(signal);
        continue;
      }
      for (const std::uint32_t trigger : triggers_of({.names = {step}}, controls)) {
        wiring.wires[trigger].signals.push_back(signal);
        for (const Field& field : message.fields.value_or(std::vector<Field>()))
          controls.show(trigger, field.source);
      }
    }
  }
}

// The system's value can be followed only if the same answer tells it.
void find_made_up(Wiring& wiring, std::uint32_t id, const Trigger& trigger,
                  const Interface& interface) {
  for (const Trigger::Variable& variable : trigger.variables) {
    const std::string& name = variable.domain.name;
    const auto is_given = [&](const Operation& operation) {
      return std::ranges::count(operation.triggers, id) > 0 &&
             std::ranges::count(operation.parameters, name, &Operation::Parameter::variable) > 0;
    };
    const auto is_told = [&](const Wiring::Signal& signal) {
      return signal.fields && std::ranges::any_of(*signal.fields, [&](const Field& field) {
               return field.source == name && field.path.empty();
             });
    };
    if (!variable.is_open || std::ranges::any_of(wiring.operations, is_given)) continue;
    if (std::ranges::none_of(wiring.wires[id].signals, is_told)) {
      throw InputError(
          interface.where,
          fmt::format("'{}' of '{}' has too many values to try; make it a parameter, or a field of "
                      "the step's reply or event if the system makes it up",
                      name, trigger.name));
    }
    wiring.wires[id].made_up.push_back(variable.domain);
  }
}

}  // namespace

Wiring::Wiring(const Interface& interface, const Outline& outline, Controls& controls)
    : wires(controls.triggers().size()) {
  const bool is_net = outline.has_places(), times_chart = interface.clock && has_timers(outline);
  add_operations(*this, interface, controls, times_chart);
  add_signals(*this, interface.events.value_or(std::vector<Message>()), true, controls, !is_net);
  add_signals(*this, interface.replies, false, controls, !is_net);
  for (const Interface::Steps& steps : interface.optional) {
    for (const std::uint32_t trigger : triggers_of(steps, controls)) optional.push_back({trigger});
  }
  for (std::uint32_t id = 0; id < wires.size(); ++id) {
    const Trigger& trigger = controls.triggers()[id];
    const auto has_it = [&](const Operation& operation) {
      return std::ranges::count(operation.triggers, id) > 0;
    };
    const bool is_named = std::ranges::any_of(operations, has_it) ||
                          std::ranges::count(optional, id, &Stimulus::trigger) > 0;
    if (is_net && !is_named) hidden.push_back({id});
    if (times_chart && trigger.is_expiry) expiries.push_back({id});
    if (is_net) find_made_up(*this, id, trigger, interface);
  }
  for (const Interface::Observation& asked : interface.observed) {
    Observation& one = observed.emplace_back(Observation{asked});
    for (const std::string& name : asked.parts)
      one.parts.push_back(std::ranges::find(outline.parts, name, &Part::name) -
                          outline.parts.begin());
  }
}

Wiring::Wiring(const Roles& roles, Controls& controls) : wires(controls.triggers().size()) {
  for (std::uint32_t id = 0; id < wires.size(); ++id) {
    const Trigger& trigger = controls.triggers()[id];
    if (roles.marked()) hidden.push_back({id});
    const auto is_input = [&](std::uint32_t transition) {
      return roles.of(transition) == Role::input;
    };
    if (roles.marked() && !trigger.transitions.empty() &&
        std::ranges::none_of(trigger.transitions, is_input))
      continue;
    Operation& operation =
        operations.emplace_back(Operation{.name = trigger.name, .triggers = {id}});
    for (const Trigger::Variable& variable : trigger.variables) {
      if (!variable.is_free) continue;
      operation.parameters.push_back({variable.domain, variable.domain.name, true});
      controls.show(id, variable.domain.name);
    }
  }
}

}  // namespace trawl
