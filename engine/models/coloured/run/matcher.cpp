#include "engine/models/coloured/run/matcher.hpp"

#include <algorithm>
#include <utility>

#include <xxhash.h>

#include "engine/models/coloured/run/binding_groups.hpp"
#include "engine/models/coloured/token_rules.hpp"
#include "engine/support/job.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::coloured {
namespace {

// When the match's tokens are all ready, or kNever if some are missing. The demands on one stock
// come least early first, so they pair up with the stamps in order.
double time_of_readiness(const Match& match) {
  double ready = -kNever;
  const Stock* stock = nullptr;
  Stamps::const_iterator stamp;
  std::uint64_t wanted = 0, passed = 0;  // of the stock, and of its stamps before `stamp`
  for (const Demand& demand : match.demands) {
    if (std::exchange(stock, demand.stock) != demand.stock) {
      stamp = stock->stamps.begin();
      wanted = passed = 0;
    }
    if ((wanted += demand.count) > stock->count) return kNever;
    if (stock->stamps.empty()) continue;
    for (; passed + stamp->second < wanted; ++stamp) passed += stamp->second;
    ready = std::max(ready, stamp->first - demand.early);
  }
  return ready;
}

void drop_if_empty(BindingGroup::Join& join, const Bucket& bucket) {
  if (&bucket != &join.only && bucket.matches.empty() && bucket.listings.empty())
    join.buckets.erase(std::uint64_t{bucket.key});
}

void keep_values_of(LinkedList<Match, AsChild>& matches, ml::Collector& collector) {
  for (Match& match : matches) {
    for (ml::Value& value : match.values) collector.keep(value);
    keep_values_of(match.children, collector);
  }
}

}  // namespace

Matcher::Matcher(const CompiledNet& net, LiveMarking& marking, ml::Evaluator& evaluator,
                 ml::Binding binding, std::function<void()> tidy)
    : PlanFollower(net, evaluator, binding),
      marking_(marking),
      tidy_(std::move(tidy)),
      by_transition_(net.transitions.size()),
      picks_(net.places.size()),
      is_marked_(net.transitions.size()) {
  for (std::uint32_t transition = 0; transition < net.transitions.size(); ++transition) {
    for (CompiledTransition& part : binding_groups_of(net, transition))
      add_group(transition, std::move(part));
  }
}

void Matcher::add_group(std::uint32_t transition, CompiledTransition part) {
  BindingGroup& group = groups_.emplace_back();
  group.transition = transition;
  group.part = std::move(part);
  by_transition_[transition].push_back(&group);
  if (group.part.enabling_effects != 0) unsteady_.push_back(&group);
  const BindingPlan& plan = group.part.plan;
  picked_.resize(std::max(picked_.size(), plan.picks.size()));
  ml::Variables bound;
  for (std::uint32_t stage = 0; stage < plan.picks.size(); ++stage) {
    picks_[group.part.inputs[plan.picks[stage]].place].push_back({&group, stage});
    BindingGroup::Join& join = group.joins.emplace_back();
    join.pattern = plan.patterns[stage];
    std::ranges::set_intersection(join.pattern.variables, bound, std::back_inserter(join.shared));
    for (const ml::VariableId id : join.shared) join.pattern.root.lift_restriction(id);
    for (const ml::VariableId id : join.pattern.variables) insert_sorted(bound, id);
  }
}

void Matcher::clear() {
  holds_.clear();
  for (BindingGroup& group : groups_) {
    while (!group.roots.empty()) destroy(group.roots.front());
    group.is_stale = true;
    for (BindingGroup::Join& join : group.joins) join.buckets.clear();
  }
  horizon_ = 0;
  marked_.clear();
  std::ranges::fill(is_marked_, 0);
  for (std::uint32_t transition = 0; transition < is_marked_.size(); ++transition) mark(transition);
}

