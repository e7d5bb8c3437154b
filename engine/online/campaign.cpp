#include "engine/online/campaign.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include "engine/online/causes.hpp"
#include "engine/online/memory_bound.hpp"
#include "engine/online/shrinker.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::online {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// What the lanes share.
struct Campaign {
  bool is_over() const {
    return abandoned || totals.failed >= options.max_failures ||
           (options.coverage && behaviours.coverage() >= *options.coverage) ||
           (options.seconds && seconds_since(start) >= *options.seconds);
  }

  MemoryBound::Options memory_options() {
    MemoryBound::Options made{.model_is_shared = options.copies > 1,
                              .keeps_whole_tests = reporting.all_tests != nullptr ||
                                                   reporting.steps == Reporting::Steps::all};
    if (!options.reload) return made;
    made.reload = [this] {
      const std::scoped_lock lock(mutex);
      return unfenced(options.reload());
    };
    return made;
  }

  const CampaignOptions& options;
  const Reporting& reporting;
  Behaviours& behaviours;
  Totals& totals;
  Job& job;
  Clock::time_point start = Clock::now();
  std::atomic<bool> abandoned{false};
  std::mutex mutex;  // for reporting and reloading
};

// One copy of the system and its share of the tests. What it does depends on no other lane.
class Lane {
 public:
  Lane(Campaign& campaign, const ModelPtr& model, unsigned number)
      : campaign_(campaign),
        options_(campaign.options),
        number_(number),
        random_(campaign.job.seed() + number * 0x9E3779B97F4A7C15),
        system_(options_.start_system ? options_.start_system() : nullptr),
        briefing_(options_.make_briefing && system_ ? options_.make_briefing() : nullptr),
        guide_(model, options_.roles, campaign.behaviours, options_.strategy.weights,
               options_.watchlist != nullptr ? options_.watchlist->events() : StepEvents(),
               campaign.job),
        execution_(guide_, system_.get(), options_.watchlist, random_, briefing_.get()),
        retracer_(guide_.model()),
        strategy_(options_.strategy, guide_, campaign.behaviours.sought(), random_),
        memory_bound_(guide_.model(), campaign.behaviours.size(), campaign.memory_options()),
        at_start_(campaign.behaviours.of(model->outline().start)) {
    if (!system_) return;
    shrinker_.emplace(guide_, *system_, options_.watchlist, briefing_.get(), options_.shrink_runs,
                      campaign.job);
    causes_.emplace(guide_, *shrinker_, retracer_);
  }

  void run() {
    if (options_.preambles != nullptr) skip_what_preambles_cover();
    const std::uint64_t saved = options_.suite != nullptr ? options_.suite->size() : 0;
    const std::uint64_t total = saved + std::min(options_.tests, kUnlimited / 2);
    for (std::uint64_t test = number_; test < total; test += options_.copies) {
      if (campaign_.is_over()) return;
      campaign_.job.check();
      check_progress();
      if (memory_bound_.before_test()) strategy_.forget_labels();
      run_test(test, test < saved);
    }
  }

 private:
  void skip_what_preambles_cover() {
    Execution dry(guide_, nullptr, nullptr, random_);
    for (std::size_t test = 0; test < options_.preambles->size(); ++test) {
      const History steps = history_of(*options_.preambles, test, guide_.model());
      bool going = dry.begin(steps, Execution::Outputs::expected);
      for (const HistoryStep& step : steps) going = going && dry.take(step);
      if (is_failure(dry.result().verdict)) {
        throw InputError(fmt::format("the preamble '{}' does not fit the model: step {}: {}",
                                     options_.preambles->name(test), dry.result().trace.size(),
                                     dry.result().message));
      }
      // A goal of coverage counts only what this campaign has seen the system do.
      if (!options_.coverage)
        strategy_.note_covered(dry.shown().at(dry.tracker().belief().front().point));
    }
  }

  // A goal of coverage may be out of reach, and then nothing else would end the campaign.
  void check_progress() const {
    constexpr std::uint64_t kPatience = 100'000;
    if (options_.tests != kUnlimited || options_.seconds) return;
    if (effort_ - effort_at_news_ <= std::max(kPatience, effort_at_news_)) return;
    throw LimitReached(
        Limit::size, fmt::format("coverage has not grown in {} steps", effort_ - effort_at_news_));
  }

