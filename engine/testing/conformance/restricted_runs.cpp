#include "engine/testing/conformance/restricted_runs.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/testing/conformance/twin_steps.hpp"

namespace trawl {
namespace {

std::span<const Branch> branches_from(Point point, std::span<const Branch> all) {
  return {std::ranges::lower_bound(all, point, {}, &Branch::from),
          std::ranges::upper_bound(all, point, {}, &Branch::from)};
}

class RunCutter {
 public:
  RunCutter(const ModelPtr& whole, const ModelPtr& restricted, const Job& job)
      : whole_(whole, {}), restricted_(restricted, {}), job_(job) {}

  void cut(TestRun& run) {
    for (TwinSteps* side : {&whole_, &restricted_}) {
      if (side->graph().is_large()) side->graph().forget({});
    }
    std::vector<std::uint32_t> kept;
    for (Pair at; const std::uint32_t choice : run.choices) {
      const std::optional<std::uint32_t> twin = take(at, choice);
      run.crosses_cut = !twin;
      if (!twin) break;
      kept.push_back(*twin);
    }
    run.choices = std::move(kept);
    run.branches = branches_inside(run.branches);
  }

 private:
  struct Pair {
    StateId whole = kInitialState, restricted = kInitialState;
  };

  std::optional<std::uint32_t> take(Pair& at, std::uint32_t choice) {
    job_.check();
    const StateId target = whole_.target_of(at.whole, choice);
    const std::optional<std::uint32_t> twin =
        restricted_.twin_of(at.restricted, whole_.step_of(at.whole, choice),
                            [&] { return whole_.graph().state_name(target); });
    if (twin) at = {target, restricted_.target_of(at.restricted, *twin)};
    return twin;
  }

  // The points are numbered anew, as a breadth-first search meets them.
  std::vector<Branch> branches_inside(const std::vector<Branch>& all) {
    std::vector<Branch> kept;
    std::vector<std::pair<Point, Pair>> reached{{0, Pair()}};
    std::map<Point, Point> numbers{{0, 0}};
    for (Point from = 0; from < reached.size(); ++from) {
      const auto [point, source] = reached[from];
      for (const Branch& branch : branches_from(point, all)) {
        Pair at = source;
        const std::optional<std::uint32_t> twin = take(at, branch.choice);
        if (!twin) continue;
        const auto [number, fresh] = numbers.try_emplace(branch.to, reached.size());
        if (fresh) reached.emplace_back(branch.to, at);
        kept.push_back({from, *twin, branch.label, number->second});
      }
    }
    return kept;
  }

  TwinSteps whole_, restricted_;
  const Job& job_;
};

}  // namespace

ModelPtr judging_model(const ModelPtr& model) {
  ModelPtr judge = uncut(model);
  if (!judge->is_restricted()) return judge;
  throw InputError(fmt::format(
      "tests are judged on the whole model, and this graph was saved within {}; give the model's "
      "own file with those options",
      judge->outline().restrictions.text()));
}

Replayed inside(const ModelPtr& restricted, Replayed whole, Job& job) {
  if (!restricted->is_restricted()) return whole;
  // The replay may have fixed the model's draws.
  const ModelPtr model =
      whole.model == whole_of(*restricted) ? restricted : restricted_like(*restricted, whole.model);
  RunCutter cutter(whole.model, model, job);
  for (TestRun& run : whole.runs) cutter.cut(run);
  whole.model = model;
  return whole;
}

}  // namespace trawl
