#include "engine/interface/responder.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/made_up_values.hpp"
#include "engine/model/named_input.hpp"
#include "engine/model/timing.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/job.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

void add_all(std::vector<std::uint32_t>& sorted, const std::vector<std::uint32_t>& more) {
  for (const std::uint32_t one : more) insert_sorted(sorted, one);
}

}  // namespace

Responder::Responder(ModelPtr model, std::shared_ptr<const Interface> interface)
    : model_(std::move(model)),
      interface_(std::move(interface)),
      controls_(controls_of(model_)),
      wiring_(*interface_, model_->outline(), *controls_),
      time_(interface_.get(), model_->outline(), *controls_),
      observer_(std::in_place, *interface_, wiring_, *model_, *controls_),
      initial_(initial_state()) {
  const auto reads_clock = [&](const Stimulus& one) { return controls_->reads_clock(one.trigger); };
  polls_clock_ = std::ranges::any_of(wiring_.hidden, reads_clock);
  makes_up_values_ =
      std::ranges::any_of(wiring_.wires, [](auto& wire) { return !wire.made_up.empty(); });
  if (interface_->clock)
    margin_ = static_cast<double>(interface_->clock->margin()) * time_.ticks_in_unit();
}

Responder::Responder(ModelPtr model, Roles roles)
    : model_(std::move(model)),
      roles_(std::move(roles)),
      controls_(controls_of(model_)),
      wiring_(roles_, *controls_),
      time_(nullptr, model_->outline(), *controls_),
      initial_(initial_state()) {
  for (std::uint32_t id = 0; id < controls_->triggers().size(); ++id) {
    const auto has_it = [&](const Operation& one) { return one.triggers[0] == id; };
    makes_up_values_ |=
        std::ranges::any_of(controls_->triggers()[id].variables, &Trigger::Variable::is_open) &&
        std::ranges::none_of(wiring_.operations, has_it);
  }
}

std::vector<Word> Responder::initial_state() const {
  std::vector<Word> state = model_->initial_state();
  state.insert(state.begin(), time_.own_words(), 0);
  return state;
}

bool Responder::lists_only_sample(const Operation& operation) const {
  if (operation.is_wait) return interface_->clock.has_value();
  return std::ranges::any_of(operation.triggers, [&](std::uint32_t trigger) {
    return !wiring_.wires[trigger].made_up.empty() ||
           std::ranges::any_of(operation.parameters, [&](const Operation::Parameter& parameter) {
             const Trigger::Variable* variable =
                 controls_->triggers()[trigger].variable(parameter.variable);
             std::vector<Datum> all;
             return variable != nullptr && (variable->is_open || parameter.is_narrowed) &&
                    !(parameter.is_narrowed &&
                      parameter.domain.list(
                          std::max(Domain::kMostListed, parameter.domain.values.size()), all));
           });
  });
}

bool Responder::lists_too_many(const Operation& operation) const {
  constexpr std::size_t kMostListed = 2000;
  Domain listed;
  for (const Operation::Parameter& parameter : operation.parameters) {
    const Trigger::Variable* variable =
        controls_->triggers()[operation.triggers[0]].variable(parameter.variable);
    if (variable != nullptr && variable->is_free && !variable->is_open)
      listed.parts.push_back(variable->domain);
  }
  std::vector<Datum> all;
  return !listed.list(kMostListed, all);
}

std::string Responder::start_output() {
  Datum answer;
  if (observer_) observer_->add_output(model_->outline().start.output, answer);
  return answer_text(answer);
}

void Responder::begin(Detail detail, const Datum* given) {
  detail_ = detail;
  given_ = given;
  responses_.list.clear();
  if (told_.size() > 0) told_.clear();
  responses_.inspection = {};
  responses_.is_unspecified = false;
}

Responses& Responder::open(Detail detail) {
  begin(detail, nullptr);
  std::vector<Node> nodes = settle_marked({Node{{initial_}}});
  finish(nodes, nullptr);
  return responses_;
}

