#include "engine/logic/proof/piles.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "engine/graph/ordered_search.hpp"
#include "engine/model/state_codec.hpp"

namespace trawl {
namespace {

class CoverTest {
 public:
  CoverTest(const Abstraction& abstraction, const Model& packed) : coder_(abstraction.coder()) {
    const Layout layout = packed.codec()->layout();
    for (std::uint32_t part = 0; part < abstraction.parts.size(); ++part) {
      if (abstraction.parts[part].least_many)
        counts_.push_back({part, layout.fields[abstraction.parts[part].field]});
    }
  }

  // What `later` holds more often. Nothing unless it holds at least as much of everything.
  std::vector<Holding> gains(const std::vector<Word>& earlier, std::vector<Word> later) {
    std::vector<Holding> gained;
    for (const auto& [part, field] : counts_) {
      const Word old_code = get_field(field, earlier.data()), code = get_field(field, later.data());
      if (old_code == code) continue;
      const std::vector<Holding> before = coder_->read(part, old_code),
                                 after = coder_->read(part, code);
      const auto is_lost = [&](const Holding& held) { return held.count > count_in(after, held); };
      if (std::ranges::any_of(before, is_lost)) return {};
      std::ranges::copy_if(after, std::back_inserter(gained), [&](const Holding& held) {
        return held.count > count_in(before, held);
      });
      set_field(field, old_code, later.data());
    }
    return later == earlier ? gained : std::vector<Holding>();
  }

 private:
  static std::uint64_t count_in(const std::vector<Holding>& holdings, const Holding& like) {
    const auto same = std::ranges::find(holdings, like.value, &Holding::value);
    return same != holdings.end() ? same->count : 0;
  }

  std::unique_ptr<PartCoder> coder_;
  std::vector<std::pair<std::uint32_t, Layout::Field>> counts_;
};

}  // namespace

bool add_piles(const std::shared_ptr<const Abstraction>& abstraction, Piles& piles,
               std::uint64_t states, Job& job) {
  constexpr StateId kSamples = 256, kLongestCycle = 200;
  return until_it_fits(counter_abstraction(abstraction, piles), [&](const ModelPtr& model) {
    OrderedSearch search(model, job, OrderedSearch::Parents::keep);
    while (!search.finished() && search.found() < states) {
      search.plan_round();
      search.run_round([](const OrderedSearch::Block& /*block*/) {});
    }
    if (search.finished()) return false;
    bool added = false;
    CoverTest test(*abstraction, *model);
    const std::shared_ptr<const PackedStates> packed = search.states();
    std::vector<Word> earlier, later;
    for (StateId at = search.found() / 2; at < search.found();
         at += search.found() / kSamples + 1) {
      packed->read(at, 1, later);
      for (StateId back = 0, on = at; back < kLongestCycle && on != kInitialState; ++back) {
        packed->read(on = search.parent(on), 1, earlier);
        for (const Holding& gain : test.gains(earlier, later)) {
          Pile& pile = piles[gain.part];
          pile.threshold =
              std::max(pile.threshold, abstraction->parts[gain.part].least_many.value_or(1));
          added |= pile.values.insert(gain.value).second;
        }
      }
    }
    return added;
  });
}

}  // namespace trawl