void Matcher::note_change(Stock& stock) {
  if (stock.count == 0) {
    while (!stock.pickers.empty()) {
      mark(stock.pickers.front().group->transition);
      destroy(stock.pickers.front());
    }
    for (Listing& listing : stock.listings) {
      listing.unlink();
      if (listing.bucket != nullptr)
        drop_if_empty(listing.group->joins[listing.stage], *listing.bucket);
    }
    stock.listings.clear();
  } else if (stock.settled_count == 0) {
    stock.listings.reserve(picks_[stock.place].size());
    for (const auto [group, stage] : picks_[stock.place]) {
      group->new_listings.push_back(
          stock.listings.emplace_back(Listing{.stock = &stock, .stage = stage, .group = group}));
      mark(group->transition);
    }
  }
  const auto useful = [&](std::uint32_t count) { return std::min(count, stock.most_wanted); };
  if (!net_.places[stock.place].timed && useful(stock.count) == useful(stock.settled_count)) return;
  for (const Demand& demand : stock.demands) {
    Match& match = *demand.match;
    if (!match.ListHook<AsUnjudged>::is_linked()) match.group->unjudged.push_back(match);
    mark(match.group->transition);
  }
}

void Matcher::distrust(ml::Effects effects) {
  for (BindingGroup* group : unsteady_) {
    if ((group->part.enabling_effects & effects) == 0) continue;
    group->is_stale = true;
    mark(group->transition);
  }
}

void Matcher::advance_to(double horizon) {
  horizon_ = horizon;
  while (next_readiness() <= horizon) {
    Match& leaf = *waiting_.begin();
    leaf.SetHook::unlink();
    set_ready(leaf, true);
    mark(leaf.group->transition);
  }
}

double Matcher::count(std::uint32_t transition) {
  double product = 1;
  for (BindingGroup* group : by_transition_[transition]) {
    update(*group);
    if (group->ready.empty()) return 0;
    product *= static_cast<double>(group->ready.size());
  }
  return product;
}

void Matcher::draw(std::uint32_t transition, ml::Chance& chance,
                   std::vector<const Demand*>& demands) {
  demands.clear();
  for (const BindingGroup* group : by_transition_[transition]) {
    const std::size_t size = group->ready.size();
    const Match& leaf = *group->ready[size == 1 ? 0 : chance.uniform({}, size)];
    if (leaf.fault) std::rethrow_exception(leaf.fault);
    bind(*group, &leaf);
    for (const Demand& demand : leaf.demands) demands.push_back(&demand);
  }
}

void Matcher::update(BindingGroup& group) {
  if (std::exchange(group.is_stale, false)) {
    while (!group.roots.empty()) destroy(group.roots.front());
    extend(group, nullptr, nullptr);
  }
  // The matches come first, so that a new stock does not meet one which has lost its tokens.
  for (;;) {
    if (!group.unjudged.empty()) {
      Match& match = group.unjudged.front();
      group.unjudged.pop_front();
      judge(match);
    } else if (!group.new_listings.empty()) {
      Listing& listing = group.new_listings.front();
      group.new_listings.pop_front();
      file(listing);
    } else {
      return;
    }
  }
}

void Matcher::judge(Match& match) {
  BindingGroup& group = *match.group;
  const double ready_at = time_of_readiness(match);
  if (match.stage == group.joins.size()) {
    match.SetHook::unlink();
    match.ready_at = ready_at;
    set_ready(match, ready_at <= horizon_);
    if (ready_at > horizon_ && ready_at != kNever) waiting_.insert(match);
  } else if (ready_at == kNever) {
    close(match);
  } else if (match.bucket == nullptr) {
    bind(group, &match);
    match.bucket = &bucket_for(group.joins[match.stage]);
    match.bucket->matches.push_back(match);
    for (const Listing& listing : match.bucket->listings) extend(group, &match, listing.stock);
  }
}

void Matcher::file(Listing& listing) {
  BindingGroup& group = *listing.group;
  BindingGroup::Join& join = group.joins[listing.stage];
  if (listing.stage > 0) {
    bind(group, nullptr);
    if (!evaluator_.match(join.pattern, listing.stock->colour, binding_)) return;
  }
  listing.bucket = &bucket_for(join);
  listing.bucket->listings.push_back(listing);
  for (Match& match : listing.bucket->matches) extend(group, &match, listing.stock);
}

// For the values that the shared variables have now.
Bucket& Matcher::bucket_for(BindingGroup::Join& join) {
  if (join.shared.empty()) return join.only;
  key_.clear();
  for (const ml::VariableId id : join.shared) ml::encode(binding_[id], key_);
  const std::uint64_t key = XXH3_64bits(key_.data(), key_.size());
  Bucket& bucket = join.buckets[key];
  bucket.key = key;
  return bucket;
}

