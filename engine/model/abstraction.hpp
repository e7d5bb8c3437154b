#pragma once

// What a kind of model contributes to a proof about an infinite model (see logic/proof/prover.hpp).
//
// The proof explores a larger behaviour that has fewer states. It has two ingredients. Whatever
// cannot bear on the question is forgotten after each step: transitions, places, or values that no
// decision reads. And a count that piles up is "many" from some point on. The model's kind knows
// what may be forgotten or counted, and the prover does the rest in the same way for all kinds.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

// The count that stands for "many" while a step is made. What the step takes then shows.
inline constexpr std::uint64_t kMany = std::uint64_t{1} << 30;

// What a question asks of a state.
struct Interest {
  std::vector<std::uint32_t> counted;      // parts: how many tokens, or a variable's number
  std::vector<std::uint32_t> valued;       // parts: which tokens, or any other value
  std::vector<std::string> conditions;     // in the model's own language
  std::vector<std::string> numbers;        // likewise; each must keep its exact value
  std::vector<std::uint32_t> transitions;  // whether they are enabled
  bool all_steps = false;                  // such as whether the state is dead

  bool asks_about_steps() const { return all_steps || !transitions.empty(); }
  bool reads(std::uint32_t part) const {
    return std::ranges::count(counted, part) + std::ranges::count(valued, part) != 0;
  }
};

// Translates between what a part holds and the number in its field, for one thread.
class PartCoder {
 public:
  virtual ~PartCoder() = default;
  // Leaves out what is forgotten. A variable that counts holds its number as so many tokens.
  virtual std::vector<Holding> read(std::uint32_t part, Word code) = 0;
  // The holdings have values that read() has given, with any counts, of which some may be 0.
  virtual Word write(std::uint32_t part, std::span<const Holding> holdings) = 0;
};

class Abstraction {
 public:
  struct Treatment {
    std::size_t field = 0;  // of the part, in the model's Layout
    bool forgets = false;
    // If the part may be counted: from this count on, all counts allow the steps that matter alike.
    std::optional<std::uint64_t> least_many = {};
    // The question does not read it, and more tokens only add behaviour. So even none may be many.
    bool only_enables = false;
  };

  virtual ~Abstraction() = default;
  virtual std::unique_ptr<PartCoder> coder() const = 0;
  // After a search: by how much "many" must pass `least_many`, since a step may take from a count
  // and look at it before it gives back.
  virtual std::uint64_t margin() const { return 0; }

  // A copy of the model, with its parts and transitions under the same numbers. It lacks the steps
  // that do not matter, and a clock that nothing reads.
  ModelPtr model;
  std::vector<Treatment> parts;
  // It leaves out something that may grow, and so can be finite where the model is not.
  bool may_end_growth = false;
};

// The cone of influence: by transition, whether it can bear on the parts or on the transitions that
// the question asks about.
std::vector<bool> transitions_that_matter(const Outline& outline, const Interest& interest);

}  // namespace trawl
