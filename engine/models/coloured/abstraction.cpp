#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "engine/models/coloured/pooled_model.hpp"
#include "engine/models/coloured/relevance.hpp"
#include "engine/models/coloured/walks.hpp"

namespace trawl::coloured {
namespace {

// A field that is not read holds its set's base value, and a place that does not count is empty.
// So is the part of a reference that is not read, which gives it its declared contents.
class ColouredAbstraction final : public Abstraction {
 public:
  ColouredAbstraction(CorePtr core, Relevance relevance)
      : core_(std::move(core)), relevance_(std::move(relevance)) {}

  std::unique_ptr<PartCoder> coder() const override { return std::make_unique<Coder>(*this); }

  // The base of a restricted set could make code fail that is right, or hide that it is not.
  std::vector<std::size_t> forgotten_fields(std::uint32_t place) const {
    const std::vector<const ml::ColourSet*> fields = fields_of(*core_->net.places[place].colours);
    std::vector<std::size_t> forgotten;
    for (std::size_t field = 0; field < fields.size(); ++field) {
      if (!relevance_.fields[place][field] && !fields[field]->restricted && !fields[field]->size)
        forgotten.push_back(field);
    }
    return forgotten;
  }

 private:
  class Coder final : public PartCoder {
   public:
    explicit Coder(const ColouredAbstraction& abstraction)
        : abstraction_(abstraction),
          core_(*abstraction.core_),
          tokens_(core_.tokens),
          pool_(core_.pool) {}

    std::vector<Holding> read(std::uint32_t place, Word code) override {
      const Relevance& relevance = abstraction_.relevance_;
      const std::size_t places = relevance.places.size();
      if (!(place < places ? relevance.places[place] : relevance.references[place - places]))
        return {};
      const auto forgotten =
          place < places ? abstraction_.forgotten_fields(place) : std::vector<std::size_t>();
      std::vector<Held> room, kept;
      for (const auto& [token, count] : core_.pool.at(place, code, room))
        add_tokens(kept, {forgotten.empty() ? token : without(forgotten, token), count},
                   core_.tokens);
      std::vector<Holding> holdings;
      holdings.reserve(kept.size());
      for (const auto& [token, count] : kept) holdings.push_back({place, token, count});
      return holdings;
    }

    Word write(std::uint32_t place, std::span<const Holding> holdings) override {
      std::vector<Held> multiset;
      for (const Holding& holding : holdings) {
        if (holding.count != 0)
          add_tokens(multiset, {holding.value, add_copies(0, holding.count)}, core_.tokens);
      }
      return pool_.intern(place, multiset);
    }

   private:
    TokenId without(const std::vector<std::size_t>& forgotten, TokenId id) {
      const Token& token = core_.tokens[id];
      const std::vector<const ml::ColourSet*> fields = fields_of(*token.colours);
      ml::Value value = token.colours->base;
      heap_.clear();
      if (fields.size() > 1) {
        std::vector<ml::Value> values(fields.size());
        for (std::size_t field = 0; field < fields.size(); ++field)
          values[field] = token.value[field];
        for (const std::size_t field : forgotten) values[field] = fields[field]->base;
        value = heap_.record(values);
      }
      const TokenId colour = tokens_.intern(*token.colours, value);
      return token.colour == id ? colour : tokens_.stamped(colour, token.stamp);
    }

    const ColouredAbstraction& abstraction_;
    Core& core_;
    TokenTable::Worker tokens_;
    MultisetPool::Worker pool_;
    ml::Heap heap_;
  };

  CorePtr core_;
  Relevance relevance_;
};

// By place: the most tokens that one step takes. A count that is computed may be any, and then a
// binding may be enabled by "many" tokens and not by the true number. That only adds behaviour,
// unless the binding holds others back or the question asks about it.
std::vector<std::optional<std::uint64_t>> greatest_demands(const CompiledNet& net,
                                                           bool must_be_exact) {
  std::vector<std::optional<std::uint64_t>> demands(net.places.size(), 1);
  for (const auto& members : net.priority_classes) {
    for (const std::uint32_t transition : members) {
      std::map<std::uint32_t, std::uint64_t> taken;
      for (const auto& [place, term] : net.transitions[transition].inputs) {
        const bool known = term.shape == ml::Term::Shape::token && term.copies;
        taken[place] += known ? term.copies.value_or(0) : 0;
        if ((!known && must_be_exact) || taken[place] >= kMany / 4) demands[place].reset();
        if (auto& demand = demands[place]) demand = std::max(*demand, taken[place]);
      }
    }
  }
  return demands;
}

}  // namespace

std::unique_ptr<Abstraction> ColouredModel::abstraction(const Interest& asked) const {
  constexpr std::uint64_t kSurvey = 4'000;
  const CompiledNet& whole = core()->net;
  Interest interest = asked;
  std::vector<std::uint32_t> uncountable;
  for (const auto* texts : {&asked.conditions, &asked.numbers}) {
    for (const std::string& text : *texts) add_reads(text, interest.valued, uncountable);
  }
  const bool competing = whole.priority_classes.size() > 1 || whole.time != TimeMode::ignore;
  const bool all_matter = competing || whole.references.assigns_others;
  const std::vector<bool> matters = all_matter
                                        ? std::vector<bool>(outline().transitions.size(), true)
                                        : transitions_that_matter(outline(), interest);
  const Relevance relevance = relevance_to(interest, whole, matters);

  Settings settings = whole.settings;
  settings.warn = [](const std::string& /*warning*/) {};
  CompiledNet net(whole.source, std::move(settings));
  for (auto& members : net.priority_classes)
    std::erase_if(members, [&](std::uint32_t transition) { return !matters[transition]; });
  const bool drops_clock = net.time == TimeMode::absolute && !relevance.clock;
  if (drops_clock) net.time = TimeMode::relative;
  const bool must_be_exact = competing || interest.asks_about_steps();
  auto demands = greatest_demands(net, must_be_exact);
  for (const std::uint32_t place : uncountable) demands[place].reset();

  const auto copy = std::make_shared<Core>(std::move(net));
  auto made = std::make_unique<ColouredAbstraction>(copy, relevance);
  made->model = std::make_shared<PooledModel>(copy, Packing(*copy, survey(*copy, kSurvey)));
  made->may_end_growth = drops_clock;
  for (std::uint32_t place = 0; place < demands.size(); ++place) {
    const bool counts = relevance.places[place];
    const bool forgets = !counts || !made->forgotten_fields(place).empty();
    made->parts.push_back({place, forgets, counts ? demands[place] : std::nullopt});
    made->parts.back().only_enables = !must_be_exact && !interest.reads(place);
    made->may_end_growth |= forgets;
  }
  for (const CompiledTransition& transition : whole.transitions) {
    for (const std::uint32_t place : transition.inhibitors) made->parts[place].only_enables = false;
  }
  for (std::uint32_t reference = 0; reference < relevance.references.size(); ++reference) {
    made->parts.push_back({whole.part_of(reference), !relevance.references[reference]});
    made->may_end_growth |= !relevance.references[reference];
  }
  return made;
}

}  // namespace trawl::coloured
