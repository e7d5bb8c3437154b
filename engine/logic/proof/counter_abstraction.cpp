#include "engine/logic/proof/counter_abstraction.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/model/state_codec.hpp"
#include "engine/model/wrapper.hpp"

namespace trawl {
namespace {

class CounterAbstraction final : public Wrapper {
 public:
  CounterAbstraction(ModelPtr packed, std::shared_ptr<const Abstraction> abstraction, Piles piles)
      : Wrapper(std::move(packed)),
        abstraction_(std::move(abstraction)),
        piles_(std::move(piles)) {}

  std::unique_ptr<Expander> expander(Edges /*edges*/, std::uint64_t seed) const override {
    return std::make_unique<Counter>(*this, Wrapper::expander(Edges::every, seed));
  }
  // What pumps the model also pumps the abstraction, if that keeps the part as it is.
  Growth growth(const Batch& recent, std::uint64_t effort) const override {
    Growth growth = Wrapper::growth(recent, effort);
    std::erase_if(growth.parts, [&](std::uint32_t part) {
      return part >= abstraction_->parts.size() || abstraction_->parts[part].forgets ||
             piles_.contains(part);
    });
    return growth.proven && !growth.parts.empty() ? growth : Growth();
  }

 private:
  class Counter final : public ExpanderWrapper {
   public:
    Counter(const CounterAbstraction& model, std::unique_ptr<Expander> expander)
        : ExpanderWrapper(std::move(expander)),
          model_(model),
          words_(model.state_words()),
          coder_(model.abstraction_->coder()),
          codec_(model.inner().codec()),
          mask_(words_),
          found_(words_) {
      const Layout layout = codec_->layout();
      const auto& treatments = model.abstraction_->parts;
      for (std::uint32_t part = 0; part < treatments.size(); ++part) {
        const auto counted = model.piles_.find(part);
        if (counted == model.piles_.end() && !treatments[part].forgets) continue;
        edited_.push_back({part, layout.fields[treatments[part].field]});
        if (const Layout::Field& field = edited_.back().field; field.width != 0)
          put_field(field, field.largest(), mask_.data());
        if (counted != model.piles_.end()) edited_.back().pile = &counted->second;
      }
    }

    void expand(const Batch& batch, Successors& out) override {
      sources_.assign(batch.states, batch.states + batch.size * words_);
      resting_ = sources_;
      for (Edited& part : edited_) {
        for (std::size_t at = 0; at < sources_.size(); at += words_) {
          const Word code = with_many(part, get_field(part.field, &sources_[at]));
          set_field(part.field, code, &sources_[at]);
          set_field(part.field, outcomes(part, code)[0], &resting_[at]);
        }
      }
      found_.clear();
      inner().expand({.states = sources_.data(), .size = batch.size}, found_);
      out.deadlocks += found_.deadlocks;
      for (std::size_t edge = 0; edge < found_.size(); ++edge) add_targets(edge, out);
    }

   private:
    struct Edited {
      std::uint32_t part;
      Layout::Field field;
      const Pile* pile = nullptr;
      std::unordered_map<Word, Word> before = {};              // results of with_many()
      std::unordered_map<Word, std::vector<Word>> after = {};  // and of outcomes()
    };

    void add_targets(std::size_t edge, Successors& out) {
      const auto add = [&] { return out.add(found_.sources()[edge], found_.labels()[edge]); };
      const std::size_t first = out.size();
      const std::size_t at = found_.sources()[edge] * words_;
      const Word *source = &sources_[at], *found = found_.state(edge).data();
      Word *plain = add(), changes = 0;
      for (std::size_t word = 0; word < words_; ++word) {
        plain[word] = (found[word] & ~mask_[word]) | (resting_[at + word] & mask_[word]);
        changes |= (found[word] ^ source[word]) & mask_[word];
      }
      if (changes == 0) return;
      for (Edited& part : edited_) {
        const Word code = get_field(part.field, found);
        if (code == get_field(part.field, source)) continue;
        const std::vector<Word>& codes = outcomes(part, code);
        for (std::size_t target = first, end = out.size(); target < end; ++target) {
          set_field(part.field, codes[0], out.states() + target * words_);
          for (std::size_t other = 1; other < codes.size(); ++other) {
            Word* copy = add();
            std::ranges::copy(out.state(target), copy);
            set_field(part.field, codes[other], copy);
          }
        }
      }
    }

    Word with_many(Edited& part, Word code) {
      if (const auto known = part.before.find(code); known != part.before.end())
        return known->second;
      std::vector<Holding> held = coder_->read(part.part, code);
      if (part.pile != nullptr && part.pile->threshold == 0) {
        for (const ValueId value : part.pile->values) {
          if (std::ranges::count(held, value, &Holding::value) == 0)
            held.push_back({part.part, value, 0});
        }
      }
      for (Holding& holding : held) {
        if (part.pile != nullptr && holding.count >= part.pile->threshold_of(holding.value))
          holding.count = kMany;
      }
      return part.before[code] = code_of(part, held);
    }

