#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/model/guesses.hpp"
#include "engine/testing/requirements.hpp"
#include "formats/io/destination.hpp"
#include "formats/io/file_claims.hpp"
#include "formats/io/text.hpp"
#include "formats/load.hpp"
#include "formats/online/failure_text.hpp"
#include "formats/online/junit.hpp"
#include "formats/online/protocol.hpp"
#include "tools/adapter/adapter.hpp"
#include "tools/adapter/campaign_options.hpp"
#include "tools/adapter/watched.hpp"
#include "tools/suite_options.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

// What a campaign has shown so far.
class RunSummary {
 public:
  RunSummary(const Outline& outline, const std::vector<Requirement>& requirements,
             bool only_generated)
      : behaviours(outline, requirements), only_generated_(only_generated) {}

  void add_failure(const online::TestReport& report) {
    constexpr std::size_t kMostKept = 100, kMostStepsShown = 20;
    failures_[report.number] = {
        report.name,    verdict_name(report.verdict),
        report.message, online::failure_text(report, kMostStepsShown),
        report.steps,   report.has_start ? report.shrunk.steps() : report.steps,
        report.violated};
    if (failures_.size() > kMostKept) failures_.erase(std::prev(failures_.end()));
  }

  // Coverage is rounded down, so that 100% means all.
  std::string summary() const {
    const bool judged = !only_generated_ || totals.failed > 0;
    return fmt::format("{}, {}, {}, {}% covered", counted(totals.tests, "test"),
                       counted(totals.steps, "step"),
                       judged ? fmt::format("{} failed", totals.failed.load()) : "only generated",
                       std::floor(behaviours.coverage() * 1000) / 10);
  }

  void print(Session& session, const Outline& outline, const Suite* suite, bool complete) const {
    constexpr std::size_t kMostMissed = 1000;
    const std::uint64_t seed = session.job().seed();
    Json json{{"tests", totals.tests.load()},      {"steps", totals.steps.load()},
              {"failed", totals.failed.load()},    {"inconclusive", totals.inconclusive.load()},
              {"coverage", behaviours.coverage()}, {"seed", seed},
              {"failures", Json::array()},         {"only_generated", only_generated_}};
    for (const auto& [number, failure] : failures_) json["failures"].push_back(failure.json());
    std::string text = different_failures() + fmt::format("{} (seed {})", summary(), seed);
    if (only_generated_) text += "\nno system was tested; --adapter COMMAND drives one";
    if (totals.inconclusive > 0)
      text += fmt::format("\n{} inconclusive", totals.inconclusive.load());
    for (auto& [kind, required, missed] : behaviours.groups()) {
      if (required == 0) continue;
      const std::size_t covered = required - missed.size();
      missed.resize(std::min(missed.size(), kMostMissed));
      json["behaviours"][kind] = {{"required", required}, {"covered", covered}, {"missed", missed}};
      text += fmt::format("\n{}: covered {} of {}", kind, covered, required);
      text += listed("not covered", missed, required - covered);
    }
    if (watchlist) add_watched(watchlist->entries(), json, text);
    add_restrictions(outline, suite, "answers are judged on the whole model, and inputs are chosen",
                     json, text);
    json["complete"] = complete;
    session.print(json, text);
  }

  online::Behaviours behaviours;
  online::Totals totals;
  std::optional<online::Watchlist> watchlist;  // none if no system is tested

 private:
  struct Failure {
    std::string heading() const {
      return fmt::format("{}: {} after {}{}\n", name, verdict, counted(steps, "step"),
                         shrunk_steps < steps ? fmt::format(", shrunk to {}", shrunk_steps) : "");
    }
    Json json() const {
      Json all{{"name", name},
               {"verdict", verdict},
               {"message", message},
               {"steps", steps},
               {"shrunk_steps", shrunk_steps}};
      if (!violated.empty()) all["violated"] = violated;
      return all;
    }

    std::string name;
    std::string_view verdict;
    std::string message, text;
    std::uint64_t steps = 0, shrunk_steps = 0;
    std::vector<std::string> violated;
  };

  // One fault fails many tests, and they often shrink to the same steps.
  std::string different_failures() const {
    constexpr std::size_t kMostShown = 5;
    std::map<std::string_view, std::size_t> alike;
    for (const auto& [number, failure] : failures_) ++alike[failure.text];
    std::string text;
    std::size_t shown = 0;
    for (const auto& [number, failure] : failures_) {
      const std::size_t count = std::exchange(alike[failure.text], 0);
      if (count == 0 || ++shown > kMostShown) continue;
      text += failure.heading() + failure.text;
      if (count > 1) text += fmt::format("  and likewise {}\n", counted(count - 1, "other test"));
    }
    return text;
  }

