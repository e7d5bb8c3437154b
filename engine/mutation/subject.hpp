#pragma once

// All that a campaign knows of a kind of model.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/roles.hpp"
#include "engine/mutation/judge/reference.hpp"
#include "engine/support/job.hpp"
#include "engine/testing/conformance/suspension_automaton.hpp"

namespace trawl::mutation {

struct Operator {
  std::string_view name;
  std::uint64_t changes = 0;  // that it can make to this model
};

// One use of one operator. A mutant is a few of these, and most often one.
struct Change {
  std::uint32_t op = 0;
  std::uint64_t index = 0;
};
using Changes = std::span<const Change>;

// The n-th number, from 0, that is not among the sorted ones.
template <class Numbers>
std::uint32_t nth_absent(const Numbers& sorted, std::uint32_t n) {
  for (const std::uint32_t taken : sorted) n += taken <= n ? 1 : 0;
  return n;
}

struct Description {
  std::string text;
  Location where;  // empty if the model's reader keeps no positions
};

// An input in one of the original's states.
struct Site {
  StateId state;
  TextId input;

  bool operator==(const Site&) const = default;
};

// What the original and its mutants share as transition systems: the numbers of their texts.
class ReferenceSystem : public TransitionSystem {
 public:
  bool marked() const final { return texts().marked; }
  TextId input_id(std::string_view text) final { return texts().inputs.intern(text); }
  TextId output_id(std::string_view text) final { return texts().outputs.intern(text); }
  std::string_view output_text(TextId output) const final { return texts().outputs[output]; }

 private:
  virtual const Reference& texts() const = 0;
};

// One thread's view of the original with some changes. A state that the original has too keeps its
// number, and the others come after those. Any call may throw LimitReached if the mutant explodes.
class Mutant : public ReferenceSystem {
 public:
  // Where its code raises an error, a mutant has one arrow, with this as its input and output.
  static constexpr TextId kFault = kRefused - 1;

  explicit Mutant(const Reference& reference) : reference_(reference) {}

  virtual void become(Changes changes) = 0;
  // Just those with the input. Where the code fails, every input gets the kFault arrow.
  Arrows arrows_for(StateId state, TextId input) override = 0;

  // Whether its start gives another output than the original's, which any test shows.
  virtual bool starts_otherwise() const { return false; }

  // Every site where it differs, if it can tell in advance. It then starts as the original does,
  // and the reference is tabulated.
  virtual const std::vector<Site>* sites() const { return nullptr; }

  // Whether the state's arrows are surely those of the reference.
  bool unchanged(StateId state) {
    if (state >= likeness_.size()) return false;
    if (likeness_[state] == Likeness::unknown) [[unlikely]] {
      likeness_[state] = may_differ(state) ? Likeness::differs : Likeness::same;
    }
    return likeness_[state] == Likeness::same;
  }

 protected:
  enum class Likeness : std::uint8_t { same, differs, unknown };

  virtual bool may_differ(StateId /*state*/) { return true; }

  const Reference& reference_;
  std::vector<Likeness> likeness_;  // by the reference's state

 private:
  const Reference& texts() const final { return reference_; }
};

// A model with its operators. Any thread may use the const functions. As a transition system it is
// the original, and adds to a reference that lacks a state's arrows. No Mutant may exist meanwhile.
class Subject : public ReferenceSystem {
 public:
  const std::vector<Operator>& operators() const { return operators_; }
  const Reference& reference() const { return reference_; }
  // How many pairs of states the search for a difference may visit.
  std::uint64_t max_pairs() const { return max_pairs_; }

  // Whether the inputs are a sample, so that another input may tell any mutant from the original.
  bool has_sampled_inputs() const { return has_sampled_inputs_; }
  void note_sampled_inputs() { has_sampled_inputs_ = true; }

  // What the change alters. Two changes of one element make no mutant together.
  virtual std::uint64_t element(Change change) const = 0;
  virtual Description describe(Change change) const = 0;
  virtual std::unique_ptr<Mutant> mutant() const = 0;
  // The mutant as a model of its own. Throws InputError if that fails at its very start.
  virtual ModelPtr build(Changes changes) const = 0;
  // The original, if it has delays that a test does not see.
  virtual ModelPtr timed_model() const { return nullptr; }

  StateId initial() final { return reference_.initial; }
  Arrows arrows(StateId state) override { return reference_.arrows(state); }
  Arrows arrows_for(StateId state, TextId input) final {
    arrows(state);
    return reference_.arrows(state, input);
  }
  // With marks, the subject's states are the beliefs of this automaton; see observed_subject.hpp.
  virtual SuspensionAutomaton* automaton() { return nullptr; }

 protected:
  std::vector<Operator> operators_;
  Reference reference_;
  std::uint64_t max_pairs_ = ~std::uint64_t{0};

 private:
  const Reference& texts() const final { return reference_; }

  bool has_sampled_inputs_ = false;
};

// A model of no kind that has operators, such as a saved graph, is mutated as a flat machine.
// The subject is the whole model, whatever its restriction, and refers to the job.
std::unique_ptr<Subject> make_subject(const ModelPtr& model, Job& job, const Roles& roles = {});

}  // namespace trawl::mutation
