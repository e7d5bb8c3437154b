#include "engine/models/petri/abstraction.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/model/state_codec.hpp"
#include "engine/support/error.hpp"

namespace trawl::petri {
namespace {

// A part of a net, with a plain count for each place. The usual packing would not do, since it
// rests on equations between places that an abstraction does not keep.
class NetSlice final : public Model {
 public:
  static constexpr std::uint32_t kBits = 32;

  NetSlice(std::shared_ptr<const Plan> plan, const Interest& interest)
      : plan_(std::move(plan)), fields_(plan_->net.places.size()) {
    const std::vector<bool> matters = transitions_that_matter(plan_->outline, interest);
    for (const auto* parts : {&interest.counted, &interest.valued})
      for (const std::uint32_t place : *parts) keep(place);
    for (const Rule& rule : plan_->rules.all) {
      if (!matters[rule.transition]) continue;
      rules_.push_back(rule);
      for (const Effect& effect : rule.effects) {
        if (effect.least != 0 || effect.most != kUnlimited) keep(effect.place);
      }
    }
    for (Rule& rule : rules_)
      std::erase_if(rule.effects, [&](const Effect& effect) { return !keeps(effect.place); });
    std::ranges::stable_sort(rules_, std::greater(), &Rule::priority);
  }

  bool keeps(std::uint32_t place) const { return fields_[place].width != 0; }
  const std::vector<Rule>& rules() const { return rules_; }

  const Outline& outline() const override { return plan_->outline; }
  std::size_t state_words() const override { return bits_ / 64 + 1; }
  Step step(StepId id) const override { return step_of(plan_->net, id); }

  std::vector<Word> initial_state() const override {
    std::vector<Word> state(state_words());
    for (std::uint32_t place = 0; place < fields_.size(); ++place) {
      if (keeps(place)) set(place, plan_->rules.initial[place], state.data());
    }
    return state;
  }

  void contents(StateView state, std::vector<Holding>& out) const override {
    for (std::uint32_t place = 0; place < fields_.size(); ++place) {
      if (const Tokens tokens = get_field(fields_[place], state.data()); tokens != 0)
        out.push_back({place, kPlainToken, tokens});
    }
  }

  std::unique_ptr<Expander> expander(Edges /*edges*/, std::uint64_t /*seed*/) const override {
    struct Firer final : Expander {
      explicit Firer(const NetSlice& slice) : net(slice) {}
      void expand(const Batch& batch, Successors& out) override {
        for (std::uint32_t source = 0; source < batch.size; ++source)
          net.fire_all(batch.states + source * net.state_words(), source, out);
      }
      const NetSlice& net;
    };
    return std::make_unique<Firer>(*this);
  }

  std::unique_ptr<StateCodec> codec() const override {
    struct Fields final : StateCodec {
      explicit Fields(Layout given) : fields(std::move(given)) {}
      Layout layout() const override { return fields; }
      Layout fields;
    };
    return std::make_unique<Fields>(Layout{state_words(), fields_});
  }

 private:
  void keep(std::uint32_t place) {
    if (!keeps(place)) fields_[place] = {std::exchange(bits_, bits_ + kBits), kBits};
  }

  void set(std::uint32_t place, Tokens tokens, Word* state) const {
    if (tokens >> kBits != 0) throw LimitReached(Limit::size, "a place has too many tokens");
    set_field(fields_[place], tokens, state);
  }

  void fire_all(const Word* state, std::uint32_t source, Successors& out) const {
    const auto tokens = [&](const Effect& on) { return get_field(fields_[on.place], state); };
    const auto allows = [&](const Effect& effect) { return effect.allows(tokens(effect)); };
    const Rule* fired = nullptr;
    for (const Rule& rule : rules_) {
      if (fired != nullptr && rule.priority < fired->priority) break;
      if (!std::ranges::all_of(rule.effects, allows)) continue;
      fired = &rule;
      Word* target = out.add(source, rule.transition);
      std::copy_n(state, state_words(), target);
      for (const Effect& effect : rule.effects) {
        const bool overflows = effect.overflows(tokens(effect));
        set(effect.place, overflows ? kUnlimited : effect.after(tokens(effect)), target);
      }
    }
    if (fired == nullptr) ++out.deadlocks;
  }

  std::shared_ptr<const Plan> plan_;
  std::vector<Rule> rules_;            // the most urgent first
  std::vector<Layout::Field> fields_;  // by place; empty for one that is left out
  std::uint32_t bits_ = 0;
};

class NetAbstraction final : public Abstraction {
  struct Coder final : PartCoder {
    std::vector<Holding> read(std::uint32_t part, Word code) override {
      return {{part, kPlainToken, code}};
    }
    Word write(std::uint32_t /*part*/, std::span<const Holding> holdings) override {
      return holdings[0].count;
    }
  };

  std::unique_ptr<PartCoder> coder() const override { return std::make_unique<Coder>(); }
};

}  // namespace

std::unique_ptr<Abstraction> abstraction_of(const std::shared_ptr<const Plan>& plan,
                                            const Interest& interest) {
  if (std::ranges::count(plan->bounds, kUnlimited) == 0) return nullptr;
  const auto slice = std::make_shared<NetSlice>(plan, interest);
  std::vector<Tokens> thresholds(plan->bounds.size(), 1);
  std::vector<bool> only_enables(thresholds.size(),
                                 !plan->rules.prioritised && !interest.asks_about_steps());
  for (const Rule& rule : slice->rules()) {
    for (const Effect& effect : rule.effects) {
      const Tokens barred = effect.most == kUnlimited ? 0 : effect.most + 1;
      if (barred != 0) only_enables[effect.place] = false;
      thresholds[effect.place] = std::max({thresholds[effect.place], effect.least, barred});
    }
  }
  std::unique_ptr<Abstraction> made = std::make_unique<NetAbstraction>();
  made->model = slice;
  for (std::uint32_t place = 0; place < thresholds.size(); ++place) {
    Abstraction::Treatment& treatment = made->parts.emplace_back(Abstraction::Treatment{place});
    if (plan->bounds[place] != kUnlimited) continue;
    treatment.only_enables = only_enables[place] && !interest.reads(place);
    made->may_end_growth |= !slice->keeps(place);
    if (slice->keeps(place) && thresholds[place] < kMany / 4)
      treatment.least_many = thresholds[place];
  }
  return made;
}

}  // namespace trawl::petri