// What the model does as it starts is part of the first answer.
Responses& Responder::respond(StateView state, const Call& call, Detail detail,
                              const Datum* given) {
  begin(detail, given);
  ++calls_;
  const Operation& operation = wiring_.operations[call.operation];
  std::vector<Node> before(1), taken;
  before[0].so_far.state.assign(state.begin(), state.end());
  if (interface_ && (!wiring_.optional.empty() || before[0].so_far.state == initial_))
    before = settle(std::move(before), false);
  for (Node& node : before) {
    if (operation.is_wait) {
      const Datum time = call.arguments.empty() ? Datum(0) : call.arguments.front();
      node.wait = time.get<double>() * time_.ticks_in_unit();
      taken.push_back(std::move(node));
    } else {
      responses_.is_unspecified |= margin_ > 0 && time_.next_moment(node.so_far.state) < margin_;
      take_call(std::move(node), call, taken);
    }
  }
  taken =
      interface_ ? settle(std::move(taken), operation.is_wait) : settle_marked(std::move(taken));
  if (!responses_.is_unspecified) finish(taken, &call);
  return responses_;
}

bool Responder::may_take(StateView state, std::uint32_t operation) {
  const Operation& own = wiring_.operations[operation];
  return own.is_wait || std::ranges::equal(state, initial_) ||
         std::ranges::any_of(own.triggers, [&](std::uint32_t trigger) {
           return controls_->may_fire(model_state(state), trigger);
         });
}

void Responder::take_call(Node from, const Call& call, std::vector<Node>& out) {
  const Operation& operation = wiring_.operations[call.operation];
  Datum values = interface_ ? Datum() : call.arguments;
  for (const Operation::Parameter& parameter : operation.parameters) {
    const auto given = call.arguments.find(parameter.domain.name);
    if (interface_ && given != call.arguments.end()) values[parameter.variable] = *given;
  }
  std::vector<Stimulus> stimuli;
  stimuli.reserve(operation.triggers.size());
  for (const std::uint32_t trigger : operation.triggers) stimuli.push_back({trigger, values});
  fire(from, stimuli, &responses_.inspection);
  if (roles_.marked())
    std::erase_if(firings_, [&](const Firing& one) { return roles_.of(one.step) != Role::input; });
  const bool is_taken = !firings_.empty();
  std::erase_if(firings_, [&](const Firing& firing) {
    return std::ranges::any_of(operation.parameters, [&](const Operation::Parameter& one) {
      return one.is_narrowed && !values.contains(one.variable) &&
             firing.values.contains(one.variable) &&
             !one.domain.contains(firing.values[one.variable]);
    });
  });
  for (Firing& firing : firings_) {
    Response& response = out.emplace_back(after(from, firing)).so_far;
    for (const Operation::Parameter& parameter : operation.parameters) {
      const auto value = firing.values.find(parameter.variable);
      if (value != firing.values.end()) response.arguments[parameter.domain.name] = *value;
    }
    if (interface_) continue;
    Step spelled = model_->step(firing.id);
    response.step.input = std::move(spelled.input);
    response.step.model = spelled.model;
    if (!roles_.marked()) response.step.output = std::move(spelled.output);
  }
  if (!is_taken && interface_ && interface_->refusal == Interface::Refusal::ignored)
    out.emplace_back(std::move(from)).so_far.is_ignored = true;
}

void Responder::fire(Node& node, std::span<const Stimulus> stimuli, Inspection* inspection) {
  firings_.clear();
  if (stimuli.empty()) return;
  Inspection own;
  if (inspection == nullptr) inspection = &own;
  if (!inspects()) inspection = nullptr;
  const std::size_t known = inspection != nullptr ? inspection->readings.size() : 0;
  const StateView state = model_state(node.so_far.state);
  const auto makes_up = [&](const Stimulus& one) {
    return !wiring_.wires[one.trigger].made_up.empty() && controls_->may_fire(state, one.trigger);
  };
  if (makes_up_values_ && std::ranges::any_of(stimuli, makes_up)) {
    fire_making_up(*controls_, wiring_, state, stimuli, given_, firings_, inspection);
  } else {
    controls_->fire(state, stimuli, interface_ ? Controls::Rivals::stimuli : Controls::Rivals::all,
                    firings_, inspection);
  }
  if (inspection == nullptr) return;
  CodeReadings& readings = node.so_far.readings;
  readings.insert(readings.end(), inspection->readings.begin() + known, inspection->readings.end());
}