  void run_test(std::uint64_t number, bool saved) {
    constexpr std::uint64_t kResetEffort = 20, kRestartEffort = 5'000;
    const Clock::time_point start = Clock::now();
    TestReport report{number,
                      saved ? options_.suite->name(number) : fmt::format("t{}", number + 1)};
    steps_ = 0;
    was_uncertain_ = false;
    covered_.clear();
    Result& result = execution_.result();
    std::exception_ptr stopped;
    try {
      if (!saved) {
        generate();
      } else if (execution_.expect_at_start(options_.suite->start_output(number))) {
        take_prepared(history_of(*options_.suite, number, guide_.model()),
                      Execution::Outputs::expected);
      }
      if (result.verdict == Verdict::success) execution_.observe_silence();
    } catch (const LimitReached& limit) {
      stopped = std::current_exception();
      result.verdict = Verdict::inconclusive;
      result.message = fmt::format("stopped: {}", limit.what());
    }
    execution_.end();
    effort_ += result.verdict >= Verdict::adapter_fault ? kRestartEffort : kResetEffort;
    if (campaign_.reporting.all_tests != nullptr) {
      const std::scoped_lock lock(campaign_.mutex);
      retracer_.send(report.name, result.trace, was_uncertain_ || is_failure(result.verdict),
                     *campaign_.reporting.all_tests);
    }
    if (campaign_.reporting.steps != Reporting::Steps::none) add_steps(result, report);
    report.verdict = result.verdict;
    report.message = result.message;
    if (is_failure(result.verdict)) add_cause(result, report, stopped);
    for (const std::uint32_t entry : result.violated)
      report.violated.push_back(options_.watchlist->id(entry));
    report.was_late = result.was_late;
    report.steps = steps_;
    report.version = execution_.version();
    report.seconds = seconds_since(start);
    publish(report);
    if (stopped) std::rethrow_exception(stopped);
  }

  void add_steps(const Result& result, TestReport& report) {
    retracer_.send(report.name, result.trace, false, report.ran);
    report.own_message = result.message;
    if (is_failure(result.verdict)) report.given = result.given;
    for (const BehaviourId id : covered_)
      report.covered.emplace_back(campaign_.behaviours.requirement(id));
    for (const BehaviourId id : result.behaviours) {
      if (!campaign_.behaviours.requirement(id).empty())
        report.failed.emplace_back(campaign_.behaviours.requirement(id));
    }
  }

  void add_cause(const Result& result, TestReport& report, std::exception_ptr& stopped) {
    report.has_start = memory_bound_.has_start();
    if (!report.has_start) {
      report.message +=
          fmt::format("; the test is too long to keep, but {} with its seed writes it",
                      spelled(Setting::all_tests));
    }
    // A saved test that does not fit the model is a cause of its own.
    if (!report.has_start || !causes_ || result.verdict == Verdict::invalid_event) {
      report.cause = report.name;
      return retracer_.send(report.name, result.trace, report.has_start, report.shrunk);
    }
    const Causes::Cause& cause = causes_->cause_of(result, report.name, stopped);
    report.cause = cause.symptom;
    report.shrunk = cause.test;
    report.message = cause.failure.message;
  }

  void publish(const TestReport& report) {
    const std::scoped_lock lock(campaign_.mutex);
    ++campaign_.totals.tests;
    if (is_failure(report.verdict)) ++campaign_.totals.failed;
    if (report.verdict == Verdict::inconclusive) ++campaign_.totals.inconclusive;
    if (campaign_.reporting.on_test) campaign_.reporting.on_test(report);
  }

  // Returns whether the test can go on.
  bool take_prepared(const History& steps, Execution::Outputs outputs) {
    if (!execution_.begin(steps, outputs)) return false;
    cover(at_start_);
    for (const HistoryStep& step : steps) {
      if (step.input == kNoText) continue;
      const bool going = execution_.take(step);
      if (execution_.result().verdict != Verdict::inconclusive) count_step();
      if (!going) break;
    }
    credit(true);
    return execution_.result().verdict == Verdict::success;
  }

  History draw_preamble() {
    if (options_.preambles == nullptr || options_.preambles->size() == 0) return {};
    History steps =
        history_of(*options_.preambles, random_.below(options_.preambles->size()), guide_.model());
    if (!options_.whole_preambles && !steps.empty()) steps.resize(1 + random_.below(steps.size()));
    return steps;
  }

