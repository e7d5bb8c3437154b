#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/interface/interfaced_model.hpp"
#include "engine/model/guesses.hpp"
#include "engine/online/fence.hpp"
#include "engine/testing/requirements.hpp"
#include "formats/io/destination.hpp"
#include "formats/io/file_claims.hpp"
#include "formats/io/text.hpp"
#include "formats/load.hpp"
#include "formats/online/junit.hpp"
#include "formats/online/protocol.hpp"
#include "formats/online/record_file.hpp"
#include "formats/online/walker_briefing.hpp"
#include "tools/adapter/adapter.hpp"
#include "tools/adapter/campaign_options.hpp"
#include "tools/adapter/run_summary.hpp"
#include "tools/suite_options.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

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
    options.output("--record", record_path_, "Write each step and result, with checksums, as JSON");
    options.add("--min-coverage", least_percent_,
                "Exit with 1 if less than this percentage is covered");
    options.valid_if([this] { return least_percent_ >= 0 && least_percent_ <= 100; },
                     "--min-coverage", "must be from 0 to 100");
    arguments_.declare(options);
    marks_.declare(options);
    shared_.declare_requirements_file(options);
    options.only_if([this] { return !adapter_.command.empty(); }, {"--timeout", "--record"},
                    "needs --adapter");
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
    page::Sources sources;
    const ModelPtr loaded = load_model(path, record_path_.empty() ? load : sources.watch(load));
    const auto written = write_times(path, load);
    load.warn = LoadOptions().warn;  // once is enough
    load.seeks_samples = false;  // a run that has to load it again has drawn many values by then

    const Outline& outline = loaded->outline();
    Vocabulary vocabulary(outline);
    const TestOptions tests = shared_.resolve("requirements", vocabulary, session);
    if (only_generated) shared_.tell_if_unchecked(outline, session);
    online::CampaignOptions options = arguments_.resolve(outline, origin_of(*loaded));
    const auto with_saved_inputs = [&](ModelPtr wider) {
      if (outline.is_interfaced || outline.has_places()) return wider;  // it is asked for each
      for (const Suite* suite : {options.suite, options.preambles}) {
        if (suite != nullptr) wider = with_samples(wider, suite->inputs().list());
      }
      return wider;
    };
    const ModelPtr model = with_saved_inputs(loaded);
    const Marking marking = marks_.resolve(outline, session, arguments_.suites());
    arguments_.spell_out(online::unfenced(model), marking.roles, session.job());
    const SuiteOrigin origin = origin_of(model, marking, session);
    options.roles = marking.roles;
    options.reload = [&] { return with_saved_inputs(reloaded(path, load, outline, written)); };
    adapter_.form = online::input_form_of(model->outline());
    adapter_.interface = interface_of(*online::unfenced(model));
    adapter_.checks_start = !without_interface(online::unfenced(model))->outline().has_places();
    if (origin.walker_project)
      options.make_briefing = [&] { return online::make_walker_briefing(origin.walker_project); };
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
    std::optional<online::RecordFile> record;
    if (!record_path_.empty())
      record.emplace(record_path_, files_of(session, sources), adapter_.command);
    const auto on_test = [&](const online::TestReport& report) {
      if (junit) junit->add(report);
      if (record) record->add(report);
      summary.add(report);
    };
    using Steps = online::Reporting::Steps;
    const online::Reporting reporting{on_test, all.get(),
                                      record  ? Steps::all
                                      : junit ? Steps::most
                                              : Steps::none};
    const auto report = [&](bool complete) {
      const Json result =
          summary.print(session, online::unfenced(model), outline, options.suite, complete);
      if (failing) summary.write_causes(*failing);
      if (failing) failing->commit();
      if (all) all->commit();
      if (junit) junit->commit(summary.behaviours);
      if (record) record->commit(requirements, summary.watchlist.value().entries(), result);
    };

    try {
      const ProgressWords live([&] { return summary.summary(); });
      online::run_campaign(model, options, reporting, summary.behaviours, summary.totals,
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
    const bool covers_too_little = summary.behaviours.coverage() < least_percent_ / 100;
    if (covers_too_little)
      session.tell(fmt::format("the coverage is below the {}% of --min-coverage", least_percent_));
    if (summary.is_mostly_late()) {
      return session.stopped(
          {Limit::size,
           "most tests were too slow for the clock's tolerance, and cannot be judged; raise it"});
    }
    return summary.totals.failed > 0 || covers_too_little ? Exit::failed : Exit::done;
  }

 private:
  page::Record files_of(const Session& session, page::Sources& sources) const {
    const SharedOptions& shared = session.options();
    page::Record record{
        .version = TRAWL_VERSION,
        .command = {fmt::format("--seed {}{}", shared.job.seed, session.model_choices())}};
    for (const auto& [name, value] : shared.load.overrides)
      record.command.push_back(fmt::format("--set {}={}", name, value));
    record.add_file("model", shared.model);
    sources.add_to(record);
    if (!shared.setup.path.empty()) record.add_file("setup", shared.setup.path);
    if (const auto file = shared_.requirements_file(session); !file.empty())
      record.add_file("requirements", file);
    for (const NamedSuite& suite : arguments_.suites()) record.add_file("suite", suite.path);
    for (const std::string& file : adapter_files()) record.add_file("adapter", file);
    return record;
  }

  std::vector<std::string> adapter_files() const {
    std::vector<std::string> files;
    for (std::string_view word : words_of(adapter_.command)) {
      if (word.size() > 2 && word.front() == '\'' && word.back() == '\'')
        word = word.substr(1, word.size() - 2);
      std::error_code absent;
      if (std::filesystem::is_regular_file(unquoted(word), absent))
        files.emplace_back(unquoted(word));
    }
    return files;
  }

  void check_adapter() const {
    if (!(adapter_.timeout > 0)) throw InputError("--timeout must be above 0");
    if (!adapter_.command.empty() && trimmed(adapter_.command).empty()) {
      throw InputError(
          "--adapter is empty, so no system would be tested; leave it out to only generate tests");
    }
    // An adapter's script has the extension of a generated suite, and must not be replaced by one.
    for (const std::string& file : adapter_files()) claim_input(file, "--adapter");
    for (const std::string& output : {output_path_, export_path_, junit_path_, record_path_}) {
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
  std::string output_path_, export_path_, junit_path_, record_path_;
  double least_percent_ = 0;
  CampaignArguments arguments_;
  MarkOptions marks_;
  SuiteOptions shared_;
};

const bool kRunAdded =
    add_command<Run>("run", "Test a real system against a model, step by step",
                     "trawl run data/turnstile.dot --adapter 'python3 data/adapters/turnstile.py'");

}  // namespace
}  // namespace trawl
