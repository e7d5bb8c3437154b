#include "engine/models/chart/zone_cover.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "engine/models/chart/interpreter.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {

// A breadth-first search. It tells zones apart, as the chart's own search does, until one
// configuration has many. From then on it keeps only those that no other includes.
class ZoneCover::Finder {
 public:
  explicit Finder(const IndexedChart& chart) : cover_(chart), interpreter_(chart) {}

  std::optional<ZoneCover> run(const Snapshot& first, Job& job) && {
    add(first);
    std::vector<std::uint32_t> inputs;
    for (; !waiting_.empty(); waiting_.pop_front()) {
      job.check();
      if (work_ > (crowded_ ? kMostWork : kMostWorkInVain)) return std::nullopt;
      const auto& [key, snapshot] = waiting_.front();
      const ValueId own = snapshot.slots[cover_.chart_->deadlines_slot()];
      if (std::ranges::count(cover_.members_[key], own, &Member::deadlines) == 0) continue;
      interpreter_.offered(snapshot, inputs);
      for (const std::uint32_t input : inputs) {
        work_ += kWorkOfStep;
        interpreter_.react(waiting_.front().second, input,
                           [this](const Macrostep& step) { add(step.after); });
      }
    }
    if (!crowded_) return std::nullopt;
    for (std::vector<Member>& members : cover_.members_) {
      for (const Member& member : std::exchange(members, {})) keep_if_largest(member, members);
    }
    return std::move(cover_);
  }

 private:
  static constexpr std::size_t kManyZones = 32;
  // A unit is about what it takes to compare two zones, and a few nanoseconds.
  static constexpr std::uint64_t kWorkOfStep = 300, kWorkOfBound = 5, kMostWorkInVain = 5'000'000,
                                 kMostWork = 200'000'000;

  static bool keep_if_largest(const Member& member, std::vector<Member>& members) {
    const auto includes = [&](const Member& old) { return old.zone.includes(member.zone); };
    if (std::ranges::any_of(members, includes)) return false;
    std::erase_if(members, [&](const Member& old) { return member.zone.includes(old.zone); });
    members.push_back(member);
    return true;
  }

  void add(const Snapshot& snapshot) {
    const TextId key = cover_.keys_.intern(cover_.key_of(snapshot, deadlines_));
    cover_.members_.resize(cover_.keys_.size());
    std::vector<Member>& members = cover_.members_[key];
    const Member member{deadlines_.zone, snapshot.slots[cover_.chart_->deadlines_slot()]};
    const std::size_t timers = member.zone.timers();
    work_ += members.size() + kWorkOfBound * timers * timers;
    if (crowded_) {
      if (!keep_if_largest(member, members)) return;
    } else {
      if (std::ranges::count(members, member.deadlines, &Member::deadlines) != 0) return;
      members.push_back(member);
      crowded_ = members.size() > kManyZones;
    }
    waiting_.emplace_back(key, snapshot);
  }

  ZoneCover cover_;
  Interpreter interpreter_;
  Deadlines deadlines_;
  std::deque<std::pair<TextId, Snapshot>> waiting_;
  bool crowded_ = false;
  std::uint64_t work_ = 0;
};

// A fault or a limit is for the chart's own search to report, if that gets so far.
std::optional<ZoneCover> ZoneCover::find(const IndexedChart& chart, const Snapshot& first,
                                         Job& job) try {
  if (!chart.measures_time() || chart.timers.size() < 2) return std::nullopt;
  return Finder(chart).run(first, job);
} catch (const InputError&) {
  return std::nullopt;
} catch (const LimitReached&) {
  return std::nullopt;
}

void ZoneCover::widen(Snapshot& snapshot) const {
  thread_local Deadlines deadlines;
  const TextId key = keys_.find(key_of(snapshot, deadlines));
  TRAWL_ASSERT(key != kNoText);
  const auto includes = [](const Member& member) { return member.zone.includes(deadlines.zone); };
  const auto largest = std::ranges::find_if(members_[key], includes);
  TRAWL_ASSERT(largest != members_[key].end());
  snapshot.slots[chart_->deadlines_slot()] = largest->deadlines;
}

std::string ZoneCover::key_of(const Snapshot& snapshot, Deadlines& deadlines) const {
  const std::span slots(snapshot.slots);
  const std::uint32_t own = chart_->deadlines_slot();
  deadlines.read(chart_->values[slots[own]]);
  ByteWriter key;
  key.array(std::span(snapshot.active)).array(slots.first(own)).array(slots.subspan(own + 1));
  return key.array(std::span(deadlines.timers)).bytes;
}

}  // namespace trawl
