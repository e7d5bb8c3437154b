#include "engine/models/coloured/editor.hpp"

#include <algorithm>

#include "engine/models/coloured/decimal_time.hpp"

namespace trawl::coloured {
namespace {

TokenMoves on_place(TokenMoves flows, std::uint32_t place) {
  return {std::ranges::lower_bound(flows, place, {}, &TokenMove::place),
          std::ranges::upper_bound(flows, place, {}, &TokenMove::place)};
}

}  // namespace

Editor::Editor(Core& core, Interpreter& interpreter)
    : core_(core), interpreter_(interpreter), pool_(core.pool) {
  clear();
}

void Editor::clear() {
  timed_ids_.clear();
  results_.clear();
  next_id_ = core_.net.places.size();  // the lower ids are the places' shifts
}

std::vector<Edit> Editor::edits(const CompiledTransition& transition, TokenMoves taken,
                                TokenMoves given) {
  std::vector<Edit> edits;
  edits.reserve(transition.writes.size());
  for (const std::uint32_t place : transition.writes) {
    Edit edit{.place = place,
              .taken = on_place(taken, place),
              .given = on_place(given, place),
              .resets = std::ranges::count(transition.resets, place) > 0};
    const bool restamps = core_.net.places[place].timed && !edit.given.empty();
    if (!edit.resets && !restamps && std::ranges::equal(edit.taken, edit.given)) continue;
    edit.id = next_id_++;
    edits.push_back(edit);
  }
  return edits;
}

std::uint32_t Editor::id_at(const Edit& edit, Moment now) {
  if (!core_.net.places[edit.place].timed) return edit.id;
  const Word key = pair_key(edit.id, now.token);
  if (timed_ids_.find(key) == WordMap::kAbsent) timed_ids_.set(key, next_id_++);
  return timed_ids_.find(key);
}

Code Editor::edited(const Edit& edit, Code code, Moment now) {
  if (edit.resets && !core_.net.places[edit.place].timed) return 0;
  const auto change = [&](std::vector<Held>& tokens) {
    for (const TokenMove& flow : edit.taken) remove_tokens(tokens, flow, now.time, core_.tokens);
    for (const TokenMove& flow : edit.given) {
      add_tokens(tokens, interpreter_.arriving(flow, now.time), core_.tokens);
    }
  };
  const Code changed = pool_.changed(edit.place, code, edit.taken, edit.given, change);
  return edit.resets ? without_ready(edit.place, changed, now.time) : changed;
}

Code Editor::without_ready(std::uint32_t place, Code code, double now) {
  waiting_.clear();
  for (const Held& held : core_.pool.at(place, code, room_)) {
    if (core_.tokens[held.token].stamp > now) waiting_.push_back(held);
  }
  return pool_.intern(place, waiting_);
}

Code Editor::shift(std::uint32_t place, Code code, Moment now) {
  const Word key = pair_key(id_at({.place = place, .id = place}, now), code);
  if (const Code known = results_.find(key); known != WordMap::kAbsent) return known;
  shifted_.clear();
  for (const auto& [id, count] : core_.pool.at(place, code, room_)) {
    const Token& token = core_.tokens[id];
    const TokenMove waiting{place, token.colour, count, true,
                            as_decimal(token.stamp - now.time, token.stamp)};
    add_tokens(shifted_, interpreter_.arriving(waiting, 0), core_.tokens);
  }
  return remember(key, pool_.intern(place, shifted_));
}

Code Editor::clock(Moment now) { return only(core_.net.end_of_references(), now.token); }

Code Editor::only(std::uint32_t part, TokenId token) {
  const Held held{token, 1};
  return pool_.intern(part, {&held, 1});
}

Code Editor::remember(Word key, Code code) {
  if (bytes_seen() > most_bytes_) throw LimitReached(Limit::size, "the multisets are too large");
  retention_.note_new_result(key);
  if (retention_.should_forget(results_.size() + 1)) results_.clear();
  results_.set(key, code);
  return code;
}

}  // namespace trawl::coloured
