#include "engine/logic/proof/piles.hpp"

#include <algorithm>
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

  // The parts in which `later` holds more. None unless it holds at least as much everywhere.
  std::vector<std::uint32_t> gains(const std::vector<Word>& earlier, std::vector<Word> later) {
    std::vector<std::uint32_t> parts;
    for (const auto& [part, field] : counts_) {
      const Word before = get_field(field, earlier.data()), after = get_field(field, later.data());
      if (before == after) continue;
      if (!includes(coder_->read(part, after), coder_->read(part, before))) return {};
      parts.push_back(part);
      set_field(field, before, later.data());
    }
    return later == earlier ? parts : std::vector<std::uint32_t>();
  }

 private:
  static bool includes(const std::vector<Holding>& larger, const std::vector<Holding>& smaller) {
    return std::ranges::all_of(smaller, [&](const Holding& holding) {
      const auto same = std::ranges::find(larger, holding.value, &Holding::value);
      return holding.count <= (same != larger.end() ? same->count : 0);
    });
  }

  std::unique_ptr<PartCoder> coder_;
  std::vector<std::pair<std::uint32_t, Layout::Field>> counts_;
};

}  // namespace

std::set<std::uint32_t> find_piles(const std::shared_ptr<const Abstraction>& abstraction,
                                   const Thresholds& thresholds, std::uint64_t states, Job& job) {
  constexpr StateId kSamples = 256, kLongestCycle = 200;
  return until_it_fits(counter_abstraction(abstraction, thresholds), [&](const ModelPtr& model) {
    OrderedSearch search(model, job, OrderedSearch::Parents::keep);
    while (!search.finished() && search.found() < states) {
      search.plan_round();
      search.run_round([](const OrderedSearch::Block& /*block*/) {});
    }
    std::set<std::uint32_t> piles;
    if (search.finished()) return piles;
    CoverTest test(*abstraction, *model);
    const std::shared_ptr<const PackedStates> packed = search.states();
    std::vector<Word> earlier, later;
    for (StateId at = search.found() / 2; at < search.found();
         at += search.found() / kSamples + 1) {
      packed->read(at, 1, later);
      for (StateId back = 0, on = at; back < kLongestCycle && on != kInitialState; ++back) {
        packed->read(on = search.parent(on), 1, earlier);
        for (const std::uint32_t part : test.gains(earlier, later)) {
          if (!thresholds.contains(part)) piles.insert(part);
        }
      }
    }
    return piles;
  });
}

}  // namespace trawl
