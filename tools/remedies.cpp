#include "tools/remedies.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "engine/model/short_names.hpp"
#include "engine/model/timing.hpp"
#include "engine/search/explore.hpp"
#include "engine/search/growth_watch.hpp"
#include "engine/support/setting.hpp"
#include "formats/load.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/restrict.hpp"

namespace trawl {
namespace {

// From the shortest. Not every one need be unique.
std::vector<std::string> names_for(const Part& part) {
  std::vector<std::string> names;
  if (const auto shorter = short_names_of(part.name); shorter && part.kind == Part::Kind::place)
    names = {std::string(shorter->own), std::string(shorter->without_instance)};
  names.push_back(part.name);
  std::erase_if(names, [](const std::string& name) {
    return name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0;
  });
  names.push_back('"' + part.name + '"');
  return names;
}

// Conditions that would stop the rise, if the model's language takes them.
std::vector<std::string> conditions_against(const Rise& rise, const std::string& name, bool place) {
  const auto bound = [&](double least) { return std::ceil(std::max(rise.needed, least)); };
  const auto of_tokens = [&](const std::string& test) {
    return fmt::format("{{List.all (fn v => {}) {}}}", test, name);
  };
  constexpr double kTokens = 2, kNumber = 10, kElements = 3;
  if (rise.kind == Rise::Kind::tokens) return {fmt::format("{} <= {:.0f}", name, bound(kTokens))};
  if (rise.kind == Rise::Kind::number || rise.kind == Rise::Kind::negation) {
    const char* relation = rise.kind == Rise::Kind::number ? "<= " : place ? ">= ~" : ">= -";
    const std::string test = fmt::format("{}{:.0f}", relation, bound(kNumber));
    if (!place) return {name + ' ' + test};
    return {of_tokens("v " + test), of_tokens("v " + test + ".0"),
            of_tokens("IntInf.toInt v " + test)};
  }
  const bool list = rise.kind == Rise::Kind::elements;
  const std::string test = fmt::format("<= {:.0f}", bound(list ? kElements : kNumber));
  if (place) return {of_tokens((list ? "length v " : "String.size v ") + test)};
  return {list ? fmt::format("{{{}.length {}}}", name, test)
               : fmt::format("{{JSON.stringify({}).length {}}}", name, test)};
}

std::optional<std::string> constraint_against(const Rise& rise, const ModelPtr& model) {
  const Part& part = model->outline().parts[rise.part];
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (std::ranges::any_of(part.name, is_control)) return std::nullopt;
  Vocabulary vocabulary(model->outline());
  for (const std::string& name : names_for(part)) {
    for (const auto& condition : conditions_against(rise, name, part.kind == Part::Kind::place)) {
      try {
        if (name[0] != '"' && vocabulary.quantity(name).part != rise.part) break;
        restricted(model, {.constraints = {condition}});
        return condition;
      } catch (const InputError&) {  // the name is ambiguous, or the value has another type
      }
    }
  }
  return std::nullopt;
}

class RemedySearch {
 public:
  RemedySearch(const SharedOptions& options, std::chrono::milliseconds time)
      : options_(options), deadline_(std::chrono::steady_clock::now() + time) {}

  std::vector<Remedy> restrictions(const ModelPtr& model, const std::vector<Rise>& rises) && {
    const Restrictions& given = model->outline().restrictions;
    if (!given.max_depth) try_depth(model);
    const std::ptrdiff_t by_depth = std::ssize(found_);
    const std::optional<std::uint32_t> clock = clock_of(model->outline());
    const auto ticking = std::ranges::find(rises, clock, &Rise::part);
    if (ticking != rises.end() && given.horizon.empty()) {
      constexpr double kLeastHorizon = 100;
      try_relative_time();
      const double horizon = std::ceil(std::max(kLeastHorizon, ticking->needed));
      try_bounding(model, {.horizon = fmt::format("{:.0f}", horizon)}, {}, "");
    } else if (!rises.empty()) {
      try_bounding(model, {}, rises, "");
    }
    // The depth was tried first in case time ran out, but it is the last resort. Offers whose
    // trials did not end come after all others.
    std::rotate(found_.begin(), found_.begin() + by_depth, found_.end());
    std::stable_partition(found_.begin(), found_.end(),
                          [](const Remedy& one) { return !one.trial->stopped; });
    return std::move(found_);
  }

 private:
  static constexpr std::uint64_t kTrialStates = 20'000, kMostDepth = 100;
  static constexpr std::size_t kMostConstraints = 12;

