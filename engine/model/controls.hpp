#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/model/domain.hpp"
#include "engine/model/model.hpp"

// An Expander lists all steps of a state. Controls work the other way round, as a tester does: they
// are given a trigger with its values, and tell what comes of it. So a parameter may have millions
// of values, and a step costs only its own work.
namespace trawl {

// What can start a step: a transition of a net, or an input of a machine or chart without its data.
struct Trigger {
  struct Variable {
    Domain domain;         // it has the variable's name
    bool is_free = false;  // neither the state nor another variable gives it its value
    bool is_open = false;  // it has too many values to list, so the model lists only a sample
  };

  // Null if there is none of that name.
  const Variable* variable(std::string_view wanted) const;

  std::string name;
  std::vector<Variable> variables = {};
  bool is_expiry = false;  // of a chart's timer
  bool has_guard = false;
  std::vector<std::uint32_t> transitions = {};  // that it may fire, if that is known
};

// A trigger with values for some of its variables. It tries the model's own list for the others.
struct Stimulus {
  std::uint32_t trigger = 0;
  Datum values = {};
};

struct Firing {
  std::uint32_t trigger = 0;
  StepId id = 0;
  Step step;     // a net's has no texts, which cost more than the step; Model::step() gives them
  Datum values;  // of the variables that are shown
  std::vector<Word> target;
};

// What an inspected stimulus tells besides its steps.
struct Inspection {
  CodeReadings readings;
  std::vector<std::string>
      rejected;  // inputs that only a guard rules out, as the model spells them
};

// They serve one thread, and refer to their model. It is never outgrown: see
// LoadOptions::inspect_code.
class Controls {
 public:
  // The steps that a stimulus competes with, by a net's priorities and time stamps.
  enum class Rivals : std::uint8_t {
    all,      // as in Expander::expand(): time passes until some step is ready
    stimuli,  // only each other, and no time passes
  };
  static constexpr double kNoMoment = std::numeric_limits<double>::infinity();

  virtual ~Controls() = default;

  const std::vector<Trigger>& triggers() const { return triggers_; }
  // Makes the further firings of the trigger have this variable's value.
  virtual void show(std::uint32_t /*trigger*/, const std::string& /*variable*/) {}
  // Appends the steps, and to the inspection, if there is one. A value that its variable cannot
  // have makes no step. Throws as Expander::expand() does.
  virtual void fire(StateView state, std::span<const Stimulus> stimuli, Rivals rivals,
                    std::vector<Firing>& out, Inspection* inspection) = 0;
  // False only if the trigger surely has no step. It costs far less than fire().
  virtual bool may_fire(StateView /*state*/, std::uint32_t /*trigger*/) { return true; }
  // As Model::why_disabled(), for just these values. Empty where they make no difference.
  virtual std::string why_disabled(StateView /*state*/, const Stimulus& /*stimulus*/) { return {}; }

  // The input as the model's steps spell it. A variable without a value gets its simplest.
  virtual std::string spell(const Stimulus& stimulus) { return triggers_[stimulus.trigger].name; }
  // The inverse. None if the text is no input of the model.
  virtual std::optional<Stimulus> read(std::string_view input);
  virtual bool has_values() const { return true; }
  // A token, or the value of a variable.
  virtual Datum datum(ValueId /*value*/) { return nullptr; }
  // The events in a step's output, each as an object with its "event" and any "data". Null unless
  // the model's outputs are events.
  virtual Datum events_in(const std::string& /*output*/) { return nullptr; }
  // Returns false if the model has no such variable.
  virtual bool assign(std::vector<Word>& /*state*/, std::uint32_t /*part*/,
                      const Datum& /*value*/) {
    return false;
  }

  // For a timed net: the time until a further token becomes ready, and the passing of time.
  virtual double next_moment(StateView /*state*/) { return kNoMoment; }
  virtual void pass(std::vector<Word>& /*state*/, double /*time*/) {}
  // Whether time alone may enable or disable the trigger, with no token that becomes ready.
  virtual bool reads_clock(std::uint32_t /*trigger*/) const { return false; }

 protected:
  std::vector<Trigger> triggers_;
};

// The model with a packing that is never outgrown.
ModelPtr controllable(const ModelPtr& model);
// For such a model: its own, or else those that expand the state and keep the edges asked for.
std::unique_ptr<Controls> controls_of(const ModelPtr& model);

}  // namespace trawl