Responder::Node Responder::after(Node node, Firing& firing) {
  Response& response = node.so_far;
  response.state = time_.after(response.state, firing);
  add_all(response.step.transitions, firing.step.transitions);
  add_all(response.step.branches, firing.step.branches);
  add_all(response.step.limits, firing.step.limits);
  add_all(response.step.entered, firing.step.entered);
  if (observer_) {
    if (detail_ < Detail::answers && wiring_.optional.empty()) return node;
    const std::size_t known = events_of(response.answer).size();
    observer_->add_step(firing, response.answer);
    const Datum& events = events_of(response.answer);
    for (std::size_t at = known; at < events.size(); ++at)
      node.events =
          told_.intern(ByteWriter().number(node.events).text(datum_text(events[at])).bytes) + 1;
  } else if (roles_.marked() && roles_.of(firing.step) == Role::output) {
    Roles::append_output(response.step.output, model_->step(firing.id).input);
  }
  return node;
}

bool Responder::is_new(const Node& node) {
  ByteWriter key;
  const Response& so_far = node.so_far;
  key.array(std::span(so_far.state)).real(node.wait).number(so_far.is_ignored ? 1 : 0);
  key.text(so_far.step.input).text(so_far.step.output);
  key.number(node.events).text(answer_text(so_far.arguments));
  if (so_far.answer.contains("output")) key.text(datum_text(so_far.answer["output"]));
  const std::size_t known = met_.size();
  return met_.intern(key.bytes) == known;
}

// Hidden steps happen at once, in any order. Time passes only when none is left.
std::vector<Responder::Node> Responder::settle(std::vector<Node> open, bool may_volunteer) {
  constexpr std::size_t kUnchecked = 16, kMostAtOnce = 20'000;
  std::vector<Node> resting;
  met_.clear();
  const bool has_any = !open.empty();
  std::size_t at_once = 0;
  for (bool is_single = wiring_.optional.empty(); !open.empty();) {
    WorkingFor::check();
    Node node = std::move(open.back());
    open.pop_back();
    // Most calls have one short way, and telling its points apart would cost more than all else.
    is_single = is_single && open.empty() && at_once < kUnchecked;
    if (!is_single && !is_new(node)) continue;
    if (++at_once > kMostAtOnce) break;
    const std::optional<std::uint32_t> due = time_.due_timer(node.so_far.state);
    add_optional(node, may_volunteer, open);
    fire(node, due ? wiring_.expiries : wiring_.hidden);
    if (due)
      std::erase_if(firings_,
                    [&](auto& one) { return Timing::from_bytes(one.step.timing).expires != due; });
    if (!firings_.empty()) {
      for (Firing& firing : std::span(firings_).first(firings_.size() - 1))
        open.push_back(after(node, firing));
      open.push_back(after(std::move(node), firings_.back()));
      continue;
    }
    if (node.wait <= 0) {
      resting.push_back(std::move(node));
      continue;
    }
    pass_time(open.emplace_back(std::move(node)));
    at_once = 0;
  }
  if (at_once <= kMostAtOnce && (!resting.empty() || !has_any)) return resting;
  throw InputError(
      interface_->where,
      "the model does not come to rest between two commands; a step that can repeat "
      "without time passing must be a command, or optional, and the hidden steps may pass "
      "20,000 states in all their orders");
}

// An optional step that gives an event may repeat without end. So it is taken as far as the
// system's answer tells of it, and without an answer once in a wait.
void Responder::add_optional(const Node& node, bool may_volunteer, std::vector<Node>& open) {
  const std::size_t known = events_of(node.so_far.answer).size();
  for (const Stimulus& stimulus : wiring_.optional) {
    Node from = node;
    fire(from, {&stimulus, 1});
    for (Firing& firing : firings_) {
      Node next = after(from, firing);
      const Datum& events = events_of(next.so_far.answer);
      const bool is_told =
          given_ != nullptr && events.size() <= events_of(*given_).size() &&
          std::equal(events.begin(), events.end(), events_of(*given_).begin(), explains);
      const bool is_first = given_ == nullptr && may_volunteer && !node.has_volunteered;
      next.has_volunteered |= events.size() > known;
      if (events.size() == known || is_told || is_first) open.push_back(std::move(next));
    }
  }
}

