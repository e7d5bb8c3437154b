#pragma once

// Keeps a suite's and a report's claims from resting on a guess about the model's inputs (see
// model/guesses.hpp). A goal stays infeasible only if it is so with the withheld events too, and no
// sample of data or names can prove that at all.

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/testing/generate.hpp"

namespace trawl {

// The ids of the requirements with a formula whose verdict rests on a guess.
std::set<std::string> guessed_requirements(const ModelPtr& model, const TestOptions& options,
                                           Job& job);

// Moves what is not proved to the open goals. The suite must list its violations.
void open_guessed_goals(const ModelPtr& model, std::string_view criterion,
                        const TestOptions& options, Generated& suite, Job& job);

// Why the criterion may have more goals than were counted, if it takes them from the state space.
std::optional<LimitReached> lack_of_goals(const Outline& outline, std::string_view criterion);

// Why the standard report of a whole graph rests on a guess: its figures, that nothing is dead or
// that something is never reached, or a requirement.
std::optional<LimitReached> doubt_about_report(const Graph& graph, const TestOptions& options,
                                               Job& job);

}  // namespace trawl
