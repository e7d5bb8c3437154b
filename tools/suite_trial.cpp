#include "tools/suite_trial.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/io/text.hpp"
#include "tools/measured_run.hpp"

namespace trawl {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() {
    std::error_code none;
    std::string name = fs::temp_directory_path(none) / "trawl-XXXXXX";
    if (none || mkdtemp(name.data()) == nullptr)
      throw InputError("cannot make a folder for the suites; TMPDIR says where");
    path = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

// The names go to the shell as arguments, so it never reads them as code.
std::optional<comparison::Run> run_outside(const SuiteTrial& trial, std::string command,
                                           fs::path& suite, const std::atomic<bool>& interrupt) {
  const bool writes_file = command.find("{suite}") != std::string::npos;
  boost::replace_all(command, "{model}", "\"$1\"");
  boost::replace_all(command, "{suite}", "\"$2\"");
  std::string printed;
  auto run =
      measured_command(command, {trial.shared.back(), suite}, trial.time_limit, printed, interrupt);
  if (!run || run->status != comparison::Status::complete) return run;
  if (!writes_file) {
    suite.replace_extension(trimmed(printed).starts_with('{') ? ".jsonl" : ".txt");
    std::ofstream(suite) << printed;
  }
  if (const fs::directory_iterator written(suite.parent_path());
      written != fs::directory_iterator()) {
    if (!fs::exists(suite)) suite = written->path();  // such as {suite}.csv
  } else {
    run->status = comparison::Status::failed;
    run->cause = "it wrote no suite";
  }
  return run;
}

}  // namespace

comparison::Variant outside_generator(const std::string& text) {
  const std::size_t end = text.find_first_of("= \t");
  const bool is_named = end != text.npos && end > 0 && text[end] == '=';
  comparison::Variant variant{
      .settings = {{"criterion", is_named ? text.substr(0, end) : "outside"}},
      .command = text.substr(is_named ? end + 1 : 0)};
  if (trimmed(variant.command).empty()) throw InputError("--outside needs a command");
  return variant;
}

void try_suite(SuiteTrial trial, comparison::Variant& variant, const std::atomic<bool>& interrupt) {
  const ScratchFolder folder;
  fs::path suite = folder.path / "suite.jsonl";
  trial.generating.push_back("--output=" + suite.string());
  const auto run = variant.command.empty() ? measured_run(trial.generating, interrupt)
                                           : run_outside(trial, variant.command, suite, interrupt);
  if (!run) return;
  comparison::Run& made = variant.runs.emplace_back(*run);
  if (made.status != comparison::Status::complete) return;
  if (variant.runs.size() > 1) {
    if (!variant.command.empty()) made.counts = variant.runs[0].counts;
    return;
  }
  std::vector<std::string> arguments{"mutate", "--list=0"};
  if (trial.sample > 0) arguments.push_back(fmt::format("--sample={}", trial.sample));
  arguments.insert(arguments.end(), trial.shared.begin(), trial.shared.end());
  arguments.push_back(suite);
  Json result;
  const auto scoring = measured_run(arguments, interrupt, &result);
  if (!scoring) return;
  if (scoring->status != comparison::Status::complete) {
    made.status = scoring->status;
    made.own_fault = scoring->own_fault;
    made.cause = "scoring its suite: " + scoring->cause;
    return;
  }
  if (!variant.command.empty()) made.counts = scoring->counts;
  variant.score = {result["mutants"], result["killed"], result["score"]};
}

}  // namespace trawl
