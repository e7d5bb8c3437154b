#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/duration.hpp"
#include "engine/support/error.hpp"

namespace trawl {

// How a real system is driven and observed, in terms of an unedited model. docs/interfaces.md has
// the file that describes it. It refers to the model by names alone, so it also fits a mutant.
struct Interface {
  // The command that lets time pass, and its parameter.
  static constexpr const char *kWait = "wait", *kWaitTime = "time";

  // The triggers of the model that a pattern stands for. Whoever knows the model fills in `names`.
  struct Steps {
    std::string pattern;
    Location where;
    std::vector<std::string> names = {};
    bool is_drawn_name = false;  // the pattern is just `Page'Name`, and stands for all instances
  };
  struct Field {
    std::string name;  // empty for a value that stands alone, and not in an object
    // A variable of the step, or a part of the state; then the fields of a record in it.
    std::string source;
    std::vector<std::string> path = {};
    // These narrow a parameter's values, or the lengths of its texts or lists.
    std::optional<double> low = {}, high = {};
    std::string values = {};  // a JSON array, or empty
  };
  // A command with its parameters, an event with its data, or a reply.
  struct Message {
    std::string name;  // if it is empty, each of the steps is a message with its own name
    Steps steps;
    std::optional<std::vector<Field>> fields = {};
  };
  // A part of the state that each answer shows, or which of several parts is active.
  struct Observation {
    Field field;
    std::vector<std::string> one_of = {};
    Location where = {};
    // Whoever knows the model fills these in: the outline's names of the source or of `one_of`.
    std::vector<std::string> parts = {};
  };
  // What the system does with a command that the model does not take.
  enum class Refusal : std::uint8_t { unstated, error, ignored };
  struct Clock {
    bool is_real = false;
    Duration unit = kMillisecond;  // of a wait, and of a net's time
    Duration tolerance = 0;        // of a real one

    // In units: how far a test stays from the moments at which something is due. Half of it is for
    // the system, and half for the tester.
    std::int64_t margin() const { return is_real ? (2 * tolerance + unit - 1) / unit : 0; }
    // In units: how shortly before such a moment a wait can end.
    std::int64_t lead() const { return std::max<std::int64_t>(1, margin()); }
  };

  // The same with no tolerance, so that the model has an answer at every moment.
  std::shared_ptr<const Interface> exact() const {
    const auto copy = std::make_shared<Interface>(*this);
    if (copy->clock) copy->clock->tolerance = 0;
    return copy;
  }
  bool has_waits() const { return clock || silence || !optional.empty(); }
  std::set<std::string> parameter_variables() const {
    std::set<std::string> variables;
    for (const Message& command : commands) {
      for (const Field& field : command.fields.value_or(std::vector<Field>()))
        variables.insert(field.source);
    }
    return variables;
  }

  std::vector<Message> commands, replies;
  std::optional<std::vector<Message>> events;  // with none, all of a chart's are seen
  std::vector<Observation> observed;
  std::vector<Steps> optional;  // they may happen at any moment, or never
  Refusal refusal = Refusal::unstated;
  std::optional<Clock> clock;
  std::optional<Duration> silence;  // after which no further event will come
  Location where;
};

}  // namespace trawl