// Without a match, it unbinds the group's variables.
void Matcher::bind(const BindingGroup& group, const Match* match) {
  for (std::size_t at = 0; const ml::VariableId id : group.part.variables)
    binding_[id] = match != nullptr ? match->values[at++] : ml::Value();
}

// Makes the matches that follow from picking the stock, or without a parent the roots.
void Matcher::extend(BindingGroup& group, Match* parent, Stock* stock) {
  tidy_();
  group_ = &group;
  parent_ = parent;
  index_ = group.transition;
  transition_ = &group.part;
  note_try();
  evaluator_.set_instance(net_.source.transitions[index_].instance);
  bind(group, parent);
  taken_.clear();
  if (parent != nullptr) {
    if (!evaluator_.match(group.part.plan.patterns[parent->stage], stock->colour, binding_)) return;
    picked_[parent->stage] = stock;
    for (const Match* above = parent; above->stage > 0; above = above->parent)
      picked_[above->stage - 1] = above->picked;
    for (const Demand& demand : parent->demands)
      taken_.push_back({demand.stock->place, demand.stock, demand.count, false, demand.early});
  }
  parent != nullptr ? follow(parent->stage + 1, parent->fault) : follow(0, nullptr);
  for (; !holds_.empty(); holds_.pop_back()) {
    holds_.back().unlink();
    marking_.release(*holds_.back().stock);
  }
}

void Matcher::take(const ArcTerm& input) {
  evaluated_.clear();
  evaluator_.add_tokens(input.term, binding_, evaluated_);
  for (const ml::Tokens& tokens : evaluated_) {
    Stock& stock = marking_.stock_of(input.place, tokens.value);
    if (stock.count == 0) stock.demands.push_back(holds_.emplace_back(Demand{.stock = &stock}));
    taken_.push_back(taken_move(net_, input, tokens, &stock));
  }
}

void Matcher::note_try() const {
  WorkingFor::check();
  if (matches_ > kMaxMatches) refuse_more_bindings();
}

void Matcher::keep(std::exception_ptr fault) {
  sorted_ = taken_;
  normalise_by(sorted_,
               [](const Stock* a, const Stock* b) { return ml::compare(a->colour, b->colour); });
  Match& match = *new Match;
  ++matches_;
  (parent_ != nullptr ? parent_->children : group_->roots).push_back(match);
  group_->unjudged.push_back(match);
  match.group = group_;
  match.fault = std::move(fault);
  if (parent_ != nullptr) {
    match.parent = parent_;
    match.stage = parent_->stage + 1;
    match.picked = picked_[parent_->stage];
    match.picked->pickers.push_back(match);
  }
  for (const ml::VariableId id : transition_->variables) match.values.push_back(binding_[id]);
  match.demands.reserve(sorted_.size());
  for (const MoveOf<Stock*>& flow : sorted_) {
    Stock& stock = *flow.colour;
    stock.demands.push_back(match.demands.emplace_back(
        Demand{.match = &match, .stock = &stock, .count = flow.count, .early = flow.time}));
    stock.most_wanted = std::max(stock.most_wanted, flow.count);
  }
}

void Matcher::set_ready(Match& leaf, bool ready) {
  std::vector<Match*>& all = leaf.group->ready;
  if (ready == (leaf.position != Match::kNotReady)) return;
  if (ready) {
    leaf.position = all.size();
    return all.push_back(&leaf);
  }
  all[leaf.position] = all.back();
  all.back()->position = leaf.position;
  all.pop_back();
  leaf.position = Match::kNotReady;
}

// The match stays, but is extended no further.
void Matcher::close(Match& match) {
  while (!match.children.empty()) destroy(match.children.front());
  if (match.bucket == nullptr) return;
  match.ListHook<AsJoined>::unlink();
  drop_if_empty(match.group->joins[match.stage], *std::exchange(match.bucket, nullptr));
}

void Matcher::destroy(Match& match) {
  close(match);
  set_ready(match, false);
  for (Demand& demand : match.demands) {
    demand.unlink();
    marking_.release(*demand.stock);
  }
  delete &match;
  --matches_;
}

void Matcher::keep_values(ml::Collector& collector) {
  for (BindingGroup& group : groups_) keep_values_of(group.roots, collector);
}

}  // namespace trawl::coloured
