#pragma once

// What follows from the guesses in an outline. Each step of such a model is real, but the real
// system may have more. So whatever a run shows is true, and any other answer needs a proof.
//
// A withheld event either comes from outside or does not, and Model::with_inputs() gives a model
// for each case. Data and names have endless cases, of which the model tries a sample.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/support/error.hpp"

namespace trawl {

// Whether some input's data or name is only a sample.
bool samples_inputs(const Outline& outline);
std::vector<std::string> withheld_events(const Outline& outline);
// Whether other data or names may give the state further steps.
bool may_lack_steps(const Model& model, StateView state);

// The model in which every withheld event is an input. Null if there is no such model.
ModelPtr with_withheld_events(const Model& model);
// The model that also takes the data and names that a suite gives to its sampled inputs.
ModelPtr with_samples(const ModelPtr& model, std::vector<std::string> inputs);

// Says that `what`, such as "the answer", may depend on the guesses, and how to settle them.
LimitReached rests_on_guess(const Outline& outline, std::string_view what);
// Why a count of states, steps or paths is not complete, if the inputs are sampled. A count does
// not take in the withheld events, and is complete without them.
std::optional<LimitReached> lack_of_inputs(const Outline& outline);

// The event of an input of a chart, and its data, which is empty if there is none.
std::string_view event_of(std::string_view input);
std::string_view data_of(std::string_view input);

}  // namespace trawl
