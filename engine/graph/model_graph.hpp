#pragma once

// The lazy graph of a model, for one thread. A state's key is its packed words. When the model is
// outgrown, the keys are packed anew and the numbers stay, so no user of the graph sees that.
//
// A state can have hundreds of inputs, of which a test takes one. So the target of an input gets a
// number only when it is asked for.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/lazy_graph.hpp"
#include "engine/model/roles.hpp"
#include "engine/model/walker.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {

class ModelGraph final : public TransitionSystem {
 public:
  struct Options {
    // Sees each step when it is first met. Labels count from 0, and again after renew(). A step
    // gets a further label if it is met again after the model was outgrown.
    std::function<void(const Step&, LabelId)> on_label = {};
    // With a seed, random draws that cannot be listed are sampled. Without, they are an InputError.
    std::optional<std::uint64_t> sampling_seed = {};
    // How much the graph may hold before it is large.
    std::size_t bytes = 4 << 20;
    // Whether to use the model's InputExpander. An arrow's position then tells nothing of its edge.
    bool asks = false;
  };

  ModelGraph(ModelPtr model, Roles roles, Options options);

  bool marked() const override { return roles_.marked(); }
  StateId initial() override { return kInitialState; }
  // In the model's order.
  Arrows arrows(StateId state) override;
  std::optional<StateId> asked(StateId state, TextId step, TextId output) override;
  Arrows arrows_for(StateId state, TextId input) override {
    return arrows(asked(state, input, kNoText).value_or(state));
  }
  bool asks() const override { return asker_ != nullptr; }
  // Whether the model says nothing of the input there: see InputExpander.
  bool is_unspecified(StateId state, TextId input);
  // The number of a state that is packed for model().
  StateId state_of(StateView words) { return graph_.state_of(bytes_of(words)); }
  LabelId label(const Arrow& arrow) const override { return labels_[graph_.number_of(arrow)]; }
  TextId model_of_arrow(const Arrow& arrow) const override { return model_of_label(label(arrow)); }
  TextId model_id(std::string_view name) const override;
  std::string state_name(StateId state) override { return model()->state_name(packed(state)); }
  TextId input_id(std::string_view text) override { return texts_.intern(text); }
  TextId output_id(std::string_view text) override { return texts_.intern(text); }
  std::string_view output_text(TextId output) const override { return texts_[output]; }
  bool outputs_are_cubes() const override { return outputs_are_cubes_; }
  bool is_large() const override;
  // Labels and texts are kept.
  void forget(std::span<StateId> kept) override;

  // The steps that a restriction has cut from the state. They last until the graph forgets.
  std::span<const LabelId> cuts(StateId state);

  StateId size() const { return graph_.size(); }
  LabelId label_count() const { return seen_.size(); }
  // The label's input and output.
  const Arrow& seen(LabelId label) const { return seen_[label]; }
  TextId model_of_label(LabelId label) const { return models_[label]; }
  // Empty for a number that is no model's.
  std::string_view model_name(TextId id) const;
  // Those of inputs and outputs alike.
  Texts& texts() { return texts_; }
  const Roles& roles() const { return roles_; }
  const ModelPtr& model() const { return walker_->model(); }
  // The state's words in model(). They last until the next call of any function.
  StateView packed(StateId state);
  // Whether it has met a draw that cannot be listed, so that a state may have further edges.
  bool samples() const { return samples_; }
  // Changes whenever the states get new numbers.
  std::uint64_t generation() const { return generation_; }
  // Tells the state from all others that the graph has met, forgotten or not, but for chance.
  std::uint64_t fingerprint(StateId state) const;

  // A model remembers every value that it has met. This goes on with a fresh copy of the model and
  // with these texts, and forgets the labels and, as forget() does, the states.
  void renew(ModelPtr fresh, std::span<StateId> kept, Texts texts);

 private:
  using PackedStateList = std::vector<std::vector<Word>>;

  StateId find_target(StateId source, const Arrow& arrow) override;
  void start_on(const ModelPtr& model);
  void start_sampling(const ModelPtr& model);
  const Successors& edges_of(StateId state);
  void hold_targets(StateId source, const Successors& edges);
  LabelId label_of(StepId step);
  PackedStateList pack_all(std::span<const StateId> states);
  void keep_only(const PackedStateList& states, std::span<StateId> numbers);

  Roles roles_;
  Options options_;
  std::optional<Walker> walker_;
  std::unique_ptr<InputExpander> asker_;
  std::optional<Successors> answers_;
  std::unordered_set<StateId> unspecified_;
  ModelPtr keyed_for_;  // packs the keys; the walker moves on to a wider model when it is outgrown
  bool samples_ = false, outputs_are_cubes_ = false;
  std::uint64_t renewals_ = 0, packings_ = 0, generation_ = 0;
  std::size_t most_bytes_ = 0;

  LazyGraph graph_{LazyGraph::Order::as_added};
  std::vector<LabelId> labels_;  // by arrow
  std::unordered_map<StateId, std::vector<LabelId>> cuts_;
  Texts texts_;
  std::vector<Arrow> seen_;       // by label
  std::vector<TextId> models_;    // by label
  std::vector<LabelId> by_step_;  // for the present packing

  // The targets of the last state that was expanded and has inputs, which is asked for most.
  StateId held_source_ = kNoState;
  std::vector<Word> held_targets_, words_;
};

}  // namespace trawl
