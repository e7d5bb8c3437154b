#include "formats/graph/trawl_file.hpp"

#include <atomic>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "engine/graph/build.hpp"
#include "engine/graph/graph_expander.hpp"
#include "engine/graph/ordered_search.hpp"
#include "engine/graph/zoned_graph.hpp"
#include "engine/model/edge_wrapper.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/state_codec.hpp"
#include "engine/model/step_weights.hpp"
#include "formats/graph/catalogue.hpp"
#include "formats/graph/marking_table.hpp"

namespace trawl {
namespace {

// Version 2 adds why transitions have no odds, and version 3 the model's rules for tests, its
// timers and the guesses about its inputs. Version 4 adds restrictions and their cuts. A graph has
// the lowest version that it needs, so that older programs refuse only what they would misread.
constexpr std::uint64_t kTrawlVersion = 4;

std::uint64_t version_for(const Outline& outline) {
  if (!outline.restrictions.empty()) return 4;
  if (has_rules_for_tests(outline) || has_timers(outline) || has_notes_on_inputs(outline)) return 3;
  return lacks_odds(outline) ? 2 : 1;
}

// Only a machine has names of its own. None are stored if Model would make the same from the
// contents.
StringTable::Builder own_names(const Graph& graph, Job& job) {
  const Model& model = *graph.model();
  std::atomic<bool> differ{false};
  if (graph.outline().has_named_states()) {
    job.for_each_block(graph.state_count(), 1024,
                       [&](std::size_t begin, std::size_t end, unsigned) {
                         if (differ) return;
                         graph.for_each_state(begin, end, [&](StateId, StateView state) {
                           if (model.state_name(state) != model.Model::state_name(state))
                             differ = true;
                         });
                       });
  }
  StringTable::Builder names;
  graph.for_each_state(0, differ ? graph.state_count() : 0, [&](StateId, StateView state) {
    job.check();
    names.add(model.state_name(state));
  });
  return names;
}

// A saved graph cannot try the withheld events later. So the graph that has them all is saved with
// it, unless that is much larger.
std::optional<Graph> graph_with_withheld_events(const Graph& graph, Job& job) try {
  const ModelPtr widest = with_withheld_events(*graph.model());
  if (!widest || samples_inputs(widest->outline())) return std::nullopt;
  Graph wider = build_beginning(widest, job, [&](const OrderedSearch& search, const auto&) {
    return search.found() > 4 * graph.state_count() + 4096;
  });
  return wider.figures().stopped ? std::nullopt : std::optional(std::move(wider));
} catch (const InputError&) {
  return std::nullopt;
} catch (const LimitReached& limit) {
  if (limit.limit() == Limit::interrupt) throw;
  return std::nullopt;
}

class WithoutEvents final : public EdgeWrapper {
 public:
  WithoutEvents(ModelPtr model, std::vector<std::string> events)
      : EdgeWrapper(std::move(model)), events_(std::move(events)) {}

 private:
  Rule rule() const override {
    return [this](Expansion& from) {
      for (const InnerEdge& edge : from.edges()) {
        if (std::ranges::count(events_, event_of(step(edge.step).input)) == 0) from.add(edge);
      }
    };
  }
  std::shared_ptr<Wrapper> copy() const override { return std::make_shared<WithoutEvents>(*this); }
  std::string legend() const override { return fmt::format("without {}", fmt::join(events_, " ")); }

