#include "engine/graph/ordered_search.hpp"

#include <algorithm>

#include "engine/store/state_tree.hpp"
#include "engine/store/word_interner.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

// A block's edges should stay in a core's own cache, and a round's in the shared one.
constexpr std::size_t kBlockEdges = 2048, kRoundEdges = 1 << 19;
constexpr std::size_t kLeastBlock = 16, kGreatestBlock = 256;
static_assert(kRoundEdges / kLeastBlock <= Numbering::kMaxBlocks);

void unpack(StateTree& tree, std::span<const Word> keys, std::vector<Word>& out) {
  StateTree::Worker reader(tree);
  const Word* states = reader.unpack(keys);
  out.assign(states, states + keys.size() * tree.state_words());
}

struct FinalStates : PackedStates {
  void read(StateId first, std::size_t count, std::vector<Word>& out) const override {
    unpack(*tree, keys.view().subspan(first, count), out);
  }

  std::shared_ptr<StateTree> tree;
  GrowingArray<Word> keys;
};

}  // namespace

// While the search runs, a state's key is kept once, by the interner that knows it.
struct OrderedSearch::States : PackedStates {
  explicit States(std::size_t words) : tree(std::make_shared<StateTree>(words)) {}

  void read(StateId first, std::size_t count, std::vector<Word>& out) const override {
    std::vector<Word> room;
    unpack(*tree, keys_of(first, count, room), out);
  }

  std::span<const Word> keys_of(StateId first, std::size_t count, std::vector<Word>& room) const {
    room.resize(count);
    for (std::size_t i = 0; i < count; ++i) room[i] = keys[ids[first + i]];
    return room;
  }

  std::shared_ptr<StateTree> tree;
  WordInterner keys;
  GrowingArray<std::uint32_t> ids;  // of the keys, by number
};

struct alignas(kCacheLine) OrderedSearch::Worker {
  std::unique_ptr<Expander> expander;
  StateTree::Worker tree;
  WordInterner::Worker ids;
  Successors edges;
  std::vector<Word> keys = {};
  std::vector<std::uint32_t> targets = {};
  std::uint64_t edge_count = 0, deadlocks = 0, cut = 0;
};

OrderedSearch::OrderedSearch(ModelPtr model, Job& job, Parents parents)
    : model_(std::move(model)),
      job_(job),
      keep_(parents),
      states_(std::make_shared<States>(model_->state_words())),
      watch_(*model_),
      workers_(job.threads()) {
  Worker& worker = worker_for(0);
  add_state({worker.ids.intern(worker.tree.pack(model_->initial_state())), kNoState});
  if (keep_ == Parents::keep) level_ends_.push_back(level_end_);
}

OrderedSearch::~OrderedSearch() = default;

OrderedSearch::Worker& OrderedSearch::worker_for(unsigned number) {
  if (!workers_[number]) {
    workers_[number] = std::make_unique<Worker>(
        Worker{model_->expander(Edges::every, job_.seed()), StateTree::Worker(*states_->tree),
               WordInterner::Worker(states_->keys), Successors(model_->state_words())});
  }
  return *workers_[number];
}

std::uint32_t OrderedSearch::plan_round() {
  job_.check_states(numbering_.count());
  job_.show_progress("states", numbering_.count());
  if (expanded_ == level_end_) {
    level_end_ = numbering_.count();
    ++depth_;
  }
  std::uint64_t edges = 0;
  for (const auto& worker : workers_) edges += worker ? worker->edge_count : 0;
  const std::size_t degree = edges / std::max<StateId>(expanded_, 1) + 1;
  round_size_ =
      std::min<std::size_t>(level_end_ - expanded_, std::max(kRoundEdges / degree, kGreatestBlock));
  block_size_ = std::clamp(std::min(kBlockEdges / degree, round_size_ / job_.threads() / 4),
                           kLeastBlock, kGreatestBlock);
  numbering_.expect_ids(states_->keys.id_bound() + std::min(round_size_ * degree, kRoundEdges));
  return (round_size_ + block_size_ - 1) / block_size_;
}

