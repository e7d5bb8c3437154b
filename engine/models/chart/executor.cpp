#include "engine/models/chart/executor.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "engine/models/chart/addresses.hpp"
#include "engine/models/script/tokens.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

using SendRoute = Statechart::Send::Route;

constexpr std::string_view kIfHostHasName =
    "; if the host provides this name, declare it, or every result is for a host that does not";

bool is_about_a_name(std::string_view error) {
  return error.find("ReferenceError: identifier") != std::string_view::npos;
}

// The elements of an array, from its text as a value.
std::vector<std::string> items_of(std::string_view array) {
  const ScriptTokens tokens(array);
  std::vector<std::string> items;
  for (std::size_t begin = 1, at = 1; at < tokens.size(); ++at) {
    if (tokens[at].is_opening()) {
      at = tokens.closing(at);
    } else if (tokens[at].is_one_of({",", "]"}) && at > begin) {
      items.push_back(tokens.text(std::exchange(begin, at + 1), at));
    }
  }
  return items;
}

}  // namespace

Executor::Executor(const IndexedChart& chart, Snapshot& now, std::string& output,
                   std::vector<std::uint32_t>& branches)
    : chart_(chart),
      now_(now),
      output_(output),
      branches_(branches),
      values_(chart.values),
      runner_(chart.linked, values_),
      agenda_(chart, now, values_) {}

void Executor::begin(std::string_view event, ValueId data,
                     std::optional<std::uint32_t> invocation) {
  internal_.clear();
  external_.clear();
  last_failure_ = {};
  rounds_ = 0;
  Event input{event, "external", "", kHostAddress, values_[data]};
  if (!invocation) {
    set_event(describe(input));
  } else {
    // A generated id differs from the one in the input's name.
    const Statechart::Invocation& service = chart_.invocations[*invocation];
    const std::string_view quoted = values_[mark(service.mark)];
    input.invoke_id = quoted.substr(1, quoted.size() - 2);
    input.origin = lasting("#_" + std::string(input.invoke_id));
    if (event.ends_with('@' + service.id)) {
      input.name.remove_suffix(1 + service.id.size());
    } else {
      event.remove_suffix(service.id.size());
      input.name = lasting(std::string(event).append(input.invoke_id));
      if (event == "done.invoke.") mark(service.mark) = kUnset;
    }
    set_event(describe(input));
    execute(service.finalize);
  }
  if (!input.name.empty()) forward(input.name, input.data);
}

void Executor::set_event(ValueId description) {
  event_ = description;
  runner_.begin_event(now_.slots, description);
}

void Executor::raise(std::string_view event, std::span<const ScriptId> data) {
  std::string joined;
  for (const ScriptId script : data) {
    const auto value = evaluate(script);
    if (!value) continue;
    if (!joined.empty()) joined.back() = ',';
    joined.append(values_[*value].substr(joined.empty() ? 0 : 1));
  }
  enqueue({event, "platform", "", "", joined}, {});
}

std::optional<std::uint32_t> Executor::next_event() {
  auto& queue = internal_.empty() ? external_ : internal_;
  const Occurrence next = queue.front();
  queue.pop_front();
  set_event(next.description);
  taken_failure_ = next.failure;
  if (!next.name.empty()) forward(next.name, next.data);
  return next.event;
}

void Executor::note_unhandled() {
  if (taken_failure_.where == nullptr) return;
  chart_.warn(*taken_failure_.where,
              fmt::format("{}; no transition is there for the error{}", taken_failure_.cause,
                          is_about_a_name(taken_failure_.cause) ? kIfHostHasName : ""));
}

std::string Executor::last_error() const {
  if (last_failure_.where == nullptr) return {};
  return InputError(*last_failure_.where, std::string(last_failure_.cause)).what();
}

void Executor::invoke(const Statechart::Invocation& invocation) {
  const auto id = invocation.id_location ? generate_id(*invocation.id_location)
                                         : std::string_view(invocation.id);
  const auto type = id && invocation.type_script ? evaluate(*invocation.type_script) : kUnset;
  if (!id || !type) return;
  if (is_chart_type(values_[*type])) {
    throw InputError(chart_.linked[invocation.arguments].where, kChildChartRefusal);
  }
  const auto arguments = evaluate(invocation.arguments);
  if (!arguments) return;
  mark(invocation.mark) = values_.intern(script_string(*id));
  output("invoke." + invocation.id, values_[*arguments]);
}

void Executor::cancel(const Statechart::Invocation& invocation) {
  if (std::exchange(mark(invocation.mark), kUnset) != kUnset) {
    output("cancel.invoke." + invocation.id, "");
  }
}

ScriptRunner::Result Executor::run_script(ScriptId id) {
  const Script& script = chart_.linked[id];
  if (observer_) observer_(script, now_);
  const ScriptRunner::Result result = runner_.run(script, {now_.slots, now_.active, event_});
  if (result.error == kUnset) return result;
  const std::string_view cause = values_[result.error];
  fail(script.where, cause, chart_.error_event);
  // Even a handled error is worth a word here: the real host may well have the name.
  if (is_about_a_name(cause) && chart_.awaits(chart_.error_event))
    chart_.warn(script.where, fmt::format("{}{}", cause, kIfHostHasName));
  return result;
}

