#include "engine/models/petri/packing.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>
#include <tuple>
#include <utility>

#include "engine/support/bytes.hpp"
#include "engine/support/scratch.hpp"

namespace trawl::petri {
namespace {

std::uint32_t width_for(const Plan& plan, const Field& field, const Marking& expected) {
  if (!field.counts()) return std::bit_width(field.position(field.places.size() - 1));
  const std::uint32_t place = field.places[0];
  Tokens most = std::min(expected[place], plan.bounds[place]);
  // An overflow is seen as a carry out of the field, so what is added must itself fit.
  for (const Rules::Use& use : plan.rules.uses[place]) most = std::max(most, use.effect->gain);
  return std::bit_width(most | 1);
}

}  // namespace

Packing::Packing(const Plan& plan, const Marking& expected) : plan_(plan) {
  for (const Field& field : plan.fields) {
    ranges_.push_back({0, 0, width_for(plan, field, expected)});
  }
  const std::vector<std::uint32_t> fields = fields_in_order();
  words_ = whole_words_ = lay_out(fields, 0);
  const auto implied = words_ > 1 ? leave_out_implied(fields) : std::vector<ImpliedField>();
  share_spare_bits();
  make_tables(implied);
}

Packing::Packing(const Plan& plan, std::vector<BitRange> ranges, std::size_t words)
    : plan_(plan), ranges_(std::move(ranges)), words_(words) {
  std::vector<std::uint32_t> left_out;
  BitRange last;
  for (const std::uint32_t field : fields_in_order()) {
    const BitRange& range = ranges_[field];
    const std::uint32_t least = width_for(plan, plan.fields[field], plan.rules.initial);
    const std::uint32_t most = plan.fields[field].counts() ? 64 : least;
    const bool follows = range.word == last.word ? range.shift >= last.shift + last.width
                                                 : range.word == last.word + 1;
    require_sound(
        follows && least <= range.width && range.width <= most && range.shift + range.width <= 64,
        "a place does not fit its field");
    if (range.word >= words_) left_out.push_back(field);
    last = range;
  }
  whole_words_ = last.word + 1;
  require_sound(whole_words_ == words_ || words_ == 1, "its words do not fit its fields");
  std::ranges::sort(left_out);
  const auto implied = imply_fields(plan, left_out);
  require_sound(implied.has_value(), "a place that it leaves out is not implied");
  make_tables(*implied);
}

std::vector<std::uint32_t> Packing::fields_in_order() const {
  std::vector<std::uint32_t> fields(ranges_.size());
  std::iota(fields.begin(), fields.end(), 0);
  std::ranges::sort(fields, {}, [&](std::uint32_t field) {
    return std::tuple(ranges_[field].word, ranges_[field].shift, field);
  });
  return fields;
}

// Returns the word after the last. Evenly filled words make the halves of the state's tree equally
// varied.
std::uint32_t Packing::lay_out(std::span<const std::uint32_t> fields, std::uint32_t first_word) {
  const auto fill = [&](std::uint32_t bits_per_word) {
    std::uint32_t word = first_word, used = 0;
    for (const std::uint32_t field : fields) {
      BitRange& range = ranges_[field];
      if (used != 0 && used + range.width > bits_per_word) ++word, used = 0;
      range = {word, used, range.width};
      used += range.width;
    }
    return word + 1;
  };
  const std::uint32_t end = fill(64);
  for (std::uint32_t bits = 24; fill(bits) > end;) ++bits;
  return end;
}

std::vector<ImpliedField> Packing::leave_out_implied(std::span<const std::uint32_t> fields) {
  const std::vector<std::uint32_t> left_out = fields_to_leave_out(plan_, ranges_);
  std::optional<std::vector<ImpliedField>> implied = imply_fields(plan_, left_out);
  if (!implied || implied->empty()) return {};
  std::vector<std::uint32_t> stored;
  std::ranges::set_difference(fields, left_out, std::back_inserter(stored));
  words_ = lay_out(stored, 0);
  whole_words_ = lay_out(left_out, 1);
  return std::move(*implied);
}

// A spare bit for a place without a proven bound may save starting the search again.
void Packing::share_spare_bits() {
  std::vector<std::uint32_t> used(whole_words_);
  for (const BitRange& range : ranges_) used[range.word] += range.width;
  for (const bool single_bits : {false, true}) {
    for (std::size_t field = 0; field < ranges_.size(); ++field) {
      BitRange& range = ranges_[field];
      const bool may_overflow = plan_.bounds[plan_.fields[field].places[0]] > range.largest();
      if (may_overflow && (range.width == 1) == single_bits && used[range.word] < 64) {
        ++range.width;
        ++used[range.word];
      }
    }
  }
  used.assign(whole_words_, 0);
  for (BitRange& range : ranges_) {
    range.shift = used[range.word];
    used[range.word] += range.width;
  }
}

void Packing::make_tables(std::span<const ImpliedField> implied) {
  if (whole_words_ > words_) {
    implied_.assign(implied.begin(), implied.end());
    completion_ = Completion(plan_, ranges_, implied, pack_whole(plan_.rules.initial));
  }
  reader_ = MarkingReader(plan_, ranges_);
}

const Word* Packing::whole(const Word* states, std::size_t count, std::vector<Word>& room) const {
  if (whole_words_ == words_) return states;
  completion_.complete({states, count}, room_for(room, count * whole_words_));
  return room.data();
}

PartBits Packing::bits_of(std::span<const std::uint32_t> places) const {
  PartBits made{std::vector<Word>(words_), std::vector<Word>(whole_words_)};
  const auto add = [&](std::uint32_t place, std::vector<Word>& bits) {
    const BitRange& range = ranges_[plan_.homes[place].field];
    bits[range.word] |= range.largest() << range.shift;
  };
  for (const std::uint32_t place : places) {
    if (plan_.rules.constant(place)) continue;
    add(place, made.whole);
    const auto implied =
        std::ranges::find(implied_, plan_.homes[place].field, &ImpliedField::field);
    if (implied == implied_.end()) {
      add(place, made.stored);
    } else {
      for (const ImpliedField::Term& term : implied->terms) add(term.place, made.stored);
    }
  }
  return made;
}

void Packing::list_tokens(const Word* state, std::vector<Holding>& out) const {
  thread_local std::vector<Word> room;
  reader_.list_tokens(whole(state, 1, room), out);
}

std::vector<Word> Packing::pack_whole(const Marking& marking) const {
  std::vector<Word> words(whole_words_);
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const Field& field = plan_.fields[i];
    for (std::size_t member = 0; member < field.places.size(); ++member) {
      words[ranges_[i].word] += field.unit(member) * marking[field.places[member]]
                                << ranges_[i].shift;
    }
  }
  return words;
}

std::vector<Word> Packing::pack(const Marking& marking) const {
  std::vector<Word> state = pack_whole(marking);
  state.resize(words_);
  return state;
}

Marking Packing::unpack(const Word* state) const {
  std::vector<Word> room;
  const Word* words = whole(state, 1, room);
  Marking marking(plan_.rules.initial.size());
  for (std::uint32_t place = 0; place < marking.size(); ++place) {
    marking[place] = tokens(words, place);
  }
  return marking;
}

}  // namespace trawl::petri
