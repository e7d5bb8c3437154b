#include "engine/logic/restriction/restricted_model.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>

#include "engine/graph/starts.hpp"
#include "engine/logic/restriction/constraint.hpp"
#include "engine/logic/restriction/near_states.hpp"
#include "engine/model/abstraction.hpp"
#include "engine/model/pump_search.hpp"
#include "engine/model/timing.hpp"
#include "engine/model/token_recount.hpp"
#include "engine/model/wrapper.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

// What all packings of a restricted model share.
struct CutRules {
  ModelPtr whole;
  Restriction given;
  std::optional<Formula> condition;  // the constraint and the horizon
  bool has_entry = false;
  std::once_flag outline_made;  // only on demand, since a large machine's outline takes long
  Outline outline;
};

// Cuts the steps into states that break the condition, and those of disabled transitions.
//
// With Edges::enough, the inner model counts a step u after t without making it, since "u, then t"
// leads to the same state. That stays right unless both change bits that the condition reads, or u
// is a cut, so the inner expander is told of the condition. The initial state is in the search even
// if it breaks the condition, and nothing is skipped then.
class CuttingExpander final : public ExpanderWrapper {
 public:
  CuttingExpander(const Model& model, const CutRules& rules, Edges edges, std::uint64_t seed)
      : ExpanderWrapper(model.expander(
            edges == Edges::enough && (!rules.given.disabled.empty() || rules.has_entry)
                ? Edges::every
                : edges,
            seed)),
        model_(model),
        rules_(rules),
        tokens_(model, inner()),
        skips_(rules.given.disabled.empty() && !rules.has_entry) {
    if (!rules.condition) return;
    constraint_.emplace(model, *rules.condition, edges, seed);
    if (skips_ && edges == Edges::enough && constraint_->holds_at_start())
      cutting_ = inner().take_over(constraint_->as_test());
    skips_ = cutting_ != Cutting::none;
  }

  void expand(const Batch& batch, Successors& out) override {
    const std::size_t first = out.size();
    inner().expand({batch.states, skips_ ? batch.arrivals : nullptr, batch.size}, out);
    tokens_.note(batch);
    cut_.clear();
    if (constraint_ && cutting_ != Cutting::cuts_itself)
      constraint_->find_breaches(out, first, cut_);
    if (rules_.has_entry) {
      std::erase_if(cut_,
                    [&](auto edge) { return chooses_start(model_.step(out.labels()[edge])); });
    }
    out.cut(cut_);
    if (rules_.given.disabled.empty()) return;
    cut_.clear();
    for (std::size_t edge = first; edge < out.size(); ++edge) {
      if (is_disabled(out.labels()[edge])) cut_.push_back(edge);
    }
    out.cut(cut_);
  }

  TokenBounds token_bounds() const override { return tokens_.bounds(); }

 private:
  bool is_disabled(StepId id) {
    if (id >= disabled_.size()) disabled_.resize(std::size_t{id} + 1);
    if (!disabled_[id]) {
      disabled_[id] = std::ranges::any_of(model_.step(id).transitions, [&](std::uint32_t fired) {
        return std::ranges::binary_search(rules_.given.disabled, fired);
      });
    }
    return *disabled_[id];
  }

  const Model& model_;
  const CutRules& rules_;
  TokenRecount tokens_;
  bool skips_;
  Cutting cutting_ = Cutting::none;
  std::optional<Constraint> constraint_;
  std::vector<std::optional<bool>> disabled_;  // by step
  std::vector<std::size_t> cut_;
};

class RestrictedModel final : public Wrapper {
 public:
  RestrictedModel(ModelPtr model, std::shared_ptr<CutRules> rules)
      : Wrapper(std::move(model)), rules_(std::move(rules)) {}

  const CutRules& rules() const { return *rules_; }

  const Outline& outline() const override {
    std::call_once(rules_->outline_made, [this] {
      rules_->outline = inner().outline();
      // A saved graph may have restrictions of its own.
      Restrictions& all = rules_->outline.restrictions;
      const Restrictions& more = rules_->given.record;
      std::ranges::copy(more.constraints, std::back_inserter(all.constraints));
      std::ranges::copy(more.disabled, std::back_inserter(all.disabled));
      if (more.max_depth) all.max_depth = std::min(*more.max_depth, all.max_depth.value_or(-1));
      if (!more.horizon.empty()) all.horizon = more.horizon;
    });
    return rules_->outline;
  }

  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const override {
    const auto cutting = [this, seed](Edges asked) {
      return std::make_unique<CuttingExpander>(inner(), *rules_, asked, seed);
    };
    const std::optional<std::uint64_t> depth = rules_->given.record.max_depth;
    if (!depth) return rewrapped(cutting(edges));
    // An entry lies one step before the starts.
    const std::uint64_t limit = *depth + (rules_->has_entry && *depth != kUnknownDepth ? 1 : 0);
    return rewrapped(within_depth(inner(), cutting, edges, limit, near_));
  }

