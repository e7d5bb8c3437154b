#include "formats/logic/state_story.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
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

// When a token is ready, or 0 if it has no stamp.
double stamp_of(std::string_view token) {
  const std::size_t end = without_stamp(token).size();
  return end == token.size() ? 0 : number_in(token.substr(end + 1)).value_or(0);
}

std::string holding_text(const Edit& part, std::string_view name, double now, std::size_t room) {
  const Trace::Tokens& first = part.gained[0];
  if (first.value.empty() && (first.count > 1 || part.kind == Part::Kind::variable))
    return fmt::format("{}={}", name, first.count);
  if (part.kind == Part::Kind::variable)
    return fmt::format("{}={}", name, abridged(first.value, room));
  std::string tokens;
  for (const auto& [value, count] : part.gained) {
    const std::string_view colour = without_stamp(value);
    const std::string stamp =
        stamp_of(value) > now ? with_rounded_reals(value.substr(colour.size())) : "";
    if (part.gained.size() == 1 && count == 1 && has_no_colour(colour))
      return fmt::format("{}{}", name, stamp);
    const std::string next = fmt::format("{}`{}{}", count, abridged(colour, room), stamp);
    if (!tokens.empty() && tokens.size() + next.size() > room)
      return fmt::format("{}={}++{}", name, tokens, kEllipsis);
    tokens += (tokens.empty() ? "" : "++") + next;
  }
  return fmt::format("{}={}", name, tokens);
}

// Keeps the list in the order of its texts, in which numbers count by their size.
void recount(TokenList& held, const Trace::Tokens& tokens, bool gains) {
  const auto before = [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  };
  auto at = std::ranges::lower_bound(held, tokens.value, before, &Trace::Tokens::value);
  if (at == held.end() || at->value != tokens.value) at = held.insert(at, {tokens.value, 0});
  at->count = gains ? at->count + tokens.count : at->count - tokens.count;
  if (at->count == 0) held.erase(at);
}

// Equal tokens that a step takes or gives.
struct Traffic {
  const Edit* place = nullptr;
  std::string_view value;
  std::string stamp;  // such as "@60", if they are given and not ready yet
  double ready = 0;   // as the clock after the step tells the time
  std::uint64_t count = 0;
};

struct TokenPair {
  Traffic taken, given;
};

}  // namespace

class StateStory::StepWords {
 public:
  StepWords(const StateStory& story, const Trace::Move& move, std::size_t room)
      : story_(story), room_(room), now_(story.now()) {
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
    tell_tokens(taken_, '-', left_);
    tell_tokens(given_, '+', entered_);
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

  // One that comes or goes, such as a pending event, reads like a state.
  void tell_variable(const Edit& edit) {
    const std::string_view name = name_of(edit);
    if (edit.gained.empty()) return left_.push_back(fmt::format("-{}", name));
    const std::string& value = edit.gained[0].value;
    if (!edit.lost.empty()) return tell_differences(name, edit.lost[0].value, value);
    entered_.push_back(
        fmt::format("+{}{}", name, value == "true" ? "" : '=' + abridged(value, room_)));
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
      const double ready = stamp_of(text) - age;
      const std::string stamp = ready > now_ ? with_rounded_reals(text.substr(value.size())) : "";
      out.push_back({&place, value, stamp, std::max(ready, now_), count});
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
                              : fmt::format("{{#{}={}}}", *best + 1, key.value);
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

  // A unit token that fills or empties its place reads like a state. So does a long one that
  // empties it, since its value was told before.
  bool flips_place(const Traffic& tokens, bool are_given) const {
    const TokenList& held = held_by(*tokens.place);
    if (tokens.count != 1) return false;
    if (are_given) return has_no_colour(tokens.value) && held.size() == 1 && held[0].count == 1;
    return held.empty() && tokens.place->lost.size() == 1 &&
           (has_no_colour(tokens.value) || tokens.value.size() > kLongToken);
  }

  void tell_tokens(const std::vector<Traffic>& all, char sign,
                   std::vector<std::string>& out) const {
    const Edit* last_place = nullptr;
    for (const Traffic& tokens : all) {
      const std::string_view name = name_of(*tokens.place);
      const std::string stamp = sign == '+' ? tokens.stamp : "";
      if (flips_place(tokens, sign == '+')) {
        out.push_back(fmt::format("{}{}{}", sign, name, stamp));
        continue;
      }
      if (std::exchange(last_place, tokens.place) != tokens.place)
        out.push_back(fmt::format("{}:", name));
      out.back() +=
          fmt::format(" {}{}`{}{}", sign, tokens.count, abridged(tokens.value, room_), stamp);
    }
  }

  const StateStory& story_;
  std::size_t room_;
  double now_;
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
    Edit& part =
        present_.try_emplace(edit.part, Edit{edit.part, edit.name, edit.kind, edit.is_aside})
            .first->second;
    for (const Trace::Tokens& tokens : edit.lost) recount(part.gained, tokens, false);
    for (const Trace::Tokens& tokens : edit.gained) recount(part.gained, tokens, true);
    if (part.gained.empty()) present_.erase(edit.part);
  }
}

double StateStory::now() const {
  const auto clock = clock_ ? present_.find(*clock_) : present_.end();
  return clock == present_.end() ? 0 : number_in(clock->second.gained[0].value).value_or(0);
}

std::vector<std::string> StateStory::contents(std::size_t room, bool only_changed) const {
  std::vector<std::string> items;
  for (const auto& [id, part] : present_) {
    const auto first = first_.find(id);
    if (only_changed && first != first_.end() && first->second == part) continue;
    if (view_.shows(part))
      items.push_back(holding_text(part, view_.part_name(part.name), now(), room));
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