void Responder::pass_time(Node& node) {
  const double due = time_.next_moment(node.so_far.state);
  const double time = std::min({node.wait, due, polls_clock_ ? 1 : due});
  time_.pass(node.so_far.state, time);
  node.wait -= time;
  node.since_due = time == due ? 0 : node.since_due + time;
  if (node.wait <= 0 && margin_ > 0)
    responses_.is_unspecified |= node.since_due < margin_ || due - time < margin_;
}

// Besides the states with no further step, those rest that have an input and no output to come.
// Where outputs never end, the first state with an input has to do.
std::vector<Responder::Node> Responder::settle_marked(std::vector<Node> open) {
  constexpr std::size_t kMostNodes = 2000;
  if (!roles_.marked()) return open;
  std::vector<Node> resting, listening;
  std::size_t most_said = 0;
  met_.clear();
  for (std::size_t at = 0; at < open.size(); ++at) {
    WorkingFor::check();
    Node node = std::move(open[at]);
    if (!is_new(node)) continue;
    most_said = std::max(most_said, node.so_far.step.output.size());
    if (met_.size() > kMostNodes) {
      has_skipped_races_ = true;
      break;
    }
    std::vector<Stimulus> unasked = wiring_.hidden;
    controls_->fire(node.so_far.state, unasked, Controls::Rivals::all, firings_ = {}, nullptr);
    const auto is_input = [&](const Firing& one) { return roles_.of(one.step) == Role::input; };
    const bool listens = std::ranges::any_of(firings_, is_input);
    std::erase_if(unasked, [&](const Stimulus& one) {
      const std::vector<std::uint32_t>& own = controls_->triggers()[one.trigger].transitions;
      return std::ranges::any_of(own, [&](auto id) { return roles_.of(id) == Role::input; });
    });
    std::vector<Firing> firings = std::move(firings_);
    if (inspects()) fire(node, unasked);
    std::erase_if(firings, is_input);
    for (Firing& firing : firings) open.push_back(after(node, firing));
    if (firings.empty() || listens)
      (firings.empty() ? resting : listening).push_back(std::move(node));
  }
  for (Node& node : listening) {
    const bool is_silent = node.so_far.step.output.size() == most_said;
    has_skipped_races_ |= !is_silent;
    if (is_silent || resting.empty()) resting.push_back(std::move(node));
  }
  return resting;
}

void Responder::finish(std::vector<Node>& nodes, const Call* call) {
  for (Node& node : nodes) {
    Response& response = responses_.list.emplace_back(std::move(node.so_far));
    if (!interface_ || call == nullptr) continue;
    const Operation& operation = wiring_.operations[call->operation];
    for (const Operation::Parameter& parameter : operation.parameters) {
      const std::string& name = parameter.domain.name;
      if (!response.arguments.contains(name))
        response.arguments[name] =
            call->arguments.contains(name) ? call->arguments[name] : parameter.domain.simplest();
    }
    if (detail_ < Detail::answers) continue;
    // Only an adapter that is asked something can tell its state.
    const bool is_asked = !operation.is_wait || (interface_->clock && !interface_->clock->is_real &&
                                                 response.arguments.front() != 0);
    if (is_asked) observer_->add_state(model_state(response.state), response.answer);
    response.step.input = spell({call->operation, response.arguments});
    response.step.output = answer_text(response.answer);
  }
}

std::optional<std::int64_t> Responder::next_due(StateView state) {
  if (!interface_ || !interface_->clock) return std::nullopt;
  double due = time_.next_moment(state);
  if (std::ranges::equal(state, initial_)) {
    begin(Detail::steps, nullptr);
    due = time_.next_moment(settle({Node{{initial_}}}, false).front().so_far.state);
  }
  if (due == Controls::kNoMoment) return std::nullopt;
  return static_cast<std::int64_t>(std::ceil(due / time_.ticks_in_unit()));
}

Call Responder::wait(std::int64_t time) const {
  Call call{static_cast<std::uint32_t>(wiring_.operations.size() - 1)};
  if (interface_->clock) call.arguments[Interface::kWaitTime] = time;
  return call;
}

Call Responder::specified_wait(StateView state, std::int64_t time) {
  constexpr int kMostTries = 200;
  if (!interface_->clock) return wait(time);
  for (int tries = 0; tries < kMostTries; ++tries, time += (interface_->clock->margin() + 3) / 4) {
    Call call = wait(time);
    if (margin_ == 0 || !respond(state, call, Detail::steps).is_unspecified) return call;
  }
  throw InputError(interface_->where,
                   "the model's timers follow each other too closely for the clock's tolerance; "
                   "they need four tolerances between them");
}

