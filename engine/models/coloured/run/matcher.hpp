#pragma once

// Keeps the bindings of all transitions up to date while the marking changes, in the manner of
// Forgy's Rete (1982). Each group of a transition (see binding_groups.hpp) has a tree of matches. A
// match is extended by each stock that its next pattern fits, and the leaves are the bindings.
//
// A step touches few stocks. One that has run empty ends the matches that picked it. One that is
// new meets only the matches in its bucket. Any other only has those matches judged anew that
// demand its tokens. All but the ending is put off until the transition's bindings are asked for,
// so a transition that waits for an empty place costs next to nothing.
//
// A leaf is ready if its tokens are at the horizon, which is the time for which a step is sought.

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/models/coloured/plan_follower.hpp"
#include "engine/models/coloured/run/live_marking.hpp"

namespace trawl::coloured {

struct BindingGroup {
  // How the matches of one stage meet the stocks that they may pick.
  struct Join {
    ml::Pattern pattern;   // the pick's, without the tests that a bound variable is spared
    ml::Variables shared;  // those of its variables that the matches bind
    std::unordered_map<std::uint64_t, Bucket> buckets;  // by a hash of their values
    Bucket only;                                        // in their place, if none are shared
  };

  std::uint32_t transition = 0;
  CompiledTransition part;
  std::deque<Join> joins;  // by stage
  bool is_stale = true;    // all its matches must be made anew
  LinkedList<Match, AsChild> roots;
  LinkedList<Match, AsUnjudged> unjudged;
  LinkedList<Listing> new_listings;
  std::vector<Match*> ready;
};

class Matcher : PlanFollower<Matcher> {
 public:
  // `tidy` is called whenever the heap may be collected.
  Matcher(const CompiledNet& net, LiveMarking& marking, ml::Evaluator& evaluator,
          ml::Binding binding, std::function<void()> tidy);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  ~Matcher() { clear(); }

  // Before the marking is cleared.
  void clear();
  // For LiveMarking::settle().
  void note_change(Stock& stock);
  // What has one of these effects may now give another result.
  void distrust(ml::Effects effects);

  double horizon() const { return horizon_; }
  // When the next leaf becomes ready, or kNever.
  double next_readiness() const { return waiting_.empty() ? kNever : waiting_.begin()->ready_at; }
  void advance_to(double horizon);

  // The transitions whose count() may have changed are told to this.
  void mark(std::uint32_t transition) {
    if (!std::exchange(is_marked_[transition], true)) marked_.push_back(transition);
  }
  template <class Visit>
  void for_each_marked(const Visit& visit) {
    for (const std::uint32_t transition : marked_) {
      visit(transition);  // it marks no other
      is_marked_[transition] = 0;
    }
    marked_.clear();
  }

  // Of the bindings that are ready.
  double count(std::uint32_t transition);
  // Draws one of those evenly. Binds its variables, and lists its demands. Throws its fault.
  void draw(std::uint32_t transition, ml::Chance& chance, std::vector<const Demand*>& demands);

  void keep_values(ml::Collector& collector);

 private:
  friend PlanFollower;

  static constexpr std::size_t kMaxMatches = 10'000'000;

  struct Pick {
    BindingGroup* group;
    std::uint32_t stage;
  };
  struct ByReadiness {
    bool operator()(const Match& a, const Match& b) const { return a.ready_at < b.ready_at; }
  };

  void add_group(std::uint32_t transition, CompiledTransition part);
  void update(BindingGroup& group);
  void judge(Match& match);
  void file(Listing& listing);
  Bucket& bucket_for(BindingGroup::Join& join);
  void extend(BindingGroup& group, Match* parent, Stock* stock);
  void bind(const BindingGroup& group, const Match* match);
  void set_ready(Match& leaf, bool ready);
  void close(Match& match);
  void destroy(Match& match);

  // For the PlanFollower.
  ml::Value picked_value(std::uint32_t pick) const { return picked_[pick]->colour; }
  void take(const ArcTerm& input);
  void note_try() const;
  void keep(std::exception_ptr fault);

  LiveMarking& marking_;
  std::function<void()> tidy_;
  std::deque<BindingGroup> groups_;
  std::vector<std::vector<BindingGroup*>> by_transition_;
  std::vector<BindingGroup*> unsteady_;   // those whose code has effects
  std::vector<std::vector<Pick>> picks_;  // by place
  LinkedSet<Match, ByReadiness> waiting_;
  double horizon_ = 0;
  std::size_t matches_ = 0;
  std::vector<std::uint8_t> is_marked_;
  std::vector<std::uint32_t> marked_;

  // The current extend().
  BindingGroup* group_ = nullptr;
  Match* parent_ = nullptr;
  std::vector<Stock*> picked_;
  std::vector<MoveOf<Stock*>> taken_, sorted_;
  std::deque<Demand> holds_;  // they keep the stocks of `taken_` until a match demands them
  std::vector<ml::Tokens> evaluated_;
  std::string key_;
};

}  // namespace trawl::coloured
