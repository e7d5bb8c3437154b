#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/logic/fairness/constraints.hpp"
#include "engine/model/formula.hpp"
#include "engine/model/outline.hpp"
#include "formats/logic/name_index.hpp"

namespace trawl {

// The names that formulas may use. The outline must outlive it. All look-ups throw InputError.
class Vocabulary {
 public:
  explicit Vocabulary(const Outline& outline) : outline_(outline) {}

  const Outline& outline() const { return outline_; }
  const NameIndex& parts();
  const NameIndex& transitions();
  // A place's tokens, 1 for an active state, or a variable's value.
  Quantity quantity(std::string_view part);
  // An action for each transition or input that a list of names, events, bindings and patterns
  // stands for.
  std::vector<Action> actions(const std::string& text);

  // The formulas that are read from now on speak of the fair paths alone.
  void assume(FairnessConstraints fairness);
  // Null if all paths count.
  const std::shared_ptr<const FairnessConstraints>& fairness() const { return fairness_; }

 private:
  // These two find none if the text has another form.
  std::vector<Action> actions_called(const std::string& name);
  std::vector<Action> actions_with_binding(const std::string& text);
  // The transitions that match, or else the inputs.
  std::vector<Action> actions_matching(const std::string& pattern);

  const Outline& outline_;
  std::optional<NameIndex> parts_, transitions_;
  std::shared_ptr<const FairnessConstraints> fairness_;
};

// A stretch of time in the unit of the model's clock, which for a chart is the millisecond. Throws
// InputError, also if the model has no time.
double read_model_time(std::string_view text, const Outline& outline);

}  // namespace trawl
