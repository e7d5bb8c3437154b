#include "engine/search/explore.hpp"

#include <new>
#include <utility>

#include "engine/search/search.hpp"

namespace trawl {

Exploration explore(ModelPtr model, Job& job, const SearchOptions& options) {
  return until_it_fits(std::move(model), [&](const ModelPtr& packed) {
    Search search(*packed, job, options);
    std::optional<LimitReached> stopped;
    try {
      search.start();
      (options.order == SearchOrder::breadth_first ? breadth_first : depth_first)(search);
    } catch (const Search::DeadlockFound&) {
      stopped.reset();
    } catch (const LimitReached& limit) {
      stopped = limit;
    } catch (const std::bad_alloc&) {
      stopped = no_more_memory();
    }
    return search.result(stopped);
  });
}

}  // namespace trawl
