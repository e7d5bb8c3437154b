#include "formats/logic/state_story.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "engine/model/value_syntax.hpp"
#include "formats/logic/value_outline.hpp"

namespace trawl {
namespace {

using Edit = Trace::Edit;
using TokenList = std::vector<Trace::Tokens>;

std::uint64_t count_of(const TokenList& tokens, std::string_view value) {
  const auto found = std::ranges::find(tokens, value, &Trace::Tokens::value);
  return found == tokens.end() ? 0 : found->count;
}

// It holds plain tokens, or those of CPN ML's type `unit`.
bool has_no_colour(std::string_view value) { return value.empty() || value == "()"; }

std::string holding_text(const Edit& part, std::string_view name, std::size_t room) {
  const Trace::Tokens& first = part.gained[0];
  if (part.kind != Part::Kind::variable && part.gained.size() == 1 && first.count == 1 &&
      has_no_colour(first.value)) {
    return std::string(name);
  }
  if (first.value.empty()) return fmt::format("{}={}", name, first.count);
  if (part.kind == Part::Kind::variable)
    return fmt::format("{}={}", name, abridged(first.value, room));
  std::string tokens;
  for (const auto& [value, count] : part.gained) {
    const std::string_view colour = without_stamp(value);
    const std::string next =
        fmt::format("{}`{}{}", count, abridged(colour, room), value.substr(colour.size()));
    if (!tokens.empty()) tokens += "++";
    if (!tokens.empty() && tokens.size() + next.size() > room) {
      tokens += kEllipsis;
      break;
    }
    tokens += next;
  }
  return fmt::format("{}={}", name, tokens);
}

// Equal tokens that a step takes or gives.
struct Traffic {
  const Edit* place = nullptr;
  std::string_view value;
  std::string_view stamp;  // such as "@60", if they are given and not ready yet
  double ready = 0;        // as the clock after the step tells the time
  std::uint64_t count = 0;
};

struct TokenPair {
  Traffic taken, given;
};

}  // namespace

class StateStory::StepWords {
 public:
  StepWords(const StateStory& story, const Trace::Move& move, std::size_t room)
      : story_(story), room_(room) {
    const auto clock = story.clock_ ? story.present_.find(*story.clock_) : story.present_.end();
    if (clock != story.present_.end()) now_ = number_in(clock->second.gained[0].value).value_or(0);
    for (const Edit& edit : move.edits) {
      if (!story.view_.shows(edit) || edit.part == story.clock_) continue;
      if (count_of(edit.lost, "") != 0 || count_of(edit.gained, "") != 0) {
        tell_count(edit);
      } else if (edit.kind == Part::Kind::place) {
        add_traffic(edit, edit.lost, move.elapsed, taken_);
        add_traffic(edit, edit.gained, 0, given_);
      } else {
        tell_variable(edit);
      }
    }
    cancel_what_stays();
    pair_on_one_place();
    pair_between_places();
    for (const TokenPair& pair : pairs_) tell_pair(pair);
    for (const Traffic& tokens : taken_) tell_tokens(tokens, '-', left_);
    for (const Traffic& tokens : given_) tell_tokens(tokens, '+', entered_);
  }

  // What the step leaves, what it enters, and then the values.
  std::vector<std::string> finish() && {
    for (auto* more : {&entered_, &values_}) std::ranges::move(*more, std::back_inserter(left_));
    return std::move(left_);
  }

 private:
  static constexpr std::size_t kMostCompared = 4096, kLongToken = 24;

  std::string_view name_of(const Edit& edit) const { return story_.view_.part_name(edit.name); }

  const TokenList& held_by(const Edit& edit) const {
    static const TokenList kNothing;
    const auto found = story_.present_.find(edit.part);
    return found == story_.present_.end() ? kNothing : found->second.gained;
  }

  void tell_count(const Edit& edit) {
    const std::uint64_t after = count_of(held_by(edit), "");
    const std::uint64_t before = after + count_of(edit.lost, "") - count_of(edit.gained, "");
    if (std::max(before, after) > 1 || edit.kind == Part::Kind::variable) {
      values_.push_back(fmt::format("{}: {} -> {}", name_of(edit), before, after));
    } else {
      (after == 0 ? left_ : entered_)
          .push_back(fmt::format("{}{}", after == 0 ? '-' : '+', name_of(edit)));
    }
  }

  void tell_variable(const Edit& edit) {
    const auto value = [](const TokenList& held) -> std::string_view {
      return held.empty() ? std::string_view("none") : held[0].value;
    };
    tell_differences(name_of(edit), value(edit.lost), value(edit.gained));
  }