  bool only_generated_;
  std::map<std::uint64_t, Failure> failures_;  // the first, by test
};

// A formula needs the graph, so only a requirement's transitions can cover it here. The watchlist
// gives its own account of those that a run may violate.
std::vector<Requirement> requirements_to_seek(std::vector<Requirement> requirements, bool watches,
                                              const Session& session) {
  const std::size_t all = requirements.size();
  if (watches) std::erase_if(requirements, can_be_violated);
  const std::size_t left_out = std::erase_if(
      requirements, [](const Requirement& requirement) { return requirement.transitions.empty(); });
  if (left_out > 0) {
    session.tell(fmt::format("warning: a run leaves out the {} of {} that name no transition",
                             left_out, counted(all, "requirement")));
  }
  return requirements;
}

using WriteTimes = std::vector<std::filesystem::file_time_type>;

WriteTimes write_times(const std::filesystem::path& path, const LoadOptions& options) {
  std::error_code gone;
  WriteTimes times{std::filesystem::last_write_time(path, gone)};
  for (const std::string& further : options.further_files)
    times.push_back(std::filesystem::last_write_time(further, gone));
  return times;
}

// Throws LimitReached if the files no longer give the model that the campaign began with, so that
// its results until then are kept.
ModelPtr reloaded(const std::filesystem::path& path, const LoadOptions& options,
                  const Outline& first, const WriteTimes& written) {
  if (write_times(path, options) == written) {
    ModelPtr model = load_model(path, options);
    if (model->outline().branches == first.branches) return model;
  }
  throw LimitReached(Limit::interrupt, "the model's files have changed");
}

// The words of a shell command, also those inside quotes, with a blank before and after each.
std::string spaced_shell_words(std::string command) {
  std::erase(command, '\\');
  std::ranges::replace_if(
      command, [](char c) { return std::string_view("'\"`;&|<>()=").find(c) != std::string::npos; },
      ' ');
  return ' ' + on_one_line(command) + ' ';
}

// Whether the command names a file of this name in any folder, or runs it as a Python module. The
// folder cannot be told, since the command may change it or search a path.
bool names_file(const std::string& command, const std::filesystem::path& file) {
  const std::string text = spaced_shell_words(command);
  const std::string name = spaced_shell_words(file.filename().string());
  if (text.find(name) != text.npos || text.find('/' + name.substr(1)) != text.npos) return true;
  if (file.extension() != ".py") return false;
  const bool is_main = file.stem() == "__main__" || file.stem() == "__init__";
  const std::string module = (is_main ? file.parent_path().filename() : file.stem()).string();
  std::string_view before;
  for (std::string_view word : words_of(text)) {
    const bool follows = (before.starts_with('-') && before.ends_with('m')) || before == "import" ||
                         before == "from";
    before = word;
    if (!follows && !word.starts_with("-m")) continue;
    if (!follows) word.remove_prefix(2);
    if (std::ranges::count(pieces_of(word, "."), module) > 0) return true;
  }
  return false;
}

class Run final : public Command {
 public:
  void declare(Options& options) override {
    options.program("--adapter", adapter_.command,
                    "The shell command that drives the system; without it, only generate");
    options.add("--timeout", adapter_.timeout, "Seconds to wait for an answer (default 10)");
    options.output("-o,--output", output_path_,
                   "Write the failing tests, shrunk; without an adapter, all tests");
    options.output("--export", export_path_, "Write all tests, as they ran");
    options.output("--junit", junit_path_, "Write the results as JUnit XML");
    arguments_.declare(options);
    marks_.declare(options);
    shared_.declare_requirements_file(options);
    options.only_if([this] { return !adapter_.command.empty(); }, {"--timeout"}, "needs --adapter");
    options.only_if([this] { return !adapter_.command.empty() || output_path_.empty(); },
                    {"--export"},
                    "writes the same tests as -o does without --adapter; give one of them");
  }

