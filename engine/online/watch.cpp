#include "engine/online/watch.hpp"

#include <algorithm>
#include <utility>

#include "engine/graph/starts.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::online {

// Without marks a step's output tells all tokens that it has drawn, but no variable.
Watch::Watch(Watchlist& watchlist, Guide& guide, RunRecorder& numbering)
    : watchlist_(watchlist),
      graph_(guide.graph()),
      numbering_(numbering),
      letters_(watchlist, guide),
      hides_draws_(graph_.marked() || std::ranges::count(graph_.model()->outline().parts,
                                                         Part::Kind::variable, &Part::kind) > 0) {}

void Watch::clear() {
  numbering_.clear();
  violated_.clear();
  Progress start{.occurred = std::vector<std::uint64_t>(watchlist_.premises().size())};
  for (const Watchlist::Monitor& monitor : watchlist_.monitors())
    start.states.push_back(monitor.first_state + Automaton::kStart);
  progress_.assign(1, start);
  believed_ = 1;
  if (!has_entry(*graph_.model())) read(letters_.at_start(), start, progress_[0]);
}

void Watch::set_position(Point point, std::uint32_t position) {
  if (point >= positions_.size()) positions_.resize(std::size_t{point} + 1);
  positions_[point] = position;
}

void Watch::begin_step(std::span<const BelievedState> belief) {
  links_.clear();
  has_merges_ = false;
  for (std::uint32_t at = 0; at < belief.size(); ++at) set_position(belief[at].point, at);
}

Point Watch::extend(Point from, const Move& move) {
  const Point point = numbering_.extend(from, move);
  const auto position = static_cast<std::uint32_t>(believed_ + links_.size());
  links_.push_back({positions_[from], position, move});
  set_position(point, position);
  return point;
}

void Watch::merge(Point fresh, Point known) {
  numbering_.merge(fresh, known);
  links_[positions_[fresh] - believed_].to = positions_[known];
  has_merges_ = true;
}

// A point may be merged into after it was extended, so the links are followed until nothing
// changes.
void Watch::end_step(std::span<const BelievedState> belief) {
  progress_.resize(std::max(progress_.size(), believed_ + links_.size()));
  for (std::size_t at = 0; at < links_.size(); ++at)
    follow(links_[at], links_[at].to == believed_ + at);
  while (std::exchange(has_merges_, false)) {
    WorkingFor::check();
    for (const Link& link : links_) has_merges_ |= follow(link, false);
  }
  kept_.resize(std::max(kept_.size(), belief.size()));
  for (std::size_t at = 0; at < belief.size(); ++at)
    std::swap(kept_[at], progress_[positions_[belief[at].point]]);
  std::swap(kept_, progress_);
  believed_ = belief.size();
  find_violated();
}

// Returns whether the link's end has changed.
bool Watch::follow(const Link& link, bool is_first) {
  const auto [source, choice, label] = link.move;
  const StateId target = graph_.target(source, graph_.arrows(source)[choice]);
  Progress& end = progress_[link.to];
  read(letters_.after(label, target), progress_[link.from], is_first ? end : arriving_);
  if (is_first) return true;
  for (const std::uint32_t state : end.states) insert_sorted(arriving_.states, state);
  for (std::size_t i = 0; i < end.occurred.size(); ++i)
    arriving_.occurred[i] = std::min(arriving_.occurred[i], end.occurred[i]);
  std::swap(end, arriving_);
  return end != arriving_;
}

void Watch::read(const Letters::Letter& letter, const Progress& before, Progress& after) {
  after.states.clear();
  for (const std::uint32_t state : before.states) {
    const std::uint32_t monitor = watchlist_.monitor_of(state);
    const std::uint32_t first = watchlist_.monitors()[monitor].first_state;
    Automaton& automaton = letters_.automaton(monitor);
    for (const Automaton::Move& move : automaton.moves(state - first, letter.read[monitor])) {
      if (letter.repeated.empty() ||
          automaton.accepts_for_ever(move.target, letter.repeated[monitor]))
        insert_sorted(after.states, first + move.target);
    }
  }
  after.occurred = before.occurred;
  for (const std::uint32_t premise : letter.premises) ++after.occurred[premise];
}

void Watch::find_violated() {
  if (hides_draws_ && graph_.samples()) {
    watchlist_.note_hidden_draw();
    return;
  }
  is_alive_.assign(watchlist_.monitors().size(), false);
  for (const Progress& one : std::span(progress_).first(believed_)) {
    for (const std::uint32_t state : one.states) is_alive_[watchlist_.monitor_of(state)] = true;
  }
  for (std::size_t monitor = 0; monitor < is_alive_.size(); ++monitor) {
    if (!is_alive_[monitor]) insert_sorted(violated_, watchlist_.monitors()[monitor].entry);
  }
}

std::vector<std::uint64_t> Watch::take_counts() {
  if (believed_ == 0) return {};
  std::vector<std::uint64_t> fewest = progress_[0].occurred;
  for (const Progress& one : std::span(progress_).first(believed_))
    std::ranges::transform(fewest, one.occurred, fewest.begin(), std::ranges::min);
  believed_ = 0;
  return fewest;
}

}  // namespace trawl::online
