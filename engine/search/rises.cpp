#include "engine/search/rises.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "engine/model/value_syntax.hpp"
#include "engine/model/walker.hpp"
#include "engine/support/error.hpp"
#include "engine/support/random.hpp"

namespace trawl {
namespace {

constexpr std::array kRiseKinds{Rise::Kind::tokens, Rise::Kind::number, Rise::Kind::negation,
                                Rise::Kind::elements, Rise::Kind::bulk};

double elements_in(std::string_view list) {
  if (!list.starts_with('[') || list == "[]") return 0;
  int depth = 0;
  double elements = 1;
  for (const char c : list) {
    if (c == '[' || c == '(' || c == '{') ++depth;
    if (c == ']' || c == ')' || c == '}') --depth;
    if (c == ',' && depth == 1) ++elements;
  }
  return elements;
}

double bulk_of_value(std::string_view text) {
  double bulk = 0, number = 0;
  for (const char c : text) {
    const bool digit = c >= '0' && c <= '9';
    bulk += digit ? 0 : 1 + number;
    number = digit ? 10 * number + (c - '0') : 0;
  }
  return bulk + number;
}

// The walk's states at the start, and then each time that its length has doubled.
class MeasuredWalk {
 public:
  MeasuredWalk(const Model& model, StateView start)
      : walker_(ModelPtr(ModelPtr(), &model)), peaks_(model.outline()) {
    constexpr std::uint64_t kSteps = 2048, kMostWork = 1 << 25, kWorkOfEdge = 64;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    Random random(1);
    walker_.go_to(model, start);
    note_stage();
    ModelPtr last_model = walker_.model();
    std::vector<Word> last(start.begin(), start.end());
    std::uint64_t edges = 0;
    for (std::uint64_t step = 1; step <= kSteps; ++step) {
      if (kWorkOfEdge * edges + peaks_.work() > kMostWork) break;
      if (std::chrono::steady_clock::now() > deadline) break;
      if (const std::size_t choices = walker_.edges().size(); choices != 0) {
        edges += choices;
        last_model = walker_.model();
        last.assign(walker_.state().begin(), walker_.state().end());
        walker_.take(random.below(choices));
        peaks_.add(*walker_.model(), walker_.state());
      } else {
        walker_.go_to(*last_model, last);  // another step may avoid the dead end
      }
      if (std::has_single_bit(step)) note_stage();
    }
  }

  std::vector<Rise> rises() const {
    constexpr std::size_t kFewestStages = 6;
    if (stages_.size() < kFewestStages) return {};
    const Stage &first = stages_.front(), &quarter = stages_.end()[-3], &half = stages_.end()[-2],
                &last = stages_.back();
    const auto keeps_pace = [](double at_first, double at_quarter, double at_half, double at_last) {
      constexpr double kLeastRise = 16, kLeastPace = 1.4;
      return at_half > at_quarter && at_last - at_first >= kLeastRise &&
             at_last - at_first >= kLeastPace * (at_half - at_first);
    };
    std::vector<Rise> rises;
    for (std::uint32_t part = 0; part < first.tokens.size(); ++part) {
      if (keeps_pace(-first.tokens[part], -quarter.tokens[part], -half.tokens[part],
                     -last.tokens[part]))
        return {};
      const auto rising = std::ranges::find_if(kRiseKinds, [&](Rise::Kind kind) {
        const auto peak = [&](const Stage& stage) { return stage.peaks.of(part, kind); };
        return keeps_pace(std::max(peak(first), std::min(0.0, peak(quarter))), peak(quarter),
                          peak(half), peak(last));
      });
      if (rising != kRiseKinds.end()) rises.push_back({part, *rising});
    }
    return rises;
  }

 private:
  struct Stage {
    Peaks peaks;
    std::vector<double> tokens;  // by part, in the stage's last state
  };

  void note_stage() {
    const Model& model = *walker_.model();
    peaks_.add(model, walker_.state());
    Stage& stage = stages_.emplace_back(Stage{peaks_, {}});
    stage.tokens.resize(model.outline().parts.size());
    std::vector<Holding> held;
    model.contents(walker_.state(), held);
    for (const Holding& holding : held)
      stage.tokens[holding.part] += static_cast<double>(holding.count);
  }

  Walker walker_;
  Peaks peaks_;
  std::vector<Stage> stages_;
};

}  // namespace

void Peaks::add(const Model& model, StateView state) {
  held_.clear();
  model.contents(state, held_);
  work_ += held_.size();
  double tokens = 0;
  for (std::size_t i = 0; i < held_.size(); ++i) {
    const auto [part, value, count] = held_[i];
    tokens = static_cast<double>(count) + (i != 0 && held_[i - 1].part == part ? tokens : 0);
    const auto [known, fresh] = values_.try_emplace(value, kNothing);
    Sizes& sizes = known->second;
    if (fresh && value != kPlainToken) {
      const std::string stamped = model.value_text(value);
      const std::string_view text = without_stamp(stamped);
      const std::optional<double> number = number_in(text);
      work_ += text.size();
      sizes = number ? Sizes{0, *number, -*number, 0, 0}
                     : Sizes{0, kNothing[1], kNothing[2], elements_in(text), bulk_of_value(text)};
    }
    sizes[0] = tokens;
    std::ranges::transform(peaks_[part], sizes, peaks_[part].begin(), std::ranges::max);
  }
}

Rise::Kind Peaks::rise_since(const Peaks& earlier, std::uint32_t part) const {
  const auto larger = std::ranges::find_if(
      kRiseKinds, [&](Rise::Kind kind) { return of(part, kind) > earlier.of(part, kind); });
  return larger == kRiseKinds.end() ? Rise::Kind::bulk : *larger;
}

std::vector<Rise> find_rises(const Model& model, StateView start) try {
  std::vector<Rise> rises = MeasuredWalk(model, start).rises();
  Peaks initial(model.outline());
  initial.add(model, model.initial_state());
  for (Rise& rise : rises) rise.needed = initial.of(rise.part, rise.kind);
  return rises;
} catch (const InputError&) {  // a walk that ends in a fault of the model shows no growth
  return {};
}

}  // namespace trawl
