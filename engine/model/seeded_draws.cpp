#include "engine/model/seeded_draws.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>

#include <xxhash.h>

#include "engine/model/wrapper.hpp"

namespace trawl {
namespace {

class DrawingExpander final : public ExpanderWrapper {
 public:
  DrawingExpander(const Model& model, std::unique_ptr<Expander> sampler, Draws draws)
      : ExpanderWrapper(std::move(sampler)),
        model_(model),
        draws_(draws),
        edges_(model.state_words()) {}

  void expand(const Batch& batch, Successors& out) override {
    for (std::uint32_t source = 0; source < batch.size; ++source) {
      draw({batch.states + source * model_.state_words(), model_.state_words()}, batch.depth);
      out.deadlocks += edges_.size() == 0 && edges_.cuts.empty() ? 1 : 0;
      for (const Cut& cut : edges_.cuts) out.cuts.push_back({source, cut.label});
      const Word* labels = edges_.labels();
      firsts_.clear();
      for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
        // A test cannot tell equal steps apart, so all of them lead where the first does.
        const std::size_t first = firsts_.try_emplace(labels[edge], edge).first->second;
        std::ranges::copy(edges_.state(first), out.add(source, labels[edge]));
      }
    }
  }

 private:
  void draw(StateView state, std::uint64_t depth) {
    const Batch one{.states = state.data(), .size = 1, .depth = depth};
    edges_.clear();
    inner().reseed(draws_.seed);
    inner().expand(one, edges_);
    if (!inner().reseed(draws_.seed)) return;

    const std::string name = model_.state_name(state);
    edges_.clear();
    for (unsigned again = 0; again < draws_.in_state; ++again) {
      inner().reseed(draws_.seed_for(name, again));
      inner().expand(one, edges_);
    }
  }

  const Model& model_;
  Draws draws_;
  Successors edges_;
  std::unordered_map<Word, std::size_t> firsts_;  // by label
};

class SeededDraws final : public Wrapper {
 public:
  SeededDraws(ModelPtr model, Draws draws) : Wrapper(std::move(model)), draws_(draws) {}

  std::unique_ptr<Expander> expander(Edges /*edges*/, std::uint64_t /*seed*/) const override {
    return std::make_unique<DrawingExpander>(*this, Wrapper::expander(Edges::sampled, draws_.seed),
                                             draws_);
  }

 private:
  std::shared_ptr<Wrapper> copy() const override { return std::make_shared<SeededDraws>(*this); }
  std::string legend() const override { return "draws from seed " + std::to_string(draws_.seed); }

  Draws draws_;
};

}  // namespace

std::uint64_t Draws::seed_for(std::string_view state_name, unsigned number) const {
  return XXH3_64bits_withSeed(state_name.data(), state_name.size(), seed * in_state + number);
}

ModelPtr with_seeded_draws(ModelPtr model, Draws draws) {
  return std::make_shared<SeededDraws>(std::move(model), draws);
}

}  // namespace trawl
