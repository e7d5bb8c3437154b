#include <algorithm>
#include <bit>
#include <iterator>
#include <memory>
#include <optional>

#include "engine/models/coloured/pooled_model.hpp"
#include "engine/models/coloured/state_expression.hpp"
#include "engine/support/word_map.hpp"

namespace trawl::coloured {
namespace {

// Only the transitions tell which references are stored, and they may settle their types.
ml::Program own_program(const CompiledNet& net) {
  if (net.references.list.empty()) return declare(net.source, net.settings);
  Settings settings = net.settings;
  settings.warn = Settings().warn;
  return CompiledNet(net.source, std::move(settings)).program;
}

// A StateExpression on packed states. It has a program of its own, because other threads may be
// running the net's.
class PackedExpression {
 public:
  PackedExpression(const ColouredModel& model, std::string_view text, StateExpression::Use use)
      : model_(model),
        net_(model.core()->net),
        program_(own_program(net_)),
        expression_(net_, program_, text, use),
        evaluator_(program_) {
    find_key_fields();
  }

  // That of a condition is 1 or 0.
  double value(StateView state) {
    constexpr std::size_t kMostResults = 1 << 16;
    if (key_fields_.empty()) return evaluate(state);
    Word key = 0;
    for (const auto [word, shift, mask] : key_fields_) {
      key = key << std::popcount(mask) | (state[word] & mask) >> shift;
    }
    if (const std::uint32_t known = known_.find(key); known != WordMap::kAbsent)
      return results_[known];
    if (results_.size() == kMostResults) {
      known_.clear();
      results_.clear();
    }
    results_.push_back(evaluate(state));
    known_.set(key, results_.size() - 1);
    return results_.back();
  }

  void add_reads(std::vector<std::uint32_t>& read, std::vector<std::uint32_t>& counted) const {
    std::ranges::copy(parts(), std::back_inserter(read));
    std::ranges::copy(expression_.counted_places(), std::back_inserter(counted));
  }

 private:
  std::vector<std::uint32_t> parts() const {
    std::vector<std::uint32_t> parts = expression_.places();
    for (const std::uint32_t reference : expression_.references())
      parts.push_back(net_.part_of(reference));
    const auto clock = model_.core()->clock_slot;
    if (clock && (expression_.effects() & ml::kReadsTime) != 0) parts.push_back(*clock);
    return parts;
  }

  // In a pooled net, the codes of the parts that it reads decide the value.
  void find_key_fields() {
    const auto* pooled = dynamic_cast<const PooledModel*>(&model_);
    if (pooled == nullptr) return;
    int bits = 0;
    for (const std::uint32_t part : parts())
      bits += std::popcount(key_fields_.emplace_back(pooled->packing().field(part)).mask);
    if (bits > 64) key_fields_.clear();
  }

  double evaluate(StateView state) {
    held_.clear();
    model_.contents(state, held_);
    evaluator_.reset();
    const TokenTable& tokens = model_.core()->tokens;
    evaluator_.references().resize(net_.references.list.size());
    std::ranges::reverse(held_);  // lists are built from their ends
    for (const Holding& holding : held_) {
      const Token& token = tokens[holding.value];
      if (holding.part == model_.core()->clock_slot) evaluator_.set_time(token.stamp);
      if (holding.part >= net_.part_of(0) && holding.part < net_.end_of_references())
        evaluator_.references()[holding.part - net_.part_of(0)] = token.value;
    }
    return expression_.value(evaluator_, [&](std::uint32_t place) {
      ml::Value list = ml::kNil;
      for (const Holding& holding : held_) {
        if (holding.part != place) continue;
        for (auto i = holding.count; i > 0; --i)
          list = evaluator_.heap().cons(tokens[holding.value].value, list);
      }
      return list;
    });
  }

  const ColouredModel& model_;
  const CompiledNet& net_;
  ml::Program program_;
  StateExpression expression_;
  ml::Evaluator evaluator_;
  std::vector<Holding> held_;
  std::vector<Packing::Field> key_fields_;  // none if it keeps no results
  WordMap known_;                           // positions among the results
  std::vector<double> results_;
};

}  // namespace

void ColouredModel::add_reads(std::string_view text, std::vector<std::uint32_t>& read,
                              std::vector<std::uint32_t>& counted) const {
  // No text is both. If it is neither, its question is refused when that is compiled.
  std::optional<PackedExpression> expression;
  try {
    expression.emplace(*this, text, StateExpression::Use::number);
  } catch (const InputError&) {
    expression.emplace(*this, text, StateExpression::Use::condition);
  }
  expression->add_reads(read, counted);
}

StatePredicate ColouredModel::predicate(std::string_view text) const {
  const auto test =
      std::make_shared<PackedExpression>(*this, text, StateExpression::Use::condition);
  return [test](StateView state) { return test->value(state) != 0; };
}

StateNumber ColouredModel::number(std::string_view text) const {
  const auto number = std::make_shared<PackedExpression>(*this, text, StateExpression::Use::number);
  return [number](StateView state) { return number->value(state); };
}

}  // namespace trawl::coloured
