#include "engine/graph/model_graph.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <xxhash.h>

#include "engine/model/carry.hpp"
#include "engine/model/not_explorable.hpp"
#include "engine/model/spot_checks.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {
namespace {

constexpr LabelId kNoLabel = ~LabelId{0};

}  // namespace

ModelGraph::ModelGraph(ModelPtr model, Roles roles, Options options)
    : roles_(std::move(roles)), options_(std::move(options)) {
  // A flat machine is no larger than its file, and so is never forgotten.
  constexpr std::size_t kBytesForTransition = 128;
  most_bytes_ = std::max(options_.bytes, kBytesForTransition * model->outline().transitions.size());
  outputs_are_cubes_ = model->outline().outputs_are_cubes && !roles_.marked();
  keyed_for_ = std::move(model);
  start_on(keyed_for_);
  keep_only({}, {});
}

void ModelGraph::start_on(const ModelPtr& model) {
  ++packings_;
  samples_ = false;
  try {
    walker_.emplace(model);
  } catch (const NotExplorable&) {
    start_sampling(model);
  }
  keyed_for_ = walker_->model();
  asker_ = options_.asks && !samples_ ? model->input_expander() : nullptr;
  answers_.emplace(model->state_words());
}

// Called while NotExplorable is handled. Until then all outcomes of a random draw are edges, so
// that the system can pick one.
void ModelGraph::start_sampling(const ModelPtr& model) {
  if (!options_.sampling_seed) throw;
  walker_.emplace(model, Edges::sampled, *options_.sampling_seed + renewals_);
  samples_ = true;
  asker_ = nullptr;
}

StateView ModelGraph::packed(StateId state) {
  read_bytes(graph_.key_of(state), words_);
  return words_;
}

const Successors& ModelGraph::edges_of(StateId state) {
  try {
    walker_->go_to(*keyed_for_, packed(state));
    walker_->edges();
  } catch (const NotExplorable&) {
    start_sampling(keyed_for_);
    walker_->go_to(*keyed_for_, packed(state));
    walker_->edges();
  }
  if (model() != keyed_for_) {
    const ModelPtr before = std::exchange(keyed_for_, model());
    graph_.rekey([&](std::string_view key) {
      read_bytes(key, words_);
      return std::string(bytes_of(model()->adopt(*before, words_)));
    });
    by_step_.clear();
    held_source_ = kNoState;
    ++packings_;
  }
  return walker_->edges();
}

Arrows ModelGraph::arrows(StateId state) {
  return graph_.expand(state, [&] {
    const Successors& edges = edges_of(state);
    labels_.resize(graph_.arrow_count());
    bool defers = false;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const LabelId label = labels_.emplace_back(label_of(edges.labels()[edge]));
      const Arrow& arrow = seen_[label];
      // A sampled state would have other targets if it were expanded again.
      if (arrow.is_input() && !samples_) {
        graph_.add(arrow);
        defers = true;
      } else {
        graph_.add(arrow.input, arrow.output, bytes_of(edges.state(edge)));
      }
    }
    for (const Cut& cut : edges.cuts) cuts_[state].push_back(label_of(cut.label));
    if (defers) hold_targets(state, edges);
  });
}

// A question is kept as a further state. Its key is no whole number of words, as a state's is.
std::optional<StateId> ModelGraph::asked(StateId state, TextId step, TextId output) try {
  if (!asker_) return std::nullopt;
  if (output != kNoText) {
    const std::optional<StateId> any = asked(state, step, kNoText);
    const Arrows all = any ? graph_.arrows(*any) : Arrows();
    if (!any || (all.size() == 1 && all[0].output == output)) return any;
  }
  const std::array key{state, step, output};
  const StateId question = graph_.state_of(bytes_of(key));
  graph_.expand(question, [&] {
    Successors& edges = answers_.value();
    edges.clear();
    const auto told =
        output != kNoText ? std::optional<std::string_view>(texts_[output]) : std::nullopt;
    if (!asker_->expand(packed(state), texts_[step], told, edges)) unspecified_.insert(question);
    labels_.resize(graph_.arrow_count());
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const Arrow seen = seen_[labels_.emplace_back(label_of(edges.labels()[edge]))];
      graph_.add(seen.is_input() ? step : kNoText, seen.output, bytes_of(edges.state(edge)));
    }
  });
  return question;
} catch (const NotExplorable&) {
  start_sampling(keyed_for_);
  return std::nullopt;
}