  // What pumps the whole model may be cut.
  Growth growth(const Batch& recent, std::uint64_t effort) const override {
    if (rules_->given.record.max_depth) return {};
    const Growth whole = Wrapper::growth(recent, effort);
    if (whole.parts.empty()) return {};
    std::vector<std::uint32_t> pumped =
        pumped_parts(*this, recent, whole.proven ? effort : effort / 8);
    return {pumped.empty() ? whole.parts : pumped, !pumped.empty()};
  }
  // A cycle that was not cut once is never cut, unless the condition reads what it pumps.
  PumpTest pump_test() const override {
    PumpTest test = Wrapper::pump_test();
    const auto read = rules_->condition ? Constraint::parts_read(inner(), *rules_->condition)
                                        : std::vector<std::uint32_t>();
    if (!test || !read || rules_->given.record.max_depth) return nullptr;
    return [test = std::move(test), read = *read](const Cycle& cycle) {
      const std::vector<std::uint32_t> parts = test(cycle);
      return std::ranges::find_first_of(parts, read) == parts.end() ? parts
                                                                    : std::vector<std::uint32_t>();
    };
  }
  // It has every run of the whole model, and so of this one. A search within a depth or a horizon
  // ends without it.
  std::unique_ptr<Abstraction> abstraction(const Interest& interest) const override {
    if (rules_->given.record.max_depth || rules_->given.horizon) return nullptr;
    return inner().abstraction(interest);
  }
  bool has_guesses() const override { return inner().has_guesses(); }
  bool is_restricted() const override { return true; }
  ModelPtr with_inputs(std::span<const std::string> further) const override {
    ModelPtr wider = rules_->whole->with_inputs(further);
    return wider ? make_restricted(std::move(wider), rules_->given) : nullptr;
  }

 private:
  std::shared_ptr<Wrapper> copy() const override {
    const auto other = std::make_shared<RestrictedModel>(*this);
    other->near_ = std::make_shared<NearStates>();
    return other;
  }
  std::string legend() const override { return "within " + rules_->given.record.text(); }

  std::shared_ptr<CutRules> rules_;
  std::shared_ptr<NearStates> near_ = std::make_shared<NearStates>();  // in this packing
};

}  // namespace

ModelPtr make_restricted(ModelPtr whole, Restriction restriction) {
  const auto rules = std::make_shared<CutRules>();
  rules->whole = whole;
  rules->has_entry = has_entry(*whole);
  rules->condition = restriction.constraint;
  if (restriction.horizon) {
    if (ModelPtr clocked = whole->with_clock()) whole = std::move(clocked);
    const std::optional<std::uint32_t> clock = clock_of(whole->outline());
    TRAWL_ASSERT(clock.has_value());
    Formula& all = rules->condition ? *rules->condition : rules->condition.emplace();
    const Formula::NodeId constraint = restriction.constraint ? all.root() : all.constant(true);
    // A chart's clock has no value before the first timer starts.
    const Sum time{{{1, {Quantity::Kind::number, *clock}}}};
    const Formula::NodeId late = all.compare(time, Relation::greater, {{}, *restriction.horizon});
    all.all_of({constraint, all.negation(late)});
  }
  if (rules->condition) Constraint::compile(*whole, *rules->condition);
  rules->given = std::move(restriction);
  return std::make_shared<RestrictedModel>(std::move(whole), rules);
}

ModelPtr whole_of(const Model& model) {
  const auto* restricted = dynamic_cast<const RestrictedModel*>(&model);
  return restricted != nullptr ? restricted->rules().whole : nullptr;
}

const Restriction* restriction_of(const Model& model) {
  const auto* restricted = dynamic_cast<const RestrictedModel*>(&model);
  return restricted != nullptr ? &restricted->rules().given : nullptr;
}

ModelPtr restricted_like(const Model& like, ModelPtr whole) {
  const Restriction* restriction = restriction_of(like);
  return restriction != nullptr ? make_restricted(std::move(whole), *restriction) : whole;
}

}  // namespace trawl