void Executor::read_guard(ScriptId id) {
  using Truth = Decision::Truth;
  const std::optional<std::uint32_t> guard = chart_.linked[id].guard;
  if (!guard) return;
  readings_->push_back({CodeReading::Kind::guard, *guard});
  for (const Script& condition : chart_.linked.conditions(*guard)) {
    Truth truth = Truth::unknown;
    try {
      const auto result = runner_.run(condition, {now_.slots, now_.active, event_});
      result.add_readings_to(*readings_);
      if (result.error == kUnset) truth = result.value == kTrue ? Truth::yes : Truth::no;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the guard may not get there
    }
    readings_->push_back({.kind = CodeReading::Kind::condition, .truth = truth});
  }
}

void Executor::fail(const Location& where, std::string_view cause, std::string_view event) {
  if (event.empty()) throw InputError(where, std::string(cause));
  ++error_count_;
  last_failure_ = {&where, lasting(cause)};
  enqueue({event, "platform", send_id_}, last_failure_);
}

std::optional<ValueId> Executor::evaluate(ScriptId id) {
  const ScriptRunner::Result result = run_script(id);
  for (const std::uint32_t branch : result.branches) insert_sorted(branches_, branch);
  if (readings_ != nullptr) result.add_readings_to(*readings_);
  if (const auto then = chart_.linked[id].then_branch) {
    insert_sorted(branches_, *then + (result.value == kTrue ? 0 : 1));
  }
  return result.error == kUnset ? std::optional(result.value) : std::nullopt;
}

std::optional<std::string_view> Executor::evaluate(const Statechart::Text& text) {
  if (!text.script) return text.given;
  const auto value = evaluate(*text.script);
  return value ? std::optional(values_[*value]) : std::nullopt;
}

std::optional<Duration> Executor::duration(const Statechart::Delay& delay) {
  if (!delay.script) return delay.duration;
  const auto text = evaluate(*delay.script);
  const auto computed = text ? duration_of(values_[*text]) : std::nullopt;
  if (text && !computed) {
    fail(chart_.linked[*delay.script].where, fmt::format("'{}' is no delay", values_[*text]),
         kExecutionError);
  }
  return computed;
}

// No script can tell an id that nothing holds any more from a new one. So the least such id is
// taken, and a finite chart stays finite.
std::optional<std::string_view> Executor::generate_id(const Statechart::IdLocation& location) {
  if (!evaluate(location.store)) return std::nullopt;
  std::size_t number = 1;
  while (is_in_use(location.stem + std::to_string(number))) ++number;
  const std::string id = location.stem + std::to_string(number);
  for (const Script::Variable& variable : chart_.linked[location.store].variables) {
    ValueId& slot = now_.slots[variable.id];
    slot = values_.intern_for(variable.id, boost::replace_all_copy(std::string(values_[slot]),
                                                                   location.placeholder(), id));
  }
  return lasting(id);
}

bool Executor::is_in_use(std::string_view id) const {
  const auto holds_id = [&](ValueId value) { return values_[value].find(id) != id.npos; };
  return std::ranges::any_of(std::span(now_.slots).first(chart_.mark_slot(chart_.marks.size())),
                             holds_id) ||
         holds_id(event_) || std::ranges::any_of(internal_, holds_id, &Occurrence::description) ||
         std::ranges::any_of(external_, holds_id, &Occurrence::description);
}

std::optional<SendRoute> Executor::route_of(const Statechart::Send& send) {
  if (send.route != SendRoute::addressed) return send.route;
  const auto type = evaluate(send.type);
  const auto target = type ? evaluate(send.target) : std::nullopt;
  if (!type || !target) return std::nullopt;
  const Addressee addressee = addressee_of(chart_, *type, *target);
  if (!addressee.route) {
    chart_.warn(send.where, addressee.cause);
    fail(send.where, addressee.cause, addressee.error);
  }
  if (addressee.route != SendRoute::addressed) return addressee.route;
  const std::string id = script_string(target->substr(2));
  for (const Statechart::Invocation& service : chart_.invocations) {
    if (values_[mark(service.mark)] == id) return SendRoute::outside;
  }
  fail(send.where, fmt::format("the service '{}' is not running", *target), kCommunicationError);
  return std::nullopt;
}

bool Executor::completes(const Statechart::Block& block) {
  return std::ranges::all_of(block, [this](const Statechart::Action& action) {
    return std::visit([this](const auto& one) { return perform(one); }, action);
  });
}

bool Executor::perform(const Statechart::Run& run) {
  if (evaluate(run.script)) return true;
  if (run.is_setting) throw InputError(last_error());
  return false;
}

bool Executor::perform(const Statechart::Log& log) {
  return run_script(log.script).error == kUnset;
}

bool Executor::perform(const Statechart::Send& send) {
  const auto id = send.id_location ? generate_id(*send.id_location) : std::string_view(send.id);
  if (!id) return false;
  send_id_ = *id;
  const bool sent = dispatch(send);
  send_id_ = {};
  return sent;
}

