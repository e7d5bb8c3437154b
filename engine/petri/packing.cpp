#include "engine/petri/packing.hpp"

#include <algorithm>
#include <bit>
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
  for (const Field& field : plan.fields)
    ranges_.push_back({0, 0, width_for(plan, field, expected)});
  // Evenly filled words make the halves of the state's tree equally varied.
  lay_out(64, ranges_.size());
  const std::size_t fewest_words = words_;
  for (std::size_t bits = 24; !lay_out(bits, fewest_words);) ++bits;
  share_spare_bits();
  find_constants();
}

Packing::Packing(const Plan& plan, std::vector<BitRange> ranges, std::size_t words)
    : plan_(plan), ranges_(std::move(ranges)), words_(words) {
  for (std::size_t field = 0; field < ranges_.size(); ++field) {
    const BitRange& range = ranges_[field];
    require_sound(range.width >= width_for(plan, plan.fields[field], plan.rules.initial) &&
                      range.shift + range.width <= 64,
                  "a place does not fit its field");
  }
  find_constants();
}

void Packing::find_constants() {
  const Marking& initial = plan_.rules.initial;
  marked_constants_.resize(initial.size() / 64 + 1);
  for (std::uint32_t place = 0; place < initial.size(); ++place) {
    if (plan_.rules.constant(place) && initial[place] != 0) {
      constants_.push_back(place);
      marked_constants_[place / 64] |= Word{1} << place % 64;
    }
  }
}

bool Packing::lay_out(std::size_t bits_per_word, std::size_t most_words) {
  std::uint32_t word = 0;
  std::uint32_t used = 0;
  for (BitRange& range : ranges_) {
    if (used != 0 && used + range.width > bits_per_word) ++word, used = 0;
    range = {word, used, range.width};
    used += range.width;
  }
  words_ = word + 1;
  return words_ <= most_words;
}

// A spare bit for a place without a proven bound may save starting the search again.
void Packing::share_spare_bits() {
  std::vector<std::uint32_t> used(words_);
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
  used.assign(words_, 0);
  for (BitRange& range : ranges_) {
    range.shift = used[range.word];
    used[range.word] += range.width;
  }
}

// A bit for each marked place sorts them without a branch that depends on the marking.
void Packing::list_tokens(const Word* state, std::vector<Holding>& out) const {
  thread_local std::vector<Word> marked_scratch;
  thread_local std::vector<Tokens> tokens_scratch;
  const Marking& initial = plan_.rules.initial;
  Word* marked = room_for(marked_scratch, marked_constants_.size());
  Tokens* tokens = room_for(tokens_scratch, initial.size());
  std::ranges::copy(marked_constants_, marked);
  for (const std::uint32_t place : constants_) tokens[place] = initial[place];
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const Field& field = plan_.fields[i];
    const Word value = ranges_[i].in(state);
    const Word held = value != 0 || !field.may_be_empty ? 1 : 0;
    const std::uint32_t place =
        field.places[field.counts() ? 0 : (value - field.position(0)) * held];
    tokens[place] = field.counts() ? value : 1;
    marked[place / 64] |= held << place % 64;
  }
  for (std::uint32_t k = 0; k < marked_constants_.size(); ++k) {
    for (Word left = marked[k]; left != 0; left &= left - 1) {
      const std::uint32_t place = 64 * k + std::countr_zero(left);
      out.push_back({place, kPlainToken, tokens[place]});
    }
  }
}

std::vector<Word> Packing::pack(const Marking& marking) const {
  std::vector<Word> state(words_);
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    const Field& field = plan_.fields[i];
    for (std::size_t member = 0; member < field.places.size(); ++member) {
      const Word unit = field.counts() ? 1 : field.position(member);
      state[ranges_[i].word] += unit * marking[field.places[member]] << ranges_[i].shift;
    }
  }
  return state;
}

Marking Packing::unpack(const Word* state) const {
  Marking marking(plan_.rules.initial.size());
  for (std::uint32_t place = 0; place < marking.size(); ++place) {
    marking[place] = tokens(state, place);
  }
  return marking;
}

}  // namespace trawl::petri