  std::vector<std::string> events_;
};

// In the catalogue, the steps of the cuts follow those of the edges. This takes them out.
std::shared_ptr<const Cuts> read_cuts(BinaryReader& in, Catalogue& catalogue) {
  const auto cuts = std::make_shared<Cuts>();
  if (catalogue.outline.restrictions.empty()) return cuts;
  std::vector<Step>& steps = catalogue.steps;
  const std::uint64_t count = in.number();
  const std::span<const StateId> sources = in.array<StateId>();
  const std::span<const LabelId> labels = in.array<LabelId>();
  in.require(count <= steps.size() && sources.size() == labels.size() &&
                 std::ranges::is_sorted(sources) &&
                 std::ranges::all_of(labels, [&](LabelId label) { return label < count; }),
             "its cuts are out of order");
  cuts->steps.assign(steps.end() - static_cast<std::ptrdiff_t>(count), steps.end());
  steps.resize(steps.size() - count);
  cuts->sources.assign(sources.begin(), sources.end());
  cuts->labels.assign(labels.begin(), labels.end());
  return cuts;
}

void write_catalogue_and_cuts(const Graph& graph, BinaryWriter& out) {
  if (graph.outline().restrictions.empty())
    return write_catalogue(graph.outline(), graph.steps(), out);
  const Cuts& cuts = graph.all_cuts();
  std::vector<Step> steps = graph.steps();
  steps.insert(steps.end(), cuts.steps.begin(), cuts.steps.end());
  write_catalogue(graph.outline(), steps, out);
  out.number(cuts.steps.size());
  out.array(std::span(cuts.sources));
  out.array(std::span(cuts.labels));
}

Adjacency read_adjacency(BinaryReader& in) {
  const std::span<const EdgeId> offsets = in.array<EdgeId>();
  const std::span<const StateId> targets = in.array<StateId>();
  in.require(offsets.size() >= 2 && offsets.size() <= kNoState && offsets.front() == 0 &&
                 offsets.back() == targets.size() && std::ranges::is_sorted(offsets),
             "its edges are out of order");
  return {offsets, targets};
}

// Checks, on the way, that the numbering is breadth-first, as every algorithm may assume.
Exploration measure(const Adjacency& graph, const Cuts& cuts, const BinaryReader& in) {
  Exploration figures{
      .states = graph.state_count(), .edges = graph.edge_count(), .cut = cuts.sources.size()};
  in.require(cuts.sources.empty() || cuts.sources.back() < graph.state_count(),
             "its cuts are out of order");
  std::uint64_t found = 1, level_end = 1;
  bool in_order = true;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    in_order &= state < found;
    if (state == level_end) {
      level_end = found;
      ++figures.depth;
    }
    figures.deadlocks += graph.edges(state).empty() && cuts.from(state).empty() ? 1 : 0;
    for (const StateId target : graph.successors(state)) {
      in_order &= target <= found;
      found += target == found ? 1 : 0;
    }
  }
  in.require(in_order && found == graph.state_count(), "its states are out of order");
  return figures;
}

struct StateNumbers : PackedStates {
  void read(StateId first, std::size_t count, std::vector<Word>& out) const override {
    out.resize(count);
    std::iota(out.begin(), out.end(), first);
  }
};

class SavedGraph : public ExploredModel, public std::enable_shared_from_this<SavedGraph> {
 public:
  // The members are in the file's order.
  explicit SavedGraph(BinaryReader& in, bool is_widest = false)
      : memory_(in.memory()),
        catalogue_(read_catalogue(in)),
        cuts_(read_cuts(in, catalogue_)),
        adjacency_(read_adjacency(in)),
        labels_(in.narrow_array(adjacency_.edge_count(), catalogue_.steps.size())),
        markings_(in, adjacency_.state_count(), catalogue_.outline.parts.size()),
        names_(in),
        figures_(measure(adjacency_, *cuts_, in)) {
    in.require(names_.size() == 0 || names_.size() == figures_.states, "some names are missing");
    figures_.tokens.in_place = in.number();
    figures_.tokens.per_marking = in.number();
    figures_.tokens.per_marking |= DoubleWord{in.number()} << 64;
    if (!is_widest && !in.at_end() && !withheld_events(outline()).empty()) {
      widest_ = std::make_shared<SavedGraph>(in, /*is_widest=*/true);
      in.require(widest_->outline().guesses.empty() &&
                     widest_->outline().parts.size() == outline().parts.size() &&
                     widest_->outline().transitions.size() == outline().transitions.size(),
                 "its two graphs do not fit together");
      most_timers_in(widest_->graph());
    }
    in.finish();
  }