bool Executor::dispatch(const Statechart::Send& send) {
  const auto computed = send.name_script ? evaluate(*send.name_script) : kUnset;
  const auto data = computed && send.payload ? evaluate(*send.payload) : kUnset;
  const auto delay = computed && data && send.delay ? duration(*send.delay) : 0;
  if (!computed || !data || !delay) return false;
  const auto route = route_of(send);
  if (!route) return false;
  const PendingSend message{*route,
                            send.name_script ? values_[*computed] : std::string_view(send.name),
                            send_id_, values_[*data]};
  if (*delay == 0) {
    deliver(message);
  } else {
    agenda_.add(send.delay->timer, message, *delay);
  }
  return true;
}

void Executor::deliver(const PendingSend& send) {
  if (send.route == SendRoute::internal) {
    return enqueue({send.event, "internal", send.id, "", send.data}, {});
  }
  if (send.route == SendRoute::self) {
    enqueue({send.event, "external", send.id, kOwnAddress, send.data}, {});
    if (chart_.awaits(send.event)) return;
  }
  output(send.event, send.data);
}

bool Executor::perform(const Statechart::Cancel& cancel) {
  const auto id = evaluate(cancel.id);
  if (id) agenda_.cancel(*id);
  return id.has_value();
}

bool Executor::perform(const Statechart::Choose& choose) {
  for (const Statechart::Branch& branch : choose.branches) {
    if (!branch.condition || evaluate(*branch.condition) == kTrue) return completes(branch.block);
  }
  return true;
}

bool Executor::perform(const Statechart::ForEach& loop) {
  const Location& where = chart_.linked[loop.array].where;
  const auto array = evaluate(loop.array);
  if (!array) return false;
  const TextId item = chart_.linked.variables().find(loop.item);
  const TextId index = chart_.linked.variables().find(loop.index);
  if (!values_[*array].starts_with('[') || item == kNoText ||
      (index == kNoText && !loop.index.empty())) {
    fail(where, "it needs an array, and variables for the item and the index", kExecutionError);
    return false;
  }
  for (const TextId variable : {item, index}) {
    if (variable == kNoText || now_.slots[variable] != kUnset) continue;
    now_.slots[variable] = values_.intern("undefined");
  }
  const std::vector<std::string> items = items_of(values_[*array]);
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (++rounds_ > kMaxRounds) {
      throw InputError(where, fmt::format("one step loops more than {} times", kMaxRounds));
    }
    if (!evaluate(loop.clear)) return false;
    const ValueId position = values_.intern(std::to_string(at));
    if (items[at].find_first_of("[{") != 0) {
      now_.slots[item] = values_.intern_for(item, items[at]);
    } else {
      // The item must be the array's own object and no copy, so the array must still hold it.
      const auto present = evaluate(loop.array);
      const std::vector<std::string> held = items_of(present ? values_[*present] : "");
      if (at >= held.size() || held[at] != items[at]) {
        throw InputError(where,
                         "the loop changes an object of its array before it gets there, which is "
                         "not supported; loop over a copy");
      }
      now_.slots[item] = position;
      if (!evaluate(loop.pick)) return false;
    }
    if (index != kNoText) now_.slots[index] = position;
    if (!completes(loop.block)) return false;
  }
  return true;
}

void Executor::output(std::string_view name, std::string_view data) {
  output_.append(output_.empty() ? "" : ", ").append(name);
  if (!data.empty()) output_.append(" ").append(data);
}

void Executor::forward(std::string_view name, std::string_view data) {
  for (const Statechart::Invocation& service : chart_.invocations) {
    if (service.forwards && mark(service.mark) != kUnset) {
      output(fmt::format("forward.{}.{}", service.id, name), data);
    }
  }
}

// An event that no transition is for has no effect, unless scripts or services get to see it. An
// error is kept to tell the user of it.
void Executor::enqueue(const Event& event, Failure failure) {
  Occurrence occurrence{chart_.event_for(event.name), describe(event), {}, {}, failure};
  const bool external = !event.origin.empty();
  if (external && !chart_.invocations.empty()) {
    occurrence.name = event.name;
    occurrence.data = event.data;
  }
  if (occurrence.event || occurrence.description != kUnset || !occurrence.name.empty() ||
      failure.where != nullptr) {
    (external ? external_ : internal_).push_back(occurrence);
  }
}

ValueId Executor::describe(const Event& event) {
  if (!chart_.linked.read_event() || event.name.empty()) return kUnset;
  const auto field = [](std::string_view text) {
    return text.empty() ? "undefined" : script_string(text);
  };
  return values_.intern(
      fmt::format("{{name:{},type:{},sendid:{},origin:{},origintype:{},invokeid:{},data:{}}}",
                  field(event.name), field(event.type), field(event.send_id), field(event.origin),
                  field(event.origin.empty() ? "" : kScxmlProcessor), field(event.invoke_id),
                  event.data.empty() ? "undefined" : event.data));
}

}  // namespace trawl
