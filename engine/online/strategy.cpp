#include "engine/online/strategy.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <xxhash.h>

#include "engine/online/drawer.hpp"

namespace trawl::online {
namespace {

LabelId label_of(const Tracker::Choice& choice) { return choice.move.label; }

// A system need not show all that the model allows, so the strategy gives up on a behaviour after
// a few attempts, for a while.
constexpr std::uint8_t kMostAttempts = 4, kCovered = 255;

// Searching an infinite model could take all the time, so searches spend what the steps earn.
constexpr std::int64_t kFirstCredit = 400'000, kMostCredit = 4'000'000, kLeastCredit = 50'000;
constexpr std::int64_t kCreditForStep = 20, kCreditForFind = 10'000;

constexpr int kCounterBits = 16;

// Many models offer the same inputs in one state after another.
bool same_labels(std::span<const Tracker::Choice> first, std::span<const Tracker::Choice> second) {
  return std::ranges::equal(first, second, {}, label_of, label_of);
}

}  // namespace

Strategy::Strategy(const StrategyOptions& options, Guide& guide, std::size_t behaviours,
                   Random& random)
    : options_(options),
      guide_(guide),
      graph_(guide.graph()),
      random_(random),
      attempts_(behaviours),
      uncovered_(behaviours),
      credit_(kFirstCredit),
      times_met_(std::size_t{1} << kCounterBits) {
  const bool keeps_to_list = guide.fence().is_up() || options.mix_errors || !options.weighted ||
                             !options.weights.values.empty();
  if (graph_.asks() && !keeps_to_list)
    drawer_ = std::make_unique<Drawer>(guide, options.weights, random);
  draws_all_ = drawer_ && graph_.model()->outline().is_interfaced;
  if (draws_all_ && options.seek_coverage) drawer_->prepare_lessons();
}

Strategy::~Strategy() = default;

void Strategy::begin_test() {
  if (drawer_) drawer_->begin_test();
  plan_.clear();
  stuck_ = stuck_from_start_;
  at_start_ = true;
  previous_key_ = 0;
}

void Strategy::forget_labels() {
  scout_.reset();
  plan_.clear();
  weighed_.clear();
  unwanted_.clear();
}

void Strategy::note_covered(std::span<const BehaviourId> shown) {
  for (const BehaviourId behaviour : shown) {
    if (behaviour >= attempts_.size()) continue;
    if (std::exchange(attempts_[behaviour], kCovered) != kCovered) --uncovered_;
  }
}

std::optional<Tracker::Choice> Strategy::choose(Tracker& tracker, std::uint64_t steps_left) {
  if (!drawer_) return select(tracker, steps_left);
  drawer_->arrive(tracker.belief()[random_.below(tracker.belief().size())].state);
  const std::optional<Choice> choice = select(tracker, steps_left);
  if (choice) drawer_->leave_by(graph_.texts()[choice->input]);
  return choice;
}

std::optional<Tracker::Choice> Strategy::select(Tracker& tracker, std::uint64_t steps_left) {
  if (Fence& fence = guide_.fence(); fence.is_up()) {
    inside_.clear();
    for (const Choice& one : tracker.choices()) {
      if (fence.allows(one.move.source, one.input, one.output)) inside_.push_back(one);
    }
  }
  std::optional<Choice> choice;
  if (options_.seek_coverage && uncovered_ > 0 && !(drawer_ && drawer_->follows_lesson()))
    choice = seek(tracker, steps_left);
  at_start_ = false;
  if (!choice && drawer_ && graph_.asks() && (draws_all_ || random_.below(4) != 0)) {
    if ((choice = drawn(tracker))) return choice;
  }
  if (!choice) {
    const Choices choices = choices_of(tracker);
    if (!weigh(choices)) return std::nullopt;
    choice = options_.mix_errors      ? mix(tracker)
             : options_.seek_coverage ? rarer_of_two(choices)
                                      : draw(choices);
  }
  const std::uint64_t key = guide_[choice->move.label].key;
  ++times_met(std::exchange(previous_key_, key), key);
  return choice;
}

std::optional<Tracker::Choice> Strategy::drawn(Tracker& tracker) {
  const Belief& belief = tracker.belief();
  const std::optional<Drawer::Drawn> made = drawer_->draw();
  if (!made) return std::nullopt;
  const TextId input = graph_.input_id(made->input);
  const auto is_unspecified = [&](BelievedState one) {
    return graph_.is_unspecified(one.state, input);
  };
  if (std::ranges::any_of(belief, is_unspecified)) return std::nullopt;
  if (const Choice* choice = tracker.choice_for(input)) return *choice;
  return made->is_refused ? std::optional(Choice{{}, input, kNoText}) : std::nullopt;
}

std::optional<Tracker::Choice> Strategy::catch_up(Tracker& tracker, Duration lag) {
  if (!drawer_) return std::nullopt;
  plan_.clear();
  const Choice* choice =
      tracker.choice_for(graph_.input_id(drawer_->catch_up(tracker.belief()[0].state, lag)));
  return choice != nullptr ? std::optional(*choice) : std::nullopt;
}

void Strategy::note_answer(TextId output) {
  if (drawer_ && output != kNoText) drawer_->note_answer(graph_.texts()[output]);
}

Strategy::Choices Strategy::choices_of(Tracker& tracker) {
  return guide_.fence().is_up() ? Choices(inside_) : tracker.choices();
}

// Returns whether any choice can be drawn.
bool Strategy::weigh(Choices choices) {
  if (!options_.weighted || choices.empty()) return !choices.empty();
  if (same_labels(choices, weighed_)) {
    return weighted_.total() > 0;
  }
  weighed_.assign(choices.begin(), choices.end());
  value_totals_.resize(std::max(value_totals_.size(), graph_.texts().size()));
  for (const Choice& choice : choices) value_totals_[guide_[choice.move.label].operation] = 0;
  for (const Choice& choice : choices) {
    value_totals_[guide_[choice.move.label].operation] += guide_[choice.move.label].value_weight;
  }
  weighted_.clear();
  for (const Choice& choice : choices) {
    const Appraisal& own = guide_[choice.move.label];
    const double shared = own.adds_to_operation ? 1 : value_totals_[own.operation];
    weighted_.add(own.ruled_out() ? 0 : own.operation_weight * own.value_weight / shared);
  }
  return weighted_.total() > 0;
}

const Tracker::Choice& Strategy::draw(Choices choices) {
  if (!options_.weighted) return choices[random_.below(choices.size())];
  return choices[weighted_.at(random_.fraction())];
}

std::optional<Tracker::Choice> Strategy::seek(Tracker& tracker, std::uint64_t steps_left) {
  constexpr std::uint64_t kFirstRenewal = 64;
  if (++steps_ >= kFirstRenewal && std::has_single_bit(steps_)) renew_hope();
  credit_ = std::min(credit_ + kCreditForStep, kMostCredit);
  if (const auto planned = follow_plan(tracker)) return planned;
  if (const auto wanted = draws_all_ ? std::nullopt : wanted_here(tracker)) return wanted;
  if (stuck_ || credit_ < kLeastCredit) return std::nullopt;
  make_plan(tracker, steps_left);
  return follow_plan(tracker);
}

std::optional<Tracker::Choice> Strategy::follow_plan(Tracker& tracker) {
  if (plan_.empty()) return std::nullopt;
  const Choices choices =
      draws_all_ ? tracker.choices_for(graph_.seen(plan_.back()).input) : choices_of(tracker);
  const auto next = std::ranges::find(choices, plan_.back(), label_of);
  if (next == choices.end()) {
    plan_.clear();
    return std::nullopt;
  }
  plan_.pop_back();
  return *next;
}

// Steps that stay go first, since the way back to this state may be long.
std::optional<Tracker::Choice> Strategy::wanted_here(Tracker& tracker) {
  if (same_labels(choices_of(tracker), unwanted_)) return std::nullopt;
  wanted_.clear();
  for (const Choice& choice : choices_of(tracker)) {
    if (is_wanted(choice.move.label) && !guide_[choice.move.label].ruled_out())
      wanted_.push_back(choice);
  }
  if (wanted_.empty()) unwanted_.assign(choices_of(tracker).begin(), choices_of(tracker).end());
  const auto leaves = [&](const Choice& choice) {
    return tracker.target(choice) != choice.move.source;
  };
  if (!std::ranges::all_of(wanted_, leaves)) std::erase_if(wanted_, leaves);
  if (!weigh(wanted_)) return std::nullopt;
  const Choice choice = draw(wanted_);
  note_attempt(choice.move.label);
  return choice;
}

Way Strategy::search(const Belief& from, std::uint64_t steps_left) {
  if (MachineScout::suits(graph_) && !guide_.fence().is_up()) {
    if (!scout_) scout_.emplace(guide_, [this](LabelId label) { return is_wanted(label); });
    return scout_->find_way(from, steps_left);
  }
  const std::uint64_t before = guide_.work();
  Way way = guide_.find_way(from, {[&](LabelId label, StateId) { return is_wanted(label); },
                                   steps_left, static_cast<std::uint64_t>(credit_ / 2)});
  credit_ -= static_cast<std::int64_t>(guide_.work() - before);
  return way;
}

void Strategy::make_plan(const Tracker& tracker, std::uint64_t steps_left) {
  const Belief& from = tracker.belief();
  const bool from_start = at_start_ && from.size() == 1 && from[0].state == graph_.initial();
  const Way way = search(from, steps_left);
  if (way.labels.empty()) {
    stuck_ = way.exhaustive;
    stuck_from_start_ = stuck_ && from_start;
    return;
  }
  credit_ += kCreditForFind;
  note_attempt(way.labels.back());
  plan_.assign(way.labels.rbegin(), way.labels.rend());
  std::erase_if(plan_, [&](LabelId label) { return !graph_.seen(label).is_input(); });
}

bool Strategy::is_worth_trying(BehaviourId id) const {
  return id < attempts_.size() && attempts_[id] < kMostAttempts;
}

bool Strategy::is_wanted(LabelId label) const {
  return std::ranges::any_of(guide_[label].behaviours,
                             [&](BehaviourId id) { return is_worth_trying(id); });
}

void Strategy::note_attempt(LabelId label) {
  for (const BehaviourId id : guide_[label].behaviours) {
    if (is_worth_trying(id)) ++attempts_[id];
  }
}

void Strategy::renew_hope() {
  for (std::uint8_t& attempts : attempts_) {
    if (attempts != kCovered) attempts = 0;
  }
  stuck_ = stuck_from_start_ = false;
  unwanted_.clear();
  scout_.reset();
}

// With nothing left to seek, it leans towards pairs of steps that it has seldom taken.
const Tracker::Choice& Strategy::rarer_of_two(Choices choices) {
  const Choice& first = draw(choices);
  const Choice& second = draw(choices);
  const auto times = [&](const Choice& choice) {
    return times_met(previous_key_, guide_[choice.move.label].key);
  };
  return times(second) < times(first) ? second : first;
}

// Of a few drawn steps of the kind that is due, the one whose operation has least often had that
// output.
const Tracker::Choice& Strategy::mix(Tracker& tracker) {
  constexpr int kCompared = 2, kMostDraws = 12;
  const bool error_is_due = random_.fraction() < options_.error_share;
  const Choice* best = nullptr;
  std::uint32_t* fewest = nullptr;
  for (int draws = 0, fitting = 0; draws < kMostDraws && fitting < kCompared; ++draws) {
    const Choice& choice = draw(choices_of(tracker));
    const auto predicted = tracker.draw_answer(choice, random_);
    const bool is_error = options_.errors.empty()
                              ? predicted.end == choice.move.source
                              : std::ranges::any_of(options_.errors, [&](const auto& pattern) {
                                  return matches(pattern, predicted.outputs);
                                });
    if (best == nullptr) best = &choice;
    if (is_error != error_is_due) continue;
    ++fitting;
    const std::string& operation = graph_.texts()[guide_[choice.move.label].operation];
    std::uint32_t& times =
        times_met(XXH3_64bits(operation.data(), operation.size()),
                  XXH3_64bits(predicted.outputs.data(), predicted.outputs.size()));
    if (fewest == nullptr || times < *fewest) {
      best = &choice;
      fewest = &times;
    }
  }
  if (fewest != nullptr) ++*fewest;
  return *best;
}

std::uint32_t& Strategy::times_met(std::uint64_t first, std::uint64_t second) {
  return times_met_[(std::rotl(first, 23) ^ second) >> (64 - kCounterBits)];
}

}  // namespace trawl::online