std::vector<Call> Responder::listed_calls(StateView state) {
  std::vector<Call> calls;
  for (std::uint32_t id = 0; id < wiring_.operations.size(); ++id) {
    const Operation& operation = wiring_.operations[id];
    if (operation.is_wait) {
      const std::int64_t short_of = interface_->clock ? interface_->clock->lead() : 1;
      const std::optional<std::int64_t> due = next_due(state);
      if (due) calls.push_back(specified_wait(state, *due > short_of ? *due - short_of : *due));
      if (!due && (polls_clock_ || !wiring_.optional.empty()))
        calls.push_back(specified_wait(state, polls_clock_ ? 1 : 0));
      continue;
    }
    // The model's own list does not know of a narrower range.
    std::vector<Datum> narrowed(1);
    for (const Operation::Parameter& parameter : operation.parameters) {
      if (parameter.is_narrowed) narrowed = with_listed(narrowed, parameter.domain);
    }
    if (!narrowed[0].empty() && lists_only_sample(operation)) narrowed.emplace_back();
    for (Datum& arguments : narrowed) calls.push_back({id, std::move(arguments)});
  }
  return calls;
}

std::vector<std::string> Responder::inputs_for(StateView state, const Call& call) {
  const Operation& operation = wiring_.operations[call.operation];
  const bool is_whole =
      interface_
          ? call.arguments.size() == operation.parameters.size()
          : call.arguments.size() == controls_->triggers()[operation.triggers[0]].variables.size();
  if (is_whole) return {spell(call)};
  Responses& responses = respond(state, call, Detail::all);
  std::vector<std::string> inputs;
  if (!interface_) inputs = std::move(responses.inspection.rejected);
  for (Response& response : responses.list) inputs.push_back(std::move(response.step.input));
  if (inputs.empty()) inputs.push_back(spell(call));
  return inputs;
}

Call Responder::with_free_arguments(Call call) const {
  Datum free;
  for (const Operation::Parameter& parameter : wiring_.operations[call.operation].parameters) {
    const auto given = call.arguments.find(parameter.domain.name);
    if (given != call.arguments.end()) free[parameter.domain.name] = std::move(*given);
  }
  return {call.operation, std::move(free)};
}

std::string Responder::spell(const Call& call) {
  const Operation& operation = wiring_.operations[call.operation];
  if (!interface_) return controls_->spell({operation.triggers[0], call.arguments});
  if (operation.parameters.empty()) return operation.name;
  if (call.arguments.size() == operation.parameters.size())
    return operation.name + ' ' + datum_text(call.arguments);
  Datum arguments;
  for (const Operation::Parameter& parameter : operation.parameters) {
    const std::string& name = parameter.domain.name;
    arguments[name] =
        call.arguments.contains(name) ? call.arguments[name] : parameter.domain.simplest();
  }
  return operation.name + ' ' + datum_text(arguments);
}

std::optional<Call> Responder::read(std::string_view input) {
  const std::vector<Operation>& all = wiring_.operations;
  if (!interface_) {
    std::optional<Stimulus> stimulus = controls_->read(input);
    const auto own = std::ranges::find_if(all, [&](const Operation& one) {
      return stimulus && one.triggers[0] == stimulus->trigger;
    });
    if (!stimulus || own == all.end()) return std::nullopt;
    return Call{static_cast<std::uint32_t>(own - all.begin()), std::move(stimulus->values)};
  }
  const std::size_t brace = name_in(input).size();
  const auto own = std::ranges::find(all, input.substr(0, brace), &Operation::name);
  Datum arguments = answer_in(input.substr(brace));
  if (own == all.end() || !arguments.is_object() || arguments.size() != own->parameters.size())
    return std::nullopt;
  for (const Operation::Parameter& parameter : own->parameters) {
    const auto given = arguments.find(parameter.domain.name);
    if (given == arguments.end() || (own->is_wait && !parameter.domain.contains(*given)))
      return std::nullopt;
  }
  return Call{static_cast<std::uint32_t>(own - all.begin()), std::move(arguments)};
}

}  // namespace trawl
