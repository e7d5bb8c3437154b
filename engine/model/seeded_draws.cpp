#include "engine/model/seeded_draws.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include <xxhash.h>

#include "engine/model/wrapper.hpp"

namespace trawl {
namespace {

class DrawingExpander final : public ExpanderWrapper {
 public:
  DrawingExpander(const Model& model, std::unique_ptr<Expander> sampler, std::uint64_t seed)
      : ExpanderWrapper(std::move(sampler)),
        model_(model),
        seed_(seed),
        edges_(model.state_words()) {}

  void expand(const Batch& batch, Successors& out) override {
    for (std::uint32_t source = 0; source < batch.size; ++source) {
      draw({batch.states + source * model_.state_words(), model_.state_words()}, batch.depth);
      out.deadlocks += edges_.size() == 0 && edges_.cuts.empty() ? 1 : 0;
      for (const Cut& cut : edges_.cuts) out.cuts.push_back({source, cut.label});
      const Word* labels = edges_.labels();
      for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
        // A test cannot tell equal steps apart, so all of them lead where the first does.
        const std::size_t first = std::find(labels, labels + edge, labels[edge]) - labels;
        std::ranges::copy(edges_.state(first), out.add(source, labels[edge]));
      }
    }
  }

 private:
  void draw(StateView state, std::uint64_t depth) {
    const Batch one{.states = state.data(), .size = 1, .depth = depth};
    edges_.clear();
    inner().reseed(seed_);
    inner().expand(one, edges_);
    if (!inner().reseed(seed_)) return;

    const std::string name = model_.state_name(state);
    edges_.clear();
    for (unsigned again = 0; again < kDrawsInState; ++again) {
      inner().reseed(XXH3_64bits_withSeed(name.data(), name.size(), seed_ * kDrawsInState + again));
      inner().expand(one, edges_);
    }
  }

  const Model& model_;
  std::uint64_t seed_;
  Successors edges_;
};

class SeededDraws final : public Wrapper {
 public:
  SeededDraws(ModelPtr model, std::uint64_t seed) : Wrapper(std::move(model)), seed_(seed) {}

  std::unique_ptr<Expander> expander(Edges /*edges*/, std::uint64_t /*seed*/) const override {
    return std::make_unique<DrawingExpander>(*this, Wrapper::expander(Edges::sampled, seed_),
                                             seed_);
  }

 private:
  std::shared_ptr<Wrapper> copy() const override { return std::make_shared<SeededDraws>(*this); }
  std::string legend() const override { return "draws from seed " + std::to_string(seed_); }

  std::uint64_t seed_;
};

}  // namespace

ModelPtr with_seeded_draws(ModelPtr model, std::uint64_t seed) {
  return std::make_shared<SeededDraws>(std::move(model), seed);
}

}  // namespace trawl