    const std::vector<Word>& outcomes(Edited& part, Word code) {
      if (const auto known = part.after.find(code); known != part.after.end()) return known->second;
      std::vector<std::vector<Holding>> choices{coder_->read(part.part, code)};
      for (std::size_t at = 0; part.pile != nullptr && at < choices[0].size(); ++at) {
        const std::uint64_t count = choices[0][at].count,
                            most = part.pile->threshold_of(choices[0][at].value);
        const std::uint64_t taken = count > kMany / 2 && count < kMany ? kMany - count : 0;
        for (std::size_t choice = 0, end = choices.size(); choice < end; ++choice) {
          choices[choice][at].count = std::min(count, most);
          for (std::uint64_t less = 1; less <= std::min(taken, most); ++less)
            choices.emplace_back(choices[choice])[at].count = most - less;
        }
      }
      std::vector<Word> codes;
      codes.reserve(choices.size());
      for (const std::vector<Holding>& held : choices) codes.push_back(code_of(part, held));
      return part.after[code] = std::move(codes);
    }

    Word code_of(const Edited& part, std::span<const Holding> held) {
      const Word code = coder_->write(part.part, held);
      if (part.field.width != 0 ? code <= part.field.largest() : code == 0) return code;
      const std::size_t field = model_.abstraction_->parts[part.part].field;
      throw Outgrown{std::make_shared<CounterAbstraction>(codec_->roomier_for(field, code),
                                                          model_.abstraction_, model_.piles_)};
    }

    const CounterAbstraction& model_;
    std::size_t words_;
    std::unique_ptr<PartCoder> coder_;
    std::unique_ptr<StateCodec> codec_;
    std::vector<Edited> edited_;
    std::vector<Word> mask_;               // the bits of the edited parts
    std::vector<Word> sources_, resting_;  // a batch with kMany, and as it is stored
    Successors found_;
  };

  std::shared_ptr<Wrapper> copy() const override {
    return std::make_shared<CounterAbstraction>(*this);
  }
  std::string legend() const override { return "counter abstraction"; }

  std::shared_ptr<const Abstraction> abstraction_;
  Piles piles_;
};

// Whether the true sum may lie beyond the abstract one, upwards for a `direction` of 1.
Formula::NodeId may_lie_beyond(const Sum& sum, double direction, const Piles& piles, Formula& out) {
  std::vector<Formula::NodeId> reasons;
  for (const auto& [factor, quantity] : sum.terms) {
    const auto pile = piles.find(quantity.part);
    // An abstraction keeps all that an expression can tell.
    if (quantity.kind == Quantity::Kind::expression || pile == piles.end()) continue;
    // A variable can also count downwards.
    const Sum towards{.terms = {{factor * direction > 0 ? 1.0 : -1.0, quantity}}};
    const Sum many{.constant = static_cast<double>(pile->second.threshold)};
    reasons.push_back(out.compare(towards, Relation::at_least, many));
  }
  return out.any_of(std::move(reasons));
}

}  // namespace

ModelPtr counter_abstraction(std::shared_ptr<const Abstraction> abstraction, Piles piles) {
  ModelPtr packed = abstraction->model;
  return std::make_shared<CounterAbstraction>(std::move(packed), std::move(abstraction),
                                              std::move(piles));
}

Formula possibly(const Formula& condition, const Piles& piles) {
  Formula out;
  if (condition.asks_for_bound()) {
    may_lie_beyond(condition[condition.root()].sum, 1, piles, out);
    return out;
  }
  std::vector<Formula::NodeId> sure, maybe;  // by the condition's node
  for (const Formula::Node& node : condition.nodes()) {
    Formula::Node low = node, high = node;
    for (Formula::NodeId& operand : low.operands) operand = sure[operand];
    for (Formula::NodeId& operand : high.operands) operand = maybe[operand];
    if (node.op == Formula::Op::negation) std::swap(low, high);
    sure.push_back(out.add(low));
    maybe.push_back(low.operands == high.operands ? sure.back() : out.add(high));
    if (node.sum.terms.empty()) continue;
    const Formula::NodeId higher = may_lie_beyond(node.sum, 1, piles, out);
    const Formula::NodeId lower = may_lie_beyond(node.sum, -1, piles, out);
    if (node.op == Formula::Op::equal) {
      sure.back() = out.all_of({sure.back(), out.negation(out.any_of({higher, lower}))});
      maybe.back() =
          out.all_of({out.any_of({out.compare(node.sum, Relation::at_most, {}), lower}),
                      out.any_of({out.compare(node.sum, Relation::at_least, {}), higher})});
    } else {
      sure.back() = out.all_of({sure.back(), out.negation(higher)});
      maybe.back() = out.any_of({maybe.back(), lower});
    }
  }
  return out.part(maybe.back());
}

}  // namespace trawl