  void tell_differences(std::string_view name, std::string_view before, std::string_view after) {
    for (const auto& [kind, path, was, is] : differences(before, after)) {
      std::string& text = values_.emplace_back(fmt::format("{}{}: ", name, path));
      if (kind == Difference::Kind::replaced) {
        text += fmt::format("{} -> {}", abridged(was, room_), abridged(is, room_));
      } else {
        text += kind == Difference::Kind::added ? "new " + abridged(is, room_)
                                                : "drop " + abridged(was, room_);
      }
    }
  }

  void add_traffic(const Edit& place, const TokenList& tokens, double age,
                   std::vector<Traffic>& out) const {
    for (const auto& [text, count] : tokens) {
      const std::string_view value = without_stamp(text);
      const std::string_view stamp = std::string_view(text).substr(value.size());
      const double ready = stamp.empty() ? now_ : number_in(stamp.substr(1)).value_or(0) - age;
      out.push_back({&place, value, ready > now_ ? stamp : "", std::max(ready, now_), count});
    }
  }

  void drop_spent() {
    for (auto* list : {&taken_, &given_})
      std::erase_if(*list, [](const Traffic& tokens) { return tokens.count == 0; });
  }

  static TokenPair pair_off(Traffic& taken, Traffic& given) {
    TokenPair pair{taken, given};
    const std::uint64_t count = pair.taken.count = pair.given.count =
        std::min(taken.count, given.count);
    taken.count -= count;
    given.count -= count;
    return pair;
  }

  // Tokens that were only read, or have only grown older.
  void cancel_what_stays() {
    constexpr double kRounding = 1e-9;
    std::multimap<std::pair<const Edit*, std::string_view>, Traffic*> by_value;
    for (Traffic& taken : taken_) by_value.emplace(std::pair(taken.place, taken.value), &taken);
    for (Traffic& given : given_) {
      for (auto [at, end] = by_value.equal_range({given.place, given.value}); at != end; ++at) {
        if (std::abs(at->second->ready - given.ready) <= kRounding) pair_off(*at->second, given);
      }
    }
    drop_spent();
  }

  // The best pairs first. `score` is 0 for tokens that make no pair.
  template <class Score>
  void pair_by(const Score& score) {
    if (taken_.size() * given_.size() > kMostCompared) return;
    std::multimap<double, std::pair<Traffic*, Traffic*>, std::greater<>> candidates;
    for (Traffic& taken : taken_) {
      for (Traffic& given : given_) {
        if (const double points = score(taken, given); points > 0)
          candidates.emplace(points, std::pair(&taken, &given));
      }
    }
    for (const auto& [points, both] : candidates) {
      if (both.first->count != 0 && both.second->count != 0)
        pairs_.push_back(pair_off(*both.first, *both.second));
    }
    drop_spent();
  }

  // A place's only token has changed, however little of it is left.
  void pair_on_one_place() {
    pair_by([&](const Traffic& taken, const Traffic& given) -> double {
      if (taken.place != given.place) return 0;
      const TokenList& held = held_by(*given.place);
      const bool is_alone = held.size() == 1 && held[0].count == 1 &&
                            taken.place->lost.size() == 1 && taken.count == 1;
      return is_alone ? 1 : likeness(taken.value, given.value);
    });
  }

  void pair_between_places() {
    pair_by([](const Traffic& taken, const Traffic& given) {
      const double alike = given.value.size() > kLongToken ? likeness(taken.value, given.value) : 0;
      return alike >= 0.5 ? alike : 0;
    });
  }

  // Where a place holds other tokens, such as `{id=7}`: a field that this token has kept, and that
  // they do not share. Empty if there is none.
  std::string key_of(const TokenPair& pair) const {
    constexpr std::size_t kLongestKey = 20;
    const auto before = compound_of(pair.taken.value), after = compound_of(pair.given.value);
    if (!before || !after || before->items.size() != after->items.size()) return "";
    std::vector<std::size_t> sharers(after->items.size());
    for (const Trace::Tokens& tokens : held_by(*pair.given.place)) {
      const auto other = compound_of(without_stamp(tokens.value));
      for (std::size_t i = 0; other && i < std::min(sharers.size(), other->items.size()); ++i)
        sharers[i] += other->items[i].value == after->items[i].value ? 1 : 0;
    }
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < sharers.size(); ++i) {
      const Compound::Item& item = after->items[i];
      if (item.value == before->items[i].value && item.value.size() <= kLongestKey &&
          (!best || sharers[i] < sharers[*best])) {
        best = i;
      }
    }
    if (!best) return "";
    const Compound::Item& key = after->items[*best];
    return after->is_record() ? fmt::format("{{{}={}}}", key.label, key.value)
                              : fmt::format("{{{}={}}}", *best + 1, key.value);
  }

