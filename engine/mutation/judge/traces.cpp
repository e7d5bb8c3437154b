#include "engine/mutation/judge/traces.hpp"

#include <fmt/core.h>

#include "engine/mutation/judge/transcript.hpp"
#include "engine/support/memory.hpp"

namespace trawl::mutation {
namespace {

Word key_of(Site site) { return Word{site.state} << 32 | site.input; }

}  // namespace

Traces::Traces(Subject& subject, const Suite& suite, Job& job, const std::string& file)
    : reference_(subject.reference()) {
  require_memory(suite.cost() * sizeof(Visit));
  visits_.reserve(suite.cost());
  Transcriber transcriber(subject, suite, job);
  std::vector<Arrow> run;
  for (std::size_t test = 0; test < suite.size(); ++test) {
    if (const auto output = suite.start_output(test);
        output && !reference_.marked && *output != reference_.start_output) {
      throw InputError(
          {.file = file, .element = fmt::format("test '{}'", suite.name(test))},
          "it fails on the model itself, so it would kill any mutant: WRONG_OUTPUT at the start");
    }
    if (const std::optional<Misfit> misfit = transcriber.read(suite.test(test), run)) {
      throw InputError(
          {.file = file, .element = fmt::format("test '{}'", suite.name(test))},
          fmt::format("it fails on the model itself, so it would kill any mutant: {} at step {}, "
                      "'{}', in {}",
                      verdict_name(misfit->verdict), misfit->step + 1,
                      suite.texts_of(suite.test(test)[misfit->step]).input, misfit->state));
    }
    begin_test();
    for (const Arrow& step : run) append(step);
  }
}

std::uint32_t Traces::test_at(Position position) const {
  std::uint32_t test = milestones_[position / kMilestone];
  while (starts_[test + 1] <= position) ++test;
  return test;
}

Position Traces::first_at(Site site) const {
  const Arrows ways = reference_.arrows(site.state, site.input);
  if (ways.empty()) {
    const auto chain = by_refusal_.find(key_of(site));
    return chain == by_refusal_.end() ? kNowhere : chain->second.first;
  }
  const std::size_t arrow = reference_.number_of(ways[0]);
  return arrow < by_arrow_.size() ? by_arrow_[arrow].first : kNowhere;
}

void Traces::end_with_mark() {
  if (visits_.size() % kMilestone == 0) milestones_.push_back(size() - 1);
  visits_.emplace_back();
  ++starts_.back();
}

void Traces::begin_test() {
  starts_.push_back(visits_.size());
  end_with_mark();
  last_state_ = reference_.initial;
}

void Traces::append(const Arrow& step) {
  if (visits_.size() >= kNowhere - 1) {
    throw LimitReached(Limit::size, "the suite has more than 2^32 steps");
  }
  if (test(size() - 1).empty()) ++runs_;
  const Position position = visits_.size() - 1;
  visits_.back() = {step};
  end_with_mark();

  by_arrow_.resize(reference_.arrow_count());
  const Arrows ways = reference_.arrows(last_state_, step.input);
  Chain& chain = ways.empty() ? by_refusal_[key_of({last_state_, step.input})]
                              : by_arrow_[reference_.number_of(ways[0])];
  (chain.first == kNowhere ? chain.first : visits_[chain.last].next) = position;
  chain.last = position;
  last_state_ = step.target;
}

}  // namespace trawl::mutation
