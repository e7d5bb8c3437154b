#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/interface/responder.hpp"

// The goals of the criteria that look into a model's code, and which of them one input meets. The
// generator and `replay` both ask here, so they cannot disagree.
namespace trawl {

enum class CodeCriterion : std::uint8_t {
  branches,
  mcdc,
  boundaries,
  refusals,
  sample,  // all that the first three and `transitions` have, to choose the values that a net lists
};
// None for another name.
std::optional<CodeCriterion> code_criterion(std::string_view name);
inline constexpr std::string_view kCodeCriteria[] = {"branches", "mcdc", "boundaries", "refusals"};

// What comes of one input in one state.
struct Outcomes {
  struct Way {
    Response response;
    std::vector<std::uint32_t> goals;
  };

  bool is_refused() const { return ways.empty(); }

  std::vector<Way> ways;
  std::vector<std::uint32_t> refusal_goals;  // if there is no way
  CodeReadings readings;
  bool is_unspecified = false;
};

class CodeGoals {
 public:
  CodeGoals(CodeCriterion criterion, Responder& responder);

  CodeCriterion criterion() const { return criterion_; }
  // Refusals get their numbers as they are met. The other goals are known from the start.
  std::size_t size() const;
  // False for a number that stands for no goal.
  bool is_goal(std::uint32_t goal) const;
  std::string name(std::uint32_t goal) const;
  // The goal of a comparison at its limit, if the criterion has it.
  std::optional<std::uint32_t> limit_goal(std::uint32_t comparison, bool result) const;
  bool was_refused(std::uint32_t operation) const;

  // The input has all its arguments, and is spelled as in a test. `given` is as for respond().
  Outcomes outcomes(StateView state, std::string_view input, const Datum* given = nullptr);
  // What the model does before any input.
  Outcomes start();

 private:
  void add_goals(const Step& step, const CodeReadings& readings, std::vector<std::uint32_t>& goals);
  void add_flips(StateView state, const Call& call, const CodeReadings& readings,
                 std::vector<std::uint32_t>& goals);
  void add_refusals(StateView state, std::uint32_t operation, std::vector<std::uint32_t>& goals);

  CodeCriterion criterion_;
  Responder& responder_;
  const Outline& outline_;
  // Where each kind of goal starts, if the criterion has it.
  std::optional<std::uint32_t> limits_, conditions_, branches_, transitions_;
  std::uint32_t fixed_ = 0;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> refusals_;  // an operation and a part
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> refusal_numbers_;
  CodeReadings decisive_;
};

}  // namespace trawl
