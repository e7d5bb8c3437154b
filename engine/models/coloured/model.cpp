#include "engine/models/coloured/model.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "engine/models/coloured/pooled_model.hpp"
#include "engine/models/coloured/unfolded_model.hpp"
#include "engine/models/coloured/walks.hpp"

namespace trawl::coloured {
namespace {

constexpr std::uint64_t kBriefSurvey = 4'000, kThoroughSurvey = 40'000;

// A place that holds one token at a time is a variable: one number when pooled.
std::vector<bool> find_variables(const Core& core) {
  std::vector<bool> variables(core.net.places.size(), true);
  for (std::uint32_t place = 0; place < variables.size(); ++place) {
    for (Code code = 0; variables[place] && code < core.pool.size(place); ++code) {
      variables[place] = core.pool.counts(place, code).total <= 1;
    }
  }
  return variables;
}

// An unfolding is several times faster, unless counters for the values of its variables make its
// states much longer.
ModelPtr unfolded_if_better(const CorePtr& core) {
  constexpr std::size_t kMostValues = 1000, kMostLengthening = 4;
  const bool forced = core->net.settings.representation == Representation::unfolded;
  const std::vector<bool> growing = survey(*core, kBriefSurvey);
  const std::vector<bool> variables = find_variables(*core);
  std::vector<std::size_t> most_colours(variables.size(), SIZE_MAX);
  for (std::size_t place = 0; place < variables.size(); ++place) {
    if (variables[place] && !forced) most_colours[place] = kMostValues;
  }
  std::optional<Unfolding> unfolding = unfold(*core, most_colours);
  if (!unfolding) return nullptr;
  const std::size_t values = std::ranges::count_if(
      unfolding->origins, [&](const Unfolding::Origin& origin) { return variables[origin.place]; });
  const bool mostly_values = 2 * values > unfolding->origins.size();
  ModelPtr model = make_unfolded_model(core, std::move(*unfolding));
  const bool too_long =
      mostly_values && model->state_words() > kMostLengthening * Packing(*core, growing).words();
  return too_long && !forced ? nullptr : model;
}

}  // namespace

ModelPtr make_model(Net net, Settings settings) {
  CompiledNet compiled(std::move(net), std::move(settings));
  // Only Controls can give an open variable the values that the sample lacks.
  if (compiled.has_open_variables() && !compiled.settings.controlled) {
    Settings controlled = settings_to_rebuild(compiled);
    controlled.controlled = controlled.note_branches = true;
    return make_model(std::move(compiled.source), std::move(controlled));
  }
  const auto core = std::make_shared<Core>(std::move(compiled));
  if (core->net.settings.controlled) {
    const Packing narrow(*core, std::vector(core->initial.size(), false));
    return std::make_shared<PooledModel>(core, narrow.widest(*core));
  }
  if (core->net.settings.representation != Representation::pooled) {
    if (ModelPtr unfolded = unfolded_if_better(core)) return unfolded;
  }
  return std::make_shared<PooledModel>(core, Packing(*core, survey(*core, kThoroughSurvey)));
}

}  // namespace trawl::coloured
