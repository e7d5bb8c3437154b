#include "engine/testing/conformance/suspension_automaton.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "engine/model/roles.hpp"

namespace trawl {
namespace {

// An answer with more outputs than this is taken to have no end.
constexpr std::size_t kLongestAnswer = 10'000;

// How much of `outputs` has been said after `word`, if that comes next.
std::optional<std::size_t> said_after(std::string_view outputs, std::size_t said,
                                      std::string_view word) {
  if (said > 0) said += Roles::kBetweenOutputs.size();
  if (said > outputs.size() || !outputs.substr(said).starts_with(word)) return std::nullopt;
  said += word.size();
  if (said < outputs.size() && !outputs.substr(said).starts_with(Roles::kBetweenOutputs)) {
    return std::nullopt;
  }
  return said;
}

}  // namespace

void SuspensionAutomaton::Region::start(StateId first) {
  states.clear();
  link(0, first);
  links_.clear();
}

bool SuspensionAutomaton::Region::link(std::uint32_t source, StateId target) {
  if (target >= positions_.size()) positions_.resize(std::size_t{target} + 1);
  std::uint32_t& position = positions_[target];
  const bool is_new = position >= states.size() || states[position] != target;
  if (is_new) {
    position = states.size();
    states.push_back(target);
  }
  links_.emplace_back(position, source);
  return is_new;
}

void SuspensionAutomaton::Region::spread(std::uint8_t which, std::vector<std::uint8_t>& traits) {
  std::ranges::sort(links_);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> open = links_;
  while (!open.empty()) {
    const auto [target, source] = open.back();
    open.pop_back();
    const std::uint8_t gained = traits[states[target]] & which & ~traits[states[source]];
    if (gained == 0) continue;
    traits[states[source]] |= gained;
    for (auto back = std::ranges::lower_bound(links_, std::pair(source, 0U));
         back != links_.end() && back->first == source; ++back) {
      open.push_back(*back);
    }
  }
}

SuspensionAutomaton::SuspensionAutomaton(TransitionSystem& system, const Job& job)
    : SuspensionAutomaton(system, job, std::min(kMostStates, job.max_states())) {}

void SuspensionAutomaton::require_room(std::size_t states) const {
  if (states <= most_states_) return;
  throw LimitReached(
      Limit::size,
      fmt::format("between two inputs the model can be in more than {} states", most_states_));
}

std::uint8_t& SuspensionAutomaton::known_traits(StateId state) {
  if (state >= traits_.size()) traits_.resize(std::size_t{state} + 1);
  return traits_[state];
}

// Classifies at once all states that internal steps lead to, since they may form cycles.
std::uint8_t SuspensionAutomaton::traits_of(StateId state) {
  if ((known_traits(state) & kClassified) != 0) return traits_[state];
  internal_.start(state);
  for (std::uint32_t at = 0; at < internal_.states.size(); ++at) {
    job_.check();
    require_room(internal_.states.size());
    const StateId source = internal_.states[at];
    if ((known_traits(source) & kClassified) != 0) continue;
    for (const Arrow& arrow : system_.arrows(source)) {
      if (arrow.is_internal()) {
        internal_.link(at, arrow.target);
      } else {
        traits_[source] |= arrow.is_input() ? kHasInput | kListens | kAwaitsInput : kSpeaks;
      }
    }
  }
  internal_.spread(kListens | kSpeaks, traits_);
  for (const StateId member : internal_.states) traits_[member] |= kClassified;
  return traits_[state];
}

// The search looks nearby first. Then it goes depth first, since an answer that is only wide, as
// one of many concurrent outputs is, must not pass for a long one.
bool SuspensionAutomaton::is_endless(StateId state) {
  if ((traits_[state] & kEndless) != 0) return true;
  if ((traits_[state] & kFallsSilent) != 0) return false;
  struct Open {
    std::uint32_t position, outputs;
  };
  unprompted_.start(state);
  std::deque<Open> open{{0, 0}};
  std::vector<StateId> searched;
  while (!open.empty()) {
    const bool nearby = searched.size() < kLongestAnswer;
    const auto [at, outputs] = nearby ? open.front() : open.back();
    nearby ? open.pop_front() : open.pop_back();
    const StateId source = unprompted_.states[at];
    if (is_silent(source) || (traits_[source] & kFallsSilent) != 0) {
      traits_[source] |= kFallsSilent;
      known_traits(std::ranges::max(unprompted_.states));
      unprompted_.spread(kFallsSilent, traits_);
      return false;
    }
    if (outputs >= kLongestAnswer) break;
    if ((traits_[source] & kEndless) != 0) continue;
    require_room(searched.size());
    searched.push_back(source);
    for (const Arrow& arrow : system_.arrows(source)) {
      if (arrow.is_input() || !unprompted_.link(at, arrow.target)) continue;
      open.push_back({static_cast<std::uint32_t>(unprompted_.states.size() - 1),
                      outputs + (arrow.is_output() ? 1U : 0U)});
    }
  }
  known_traits(std::ranges::max(unprompted_.states));
  unprompted_.spread(kAwaitsInput, traits_);
  for (const StateId member : searched) traits_[member] |= kEndless;
  return true;
}

bool SuspensionAutomaton::is_stable(StateId state) {
  return !marked_ || std::ranges::all_of(system_.arrows(state), &Arrow::is_input);
}

bool SuspensionAutomaton::rests(StateId state) {
  if (!marked_) return true;
  const std::uint8_t traits = traits_of(state);
  const bool speaks = (traits & kSpeaks) != 0;
  if (speaks && !is_endless(state)) return false;
  return (traits & kHasInput) != 0 || (traits_[state] & (speaks ? kAwaitsInput : kListens)) == 0;
}

bool SuspensionAutomaton::has_input(StateId state, TextId input) {
  const Arrows arrows = system_.arrows_for(state, input);
  return std::ranges::find(arrows, input, &Arrow::input) != arrows.end();
}

bool SuspensionAutomaton::allows(const Belief& belief, TextId input) {
  return std::ranges::any_of(belief,
                             [&](BelievedState one) { return has_input(one.state, input); });
}

// Runs that meet cannot be told apart by any test, so they become one.
void SuspensionAutomaton::add_member(BelievedState believed, std::uint32_t said,
                                     RunRecorder* runs) {
  if (believed.state >= last_member_.size()) last_member_.resize(std::size_t{believed.state} + 1);
  std::uint32_t& last = last_member_[believed.state];
  const bool has_twin = last < members_.size() && members_[last].believed.state == believed.state;
  for (std::uint32_t at = last; has_twin; at = members_[at].twin) {
    if (members_[at].said == said) {
      if (runs != nullptr) runs->merge(believed.point, members_[at].believed.point);
      return;
    }
    if (members_[at].twin == at) break;
  }
  require_room(++members_by_said_[said]);
  const std::uint32_t own = members_.size();
  members_.push_back({believed, said, has_twin ? last : own});
  last = own;
}

BelievedState SuspensionAutomaton::follow(BelievedState from, Arrows all, const Arrow& arrow,
                                          RunRecorder* runs) {
  const StateId target = system_.target(from.state, arrow);
  if (runs == nullptr) return {target};
  const auto choice = static_cast<std::uint32_t>(&arrow - all.data());
  return {target, runs->extend(from.point, {from.state, choice, system_.label(arrow)})};
}

void SuspensionAutomaton::after_input(const Belief& before, TextId input, TextId output,
                                      Belief& after, RunRecorder* runs, MeantModel to) {
  members_.clear();
  members_by_said_.assign(1, 0);
  const auto fits = [&](const Arrow& arrow) {
    return output == kNoText || arrow.output == output ||
           (has_cubes_ &&
            cube_allows(system_.output_text(arrow.output), system_.output_text(output)));
  };
  for (BelievedState from : before) {
    const std::optional<StateId> asked = system_.asked(from.state, input, output);
    from.state = asked.value_or(from.state);
    const Arrows arrows = system_.arrows(from.state);
    for (const Arrow& arrow : arrows) {
      if (arrow.input != input || (!asked && !fits(arrow))) continue;
      if (to.model != kNoText && system_.model_of_arrow(arrow) != to.model) {
        // Where nothing shows that the system took another edge, the one that was meant counts.
        const auto is_meant_twin = [&](const Arrow& other) {
          return other.input == input && other.output == arrow.output &&
                 system_.model_of_arrow(other) == to.model &&
                 system_.target(from.state, other) == system_.target(from.state, arrow);
        };
        if (to.heeded || std::ranges::any_of(arrows, is_meant_twin)) continue;
      }
      add_member(follow(from, arrows, arrow, runs), 0, runs);
    }
  }
  after.clear();
  for (const Member& member : members_) after.push_back(member.believed);
}

// The next output may have a value that the model does not list. It ends at any separator.
void SuspensionAutomaton::add_made_up(BelievedState from, std::string_view outputs,
                                      std::size_t said, RunRecorder* runs) {
  const std::size_t begin = said == 0 ? 0 : said + Roles::kBetweenOutputs.size();
  for (std::size_t end = begin; end < outputs.size();) {
    end = std::min(outputs.find(Roles::kBetweenOutputs, end + 1), outputs.size());
    const auto asked =
        system_.asked(from.state, system_.output_id(outputs.substr(begin, end - begin)), kNoText);
    const Arrows arrows = asked ? system_.arrows(*asked) : Arrows();
    for (const Arrow& arrow : arrows) {
      if (asked && arrow.is_output())
        add_member(follow({*asked, from.point}, arrows, arrow, runs), end, runs);
    }
  }
}

// A breadth-first search in the product of the model and the text of the outputs. An output may
// itself hold the separator, so the text cannot be split beforehand.
void SuspensionAutomaton::after_outputs(Belief& belief, std::optional<std::string_view> outputs,
                                        RunRecorder* runs, const Destination* destination) {
  const std::size_t all = outputs.value_or("").size();
  members_.clear();
  members_by_said_.assign(all + 1, 0);
  for (const BelievedState first : belief) add_member(first, 0, runs);
  belief.clear();
  parted_at_ = 0;
  parted_with_ = kNoText;
  std::size_t enough = marked_ ? ~std::size_t{0} : 0;
  for (std::size_t at = 0; at < members_.size() && members_.size() < enough; ++at) {
    job_.check();
    const auto [from, said, twin] = members_[at];
    if (destination != nullptr && belief.empty() && said == all &&
        system_.state_name(from.state) == destination->name) {
      belief.push_back(from);
      enough = members_.size() + destination->further_states;
    }
    const Arrows arrows = system_.arrows(from.state);
    bool stable = true;
    for (const Arrow& arrow : arrows) {
      if (arrow.is_input()) continue;
      stable = false;
      const std::optional<std::size_t> said_then =
          arrow.is_output() && outputs
              ? said_after(*outputs, said, system_.output_text(arrow.output))
              : said;
      if (said_then) {
        add_member(follow(from, arrows, arrow, runs), *said_then, runs);
      } else {
        parted_at_ = said;
        parted_with_ = arrow.output;
      }
    }
    if (said < all && system_.asks()) add_made_up(from, *outputs, said, runs);
    if (stable && said < all) {
      parted_at_ = said;
      parted_with_ = kNoText;
    }
  }
  if (!belief.empty()) return;
  for (const Member& member : members_) {
    if (member.said == all) belief.push_back(member.believed);
  }
}

void SuspensionAutomaton::after_silence(Belief& belief) {
  std::erase_if(belief, [&](BelievedState one) { return !rests(one.state); });
}

void SuspensionAutomaton::after_refusal(Belief& belief, TextId input, RunRecorder* runs) {
  if (!allows(belief, input)) return;
  std::erase_if(
      belief, [&](BelievedState one) { return has_input(one.state, input) || !rests(one.state); });
  after_outputs(belief, "", runs);
}

std::string SuspensionAutomaton::other_outputs(std::string_view told) const {
  std::string outputs(told.substr(0, parted_at_));
  if (parted_with_ != kNoText) Roles::append_output(outputs, system_.output_text(parted_with_));
  return outputs;
}

void SuspensionAutomaton::list_moves(const Belief& belief, std::vector<VisibleMove>& moves) {
  moves.clear();
  for (const BelievedState from : belief) {
    std::uint32_t choice = 0;
    for (const Arrow& arrow : system_.arrows(from.state)) {
      const Move move{from.state, choice++, system_.label(arrow)};
      if (arrow.is_internal()) continue;
      moves.push_back({{arrow.input, arrow.output, system_.target(from.state, arrow)}, move});
    }
  }
  std::ranges::stable_sort(moves, {}, [](const VisibleMove& visible) {
    return std::pair(visible.arrow.input, visible.arrow.output);
  });
}

SuspensionAutomaton::DrawnAnswer SuspensionAutomaton::draw_answer(StateId state, Random& random) {
  std::string outputs;
  std::optional<DrawnAnswer> pause;  // where it first could have taken an input
  for (std::size_t taken = 0; taken < kLongestAnswer; ++taken) {
    if (is_stable(state)) return {std::move(outputs), state};
    if (std::ranges::any_of(system_.arrows(state), &Arrow::is_input)) {
      if (is_silent(state) && random.below(2) == 0) return {std::move(outputs), state};
      if (!pause) pause = {outputs, state};
    }
    const Arrows arrows = system_.arrows(state);
    const Arrow* arrow = nullptr;
    while (arrow == nullptr || arrow->is_input()) arrow = &arrows[random.below(arrows.size())];
    if (arrow->is_output()) Roles::append_output(outputs, system_.output_text(arrow->output));
    state = arrow->target;
  }
  // Internal steps that go round for ever are silence too.
  if (is_silent(state) && rests(state)) return {std::move(outputs), state};
  DrawnAnswer answer = pause.value_or(DrawnAnswer{std::move(outputs), state});
  answer.hurried = !rests(answer.end);
  return answer;
}

bool SuspensionAutomaton::bound_memory(Belief& kept) {
  if (!system_.is_large()) return false;
  renumber(kept, [&](std::span<StateId> states) { system_.forget(states); });
  return true;
}

void SuspensionAutomaton::renumber(Belief& kept,
                                   const std::function<void(std::span<StateId>)>& renumber_states) {
  std::vector<StateId> states(kept.size());
  std::ranges::transform(kept, states.begin(), &BelievedState::state);
  renumber_states(states);
  for (std::size_t at = 0; at < kept.size(); ++at) kept[at].state = states[at];
  forget();
}

}  // namespace trawl
