#include "engine/search/rises.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "engine/model/value_syntax.hpp"
#include "engine/search/growth_watch.hpp"
#include "engine/support/call_meter.hpp"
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

using Moment = std::chrono::steady_clock::time_point;

// A random walk that visits no state twice, and backs out of dead ends: a depth-first search. It
// notes what it has seen at the start, and each time that its steps have doubled.
class MeasuredWalk {
 public:
  MeasuredWalk(const Model& model, std::vector<Word> start, Moment deadline)
      : model_(model), peaks_(model.outline()), path_{std::move(start)} {
    constexpr std::uint64_t kSteps = 4096, kMostWork = 1 << 25, kWorkOfEdge = 64;
    const auto expander = model.expander(Edges::every, 1);
    Successors edges(model.state_words());
    Random random(1);
    std::set<std::vector<Word>> seen{path_.back()};
    note_stage();
    std::uint64_t work = 0;
    for (std::uint64_t step = 1; step <= kSteps && work + peaks_.work() <= kMostWork; ++step) {
      if (std::chrono::steady_clock::now() > deadline) break;
      edges.clear();
      const CallMeter meter;
      expander->expand({.states = path_.back().data(), .size = 1}, edges);
      work += kWorkOfEdge * edges.size() + meter.calls();
      const std::size_t depth = path_.size(), first = random.bits() >> 1;
      for (std::size_t i = 0; i < edges.size() && path_.size() == depth; ++i) {
        const StateView target = edges.state((first + i) % edges.size());
        if (seen.emplace(target.begin(), target.end()).second)
          path_.emplace_back(target.begin(), target.end());
      }
      if (path_.size() == depth) path_.pop_back();
      if (path_.empty()) break;
      peaks_.add(model, path_.back());
      if (std::has_single_bit(step)) note_stage();
    }
  }

  std::vector<Rise> rises() const {
    constexpr std::size_t kFewestStages = 6;
    if (path_.empty() || stages_.size() < kFewestStages) return {};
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
    peaks_.add(model_, path_.back());
    Stage& stage = stages_.emplace_back(Stage{peaks_, {}});
    stage.tokens.resize(model_.outline().parts.size());
    std::vector<Holding> held;
    model_.contents(path_.back(), held);
    for (const Holding& holding : held)
      stage.tokens[holding.part] += static_cast<double>(holding.count);
  }

  const Model& model_;
  Peaks peaks_;
  std::vector<std::vector<Word>> path_;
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

std::vector<Rise> find_rises(const Model& model, StateView start,
                             std::chrono::milliseconds time) try {
  const Moment deadline = std::chrono::steady_clock::now() + time;
  std::vector<Rise> rises =
      until_it_fits(ModelPtr(ModelPtr(), &model), [&](const ModelPtr& packed) {
        std::vector<Word> first = packed.get() == &model ? std::vector(start.begin(), start.end())
                                                         : packed->adopt(model, start);
        return MeasuredWalk(*packed, std::move(first), deadline).rises();
      });
  Peaks initial(model.outline());
  initial.add(model, model.initial_state());
  for (Rise& rise : rises) rise.needed = initial.of(rise.part, rise.kind);
  return rises;
} catch (const InputError&) {  // a walk that ends in a fault of the model shows no growth
  return {};
}

}  // namespace trawl
