#include "engine/markov/measures.hpp"

#include <limits>
#include <unordered_map>

#include "engine/logic/conditions.hpp"
#include "engine/logic/passed_states.hpp"
#include "engine/markov/inflows.hpp"
#include "engine/model/value_syntax.hpp"

namespace trawl::markov {
namespace {

// A sum of figures, each times some factor.
struct WeightedSum {
  void add(Figure figure, double factor) {
    sum += figure * factor;
    size += std::abs(figure.value * factor);
    greatest_factor = std::max(greatest_factor, std::abs(factor));
    ++terms;
  }
  void operator+=(const WeightedSum& other) {
    sum += other.sum;
    size += other.size;
    greatest_factor = std::max(greatest_factor, other.greatest_factor);
    terms += other.terms;
  }
  // The figures were probabilities of `x`.
  Figure result(const Estimate& x) const {
    const double roundings = x.quality.proven ? terms + 2 : std::sqrt(terms) + 2;
    return {sum.value, sum.error + x.unplaced_error * greatest_factor +
                           size * roundings * std::numeric_limits<double>::epsilon()};
  }

  Figure sum;
  double size = 0, greatest_factor = 0, terms = 0;
};

// Lets `count(begin, end, tallies)` go through the states in pieces that do not depend on the
// threads.
template <class Count>
std::vector<WeightedSum> tally_states(std::size_t states, std::size_t slots, Job& job,
                                      const Count& count) {
  constexpr std::size_t kMostPieces = 256, kMostTallies = 1 << 20;
  const std::size_t pieces = std::clamp<std::size_t>(kMostTallies / (slots + 1), 1, kMostPieces);
  const std::size_t piece = std::max(kStatesAtOnce, states / pieces + 1);
  std::vector<std::vector<WeightedSum>> parts((states + piece - 1) / piece);
  job.for_each_block(states, piece, [&](std::size_t begin, std::size_t end, unsigned) {
    parts[begin / piece].resize(slots);
    count(begin, end, parts[begin / piece]);
  });
  for (std::size_t i = 1; i < parts.size(); ++i) {
    for (std::size_t slot = 0; slot < slots; ++slot) parts[0][slot] += parts[i][slot];
  }
  return std::move(parts[0]);
}

Figure share_of(StateId state, const Chain& chain, const Estimate& x) {
  return figure_at(x, state) * chain.time[state];
}

}  // namespace

void judge_states(const Chain& chain, const Formula& formula,
                  std::span<const Formula::NodeId> roots, Job& job,
                  const std::function<void(StateId, unsigned, const Conditions&)>& take) {
  if (chain.start_is_open && formula.has(Formula::Op::initial)) ask_for_start("the condition");
  const RateGraph& graph = chain.graph;
  const auto step_of = [&](LabelId label) { return chain.step(label); };
  job.for_each_block(
      graph.state_count(), 8 * kStatesAtOnce, [&](StateId begin, StateId end, unsigned) {
        Conditions conditions(*chain.model, formula, roots);
        chain.for_each_state(begin, end, [&](StateId state, StateView packed) {
          const unsigned lane = state % Conditions::kLanes;
          if (lane == 0) conditions.clear();
          conditions.add_state(packed, std::ranges::binary_search(chain.initial, state));
          for (const EdgeId edge : graph.edges(state)) {
            if (graph.labels[edge] < chain.steps) conditions.add_edge(graph.labels[edge], step_of);
          }
          if (lane + 1 != Conditions::kLanes && state + 1 != end) return;
          conditions.evaluate();
          take(state - lane, lane + 1, conditions);
        });
      });
}

StateFlags states_where(const Chain& chain, const Formula& condition, Job& job) {
  const WorkingFor working(job);
  constexpr unsigned kLanes = Conditions::kLanes;
  const Formula::NodeId root = condition.root();
  condition.require_one_state();
  if (chain.explored) refuse_passed_states(*chain.explored, condition, job);
  const RateGraph& graph = chain.graph;
  std::vector<Word> lanes(graph.state_count() / kLanes + 1);
  judge_states(chain, condition, {&root, 1}, job,
               [&](StateId first, unsigned, const Conditions& conditions) {
                 lanes[first / kLanes] = conditions.lanes(root);
               });
  StateFlags flags(graph.state_count());
  for (StateId state = 0; state < flags.size(); ++state) {
    flags[state] = (lanes[state / kLanes] >> state % kLanes & 1) != 0;
  }
  return flags;
}

std::vector<double> probabilities(const Chain& chain, const Estimate& x) {
  std::vector<double> shares;
  shares.reserve(chain.time.size() - chain.vanishing);
  for (StateId state = 0; state < chain.time.size(); ++state) {
    if (chain.time[state] != 0) shares.push_back(share_of(state, chain, x).value);
  }
  return shares;
}

double total_error(const Chain& chain, const Estimate& x) {
  double error = x.unplaced_error + std::numeric_limits<double>::epsilon();
  for (StateId state = 0; state < chain.time.size(); ++state)
    error += share_of(state, chain, x).error;
  return error;
}

Figure probability_of(const StateFlags& states, const Chain& chain, const Estimate& x) {
  WeightedSum tally;
  for (StateId state = 0; state < states.size(); ++state) {
    if (states[state]) tally.add(share_of(state, chain, x), 1);
  }
  return tally.result(x);
}

Figure weighted_sum(const std::vector<double>& weights, const Chain& chain, const Estimate& x) {
  WeightedSum tally;
  for (StateId state = 0; state < weights.size(); ++state) {
    const double time = chain.time[state] != 0 ? chain.time[state] : 1;
    if (weights[state] != 0) tally.add(figure_at(x, state) * time, weights[state] / time);
  }
  return tally.result(x);
}

std::vector<Figure> throughputs(const Chain& chain, const Estimate& x, Job& job) {
  const WorkingFor working(job);
  const RateGraph& graph = chain.graph;
  const std::vector<WeightedSum> by_label = tally_states(
      graph.state_count(), graph.rates->size(), job,
      [&](StateId begin, StateId end, std::vector<WeightedSum>& tallies) {
        for (StateId state = begin; state < end; ++state) {
          const double time = chain.time[state] != 0 ? chain.time[state] : 1, pace = 1 / time;
          const Figure share = figure_at(x, state) * time;
          for (const EdgeId edge : graph.edges(state))
            tallies[graph.labels[edge]].add(share, graph.rate(edge) * pace);
        }
      });
  std::vector<Figure> figures(chain.model->outline().transitions.size());
  for (LabelId label = 0; label < chain.steps; ++label) {
    const Step step = chain.step(label);
    for (const std::uint32_t fired : step.transitions) figures[fired] += by_label[label].result(x);
  }
  return figures;
}

std::vector<std::optional<Figure>> means(const Chain& chain, const Estimate& x, Job& job) {
  const WorkingFor working(job);
  const Model& model = *chain.model;
  const std::vector<Part>& parts = model.outline().parts;
  const std::vector<WeightedSum> by_part = tally_states(
      chain.time.size(), parts.size(), job,
      [&](StateId begin, StateId end, std::vector<WeightedSum>& tallies) {
        std::vector<Holding> held;
        std::unordered_map<ValueId, double> numbers;
        const auto amount_of = [&](const Holding& holding) -> double {
          if (holding.value == kPlainToken || parts[holding.part].kind != Part::Kind::variable)
            return holding.count;
          const auto [known, added] = numbers.try_emplace(holding.value);
          if (added) known->second = number_in(model.value_text(holding.value)).value_or(NAN);
          return known->second;
        };
        chain.for_each_state(begin, end, [&](StateId state, StateView packed) {
          const Figure share = share_of(state, chain, x);
          if (share.value == 0 && x.unplaced_error == 0) return;
          held.clear();
          model.contents(packed, held);
          for (const Holding& holding : held) tallies[holding.part].add(share, amount_of(holding));
        });
      });
  std::vector<std::optional<Figure>> figures;
  figures.reserve(by_part.size());
  for (const WeightedSum& tally : by_part) {
    figures.push_back(std::isnan(tally.sum.value) ? std::nullopt : std::optional(tally.result(x)));
  }
  return figures;
}

}  // namespace trawl::markov
