#include "engine/models/petri/timing.hpp"

#include <cstring>
#include <map>

#include <fmt/core.h>

#include "engine/model/wrapper.hpp"
#include "engine/support/error.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::petri {
namespace {

struct VaryingStep {
  double amount;
  std::uint64_t transition;
};

bool varies(const Net::Transition& transition) {
  const std::optional<Net::Timing>& timing = transition.timing;
  return timing && (timing->servers != 1 || !timing->amount.is_constant());
}

Step step_with(const Net& net, std::uint32_t id, std::optional<double> amount) {
  const Net::Transition& transition = net.transitions[id];
  std::map<std::uint32_t, Tokens> produced;
  for (const Net::Arc& arc : transition.arcs) {
    if (arc.kind == ArcKind::output && arc.weight != 0) produced[arc.place] += arc.weight;
  }
  Step step{.input = transition.name, .transitions = {id}};
  for (const auto& [place, tokens] : produced) {
    step.output +=
        fmt::format("{}{}={}", step.output.empty() ? "" : ", ", net.places[place].name, tokens);
  }
  if (transition.timing) (transition.timing->immediate ? step.weight : step.rate) = amount;
  return step;
}

}  // namespace

Step step_of(const Net& net, std::uint32_t transition) {
  const std::optional<Net::Timing>& timing = net.transitions[transition].timing;
  const bool fixed = timing && timing->amount.is_constant();
  return step_with(net, transition,
                   fixed ? std::optional(timing->amount.constant()) : std::nullopt);
}

Amount::Amount(const Net::Transition& transition) : transition_(transition) {
  if (!transition.timing || transition.timing->servers == 1) return;
  std::map<std::uint32_t, Tokens> taken;
  for (const Net::Arc& arc : transition.arcs) {
    if (arc.kind == ArcKind::input && arc.weight != 0) taken[arc.place] += arc.weight;
  }
  taken_.assign(taken.begin(), taken.end());
}

std::vector<std::uint32_t> Amount::places() const {
  std::vector<std::uint32_t> places;
  if (!transition_.timing) return places;
  for (const Arithmetic::Operation& operation : transition_.timing->amount.operations) {
    if (operation.op == Arithmetic::Op::tokens) places.push_back(operation.place);
  }
  for (const auto& [place, weight] : taken_) places.push_back(place);
  sort_unique(places);
  return places;
}

void Amount::require_valid(double amount) const {
  if (is_valid(amount)) return;
  const bool is_weight = transition_.timing && transition_.timing->immediate;
  throw InputError(fmt::format("transition '{}': in a reachable marking its {} is {}",
                               transition_.name, is_weight ? "weight" : "rate", amount));
}

class VaryingSteps::Relabeller final : public ExpanderWrapper {
 public:
  Relabeller(VaryingSteps& steps, std::unique_ptr<Expander> plain, const Packing& packing)
      : ExpanderWrapper(std::move(plain)), steps_(steps.steps_), packing_(packing) {
    for (const Net::Transition& transition : steps.net_.transitions) {
      varying_.push_back(varies(transition));
      amounts_.emplace_back(transition);
    }
  }

  void expand(const Batch& batch, Successors& out) override {
    const std::size_t first = out.size();
    inner().expand(batch, out);
    const Word* markings = packing_.whole(batch.states, batch.size, room_);
    for (std::size_t edge = first; edge < out.size(); ++edge) {
      Word& label = out.labels()[edge];
      if (!varying_[label]) continue;
      const Word* marking = markings + out.sources()[edge] * packing_.whole_words();
      const auto tokens_in = [&](std::uint32_t place) { return packing_.tokens(marking, place); };
      const VaryingStep step{amounts_[label].in(tokens_in), label};
      amounts_[label].require_valid(step.amount);
      label =
          varying_.size() + steps_.intern({reinterpret_cast<const char*>(&step), sizeof step}).id;
    }
  }

 private:
  ByteInterner::Worker steps_;
  const Packing& packing_;
  std::vector<bool> varying_;  // by transition
  std::vector<Amount> amounts_;
  std::vector<Word> room_;
};

bool VaryingSteps::needed_for(const Net& net) {
  return std::ranges::any_of(net.transitions, varies);
}

Step VaryingSteps::step(StepId id) const {
  if (id < net_.transitions.size()) return step_of(net_, id);
  VaryingStep step{};
  std::memcpy(&step, steps_[id - net_.transitions.size()].data(), sizeof step);
  return step_with(net_, step.transition, step.amount);
}

std::unique_ptr<Expander> VaryingSteps::relabel(std::unique_ptr<Expander> plain,
                                                const Packing& packing) {
  return std::make_unique<Relabeller>(*this, std::move(plain), packing);
}

}  // namespace trawl::petri