  Graph graph() const override {
    return Graph({.adjacency = adjacency_,
                  .labels = labels_,
                  .memory = memory_,
                  .steps = {shared_from_this(), &catalogue_.steps},
                  .model = shared_from_this(),
                  .states = std::make_shared<StateNumbers>(),
                  .figures = figures_,
                  .cuts = cuts_});
  }

  const Outline& outline() const override { return catalogue_.outline; }
  std::size_t state_words() const override { return 1; }
  std::vector<Word> initial_state() const override { return {kInitialState}; }
  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const override {
    return graph_expander(graph(), edges, seed);
  }
  std::unique_ptr<StateCodec> codec() const override {
    return numbered_states_codec(figures_.states);
  }
  Step step(StepId id) const override {
    const std::vector<Step>& steps = catalogue_.steps;
    return id < steps.size() ? steps[id] : cuts_->steps[id - steps.size()];
  }
  void contents(StateView state, std::vector<Holding>& out) const override {
    markings_.contents(state[0], out);
  }
  std::string value_text(ValueId value) const override {
    return std::string(markings_.value_text(value));
  }
  std::string state_name(StateView state) const override {
    if (names_.size() != 0) return std::string(names_[state[0]]);
    return Model::state_name(state);  // NOLINT(bugprone-parent-virtual-call)
  }
  StatePredicate predicate(std::string_view text) const override {
    throw InputError(fmt::format(
        "cannot evaluate '{}': a saved graph holds none of its model's code; check the model",
        text));
  }
  StateNumber number(std::string_view text) const override { return predicate(text); }
  ModelPtr with_inputs(std::span<const std::string> further) const override {
    std::vector<std::string> withheld = withheld_events(outline());
    const auto is_asked = [&](const std::string& event) {
      return std::ranges::count(further, event) != 0;
    };
    if (!widest_ || std::erase_if(withheld, is_asked) == 0) return nullptr;
    if (withheld.empty()) return widest_;
    return std::make_shared<WithoutEvents>(widest_, std::move(withheld));
  }

 private:
  std::shared_ptr<const void> memory_;
  Catalogue catalogue_;
  std::shared_ptr<const Cuts> cuts_;
  Adjacency adjacency_;
  NarrowArray labels_;
  MarkingTable markings_;
  StringTable names_;
  Exploration figures_;
  std::shared_ptr<const SavedGraph> widest_;  // with the withheld events, if it was saved
};

void write_fields(const Graph& graph, BinaryWriter& out, Job& job) {
  std::function<void(BinaryWriter&)> write_markings;
  // One thread writes the edges while the others compress the markings.
  job.for_each_block(2, 1, [&](std::size_t task, std::size_t, unsigned) {
    if (task == 0) {
      write_markings = compress_markings(graph, job);
      return;
    }
    write_catalogue_and_cuts(graph, out);
    out.array(graph.offsets());
    out.array(graph.targets());
    out.narrow_array(graph.labels(), graph.edge_count());
  });
  write_markings(out);
  own_names(graph, job).write(out);
  const TokenBounds& tokens = graph.figures().tokens;
  out.number(tokens.in_place);
  out.number(static_cast<Word>(tokens.per_marking));
  out.number(static_cast<Word>(tokens.per_marking >> 64));
}

}  // namespace

void write_trawl(const Graph& graph, OutputFile& file, Job& job) {
  BinaryWriter out(file, version_for(graph.outline()));
  write_fields(graph, out, job);
  if (const std::optional<Graph> wider = graph_with_withheld_events(graph, job))
    write_fields(*wider, out, job);
  out.finish();
}

ModelPtr read_trawl(const std::filesystem::path& path, const LoadOptions& options) {
  if (!options.overrides.empty()) {
    throw InputError({path.string()},
                     fmt::format("cannot set '{}': a saved graph is explored already",
                                 options.overrides.begin()->first));
  }
  BinaryReader in(path, kTrawlVersion);
  const auto saved = std::make_shared<SavedGraph>(in);
  most_timers_in(saved->graph());  // refuses timings that do not fit together
  return saved;
}

}  // namespace trawl