  void tell_pair(const TokenPair& pair) {
    const auto& [taken, given] = pair;
    std::string name(name_of(*given.place));
    const bool has_company = held_by(*given.place).size() > 1;
    if (taken.place != given.place) {
      entered_.push_back(fmt::format("{} => {}: {}`{}", name_of(*taken.place), name, given.count,
                                     abridged(taken.value, room_)));
      if (taken.value == given.value) return void(entered_.back() += given.stamp);
    } else if (taken.value == given.value) {
      const std::string which = has_company ? abridged(given.value, room_) + ' ' : "";
      return values_.push_back(
          fmt::format("{}: {}ready {}", name, which, given.stamp.empty() ? "now" : given.stamp));
    }
    if (has_company && !differences(taken.value, given.value)[0].path.empty()) name += key_of(pair);
    tell_differences(name, taken.value, given.value);
    if (!given.stamp.empty()) values_.back().append(" ").append(given.stamp);
    if (given.count > 1) values_.back() += fmt::format(" ({} tokens)", given.count);
  }

  void tell_tokens(const Traffic& tokens, char sign, std::vector<std::string>& out) const {
    const TokenList& held = held_by(*tokens.place);
    const bool gives = sign == '+';
    const std::string_view name = name_of(*tokens.place), stamp = gives ? tokens.stamp : "";
    const bool flips = has_no_colour(tokens.value) && tokens.count == 1 &&
                       (gives ? held.size() == 1 && held[0].count == 1 : held.empty());
    out.push_back(flips ? fmt::format("{}{}{}", sign, name, stamp)
                        : fmt::format("{}: {}{}`{}{}", name, sign, tokens.count,
                                      abridged(tokens.value, room_), stamp));
  }

  const StateStory& story_;
  std::size_t room_;
  double now_ = 0;  // where stamps are relative, it stays 0
  std::vector<Traffic> taken_, given_;
  std::vector<TokenPair> pairs_;
  std::vector<std::string> left_, entered_, values_;
};

StateStory::StateStory(const TraceView& view, const std::vector<Edit>& start) : view_(view) {
  if (view.outline().has_places()) clock_ = clock_of(view.outline());
  follow({.edits = start});
  first_ = present_;
}

void StateStory::follow(const Trace::Move& move) {
  for (const Edit& edit : move.edits) {
    Edit& part = present_[edit.part];
    std::map<std::string_view, std::uint64_t> lost, gained;
    for (const auto& [value, count] : edit.lost) lost[value] = count;
    for (const auto& [value, count] : edit.gained) gained[value] = count;
    TokenList held;
    for (auto& [value, count] : part.gained) {
      if (const auto less = lost.find(value); less != lost.end()) count -= less->second;
      if (const auto more = gained.extract(value)) count += more.mapped();
      if (count != 0) held.push_back({std::move(value), count});
    }
    for (const Trace::Tokens& tokens : edit.gained) {
      if (gained.contains(tokens.value)) held.push_back(tokens);
    }
    part = {edit.part, edit.name, edit.kind, edit.is_aside, {}, std::move(held)};
    if (part.gained.empty()) present_.erase(edit.part);
  }
}

std::vector<std::string> StateStory::contents(std::size_t room, bool only_changed) const {
  std::vector<std::string> items;
  for (const auto& [id, part] : present_) {
    const auto first = first_.find(id);
    if (only_changed && first != first_.end() && first->second == part) continue;
    if (view_.shows(part)) items.push_back(holding_text(part, view_.part_name(part.name), room));
  }
  return items;
}

std::vector<std::string> StateStory::changes(const Trace::Move& move, std::size_t room) const {
  return StepWords(*this, move, room).finish();
}

std::string StateStory::time_text(const Trace::Move& move) const {
  if (move.elapsed > 0) return fmt::format(" after {:.12g}", move.elapsed);
  for (const Edit& edit : move.edits) {
    if (edit.part == clock_ && !edit.gained.empty())
      return " at " + with_rounded_reals(edit.gained[0].value);
  }
  return "";
}

}  // namespace trawl
