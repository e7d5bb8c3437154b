#include "engine/model/wrapper.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "engine/model/state_codec.hpp"

namespace trawl {

// Each of the wrapper's words is a field without ids, in front of the inner model's fields. Those
// cannot come first, because a net has fields that lie beyond the words of its states.
class Wrapper::Codec final : public StateCodec {
 public:
  explicit Codec(const Wrapper& model)
      : model_(model), inner_(model.inner_->codec()), words_(model.own_words()) {}

  Layout layout() const override {
    Layout whole = inner_->layout();
    whole.words += words_;
    if (whole.fields.empty()) return whole;
    for (Layout::Field& field : whole.fields) field.offset += 64 * words_;
    for (std::uint32_t word = words_; word-- > 0;) {
      whole.fields.insert(whole.fields.begin(), own_field(word));
    }
    return whole;
  }

  std::string legend() const override { return model_.legend() + inner_->legend(); }

  ModelPtr repacked(const Layout& whole) const override {
    bool fits = whole.words > words_ && whole.fields.size() >= words_;
    Layout rest{.words = whole.words - words_, .widenings = whole.widenings};
    for (std::uint32_t index = 0; index < whole.fields.size(); ++index) {
      const Layout::Field& field = whole.fields[index];
      fits = fits && (index < words_ ? field == own_field(index) : field.offset >= 64 * words_);
      if (index >= words_) rest.fields.emplace_back(field).offset -= 64 * words_;
    }
    require_sound(fits, "it does not fit the model's states");
    return model_.around(inner_->repacked(rest));
  }

  bool is_state(StateView state) const override {
    const auto in_range = [](Word word, const OwnWord& own) { return word <= own.largest; };
    return std::ranges::equal(state.first(words_), model_.own_->words, in_range) &&
           inner_->is_state(state.subspan(words_));
  }

  std::uint32_t id_bound(std::uint32_t dictionary) const override {
    return inner_->id_bound(dictionary);
  }
  bool spell(std::uint32_t dictionary, std::uint32_t id, ByteWriter& out) override {
    return inner_->spell(dictionary, id, out);
  }
  std::uint32_t read(std::uint32_t dictionary, std::string_view spelling) override {
    return inner_->read(dictionary, spelling);
  }
  ModelPtr roomier_for(std::size_t field, std::uint32_t id) const override {
    return model_.around(inner_->roomier_for(field - words_, id));
  }
  std::string notes() const override { return inner_->notes(); }
  void add_notes(std::string_view notes) const override { inner_->add_notes(notes); }

 private:
  static Layout::Field own_field(std::uint32_t word) { return {64 * word, 64, std::nullopt}; }

  const Wrapper& model_;
  std::unique_ptr<StateCodec> inner_;
  std::uint32_t words_;
};

// Keeps the wrapper around a roomier inner model.
class Wrapper::Rewrapper final : public ExpanderWrapper {
 public:
  Rewrapper(const Wrapper& model, std::unique_ptr<Expander> expander)
      : ExpanderWrapper(std::move(expander)), model_(model) {}

  void expand(const Batch& batch, Successors& out) override {
    try {
      inner().expand(batch, out);
    } catch (const Outgrown& outgrown) {
      throw Outgrown{model_.around(outgrown.roomier)};
    }
  }
  Cutting take_over(const TargetTest& test) override { return inner().take_over(test); }

 private:
  const Wrapper& model_;
};

Wrapper::Wrapper(ModelPtr inner, std::vector<OwnWord> words)
    : inner_(std::move(inner)), own_(std::make_shared<Own>()) {
  own_->words = std::move(words);
}

ModelPtr Wrapper::around(ModelPtr inner) const {
  const std::shared_ptr<Wrapper> other = copy();
  other->inner_ = std::move(inner);
  return other;
}

const Outline& Wrapper::outline() const {
  if (own_words() == 0) return inner_->outline();
  std::call_once(own_->outline_made, [this] {
    Outline& made = own_->outline = inner_->outline();
    // One node of a flat machine is now several states.
    if (made.is_flat()) made.kind = Outline::Kind::chart;
    for (const OwnWord& word : own_->words) made.parts.push_back({.name = word.name});
  });
  return own_->outline;
}

std::vector<Word> Wrapper::initial_state() const {
  std::vector<Word> state = inner_->initial_state();
  state.insert(state.begin(), own_words(), 0);
  return state;
}

std::unique_ptr<Expander> Wrapper::expander(Edges edges, std::uint64_t seed) const {
  return rewrapped(inner_->expander(edges, seed));
}

std::unique_ptr<Expander> Wrapper::rewrapped(std::unique_ptr<Expander> expander) const {
  return std::make_unique<Rewrapper>(*this, std::move(expander));
}

void Wrapper::contents(StateView state, std::vector<Holding>& out) const {
  inner_->contents(state.subspan(own_words()), out);
  for (std::size_t word = 0; word < own_words(); ++word) {
    const auto part = static_cast<std::uint32_t>(inner_->outline().parts.size() + word);
    if (state[word] != 0) out.push_back({part, kPlainToken, state[word]});
  }
}

std::string Wrapper::state_name(StateView state) const {
  std::string name = inner_->state_name(state.subspan(own_words()));
  for (std::size_t word = 0; word < own_words(); ++word) {
    if (state[word] != 0) name += fmt::format(", {}={}", own_->words[word].name, state[word]);
  }
  return name;
}

std::vector<Word> Wrapper::adopt(const Model& narrower, StateView state) const {
  const StateView own = state.first(own_words());
  std::vector<Word> adopted =
      inner_->adopt(dynamic_cast<const Wrapper&>(narrower).inner(), state.subspan(own.size()));
  adopted.insert(adopted.begin(), own.begin(), own.end());
  return adopted;
}

Batch Wrapper::inner_states(const Batch& batch, std::vector<Word>& room) const {
  const std::size_t own = own_words(), words = state_words();
  if (own == 0) return {.states = batch.states, .size = batch.size};
  room.clear();
  for (std::size_t i = 0; i < batch.size; ++i) {
    room.insert(room.end(), batch.states + i * words + own, batch.states + (i + 1) * words);
  }
  return {.states = room.data(), .size = batch.size};
}

Growth Wrapper::growth(const Batch& recent, std::uint64_t effort) const {
  std::vector<Word> room;
  return inner_->growth(inner_states(recent, room), effort);
}

PumpTest Wrapper::pump_test() const {
  PumpTest test = inner_->pump_test();
  if (!test) return nullptr;
  return [test = std::move(test), own = own_words()](const Cycle& cycle) {
    return test({cycle.from.subspan(own), cycle.to.subspan(own), cycle.steps});
  };
}

StatePredicate Wrapper::predicate(std::string_view text) const {
  if (own_words() == 0) return inner_->predicate(text);
  return [holds = inner_->predicate(text), own = own_words()](StateView state) {
    return holds(state.subspan(own));
  };
}

StateNumber Wrapper::waiting_time() const {
  StateNumber wait = inner_->waiting_time();
  if (!wait) return nullptr;
  return [wait = std::move(wait), own = own_words()](StateView state) {
    return wait(state.subspan(own));
  };
}

StateNumber Wrapper::number(std::string_view text) const {
  if (own_words() == 0) return inner_->number(text);
  return [value = inner_->number(text), own = own_words()](StateView state) {
    return value(state.subspan(own));
  };
}

std::unique_ptr<StateCodec> Wrapper::codec() const { return std::make_unique<Codec>(*this); }

}  // namespace trawl