  void generate() {
    constexpr std::uint64_t kMostIdleSteps = 100;
    Result& result = execution_.result();
    if (!take_prepared(draw_preamble(), Execution::Outputs::hints)) {
      if (is_failure(result.verdict)) return;
      result = {.trace = std::move(result.trace)};  // it goes on from where the system has gone
    }
    strategy_.begin_test();
    const std::uint64_t effort_at_start = effort_;
    for (std::uint64_t left = options_.steps.value_or(kUnlimited); left > 0; --left) {
      if (campaign_.is_over()) break;
      const auto lag =
          execution_.dialogue() != nullptr ? execution_.dialogue()->lag_to_make_up() : std::nullopt;
      auto choice = lag ? strategy_.catch_up(execution_.tracker(), *lag) : std::nullopt;
      if (!choice) choice = strategy_.choose(execution_.tracker(), left);
      if (!choice) break;
      if (!options_.steps && !strategy_.has_plan()) {
        const bool has_found = effort_at_news_ > effort_at_start;
        const std::uint64_t idle = effort_ - std::max(effort_at_news_, effort_at_start);
        if (has_found && strategy_.is_stuck()) break;
        if (idle >= kMostIdleSteps && !was_planning_) break;
      }
      was_planning_ = strategy_.has_plan();
      const bool going = execution_.take(*choice);
      count_step();
      if (!going) break;
      strategy_.note_answer(result.trace.back().output);
      if (memory_bound_.after_step(execution_.tracker(), result.trace)) strategy_.forget_labels();
    }
    credit(true);
  }

  void count_step() {
    ++steps_;
    ++effort_;
    campaign_.job.show_progress("steps", ++campaign_.totals.steps);
    credit(false);
    if (execution_.result().verdict == Verdict::success) campaign_.job.check();
  }

  // While the model may be in several states, what it has done is open. At the end, one run that
  // explains the test counts. An internal step can keep that open for ever, so with marks what all
  // runs have in common counts at once.
  void credit(bool at_end) {
    const Belief& belief = execution_.tracker().belief();
    const ShownBehaviours& shown = execution_.shown();
    was_uncertain_ |= belief.size() > 1;
    if (belief.size() == 1) {
      cover(shown.at(belief.front().point));
      execution_.forget_shown();
    } else if (at_end) {
      cover(shown.at(belief[random_.below(belief.size())].point));
    } else if (options_.roles.marked()) {
      cover(shown.common_to(belief));
    }
  }

  void cover(std::span<const BehaviourId> shown) {
    if (campaign_.behaviours.cover(shown)) effort_at_news_ = effort_;
    strategy_.note_covered(shown);
    for (const BehaviourId id : shown) {
      if (!campaign_.behaviours.requirement(id).empty()) insert_sorted(covered_, id);
    }
  }

  Campaign& campaign_;
  const CampaignOptions& options_;
  unsigned number_;
  Random random_;
  std::unique_ptr<System> system_;
  std::unique_ptr<Briefing> briefing_;
  Guide guide_;
  Execution execution_;
  Retracer retracer_;
  Strategy strategy_;
  MemoryBound memory_bound_;
  std::vector<BehaviourId> at_start_;
  std::optional<Shrinker> shrinker_;
  std::optional<Causes> causes_;
  std::uint64_t effort_ = 0, effort_at_news_ = 0;  // in steps

  // Of the current test.
  std::uint64_t steps_ = 0;
  std::vector<BehaviourId> covered_;  // its requirements
  bool was_uncertain_ = false, was_planning_ = false;
};

}  // namespace

void run_campaign(const ModelPtr& model, const CampaignOptions& options, const Reporting& reporting,
                  Behaviours& behaviours, Totals& totals, Job& job) {
  Campaign campaign{options, reporting, behaviours, totals, job};
  std::exception_ptr failure;
  const auto run_lane = [&](unsigned number) {
    const WorkingFor working(job);
    try {
      Lane(campaign, model, number).run();
    } catch (...) {
      if (!campaign.abandoned.exchange(true)) failure = std::current_exception();
    }
  };
  {
    // Lanes mostly wait for their systems, so they are not among the job's threads.
    std::vector<std::jthread> others;
    for (unsigned number = 1; number < options.copies; ++number) {
      others.emplace_back(run_lane, number);
    }
    run_lane(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace trawl::online
