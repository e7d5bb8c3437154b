#include "engine/testing/pairs/pair_prover.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "engine/support/assertion.hpp"
#include "engine/support/sorted.hpp"
#include "engine/symbolic/net_methods.hpp"
#include "engine/testing/partial/net_goals.hpp"

namespace trawl {

PairProver::PairProver(std::shared_ptr<const PlainNet> net, const PairTerms& terms, Job& job)
    : net_(std::move(net)), ways_(terms.count()), job_(job) {
  const petri::Rules& rules = *net_->rules;
  for (const Element element : terms.along(terms.outline.start)) ways_[element].at_start = true;
  for (std::uint32_t rule = 0; rule < rules.all.size(); ++rule) {
    job.check();
    const Step step = net_->step(rule);
    for (const Element element : terms.along(step)) ways_[element].along.push_back(rule);
  }
  for (std::uint32_t place = 0; place < net_->shows.size(); ++place) {
    for (const Holding& shown : net_->shows[place]) {
      if (!terms.counts_held(shown.part)) continue;
      Ways& ways = ways_[shown.part];
      ways.at_start = ways.at_start || rules.initial[place] != 0;
      ways.places.push_back(place);
      // A chart's steps tell what they enter.
      if (terms.outline.notes_entered) continue;
      for (const auto& [rule, effect] : rules.uses[place]) {
        if (effect->gain != 0) ways.causes.push_back(rule);
      }
    }
  }
  for (Ways& ways : ways_) {
    ways.causes.insert(ways.causes.end(), ways.along.begin(), ways.along.end());
    sort_unique(ways.causes);
  }
}

// A copy has its original's tests and priority, and so changes nothing about what is enabled.
PairProver::Observed PairProver::observed_for(std::span<const ElementPair> pairs) const {
  const petri::Rules& rules = *net_->rules;
  Observed observed{.net = {.groupings = net_->groupings},
                    .after = std::vector<std::uint32_t>(ways_.size())};
  petri::Marking initial = rules.initial;
  std::vector<petri::Rule> all = rules.all;
  std::vector<std::uint32_t> originals(all.size());
  std::iota(originals.begin(), originals.end(), 0);
  const auto waiting = static_cast<std::uint32_t>(initial.size());
  initial.push_back(1);
  for (std::vector<std::uint32_t>& groups : observed.net.groupings) groups.push_back(0);
  for (const ElementPair pair : pairs) {
    if (!needs_observer(pair) || observed.after[pair.first] != 0) continue;
    const std::uint32_t after = observed.after[pair.first] = initial.size();
    initial.push_back(0);
    std::uint32_t neighbour = waiting;
    for (const std::uint32_t rule : ways_[pair.first].causes) {
      job_.check();
      petri::Rule& copy = all.emplace_back(rules.all[rule]);
      if (!copy.effects.empty()) neighbour = copy.effects.back().place;
      copy.effects.push_back({.place = waiting, .least = 1, .loss = 1});
      copy.effects.push_back({.place = after, .gain = 1});
      originals.push_back(rule);
    }
    for (std::vector<std::uint32_t>& groups : observed.net.groupings)
      groups.push_back(groups[neighbour]);
  }
  observed.net.shows.resize(initial.size());
  observed.net.rules = std::make_shared<const petri::Rules>(std::move(initial), std::move(all));
  // What may fire in the net may fire here, so all rules keep their positions.
  TRAWL_ASSERT(observed.net.rules->all.size() == originals.size());
  observed.originals = std::move(originals);
  return observed;
}

std::vector<std::uint32_t> PairProver::rules_for_both(ElementPair pair) const {
  std::vector<std::uint32_t> both;
  std::ranges::set_intersection(ways_[pair.first].causes, ways_[pair.second].along,
                                std::back_inserter(both));
  return both;
}

Formula PairProver::condition_for(ElementPair pair, const Observed& observed) const {
  const Ways &first = ways_[pair.first], &second = ways_[pair.second];
  Formula formula;
  if (first.at_start && second.at_start) {
    formula.constant(true);
  } else if (!needs_observer(pair)) {
    add_enabled_or_marked(formula, second.along, second.places);
  } else {
    const auto later =
        formula.all_of({add_enabled_or_marked(formula, {}, {observed.after[pair.first]}),
                        add_enabled_or_marked(formula, second.along, second.places)});
    formula.any_of({later, add_enabled_or_marked(formula, rules_for_both(pair), {})});
  }
  return formula;
}

std::vector<PairVerdict> PairProver::decide(std::span<const ElementPair> pairs,
                                            Work& budget) const {
  const auto observed = std::make_shared<const Observed>(observed_for(pairs));
  std::vector<Formula> conditions;
  conditions.reserve(pairs.size());
  for (const ElementPair pair : pairs) conditions.push_back(condition_for(pair, *observed));
  std::vector<NetProof> proofs =
      settle_conditions({observed, &observed->net}, std::move(conditions), budget, job_);
  std::vector<PairVerdict> verdicts(pairs.size());
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    job_.check();
    if (std::optional<RuleRun>& run = proofs[at].run) {
      for (std::uint32_t& rule : *run) rule = observed->originals[rule];
      if (!append_enabled(*net_->rules, rules_for_both(pairs[at]), *run))
        append_enabled(*net_->rules, ways_[pairs[at].second].along, *run);
      verdicts[at].witness = std::move(run);
    } else if (proofs[at].ceiling) {
      verdicts[at] = {true, proofs[at].method};
    }
  }
  return verdicts;
}

}  // namespace trawl