  Exit run(Session& session) override {
    check_adapter();
    const bool only_generated = adapter_.command.empty();
    if (only_generated && export_path_.empty()) std::swap(output_path_, export_path_);
    const std::filesystem::path path = session.options().model;
    LoadOptions load = session.options().load;
    load.note_branches = true;
    const ModelPtr loaded = load_model(path, load);
    const auto written = write_times(path, load);
    load.warn = LoadOptions().warn;  // once is enough

    const Outline& outline = loaded->outline();
    Vocabulary vocabulary(outline);
    const TestOptions tests = shared_.resolve("requirements", vocabulary, session);
    if (only_generated) shared_.tell_if_unchecked(outline, session);
    online::CampaignOptions options = arguments_.resolve(outline, origin_of(*loaded));
    const auto with_saved_inputs = [&](ModelPtr wider) {
      for (const Suite* suite : {options.suite, options.preambles}) {
        if (suite != nullptr) wider = with_samples(wider, suite->inputs().list());
      }
      return wider;
    };
    const ModelPtr model = with_saved_inputs(loaded);
    const Marking marking = marks_.resolve(outline, session, arguments_.suites());
    const SuiteOrigin origin = origin_of(model, marking, session);
    options.roles = marking.roles;
    options.reload = [&] { return with_saved_inputs(reloaded(path, load, outline, written)); };
    adapter_.form = online::input_form_of(model->outline());
    if (!only_generated) {
      options.start_system = [&] { return make_adapter(adapter_, session.job()); };
    }

    const std::vector<Requirement> requirements = all_requirements(outline, tests);
    RunSummary summary(outline, requirements_to_seek(requirements, !only_generated, session),
                       only_generated);
    if (!only_generated)
      options.watchlist = &summary.watchlist.emplace(model, requirements, session.job());
    const auto failing = output_path_.empty() ? nullptr : open_suite(output_path_, origin);
    const auto all = export_path_.empty() ? nullptr : open_suite(export_path_, origin);
    std::optional<online::JUnitFile> junit;
    if (!junit_path_.empty())
      junit.emplace(junit_path_, path.stem().string(), session.job().seed(), only_generated);
    const auto on_test = [&](const online::TestReport& report) {
      if (junit) junit->add(report);
      if (!is_failure(report.verdict)) return;
      summary.add_failure(report);
      if (failing && report.has_start) report.shrunk.send_all(*failing);
    };

    const auto report = [&](bool complete) {
      summary.print(session, outline, options.suite, complete);
      if (failing) failing->commit();
      if (all) all->commit();
      if (junit) junit->commit();
    };

    try {
      const ProgressWords live([&] { return summary.summary(); });
      online::run_campaign(model, options, {on_test, all.get()}, summary.behaviours, summary.totals,
                           session.job());
    } catch (const LimitReached& limit) {
      report(false);
      return session.stopped(limit);
    } catch (const InputError&) {
      // A fault in the model's code may show only after hours.
      if (summary.totals.tests > 0) report(false);
      throw;
    }
    // A saved test of a marked model may check only what precedes all inputs, which is no step.
    const bool has_saved_steps = options.suite != nullptr && options.suite->steps() > 0;
    if (!only_generated && summary.totals.steps == 0 && summary.totals.failed == 0 &&
        !has_saved_steps) {
      throw InputError(
          "the system was given no input, so nothing was tested; does the model take one at its "
          "start, and do the options leave room for a step?");
    }
    report(true);
    return summary.totals.failed > 0 ? Exit::failed : Exit::done;
  }

 private:
  void check_adapter() const {
    if (!(adapter_.timeout > 0)) throw InputError("--timeout must be above 0");
    if (!adapter_.command.empty() && trimmed(adapter_.command).empty()) {
      throw InputError(
          "--adapter is empty, so no system would be tested; leave it out to only generate tests");
    }
    // An adapter's script has the extension of a generated suite, and must not be replaced by one.
    for (std::string_view word : words_of(adapter_.command)) {
      if (word.size() > 2 && word.front() == '\'' && word.back() == '\'')
        word = word.substr(1, word.size() - 2);
      std::error_code absent;
      if (std::filesystem::is_regular_file(unquoted(word), absent))
        claim_input(unquoted(word), "--adapter");
    }
    for (const std::string& output : {output_path_, export_path_, junit_path_}) {
      std::error_code absent;
      if (!std::filesystem::is_regular_file(output, absent)) continue;
      const Destination written(output);
      if (written.is_stream()) continue;
      if (names_file(adapter_.command, output) || names_file(adapter_.command, written.path)) {
        throw InputError({output},
                         "--adapter names a file or module of this name, which the output would "
                         "replace; give the output another name");
      }
    }
  }

  AdapterOptions adapter_;
  std::string output_path_, export_path_, junit_path_;
  CampaignArguments arguments_;
  MarkOptions marks_;
  SuiteOptions shared_;
};

const bool kRunAdded =
    add_command<Run>("run", "Test a real system against a model, step by step",
                     "trawl run data/turnstile.dot --adapter 'python3 data/adapters/turnstile.py'");

}  // namespace
}  // namespace trawl