void OrderedSearch::run_round(const std::function<void(const Block&)>& visit) {
  const std::size_t blocks = (round_size_ + block_size_ - 1) / block_size_;
  TRAWL_ASSERT(blocks <= Numbering::kMaxBlocks && expanded_ + round_size_ <= numbering_.count());
  if (meetings_.size() < blocks) meetings_.resize(blocks);
  const auto expand = [&](std::size_t begin, std::size_t end, unsigned number) {
    Worker& worker = worker_for(number);
    const StateId first = expanded_ + begin;
    const Batch states{
        .states = worker.tree.unpack(states_->keys_of(first, end - begin, worker.keys)),
        .size = end - begin,
        .depth = depth_};
    Successors& edges = worker.edges;
    edges.clear();
    worker.expander->expand(states, edges);
    worker.edge_count += edges.size();
    worker.deadlocks += edges.deadlocks;
    worker.cut += edges.cuts.size();
    worker.targets.resize(edges.size());
    worker.ids.intern(worker.tree.pack_successors(edges.states(), {edges.sources(), edges.size()}),
                      worker.targets.data());
    const auto index = static_cast<std::uint32_t>(begin / block_size_);
    const Block block{number, index, first, states, edges, worker.targets};
    note_meetings(block);
    visit(block);
  };
  if (!unbounded_ && watch_.is_due(found())) watch_growth();
  job_.for_each_block(round_size_, block_size_, std::ref(expand));
  for (std::size_t block = 0; block < blocks; ++block) {
    for (const Meeting& meeting : meetings_[block]) add_state(meeting);
  }
  expanded_ += round_size_;
  if (keep_ == Parents::keep && expanded_ == level_end_) level_ends_.push_back(numbering_.count());
}

void OrderedSearch::note_meetings(const Block& block) {
  Meetings& meetings = meetings_[block.index];
  meetings.clear();
  for (std::size_t edge = 0; edge < block.targets.size(); ++edge) {
    if (numbering_.may_be_first(block.targets[edge], block.index)) {
      meetings.push_back({block.targets[edge], block.first + block.edges.sources()[edge]});
    }
  }
}

// It shows the round's first states and not its first block, whose size depends on the threads.
void OrderedSearch::watch_growth() {
  const std::size_t count = std::min(round_size_, kGreatestBlock);
  std::vector<Word> recent;
  states_->read(expanded_, count, recent);
  try {
    watch_.observe(found(), {.states = recent.data(), .size = count});
  } catch (const LimitReached& limit) {
    if (limit.limit() != Limit::unbounded) throw;
    unbounded_ = limit;
  }
}

LimitReached OrderedSearch::explain(const LimitReached& limit) const {
  const std::size_t count = std::min<std::size_t>(found(), kGreatestBlock);
  std::vector<Word> recent;
  states_->read(found() - count, count, recent);
  return watch_.explain(limit, {.states = recent.data(), .size = count});
}

void OrderedSearch::add_state(const Meeting& meeting) {
  if (!numbering_.add(meeting.id)) return;
  states_->ids.push_back(meeting.id);
  if (keep_ == Parents::keep) parents_.push_back(meeting.source);
}

std::shared_ptr<const PackedStates> OrderedSearch::states() const { return states_; }

std::shared_ptr<const PackedStates> OrderedSearch::take_states() && {
  states_->tree->seal();
  states_->keys.seal();
  const auto kept = std::make_shared<FinalStates>();
  kept->tree = states_->tree;
  kept->keys.grow_to(found());
  job_.for_each_block(found(), 1 << 18, [&](std::size_t begin, std::size_t end, unsigned) {
    for (std::size_t i = begin; i < end; ++i) kept->keys[i] = states_->keys[states_->ids[i]];
  });
  return kept;
}

Exploration OrderedSearch::figures() const {
  Exploration figures{.states = std::min<std::uint64_t>(numbering_.count(), job_.max_states()),
                      .depth = depth_ + (numbering_.count() > level_end_ ? 1 : 0)};
  for (const auto& worker : workers_) {
    if (!worker) continue;
    const TokenBounds tokens = worker->expander->token_bounds();
    figures.edges += worker->edge_count;
    figures.deadlocks += worker->deadlocks;
    figures.cut += worker->cut;
    figures.tokens = {std::max(figures.tokens.in_place, tokens.in_place),
                      std::max(figures.tokens.per_marking, tokens.per_marking)};
  }
  figures.lookups = figures.edges;
  return figures;
}

}  // namespace trawl
