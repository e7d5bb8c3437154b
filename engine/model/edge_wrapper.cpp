#include "engine/model/edge_wrapper.hpp"

#include "engine/model/token_recount.hpp"

namespace trawl {

class EdgeWrapper::RuleExpander final : public ExpanderWrapper {
 public:
  RuleExpander(const EdgeWrapper& model, std::unique_ptr<Expander> expander)
      : ExpanderWrapper(std::move(expander)),
        model_(model),
        rule_(model.rule()),
        found_(model.inner().state_words()),
        tokens_(model.inner(), inner()) {}

  void expand(const Batch& batch, Successors& out) override {
    const Batch inner_batch = model_.inner_states(batch, room_);
    found_.clear();
    inner().expand(inner_batch, found_);
    tokens_.note(inner_batch);
    out.cuts.insert(out.cuts.end(), found_.cuts.begin(), found_.cuts.end());
    const std::size_t words = model_.state_words(), own_words = model_.own_words();
    std::size_t edge = 0;
    for (std::uint32_t source = 0; source < batch.size; ++source) {
      edges_.clear();
      for (; edge < found_.size() && found_.sources()[edge] == source; ++edge) {
        edges_.push_back({static_cast<StepId>(found_.labels()[edge]), found_.state(edge)});
      }
      const std::size_t before = out.size();
      Expansion expansion({batch.states + source * words, words}, own_words, edges_, source, out);
      rule_(expansion);
      if (out.size() == before &&
          !std::ranges::binary_search(found_.cuts, source, {}, &Cut::source))
        ++out.deadlocks;
    }
  }

  TokenBounds token_bounds() const override { return tokens_.bounds(); }

 private:
  const EdgeWrapper& model_;
  Rule rule_;
  Successors found_;
  TokenRecount tokens_;
  std::vector<Word> room_;
  std::vector<InnerEdge> edges_;
};

std::unique_ptr<Expander> EdgeWrapper::expander(Edges edges, std::uint64_t seed) const {
  const Edges asked = edges == Edges::enough ? Edges::every : edges;
  return std::make_unique<RuleExpander>(*this, Wrapper::expander(asked, seed));
}

Growth EdgeWrapper::growth(const Batch& recent, std::uint64_t effort) const {
  return {.parts = Wrapper::growth(recent, effort).parts, .proven = false};
}

}  // namespace trawl
