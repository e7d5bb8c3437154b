#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/interface/observer.hpp"
#include "engine/interface/passing_time.hpp"
#include "engine/interface/wiring.hpp"
#include "engine/support/texts.hpp"

// Tells all that a model may do when a tester makes one operation: the operation's own step, and
// what follows until the model rests. It is the one place that knows what an operation means, for
// runs, suites, logs and mutants. Without an interface it speaks as the model and its marks do.
namespace trawl {

struct Call {
  std::uint32_t operation = 0;
  // By parameter. Where one is missing, the values that the model lists are tried.
  Datum arguments = {};
};

struct Response {
  std::vector<Word> state;
  Datum arguments;
  Datum answer;             // with an interface: see answers.hpp
  Step step;                // all its steps together, with the texts that a test has
  CodeReadings readings;    // if the call was inspected
  bool is_ignored = false;  // the model does not take the call, and the system goes on as it was
};

struct Responses {
  bool is_refused() const { return !is_unspecified && (list.empty() || list[0].is_ignored); }

  std::vector<Response> list;
  Inspection inspection;  // of the call's own step
  // On a real clock, something is due too near the call to say what comes first.
  bool is_unspecified = false;
};

class Responder {
 public:
  enum class Detail : std::uint8_t {
    steps,     // with an interface, they have no texts, and their answers are not whole
    readings,  // the same, inspected
    answers,
    all,  // the answers, inspected
  };

  // The model must have been loaded with LoadOptions::inspect_code. Both throw InputError.
  Responder(ModelPtr model, std::shared_ptr<const Interface> interface);
  Responder(ModelPtr model, Roles roles);
  Responder(const Responder&) = delete;
  Responder& operator=(const Responder&) = delete;

  const Interface* interface() const { return interface_.get(); }
  const Model& model() const { return *model_; }
  Controls& controls() { return *controls_; }
  const std::vector<Operation>& operations() const { return wiring_.operations; }
  std::vector<Word> initial_state() const;
  StateView model_state(StateView state) const { return state.subspan(time_.own_words()); }
  // Whether what the system tells can open ways that the model does not list.
  bool heeds_answers() const { return makes_up_values_ || !wiring_.optional.empty(); }
  bool reads_clock() const { return polls_clock_; }
  bool makes_up_values() const { return makes_up_values_; }
  // How often respond() was called: a measure of work that is the same on any machine.
  std::uint64_t calls() const { return calls_; }
  // Whether listing the operation's steps would try very many arguments.
  bool lists_too_many(const Operation& operation) const;
  // Whether the model's steps have only some of the operation's arguments.
  bool lists_only_sample(const Operation& operation) const;
  // What a machine or a chart gives as it starts.
  std::string start_output();
  // With marks: whether it has passed over a state in which a tester could hurry.
  bool has_skipped_races() const { return has_skipped_races_; }

  // The result lasts until the next call. With the answer that the system gave, the values that it
  // made up are taken from there, and so are the events that come by themselves.
  Responses& respond(StateView state, const Call& call, Detail detail,
                     const Datum* given = nullptr);
  // With marks: what precedes all inputs.
  Responses& open(Detail detail);
  bool may_take(StateView state, std::uint32_t operation);

  // In the clock's units, rounded up. None if nothing is due. It counts as a call of respond().
  std::optional<std::int64_t> next_due(StateView state);
  // The calls that, with the arguments that the model lists, make a state's listed steps. A wait
  // stops just short of the next moment at which something is due, and the next one goes past it.
  std::vector<Call> listed_calls(StateView state);
  // For an interface that has waits. Without a clock the time does not count.
  Call wait(std::int64_t time) const;
  // The first wait from this one on that has an answer. Throws InputError if there is none.
  Call specified_wait(StateView state, std::int64_t time);

  // The whole inputs that a call stands for: those that the model takes or that only a guard rules
  // out, or else the call with its simplest values.
  std::vector<std::string> inputs_for(StateView state, const Call& call);
  // Without an interface an input has all variables. This drops those that are no parameters.
  Call with_free_arguments(Call call) const;
  // A missing argument gets its simplest value.
  std::string spell(const Call& call);
  std::optional<Call> read(std::string_view input);

 private:
  // A point on the way to rest.
  struct Node {
    Response so_far;
    double wait = 0;  // in ticks: the time that has yet to pass
    double since_due = Controls::kNoMoment;
    std::uint32_t events = 0;      // stands for those of the answer, whose text may be long
    bool has_volunteered = false;  // an optional step has given an event
  };

  bool inspects() const { return detail_ == Detail::readings || detail_ == Detail::all; }
  void begin(Detail detail, const Datum* given);
  void take_call(Node from, const Call& call, std::vector<Node>& out);
  std::vector<Node> settle(std::vector<Node> open, bool may_volunteer);
  std::vector<Node> settle_marked(std::vector<Node> open);
  bool is_new(const Node& node);
  void add_optional(const Node& node, bool may_volunteer, std::vector<Node>& open);
  void pass_time(Node& node);
  // Leaves the steps in `firings_`.
  void fire(Node& node, std::span<const Stimulus> stimuli, Inspection* inspection = nullptr);
  Node after(Node node, Firing& firing);
  void finish(std::vector<Node>& nodes, const Call* call);

  ModelPtr model_;
  std::shared_ptr<const Interface> interface_;
  Roles roles_;
  std::unique_ptr<Controls> controls_;
  Wiring wiring_;
  PassingTime time_;
  std::optional<Observer> observer_;
  std::vector<Word> initial_;
  double margin_ = 0;  // in ticks
  std::uint64_t calls_ = 0;
  bool makes_up_values_ = false, polls_clock_ = false, has_skipped_races_ = false;

  // Of the present call.
  Detail detail_ = Detail::answers;
  const Datum* given_ = nullptr;
  Responses responses_;
  std::vector<Firing> firings_;
  Texts met_, told_;
};

}  // namespace trawl