bool ModelGraph::is_unspecified(StateId state, TextId input) {
  const std::optional<StateId> question = asked(state, input, kNoText);
  return question && unspecified_.contains(*question);
}

std::span<const LabelId> ModelGraph::cuts(StateId state) {
  arrows(state);
  const auto found = cuts_.find(state);
  return found != cuts_.end() ? found->second : std::span<const LabelId>();
}

void ModelGraph::hold_targets(StateId source, const Successors& edges) {
  held_targets_.assign(edges.states(), edges.states() + edges.size() * model()->state_words());
  held_source_ = source;
}

StateId ModelGraph::find_target(StateId source, const Arrow& arrow) {
  if (source != held_source_ && samples_) {
    Walker lister(model());
    lister.go_to(*model(), packed(source));
    hold_targets(source, lister.edges());
  } else if (source != held_source_) {
    hold_targets(source, edges_of(source));
  }
  const Arrows all = graph_.arrows(source);
  const std::size_t words = model()->state_words();
  if (held_targets_.size() != all.size() * words) throw steps_changed();
  const StateView target = StateView(held_targets_).subspan((&arrow - all.data()) * words, words);
  graph_.set_target(arrow, graph_.state_of(bytes_of(target)));
  return arrow.target;
}

LabelId ModelGraph::label_of(StepId step) {
  if (step < by_step_.size() && by_step_[step] != kNoLabel) return by_step_[step];
  const Step met = model()->step(step);
  const LabelId label = seen_.size();
  seen_.push_back(arrow_of(met, roles_, texts_, texts_));
  models_.push_back(met.model.value_or(kNoText));
  if (options_.on_label) options_.on_label(met, label);
  if (step >= by_step_.size()) by_step_.resize(std::size_t{step} + 1, kNoLabel);
  return by_step_[step] = label;
}

TextId ModelGraph::model_id(std::string_view name) const {
  const std::vector<std::string>& names = model()->outline().models;
  if (names.empty() || name.empty()) return kNoText;
  return std::ranges::find(names, name) - names.begin();
}

std::string_view ModelGraph::model_name(TextId id) const {
  if (id == kNoText) return {};
  const std::vector<std::string>& names = model()->outline().models;
  return id < names.size() ? names[id] : std::string_view();
}

std::uint64_t ModelGraph::fingerprint(StateId state) const {
  const std::string_view key = graph_.key_of(state);
  return XXH3_64bits_withSeed(key.data(), key.size(), packings_);
}

// A sampled state is forgotten at once, so that the next visit draws anew.
bool ModelGraph::is_large() const {
  constexpr std::size_t kBytesForState = 80, kBytesForArrow = sizeof(Arrow) + sizeof(LabelId);
  return samples_ || graph_.key_bytes() + kBytesForState * graph_.size() +
                             kBytesForArrow * graph_.arrow_count() >
                         most_bytes_;
}

ModelGraph::PackedStateList ModelGraph::pack_all(std::span<const StateId> states) {
  PackedStateList all(states.size());
  for (std::size_t at = 0; at < all.size(); ++at) read_bytes(graph_.key_of(states[at]), all[at]);
  return all;
}

void ModelGraph::keep_only(const PackedStateList& states, std::span<StateId> numbers) {
  graph_.forget();
  cuts_.clear();
  unspecified_.clear();
  held_source_ = kNoState;
  ++generation_;
  graph_.state_of(bytes_of(model()->initial_state()));
  for (std::size_t at = 0; at < states.size(); ++at) {
    numbers[at] = graph_.state_of(bytes_of(states[at]));
  }
}

void ModelGraph::forget(std::span<StateId> kept) { keep_only(pack_all(kept), kept); }

void ModelGraph::renew(ModelPtr fresh, std::span<StateId> kept, Texts texts) {
  PackedStateList states = pack_all(kept);
  const ModelPtr carried = carry(states, *model(), std::move(fresh));
  ++renewals_;
  start_on(carried);
  texts_ = std::move(texts);
  seen_.clear();
  models_.clear();
  by_step_.clear();
  keep_only(states, kept);
}

}  // namespace trawl
