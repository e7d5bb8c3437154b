#include "formats/restrict.hpp"

#include <optional>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/timing.hpp"
#include "engine/support/error.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/sorted.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/logic/transition_patterns.hpp"

namespace trawl {
namespace {

// Names the setting and its value in front of any fault that `read` finds.
template <class Read>
auto read_setting(Setting setting, const std::string& value, const Read& read) try {
  return read();
} catch (const InputError& error) {
  throw InputError(fmt::format("{} '{:.200}': {}", spelled(setting), value, error.what()));
}

Formula read_constraint(const std::string& text, Vocabulary& vocabulary) {
  Formula condition = parse_formula(text, vocabulary);
  if (condition.asks_for_bound() || condition[condition.root()].temporal ||
      speaks_of_last_step(condition)) {
    throw InputError("a constraint is a condition on one state, such as 'p + q <= 2'");
  }
  return condition;
}

double read_horizon(const std::string& text, const Model& model) {
  const bool has_clock = clock_of(model.outline()).has_value();
  if (!has_clock && has_timers(model.outline()) && !model.with_clock())
    throw InputError("a saved graph has no clock; give the horizon when you save it");
  if (!has_clock && !has_timers(model.outline())) {
    throw InputError(
        fmt::format("the model has no clock. A timed .cpn file and a chart with delays have one, "
                    "unless {} is 'ignore'; {} bounds the steps of any model",
                    spelled(Setting::time_mode), spelled(Setting::max_depth)));
  }
  return read_model_time(text, model.outline());
}

}  // namespace

ModelPtr restricted(ModelPtr model, const Restrictions& restrictions) {
  if (restrictions.empty()) return model;
  Restriction restriction{.record = restrictions};
  if (!restrictions.constraints.empty()) {
    Vocabulary vocabulary(model->outline());
    Formula& all = restriction.constraint.emplace();
    std::vector<Formula::NodeId> roots;
    roots.reserve(restrictions.constraints.size());
    for (const std::string& text : restrictions.constraints) {
      roots.push_back(all.include(read_setting(Setting::constraint, text,
                                               [&] { return read_constraint(text, vocabulary); })));
    }
    all.all_of(std::move(roots));
  }
  for (const std::string& pattern : restrictions.disabled) {
    const std::vector<std::uint32_t> matching = read_setting(
        Setting::disable, pattern, [&] { return transitions_matching(model->outline(), pattern); });
    restriction.disabled.insert(restriction.disabled.end(), matching.begin(), matching.end());
  }
  sort_unique(restriction.disabled);
  if (const std::string& horizon = restrictions.horizon; !horizon.empty()) {
    restriction.horizon =
        read_setting(Setting::horizon, horizon, [&] { return read_horizon(horizon, *model); });
  }
  return make_restricted(std::move(model), std::move(restriction));
}

}  // namespace trawl
