#include <cmath>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/graph/starts.hpp"
#include "engine/model/guesses.hpp"
#include "engine/simulation/replications.hpp"
#include "formats/io/destination.hpp"
#include "formats/io/files.hpp"
#include "formats/io/text.hpp"
#include "formats/page/simulation_page.hpp"
#include "formats/simulation/figures.hpp"
#include "tools/command.hpp"
#include "tools/formula_options.hpp"
#include "tools/page_record.hpp"
#include "tools/suite_options.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

using simulation::Experiment;
using simulation::RunEnd;
using simulation::RunPlan;
using simulation::Summary;

class Simulate final : public Command {
 public:
  void declare(Options& options) override {
    options_ = &options;
    options.add("--steps", steps_,
                "Stop after this many steps (default 100, if nothing else says when)");
    options.add("--until-time", until_time_, "Stop at this model time");
    options.add("--until", goals_,
                "Stop at a condition, or estimate the probability of reaching it; may be repeated");
    options.add("--replications", replications_,
                "Make this many independent runs, and give means with 95% intervals");
    options.add("--warm-up", warm_up_, "Let monitors and rewards count from this model time on");
    options.add("--reward", reward_texts_,
                "What a run earns, such as 'cost = 2 * Busy + 5 * fired(Repair)'; may be repeated");
    options.flag("--no-breakpoints", no_breakpoints_, "Let no monitor stop a run");
    options.flag("--last", last_only_, "Print only the last state");
    options.output(
        "-o,--output", paths_,
        "Write the figures as .json, .csv or a page with plots (.html); may be repeated");
    options.only_if([this] { return !replications_; }, {"--last"},
                    "does not go with --replications, which prints no state");
    options.valid_if([this] { return replications_ != 0; }, "--replications", "must be 1 or more");
    options.valid_if([this] { return !(until_time_ < 0); }, "--until-time",
                     "must be a number of 0 or more");
    options.valid_if(
        [this] { return warm_up_ == 0 || (warm_up_ > 0 && !(warm_up_ >= until_time_)); },
        "--warm-up", "must be 0 or more, and less than --until-time");
  }

  bool distributes() const override { return true; }

  // The odds are those of the model's own timing.
  void ask_of_model(LoadOptions& load) const override {
    load.ignore_interface();
    load.for_figures = load.runs_monitors = true;
  }

  Exit run(Session& session) override {
    if (session.ranks().size() > 1 && !replications_)
      throw InputError("one run cannot be shared: give --replications, or start one process");
    std::deque<OutputFile> files;
    for (const std::string& path : paths_) {
      if (!is_among(output_extension(path, ".csv"), {".json", ".csv", ".html", ".htm"}))
        throw InputError({path}, "the figures are written as .json, .csv or .html");
      if (session.ranks().leads()) files.emplace_back(path);
    }
    page::Sources sources;
    const ModelPtr model = session.load_model(sources.watch(session.options().load));
    const RunPlan plan = plan_for(*model);
    Result result =
        replications_ ? replicate(model, plan, session) : run_once(model, plan, session);

    add_figures(result.summary, result.json);
    result.text += figures_text(result.summary);
    add_restrictions(model->outline(), nullptr, "the steps are chosen", result.json, result.text);
    result.json["complete"] = !result.stopped;
    for (std::size_t at = 0; at < files.size(); ++at) {
      files[at].write(
          file_text(output_extension(paths_[at], ".csv"), result, *model, sources, session));
      files[at].commit();
    }
    if (result.is_streamed) result.json.erase("initial");
    session.print(result.json, result.text);
    return result.stopped ? session.stopped(*result.stopped) : Exit::done;
  }

 private:
  struct Result {
    Summary summary;
    std::optional<LimitReached> stopped;
    Json json;
    std::string text;
    bool is_streamed = false;
  };

  RunPlan plan_for(const Model& model) const {
    constexpr std::uint64_t kUsualSteps = 100;
    const bool has_other_end = replications_ || !goals_.empty() || !std::isnan(until_time_);
    if (replications_ && start_is_open(model)) ask_for_start("an estimate", model);
    Vocabulary vocabulary(model.outline());
    RunPlan plan{.steps = steps_.value_or(has_other_end ? RunPlan::kAnySteps : kUsualSteps),
                 .until_time = std::isnan(until_time_) ? kNoStep : until_time_,
                 .warm_up = warm_up_,
                 .rewards = read_rewards(reward_texts_, vocabulary),
                 .breakpoints = !no_breakpoints_,
                 .measures_past_goals = replications_.has_value()};
    for (const std::string& text : goals_)
      plan.goals.push_back({text, read_question(text, vocabulary).formula});
    return plan;
  }

