#include "engine/testing/code/goal_tours.hpp"

#include <algorithm>

#include "engine/graph/path_search.hpp"

namespace trawl {
namespace {

using TourEdge = CodeSearch::Edge;

class TourMaker {
 public:
  TourMaker(const CodeSearch& search, const TestOptions& options, std::vector<bool>& covered,
            Job& job)
      : search_(search),
        options_(options),
        covered_(covered),
        job_(job),
        leaving_(search.states()) {
    for (const TourEdge& edge : search.edges()) leaving_[edge.source].push_back(&edge);
    find_endings();
  }

  std::vector<Tour> make() {
    std::vector<Tour> tours;
    for (Tour tour; !(tour = nearest(CodeSearch::kOutside, 0)).empty();) {
      for (Tour more = tour; !more.empty();) {
        for (const TourEdge* edge : more) {
          for (const std::uint32_t goal : edge->goals) covered_[goal] = true;
        }
        more = nearest(tour.back()->target, tour.size());
        if (more.size() > 1 &&
            more.size() > nearest(CodeSearch::kOutside, 0).size() + to_ending_[tour.back()->target])
          break;
        tour.insert(tour.end(), more.begin(), more.end());
      }
      end(tour);
      tours.push_back(std::move(tour));
    }
    return tours;
  }

 private:
  static constexpr std::uint64_t kNoEnding = kUnlimited / 4;

  bool is_ending(std::uint32_t state) const {
    const Ending ending = options_.ending;
    const bool is_initial =
        std::ranges::count(leaving_[CodeSearch::kOutside], state, &TourEdge::target) > 0;
    return ending == Ending::anywhere || (ending != Ending::dead && is_initial) ||
           (ending != Ending::initial && search_.is_dead(state).value_or(false));
  }

  void find_endings() {
    std::vector<std::vector<std::uint32_t>> sources(leaving_.size());
    std::vector<std::uint32_t> open;
    to_ending_.assign(leaving_.size(), kNoEnding);
    for (const TourEdge& edge : search_.edges()) sources[edge.target].push_back(edge.source);
    for (std::uint32_t state = 1; state < leaving_.size(); ++state) {
      if (is_ending(state)) to_ending_[open.emplace_back(state)] = 0;
    }
    for (std::size_t at = 0; at < open.size(); ++at) {
      for (const std::uint32_t source : sources[open[at]]) {
        if (to_ending_[source] != kNoEnding) continue;
        to_ending_[source] = to_ending_[open[at]] + 1;
        open.push_back(source);
      }
    }
  }

  void end(Tour& tour) {
    for (std::uint32_t state = tour.back()->target; to_ending_[state] > 0;
         state = tour.back()->target) {
      tour.push_back(*std::ranges::min_element(
          leaving_[state], {}, [&](const TourEdge* edge) { return to_ending_[edge->target]; }));
      for (const std::uint32_t goal : tour.back()->goals) covered_[goal] = true;
    }
  }

  // The test has so many edges already, of which the first is no step. Empty if there is no way.
  Tour nearest(std::uint32_t from, std::size_t taken) {
    for (paths_.start(from); paths_.advance();) {
      job_.check();
      const auto visit = paths_.current();
      const TourEdge* best = nullptr;
      std::ptrdiff_t most = 0;
      for (const TourEdge* edge : leaving_[visit.state]) {
        const std::uint64_t rest = to_ending_[edge->target];
        if (rest == kNoEnding || taken + visit.distance + rest > options_.max_length) continue;
        paths_.reach(edge, edge->target);
        const auto gain =
            std::ranges::count_if(edge->goals, [&](std::uint32_t goal) { return !covered_[goal]; });
        // A step that stays goes first, since the way back may be long.
        const std::ptrdiff_t worth =
            gain == 0 ? 0 : gain + (edge->target == visit.state ? std::ssize(covered_) : 0);
        if (worth > most) std::tie(best, most) = std::pair(edge, worth);
      }
      if (best == nullptr) continue;
      Tour way = paths_.path_to(visit);
      way.push_back(best);
      return way;
    }
    return {};
  }

  const CodeSearch& search_;
  const TestOptions& options_;
  std::vector<bool>& covered_;
  Job& job_;
  std::vector<Tour> leaving_;             // by state
  std::vector<std::uint64_t> to_ending_;  // by state: the fewest steps
  PathSearch<const TourEdge*> paths_;
};

}  // namespace

std::vector<Tour> goal_tours(const CodeSearch& search, const TestOptions& options,
                             std::vector<bool>& covered, Job& job) {
  return TourMaker(search, options, covered, job).make();
}

}  // namespace trawl
