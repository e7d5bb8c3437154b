#include "engine/models/ml/vm/chance.hpp"

#include <string>

#include "engine/models/ml/fault.hpp"
#include "engine/support/cpu.hpp"
#include "engine/support/random.hpp"

namespace trawl::ml {
namespace {

[[noreturn]] void refuse_draw(std::string_view draw, const std::string& why) {
  throw Fault("it draws at random with " + std::string(draw) + ", " + why,
              Fault::Kind::not_explorable);
}

}  // namespace

std::uint64_t SeededChance::bits(std::string_view /*draw*/) { return random_.bits(); }

std::uint64_t SeededChance::uniform(std::string_view draw, std::uint64_t count) {
  return static_cast<std::uint64_t>(DoubleWord{bits(draw)} * count >> 64);
}

std::size_t SeededChance::weighted(std::string_view draw, std::span<const double> probabilities) {
  double rest = fraction_of(bits(draw));
  std::size_t outcome = 0;
  while (outcome + 1 < probabilities.size() && (rest -= probabilities[outcome]) >= 0) ++outcome;
  return outcome;
}

bool EveryChance::next() {
  choices_.resize(made_);
  while (!choices_.empty() && ++choices_.back().taken == choices_.back().count) choices_.pop_back();
  made_ = 0;
  combinations_ = probability_ = 1;
  return !choices_.empty();
}

void EveryChance::restart() {
  made_ = 0;
  next();
}

// Bounding the product along every path bounds the number of paths by the same figure.
std::uint64_t EveryChance::choose(std::string_view draw, std::uint64_t count) {
  if (count == 1) return 0;
  if (count > kMaxOutcomes) {
    refuse_draw(draw, "which has more than " + std::to_string(kMaxOutcomes) + " outcomes");
  }
  if ((combinations_ *= static_cast<double>(count)) > kMaxCombinations) {
    refuse_draw(draw, "and its draws have more than " + std::to_string(kMaxCombinations) +
                          " outcomes together");
  }
  if (made_ == choices_.size()) choices_.push_back({0, count});
  return choices_[made_++].taken;
}

std::uint64_t EveryChance::uniform(std::string_view draw, std::uint64_t count) {
  probability_ /= static_cast<double>(count);
  return choose(draw, count);
}

std::size_t EveryChance::weighted(std::string_view draw, std::span<const double> probabilities) {
  const std::size_t outcome = choose(draw, probabilities.size());
  probability_ *= probabilities[outcome];
  return outcome;
}

std::uint64_t EveryChance::bits(std::string_view draw) {
  refuse_draw(draw, "which has too many outcomes to list");
}

}  // namespace trawl::ml
