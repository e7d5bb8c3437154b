#include "formats/machine/dot_odds.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "engine/markov/listed_chain.hpp"
#include "engine/support/error.hpp"

namespace trawl {
namespace {

// Null for a label that an export has spelled out.
std::optional<TrailingNumber> number_after(const Reaction& reaction) {
  if (reaction.exact) return std::nullopt;
  const auto number = trailing_number(reaction.output ? *reaction.output : reaction.input);
  return number && number->is_bare && reaction.output ? std::nullopt : number;
}

bool is_fraction(const TrailingNumber& number) {
  return number.value != 0 && std::abs(number.value) < 1;
}

// The probabilities that must add up to 1.
struct Distribution {
  void add(const TrailingNumber& number) {
    sum += number.value;
    ++count;
    decimals = std::max(decimals, number.decimals);
  }
  // Each may have been rounded, as 0.33 is three times over, but not to fewer than two decimals.
  bool adds_up() const {
    return std::abs(sum - 1) <
           std::max(markov::kPrintedDigits, count * 0.499 * std::pow(0.1, decimals));
  }

  double sum = 0;
  int count = 0, decimals = 2;
};

class OddsReader {
 public:
  OddsReader(const DotGraph& graph, std::span<const DotGraph::Edge> edges,
             LabelReactions& reactions, const std::string& file)
      : graph_(graph), edges_(edges), reactions_(reactions), file_(file) {}

  DotOdds read(bool states_answer) {
    if (!may_be_probabilities(states_answer)) return {};
    const DotGraph::Edge* lacking = nullptr;
    for_each_arc([&](const DotGraph::Edge& edge, const Reaction& reaction) {
      if (const auto number = probability_of(reaction)) {
        if (number->value < 0) fail(edge.source, "a probability is negative");
        distribution_of(edge, reaction, *number).add(*number);
      } else if (lacking == nullptr) {
        lacking = &edge;
      }
    });
    if (lacking != nullptr) {
      const auto is_choice = [](const auto& entry) {
        return entry.second.count > 1 && entry.second.adds_up();
      };
      if (std::ranges::none_of(distributions_, is_choice)) return {};
      fail(lacking->source, fmt::format("the edge to '{}' has no probability, but others do",
                                        graph_.names[lacking->target]));
    }
    for (const auto& [key, distribution] : distributions_) {
      if (distribution.adds_up()) continue;
      fail(key.first, fmt::format("the probabilities of {} add up to {:.6g}, not to 1",
                                  of_chain_ ? "its edges" : fmt::format("'{}'", key.second),
                                  distribution.sum));
    }
    return take_all();
  }

 private:
  template <class Visit>
  void for_each_arc(const Visit& visit) const {
    for (const DotGraph::Edge& edge : edges_) {
      for (const Reaction& reaction : reactions_[edge.label]) visit(edge, reaction);
    }
  }

  // Whole numbers are inputs or outputs, as 0 and 1 are in an acceptor. AALpy writes a certain step
  // as `1.0` or `input:1`.
  bool may_be_probabilities(bool states_answer) {
    bool fractions = false, above_one = false, certain = !states_answer, any = false;
    for (const std::vector<Reaction>& of_label : reactions_) {
      for (const Reaction& reaction : of_label) {
        const auto number = number_after(reaction);
        if (!number) continue;
        if (!fractions) of_chain_ = number->is_bare;
        any = true;
        fractions |= is_fraction(*number);
        above_one |= number->value > 1;
        certain &= number->value == 1 ? number->decimals > 0 || !number->is_bare
                                      : number->value == 0 && number->decimals > 0;
      }
    }
    return fractions ? !(above_one && states_answer) : any && certain;
  }

  std::optional<TrailingNumber> probability_of(const Reaction& reaction) const {
    const auto number = number_after(reaction);
    return number && number->is_bare == of_chain_ ? number : std::nullopt;
  }

  Distribution& distribution_of(const DotGraph::Edge& edge, const Reaction& reaction,
                                const TrailingNumber& number) {
    return distributions_[{edge.source,
                           reaction.output ? std::string_view(reaction.input) : number.before}];
  }

  DotOdds take_all() {
    DotOdds odds{of_chain_};
    for_each_arc([&](const DotGraph::Edge& edge, const Reaction& reaction) {
      const TrailingNumber number = probability_of(reaction).value_or(TrailingNumber());
      odds.by_arc.push_back(number.value / distribution_of(edge, reaction, number).sum);
    });
    for (std::vector<Reaction>& of_label : reactions_) {
      for (Reaction& reaction : of_label) {
        const auto number = probability_of(reaction);
        if (!number) continue;
        (reaction.output ? *reaction.output : reaction.input) = std::string(number->before);
      }
    }
    return odds;
  }

  [[noreturn]] void fail(std::uint32_t node, const std::string& cause) const {
    throw InputError(
        {file_, 0, fmt::format("node '{}'", graph_.names[node])},
        fmt::format("{}; if the numbers on the edges are no probabilities, write {}=false in the "
                    "graph",
                    cause, kOdds));
  }

  const DotGraph& graph_;
  std::span<const DotGraph::Edge> edges_;
  LabelReactions& reactions_;
  const std::string& file_;
  bool of_chain_ = false;
  // By node and input. A chain has no inputs.
  std::map<std::pair<std::uint32_t, std::string_view>, Distribution> distributions_;
};

}  // namespace

DotOdds take_odds(const DotGraph& graph, std::span<const DotGraph::Edge> edges,
                  LabelReactions& reactions, bool states_answer, const std::string& file) {
  if (!graph.may_have_odds) return {};
  return OddsReader(graph, edges, reactions, file).read(states_answer);
}

void set_odds(Machine& machine, const DotOdds& odds) {
  if (odds.by_arc.empty()) return;
  std::vector<std::pair<Machine::Arc, double>> arcs;
  for (std::size_t arc = 0; arc < machine.arcs.size(); ++arc) {
    if (odds.by_arc[arc] > 0) arcs.emplace_back(machine.arcs[arc], odds.by_arc[arc]);
  }
  if (!odds.of_chain) {
    std::ranges::stable_sort(arcs, {}, [](const auto& entry) {
      return std::tuple(entry.first.source, entry.first.input, entry.second);
    });
  }
  machine.arcs.clear();
  for (const auto& [arc, probability] : arcs) {
    machine.arcs.push_back(arc);
    (odds.of_chain ? machine.weights : machine.probabilities).push_back(probability);
  }
}

}  // namespace trawl