  // The limits on time only matter for a model whose single steps take long.
  JobOptions trial_limits() const {
    const std::chrono::duration<double> left = deadline_ - std::chrono::steady_clock::now();
    return {.threads = 1,
            .seed = options_.job.seed,
            .max_states = std::min(kTrialStates, options_.job.max_states),
            .max_memory = options_.job.max_memory,
            .time_limit = std::clamp(left.count(), 0.05, 2.0),
            .interrupt = options_.job.interrupt};
  }
  bool has_time() const { return std::chrono::steady_clock::now() < deadline_; }

  Exploration trial(const ModelPtr& model) const {
    Job job(trial_limits());
    return explore(model, job);
  }

  // What still grows in a trial. Nothing is known if the model is infinite for a cause not found.
  std::optional<std::vector<Rise>> rises_after(const Exploration& found,
                                               const ModelPtr& model) const {
    if (!found.stopped || !found.stopped->search) return std::vector<Rise>();
    Job job(trial_limits());
    if (const std::optional<Pump> pump = trace_pump(model, job)) return pump->rises;
    if (found.stopped->search->infinite) return std::nullopt;
    return found.stopped->search->rises;
  }

  void try_relative_time() try {
    LoadOptions relative = options_.load;
    relative.time = TimeMode::relative;
    relative.warn = [](const std::string&) {};
    try_bounding(load_model(options_.model, relative), {}, {},
                 fmt::format("{} relative", spelled(Setting::time_mode)));
  } catch (const InputError&) {  // the net reads the clock
  }

  // Adds constraints until nothing is seen to grow. It offers nothing if one part defies them.
  void try_bounding(const ModelPtr& model, Restrictions more, std::vector<Rise> rises,
                    const std::string& first_option) try {
    while (has_time()) {
      for (const Rise& rise : rises) {
        const std::optional<std::string> constraint = constraint_against(rise, model);
        if (!constraint || std::ranges::count(more.constraints, *constraint) != 0) return;
        more.constraints.push_back(*constraint);
      }
      if (more.constraints.size() > kMostConstraints) return;
      const ModelPtr smaller = restricted(model, more);
      const Exploration found = trial(smaller);
      const std::optional<std::vector<Rise>> left = rises_after(found, smaller);
      if (!left) return;
      rises = *left;
      if (rises.empty()) {
        const char* blank = first_option.empty() || more.empty() ? "" : " ";
        return found_.push_back({first_option + blank + more.text(), found});
      }
      if (std::ranges::count(rises, clock_of(model->outline()), &Rise::part) != 0) return;
    }
  } catch (const InputError&) {  // the model does not allow these options after all
  }

  void try_depth(const ModelPtr& model) try {
    for (std::uint64_t depth = kMostDepth; depth != 0 && has_time();) {
      const Restrictions near{.max_depth = depth};
      const Exploration found = trial(restricted(model, near));
      if (!found.stopped) return found_.push_back({near.text(), found});
      depth = std::min(depth - 1, found.depth);
    }
  } catch (const InputError&) {  // the model has a fault within that depth
  }

  const SharedOptions& options_;
  std::chrono::steady_clock::time_point deadline_;
  std::vector<Remedy> found_;
};

std::optional<Remedy> larger_limit(Limit limit, const JobOptions& job) {
  constexpr std::uint64_t kFactor = 10;
  if (limit == Limit::states && job.max_states < JobOptions().max_states / kFactor) {
    return Remedy{
        fmt::format("--max-states {}", kFactor * std::max<std::uint64_t>(job.max_states, 1))};
  }
  if (limit == Limit::time && job.time_limit > 0)
    return Remedy{fmt::format("--time-limit {:.0f}", std::ceil(kFactor * job.time_limit))};
  if (limit == Limit::memory && job.max_memory != 0)
    return Remedy{fmt::format("--max-memory {}M", 4 * ((job.max_memory >> 20) + 1))};
  return std::nullopt;
}

}  // namespace

std::vector<Remedy> remedies_for(const LimitReached& limit, const ModelPtr& model,
                                 const std::optional<Pump>& pump, const SharedOptions& options) {
  std::vector<Remedy> remedies;
  if (model && limit.limit() != Limit::interrupt) {
    std::vector<Rise> rises = pump           ? pump->rises
                              : limit.search ? limit.search->rises
                                             : std::vector<Rise>();
    // The search may have run on a wrapper with parts of its own.
    std::erase_if(rises,
                  [&](const Rise& rise) { return rise.part >= model->outline().parts.size(); });
    remedies = RemedySearch(options,
                            std::chrono::milliseconds(limit.limit() == Limit::time ? 300 : 20'000))
                   .restrictions(model, rises);
  }
  const bool infinite = limit.search && limit.search->infinite;
  if (const auto larger = larger_limit(limit.limit(), options.job); larger && !infinite)
    remedies.insert(limit.search && limit.search->rises.empty() ? remedies.begin() : remedies.end(),
                    *larger);
  return remedies;
}

}  // namespace trawl
