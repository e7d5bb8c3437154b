#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/outline.hpp"
#include "engine/model/successors.hpp"

namespace trawl {

class Abstraction;
class Controls;
struct Interest;
class Job;
class Model;
struct PlainNet;
class RandomRun;
struct RunOptions;
class StateCodec;
using ModelPtr = std::shared_ptr<const Model>;
using StateView = std::span<const Word>;

// Ids of steps and values are small numbers, but a model may hand them out as it meets them, so
// they can differ between runs. Nothing that a user sees may depend on them.
using StepId = std::uint32_t;
using ValueId = std::uint32_t;
inline constexpr ValueId kPlainToken = 0;

enum class Edges {
  // Each edge, labelled with its StepId, in an order that depends on the state's content alone.
  every,
  // Enough edges to reach every state at its true depth, in any order, provided that the search
  // follows them all. The model chooses the labels, and gets them back as Batch::arrivals.
  enough,
  // One seeded outcome of each random draw, for a simulation. Otherwise as `every`.
  sampled,
};

struct TokenBounds {
  std::uint64_t in_place = 0;  // of one colour
  DoubleWord per_marking = 0;
};

// A mask for each word. States that agree under the masks hold the same in some parts.
struct PartBits {
  std::vector<Word> stored;  // of a state
  // For a packed net: of the whole marking, which also has the fields that the stored ones imply.
  std::vector<Word> whole = {};
};

// A constraint on the targets of edges, which holds in every state that is expanded.
struct TargetTest {
  std::span<const Word> bits;  // that decide it: the whole ones, if there are any
  std::function<bool(const Word*)> allows;
};

// What an expander that skips edges does for a TargetTest.
enum class Cutting {
  none,           // it must get no arrivals, and then skips no edge
  makes_changes,  // it makes each edge that may change the bits
  cuts_itself,
};

// Computes the successors of states, for one thread. It owns its scratch space.
class Expander {
 public:
  virtual ~Expander() = default;
  // Appends to `out`. Throws Outgrown, InputError for a fault in the model's code, or LimitReached.
  virtual void expand(const Batch& batch, Successors& out) = 0;
  // For a net: the bounds over the states that were expanded with Edges::every or Edges::enough.
  virtual TokenBounds token_bounds() const { return {}; }
  // For Edges::sampled: makes the further draws from this seed. Returns whether it has drawn
  // anything since it got its last seed.
  virtual bool reseed(std::uint64_t /*seed*/) { return false; }
  // For Edges::enough, from now on. What the test refers to must last.
  virtual Cutting take_over(const TargetTest& /*test*/) { return Cutting::none; }
};

// Finds the edges of one input, also of one that Expander::expand() leaves out because a parameter
// has too many values. It serves one thread.
class InputExpander {
 public:
  virtual ~InputExpander() = default;

  // With an output, it appends only the edges that explain it. Returns false if the model
  // says nothing of the input, so that a system need neither take nor refuse it.
  virtual bool expand(StateView state, std::string_view input,
                      std::optional<std::string_view> output, Successors& out) = 0;
};

// Thrown when a successor does not fit the model's packing. `roomier` is the same model with a
// wider packing: a search starts again on it, and a walk carries its state over with adopt().
struct Outgrown {
  ModelPtr roomier;
};

// `count` tokens of one value in one part of a state.
struct Holding {
  std::uint32_t part = 0;
  ValueId value = kPlainToken;
  std::uint64_t count = 0;

  bool operator==(const Holding&) const = default;
};

// The parts that keep growing, so that a search does not end.
struct Growth {
  std::vector<std::uint32_t> parts;
  bool proven = false;  // they grow for ever
};

// A stretch of a run. Its steps are those of Edges::every.
struct Cycle {
  StateView from, to;
  std::span<const StepId> steps;
};

// The parts that grow for ever if the cycle's transitions fire again and again, as they can. None
// if that is not proved.
using PumpTest = std::function<std::vector<std::uint32_t>(const Cycle&)>;

// What no way through the drawing leads to from the start, whatever the guards and the data.
struct CutOff {
  std::vector<std::uint32_t> transitions;
  std::vector<std::uint32_t> parts;  // places that stay empty, and states that are never entered
};

using StatePredicate = std::function<bool(StateView)>;
using StateNumber = std::function<double(StateView)>;

// The one interface between any model and any search. A model behaves as if immutable: all threads
// share it. A state is a fixed number of words, equal exactly when the states are. One word is
// fastest; longer states compress best when neighbouring words change together.
class Model {
 public:
  virtual ~Model() = default;