  Result replicate(const ModelPtr& model, const RunPlan& plan, Session& session) const {
    const auto [summary, stopped] =
        simulation::replicate(model, plan, replications_.value(), session.job(), session.ranks());
    Result result{summary, stopped ? stopped : lack_of_inputs(model->outline())};
    result.json = {{"replications", summary.runs}, {"steps", 0}, {"endings", Json::object()}};
    for (const auto& [ending, runs] : summary.endings)
      result.json["endings"][name_of(ending)] = runs;
    if (!summary.breakpoints.empty()) result.json["breakpoints"] = summary.breakpoints;
    result.text = counted(summary.runs, "replication");
    if (summary.runs == 0) return result;
    result.json["steps"] = std::llround(summary.estimates[0].moments.sum);
    result.json["time"] = summary.estimates[1].interval.mean;
    result.text += ": " + endings_text(summary);
    if (summary.runs > 1) result.text += "\nmeans, with 95% confidence intervals:";
    return result;
  }

  Result run_once(const ModelPtr& model, const RunPlan& plan, Session& session) const {
    Experiment experiment(model, plan);
    experiment.start(session.job().seed());
    RandomRun& run = experiment.run();
    const std::string initial = run.state_name();
    const bool is_streamed = !last_only_ && session.options().json;
    if (is_streamed) session.begin_list({{"initial", initial}}, "trace");
    if (!last_only_ && !is_streamed) print_line(stdout, "    " + initial);
    std::optional<RunEnd> ending;
    std::optional<LimitReached> stopped;
    try {
      ending = experiment.go_on(session.job(), [&] {
        session.job().show_progress("steps", experiment.steps());
        if (!last_only_) print_step(experiment, session);
      });
    } catch (const LimitReached& limit) {
      stopped = limit;
    }
    simulation::Totals totals;
    totals.add(experiment, ending);
    Result result{Summary(experiment, {totals}), stopped};
    const std::string state = run.state_name();
    result.is_streamed = is_streamed;
    result.json = {{"initial", initial},
                   {"steps", experiment.steps()},
                   {"time", result.summary.estimates[1].interval.mean},
                   {"state", state},
                   {"deadlock", ending == RunEnd::deadlock}};
    if (ending) result.json["ending"] = name_of(*ending);
    if (run.breakpoint()) result.json["breakpoint"] = *run.breakpoint();
    result.text = (last_only_ ? state + '\n' : "") + end_in_words(experiment, ending);
    return result;
  }

  static void print_step(const Experiment& experiment, Session& session) {
    const Step step = experiment.run().last_step();
    const std::string state = experiment.run().state_name();
    if (session.options().json)
      return session.print_item({{"input", step.input}, {"output", step.output}, {"state", state}});
    print_line(stdout, fmt::format("{:<3} {}{}{}\n    {}", experiment.steps(), step.input,
                                   step.output.empty() ? "" : " / ", step.output, state));
  }

  static std::string end_in_words(const Experiment& experiment, std::optional<RunEnd> ending) {
    const RandomRun& run = experiment.run();
    std::string text = ending == RunEnd::deadlock ? "deadlock"
                       : ending == RunEnd::cut    ? "all further steps are cut"
                       : ending == RunEnd::goal   ? "reached"
                       : ending == RunEnd::loop   ? "in a state that it never leaves"
                       : run.breakpoint() ? "stopped by the breakpoint '" + *run.breakpoint() + "'"
                                          : "stopped";
    text += " after " + counted(experiment.steps(), "step");
    if (run.is_timed()) text += ", at time " + simulation::number_text(run.now());
    return text;
  }

  std::string file_text(const std::string& extension, const Result& result, const Model& model,
                        page::Sources& sources, const Session& session) const {
    if (extension == ".json")
      return result.json.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
    const std::string stopped = result.stopped ? result.stopped->what() : "";
    const std::string within = model.outline().restrictions.text();
    if (extension == ".csv") return figures_csv(result.summary, stopped, within);
    page::Record record = begin_record(session.options());
    record.command = command_words("simulate", *options_);
    sources.add_to(record);
    return page::simulation_page_text(result.summary, stopped, within, record);
  }

  const Options* options_ = nullptr;
  std::optional<std::uint64_t> steps_, replications_;
  double until_time_ = NAN, warm_up_ = 0;
  std::vector<std::string> goals_, reward_texts_, paths_;
  bool no_breakpoints_ = false, last_only_ = false;
};

const bool kSimulateAdded = add_command<Simulate>(
    "simulate", "Take random steps, or estimate risks and performance from many runs",
    "trawl simulate data/insulin-pump.cpn --steps 20 --seed 7");

}  // namespace
}  // namespace trawl
