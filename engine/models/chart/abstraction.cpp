#include "engine/models/chart/abstraction.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engine/model/state_codec.hpp"
#include "engine/models/script/analysis.hpp"

namespace trawl {
namespace {

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// What all scripts and the question do with one variable.
struct VariableUse {
  bool is_read = false;
  bool is_shared = false;  // it may hold an object together with another variable
  double constants = 0;    // the greatest CounterUse::constants
  std::vector<std::uint32_t> feeds;

  void read_anyhow() { is_read = true, constants = NAN; }
};

class UseFinder {
 public:
  UseFinder(const IndexedChart& chart, const Interest& interest)
      : chart_(chart), uses_(chart.linked.variables().size()) {
    for (const auto* parts : {&interest.counted, &interest.valued}) {
      for (const std::uint32_t part : *parts) note_part(part, parts == &interest.valued);
    }
    for (const std::string& text : interest.conditions) note(chart.linked.predicate(text), false);
    for (const std::string& text : interest.numbers) note(chart.linked.number(text), true);
    std::set<ScriptId> steering;
    const auto note_loop = [&](const Statechart::Action& action) {
      if (const auto* loop = std::get_if<Statechart::ForEach>(&action))
        steering.insert({loop->array, loop->clear, loop->pick});
    };
    for_each_action(chart, note_loop);
    for (ScriptId id = 0; id < chart.linked.all().size(); ++id)
      note(chart.linked[id], steering.contains(id));
  }

  std::vector<VariableUse> finish() && {
    for (bool grown = true; std::exchange(grown, false);) {
      for (VariableUse& use : uses_) {
        const auto is_read = [&](std::uint32_t other) { return uses_[other].is_read; };
        if (std::ranges::none_of(use.feeds, is_read)) continue;
        use.read_anyhow();
        use.feeds.clear();
        grown = true;
      }
    }
    return std::move(uses_);
  }

 private:
  void note_part(std::uint32_t part, bool by_value) {
    const std::optional<std::uint32_t> slot =
        part + 1 < chart_.cell_count() ? chart_.slot_of_cell(part + 1) : std::nullopt;
    if (!slot) return;
    if (!chart_.is_variable(*slot)) {
      reads_data_ = true;  // a pending send holds its data
    } else if (by_value) {
      uses_[*slot].read_anyhow();
    } else {
      uses_[*slot].is_read = true;
    }
  }

  void note(const Script& script, bool steers) {
    const ScriptTokens tokens(script.code);
    // Data that nothing reads can still steer the chart, by failing.
    const bool is_only_output = script.use == ScriptUse::payload && !steers && !reads_data_ &&
                                is_straight(tokens) && !hides_names(tokens);
    for (const Script::Variable& variable : script.variables) {
      VariableUse& use = uses_[variable.id];
      use.is_shared |= script.sharing.contains(variable.spelling);
      if (is_only_output) continue;
      const auto own = steers ? std::nullopt : counter_use(tokens, variable.spelling);
      if (!own || (script.use != ScriptUse::action && script.use != ScriptUse::condition)) {
        use.read_anyhow();
        continue;
      }
      use.is_read |= own->compared;
      if (own->constants > use.constants) use.constants = own->constants;
      if (std::isnan(own->constants) || own->adds_fractions) use.constants = NAN;
      for (const std::string& name : own->feeds) {
        const auto fed = std::ranges::find(script.variables, name, &Script::Variable::spelling);
        if (fed == script.variables.end()) use.read_anyhow();
        if (fed != script.variables.end()) use.feeds.push_back(fed->id);
      }
    }
  }

  const IndexedChart& chart_;
  std::vector<VariableUse> uses_;
  bool reads_data_ = chart_.linked.read_event();
};

class ChartAbstraction final : public Abstraction {
 public:
  ChartAbstraction(const IndexedChart& chart, std::vector<VariableUse> uses)
      : chart_(chart), uses_(std::move(uses)) {}

  std::unique_ptr<PartCoder> coder() const override { return std::make_unique<Coder>(*this); }

  // The chart has numbered every value that a variable had between two scripts.
  std::uint64_t margin() const override {
    std::uint64_t least = kMany;
    for (ValueId id = 0; id < chart_.values.id_bound(); ++id) {
      if (!chart_.values.readable(id)) continue;
      const std::uint64_t size = std::abs(whole_number(chart_.values[id]).value_or(0));
      if (size > kMany / 2) least = std::min(least, size);
    }
    return kMany - least;
  }

 private:
  class Coder final : public PartCoder {
   public:
    explicit Coder(const ChartAbstraction& abstraction)
        : abstraction_(abstraction), values_(abstraction.chart_.values) {}

    std::vector<Holding> read(std::uint32_t part, Word code) override {
      const VariableUse& use =
          abstraction_.uses_[abstraction_.chart_.slot_of_cell(part + 1).value_or(0)];
      const std::string_view text = values_[code];
      if (!use.is_read) return {{part, values_.intern(type_of(text, use.is_shared)), 1}};
      const std::optional<std::int64_t> number = whole_number(text);
      if (!number) return {{part, static_cast<ValueId>(code), 1}};
      return {{part, *number < 0 ? kBelowZero : kAboveZero, static_cast<Word>(std::abs(*number))}};
    }

    Word write(std::uint32_t /*part*/, std::span<const Holding> holdings) override {
      const auto [part, value, count] = holdings[0];
      if (value != kAboveZero && value != kBelowZero) return value;
      return values_.intern((value == kBelowZero && count != 0 ? "-" : "") + std::to_string(count));
    }

   private:
    static constexpr ValueId kAboveZero = ~ValueId{0}, kBelowZero = kAboveZero - 1;

    // One value stands for all numbers, all strings or all arrays.
    static std::string_view type_of(std::string_view text, bool is_shared) {
      if (text.starts_with('"')) return R"("")";
      if (text.starts_with('[') && text.ends_with(']') && !is_shared) return "[]";
      return text.find_first_of("-0123456789") == 0 ? "0" : text;
    }

    const ChartAbstraction& abstraction_;
    Values::Worker values_;
  };

  const IndexedChart& chart_;
  std::vector<VariableUse> uses_;
};

}  // namespace

std::unique_ptr<Abstraction> abstraction_of(ModelPtr copy, const IndexedChart& chart,
                                            const Interest& interest) {
  const std::vector<VariableUse> uses = UseFinder(chart, interest).finish();
  auto made = std::make_unique<ChartAbstraction>(chart, uses);
  made->parts.resize(copy->outline().parts.size());
  const std::size_t first_slot = copy->codec()->layout().fields.size() - chart.slot_cells.size();
  for (std::uint32_t slot = 0; slot < uses.size(); ++slot) {
    Abstraction::Treatment& treatment = made->parts[chart.cell_of_slot(slot) - 1];
    treatment = {.field = first_slot + slot, .forgets = !uses[slot].is_read};
    made->may_end_growth |= treatment.forgets;
    // Any other value is held once, which must not be many.
    if (uses[slot].is_read && uses[slot].constants < kMany / 4.0)
      treatment.least_many = static_cast<std::uint64_t>(uses[slot].constants) + 2;
  }
  made->model = std::move(copy);
  return made;
}

}  // namespace trawl
