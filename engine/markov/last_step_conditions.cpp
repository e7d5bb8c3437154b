#include "engine/markov/last_step_conditions.hpp"

#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/last_step_graph.hpp"
#include "engine/markov/measures.hpp"
#include "engine/markov/transient.hpp"

namespace trawl::markov {

std::optional<Chain> remembering_chain(const Chain& chain, std::span<const Formula> conditions,
                                       const ChainOptions& options, Job& job) {
  StepEvents events;
  for (const Formula& condition : conditions) add_untold_events(*chain.model, condition, events);
  if (events.empty() || !chain.explored) return std::nullopt;
  return chain_of(LastStepGraph(*chain.explored, events, job).graph(), options, job);
}

StateFlags lasting_states_where(const Chain& chain, const Formula& condition, Job& job) {
  StateFlags states = states_where(chain, condition, job);
  if (!speaks_of_last_step(condition)) return states;
  const StateFlags repeating = states_where(chain, while_repeating(condition), job);
  for (StateId state = 0; state < states.size(); ++state) {
    if (chain.graph.edges(state).empty()) states[state] = repeating[state];
  }
  return states;
}

StateFlags goal_states_of(const Chain& chain, const Formula& condition, Job& job) {
  StateFlags states = states_where(chain, condition, job);
  if (!speaks_of_last_step(condition)) return states;
  const StateFlags lasting = lasting_states_where(chain, condition, job);
  for (StateId state = 0; state < states.size(); ++state) {
    if (states[state] || !lasting[state]) continue;
    if (!chain.continuous) {
      throw InputError("the goal holds in '" + chain.state_name(state) +
                       "' only once that dead end repeats; name the state without entered()");
    }
    states[state] = true;
  }
  return states;
}

// Those that have just come to a dead end are there now, and were not one step before.
Figure correction_for_arrivals(const Chain& chain, const Formula& condition, const Estimate& x,
                               double time, const SolverOptions& options, Job& job) {
  if (!speaks_of_last_step(condition) || (chain.continuous && time > 0)) return {};
  StateFlags gained = states_where(chain, condition, job);
  StateFlags lost = lasting_states_where(chain, condition, job);
  if (gained == lost) return {};
  for (StateId state = 0; state < gained.size(); ++state) {
    if (gained[state] == lost[state]) gained[state] = lost[state] = false;
  }
  Figure correction;
  const auto add = [&](const Estimate& then, double sign) {
    correction += probability_of(gained, chain, then) * sign;
    correction += probability_of(lost, chain, then) * -sign;
  };
  add(x, 1);
  if (time > 0) add(distribution_at(chain, time - 1, options, job), -1);
  return correction;
}

}  // namespace trawl::markov
