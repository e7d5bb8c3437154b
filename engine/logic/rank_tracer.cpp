// A state's parent may be on any rank, and sending it along would lengthen every message. Instead
// each rank keeps the keys of its states by level, and a trace is found backwards: the ranks expand
// a level again and agree on one state that leads to the one after it.

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/logic/last_step.hpp"
#include "engine/logic/tracer.hpp"
#include "engine/model/spot_checks.hpp"
#include "engine/model/walker.hpp"
#include "engine/search/search_driver.hpp"

namespace trawl {
namespace {

// A state as all ranks know it. Comparing fingerprints first spares naming most other states.
struct NamedState {
  std::string name;
  Word fingerprint = 0;
};

void keep_least(std::optional<NamedState>& least, NamedState other) {
  if (!least || other.name < least->name) least = std::move(other);
}

// Looks at stored states again, for one thread.
struct Revisitor {
  explicit Revisitor(Search& search)
      : model(search.model()),
        keys(search.key_maker()),
        expander(model.expander(Edges::every, search.job().seed())),
        edges(model.state_words()),
        fingerprints(model) {}

  void choose(std::size_t index) {
    const StateView state(states.states + index * model.state_words(), model.state_words());
    keep_least(chosen, {name_with_memory(model, state), *fingerprints.of(state.data(), 1)});
  }

  const Model& model;
  KeyMaker keys;
  std::unique_ptr<Expander> expander;
  Batch states;
  Successors edges;
  Fingerprints fingerprints;
  std::optional<NamedState> chosen;
};

// The first levels of a model, shared among the ranks. As an inspector, it only keeps the search
// from ending at a proof that the model is infinite.
class SharedLevels final : public Inspector {
 public:
  SharedLevels(const ModelPtr& model, Job& job, Ranks& ranks, Partition& partition)
      : model_(model),
        job_(job),
        ranks_(ranks),
        driver_(model, job, {}, ranks, partition, this),
        revisitors_(job.threads()) {
    driver_.start(std::nullopt);
    keep_waiting_level();
  }

  bool needs_every_edge() const override { return false; }
  bool inspect(unsigned /*worker*/, const Batch& /*states*/, const Successors& /*edges*/) override {
    return false;
  }
  void note_unbounded(const LimitReached& /*proof*/) override {}

  // A shortest path, from the goal back to the initial state.
  std::vector<NamedState> way_back_from(const Goal& goal) {
    while (level_starts_.size() <= goal.finding.level + 1) {
      driver_.run_level();
      keep_waiting_level();
    }
    std::vector<NamedState> way{goal_state(goal)};
    for (std::size_t level = goal.finding.level; level-- > 0;) {
      way.push_back(parent_of(way.back(), level));
    }
    return way;
  }

 private:
  void throw_if_stopped() const {
    if (const auto& limit = driver_.stopped()) throw LimitReached(*limit);
  }

  void keep_waiting_level() {
    throw_if_stopped();
    Search& search = driver_.search();
    for (unsigned worker = 0; worker < job_.threads(); ++worker) {
      for (const WorkList* list : {&search.level(worker), &search.work_list(worker)}) {
        for (const Block* block : list->blocks) {
          keys_.insert(keys_.end(), block->keys.data(), block->keys.data() + block->size);
        }
      }
    }
    level_starts_.push_back(keys_.size());
  }