  virtual const Outline& outline() const = 0;
  virtual std::size_t state_words() const = 0;
  virtual std::vector<Word> initial_state() const = 0;
  // The expander may refer to the model. `seed` serves Edges::sampled.
  virtual std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const = 0;

  virtual Step step(StepId id) const = 0;
  // Appends what the state holds, by part, in an order that depends on its content alone.
  virtual void contents(StateView state, std::vector<Holding>& out) const = 0;
  // A token's or variable's value, as the user would write it. Empty for kPlainToken.
  virtual std::string value_text(ValueId value) const;
  // One line that tells the state from all others. By default it is made from contents().
  virtual std::string state_name(StateView state) const;

  // For a user: what keeps a transition of the outline from firing in the state, such as
  // "Buffer is empty". Empty if the model knows of nothing but more urgent steps.
  virtual std::string why_disabled(StateView /*state*/, std::uint32_t /*transition*/) const {
    return {};
  }

  // Repacks a state of a model that threw Outgrown on the way to this one.
  virtual std::vector<Word> adopt(const Model& narrower, StateView state) const;
  // Finds the parts that grow, from some recently found states, in about `effort` steps.
  virtual Growth growth(const Batch& recent, std::uint64_t effort) const;
  // For one thread. It may refer to the model. Null if the model can prove no growth.
  virtual PumpTest pump_test() const { return nullptr; }
  // It needs no search, and need not find all that is out of reach.
  virtual CutOff cut_off() const { return {}; }
  // Compiles a condition in the model's own language, for one thread. Throws InputError.
  virtual StatePredicate predicate(std::string_view text) const;
  // The same for an expression whose value is a number.
  virtual StateNumber number(std::string_view text) const;
  // The parts that such a condition reads, if that is known.
  virtual std::optional<std::vector<std::uint32_t>> parts_read_by(std::string_view /*text*/) const {
    return std::nullopt;
  }
  virtual PartBits bits_of(std::span<const std::uint32_t> parts) const;
  // As the outline says. A model whose outline is dear to make may know these two sooner.
  virtual bool has_guesses() const { return !outline().guesses.empty(); }
  virtual bool is_restricted() const { return !outline().restrictions.empty(); }
  // The same model with further inputs: any of those that its outline's guesses leave out. It
  // ignores the other texts. Null if it gains no input, or cannot, as a saved graph.
  virtual ModelPtr with_inputs(std::span<const std::string> /*further*/) const { return nullptr; }
  // A place/transition net with room for any marking. Null for another model.
  virtual ModelPtr widest() const { return nullptr; }
  // Null unless the model has data, and was loaded to be inspected. See controls.hpp.
  virtual std::unique_ptr<Controls> controls() const;
  // Null unless the model lists only a sample of its inputs, and can take the others too.
  virtual std::unique_ptr<InputExpander> input_expander() const;
  // For a model with timers, if that saves much: one with fewer and larger zones. It reaches just
  // the same states but for their zones, and the same steps, yet some of its paths are no runs.
  virtual ModelPtr with_fewest_zones(Job& /*job*/) const { return nullptr; }
  // For a model with timers: the same with a further part, kClockPart. Null if it cannot gain one.
  virtual ModelPtr with_clock() const { return nullptr; }
  // For a timed net, and one thread: how much time passes in a state before its steps happen.
  virtual StateNumber waiting_time() const { return nullptr; }
  // What a proof of a question with this interest may forget or count. Null if nothing.
  virtual std::unique_ptr<Abstraction> abstraction(const Interest& interest) const;
  // Null if the model has no such form, or one that would be too large. It may refer to the model.
  virtual std::shared_ptr<const PlainNet> plain_net(Job& /*job*/) const { return nullptr; }
  // Null unless the model has a quicker way to run at random than through its expander.
  virtual std::unique_ptr<RandomRun> run(const RunOptions& options) const;
  // For ranks and checkpoints. By default a state's words mean the same in every process.
  virtual std::unique_ptr<StateCodec> codec() const;
};

// Throws the InputError of a model that has no language of its own.
[[noreturn]] void refuse_expression(std::string_view text);

}  // namespace trawl