  // Of the level's states that `judge` chooses on any rank, the first by name.
  NamedState choose_in(std::size_t level, const std::function<void(Revisitor&, unsigned)>& judge) {
    constexpr std::size_t kBatch = 64;
    const std::vector<Word> keys(
        keys_.begin() + static_cast<std::ptrdiff_t>(level_starts_[level]),
        keys_.begin() + static_cast<std::ptrdiff_t>(level_starts_[level + 1]));
    const auto revisit = [&](std::size_t from, std::size_t to, unsigned worker) {
      std::unique_ptr<Revisitor>& own = revisitors_[worker];
      if (!own) own = std::make_unique<Revisitor>(driver_.search());
      own->states = {
          .states = own->keys.unpack({&keys[from], to - from}), .size = to - from, .depth = level};
      judge(*own, worker);
    };
    driver_.on_all_ranks([&] { job_.for_each_block(keys.size(), kBatch, revisit); });
    throw_if_stopped();

    ByteWriter out;
    for (const auto& own : revisitors_) {
      if (!own || !own->chosen) continue;
      out.text(own->chosen->name).number(own->chosen->fingerprint);
      own->chosen.reset();
    }
    std::optional<NamedState> least;
    for (const std::string& report : ranks_.gather(out.bytes)) {
      for (ByteReader in(report); !in.at_end();) {
        keep_least(least, {std::string(in.text()), in.number()});
      }
    }
    if (!least) throw steps_changed();
    return *least;
  }

  NamedState goal_state(const Goal& goal) {
    std::vector<std::optional<GoalFinder>> finders(job_.threads());
    return choose_in(goal.finding.level, [&](Revisitor& own, unsigned worker) {
      std::optional<GoalFinder>& finder = finders[worker];
      if (!finder) finder.emplace(*model_, goal, job_.seed());
      finder->find(own.states, [&](std::size_t state) { own.choose(state); });
    });
  }

  NamedState parent_of(const NamedState& child, std::size_t level) {
    return choose_in(level, [&](Revisitor& own, unsigned /*worker*/) {
      own.edges.clear();
      own.expander->expand(own.states, own.edges);
      std::vector<std::uint32_t> parents;
      const Word* fingerprints = own.fingerprints.of(own.edges.states(), own.edges.size());
      for (std::size_t edge = 0; edge < own.edges.size(); ++edge) {
        if (fingerprints[edge] == child.fingerprint &&
            name_with_memory(*model_, own.edges.state(edge)) == child.name) {
          parents.push_back(own.edges.sources()[edge]);
        }
      }
      for (const std::uint32_t parent : parents) own.choose(parent);
    });
  }

  ModelPtr model_;
  Job& job_;
  Ranks& ranks_;
  SearchDriver driver_;
  std::vector<std::unique_ptr<Revisitor>> revisitors_;
  std::deque<Word> keys_;  // of this rank's states, level by level
  std::vector<std::size_t> level_starts_{0};
};

// On the way lie states of other ranks, whose values may outgrow this rank's packing.
Trace trace_forwards(const ModelPtr& model, const std::vector<NamedState>& way_back) {
  return until_it_fits(model, [&](const ModelPtr& packed) {
    Walker walker(packed);
    TraceBuilder trace(*packed);
    for (auto next = way_back.rbegin() + 1; next != way_back.rend(); ++next) {
      const Successors& edges = walker.edges();
      if (walker.model() != packed) throw Outgrown{walker.model()};
      std::size_t edge = 0;
      while (edge < edges.size() && name_with_memory(*packed, edges.state(edge)) != next->name)
        ++edge;
      if (edge == edges.size()) throw steps_changed();
      trace.add(packed->step(edges.labels()[edge]), edges.state(edge));
      walker.take(edge);
    }
    return std::move(trace).finish();
  });
}

}  // namespace

Tracer rank_tracer(ModelPtr model, Job& job, Ranks& ranks, const Partition& partition) {
  std::shared_ptr<SharedLevels> levels;
  return [model = std::move(model), levels, own_partition = std::make_shared<Partition>(partition),
          &job, &ranks](const Goal& goal) mutable {
    bool again = false;
    const std::vector<NamedState> way = until_it_fits(model, [&](const ModelPtr& packed) {
      if (std::exchange(again, true)) levels.reset();
      model = packed;
      if (!levels) levels = std::make_shared<SharedLevels>(packed, job, ranks, *own_partition);
      return levels->way_back_from(goal);
    });
    return trace_forwards(model, way);
  };
}

}  // namespace trawl
