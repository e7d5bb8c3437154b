#include <atomic>
#include <deque>
#include <fstream>
#include <limits>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/testing/generate.hpp"
#include "formats/comparison/writers.hpp"
#include "formats/io/file_claims.hpp"
#include "formats/io/files.hpp"
#include "tools/command.hpp"
#include "tools/measured_run.hpp"
#include "tools/setup/standing_options.hpp"
#include "tools/suite_trial.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

using comparison::Comparison;
using comparison::ModelRuns;
using comparison::Variant;

// Each variant with each of the values, or with the usual one if there are none.
std::vector<Variant> crossed(const std::vector<Variant>& variants, const std::string& setting,
                             std::vector<std::string> values, const std::string& usual) {
  if (values.empty()) values = {usual};
  std::vector<Variant> all;
  for (Variant variant : variants) {
    for (auto value = values.begin(); value != values.end(); ++value) {
      variant.settings[setting] = *value;
      if (std::find(values.begin(), value, *value) == value) all.push_back(variant);
    }
  }
  return all;
}

// Otherwise the first run alone would wait for the disk.
void bring_into_cache(const std::string& path) {
  std::ifstream(path).ignore(std::numeric_limits<std::streamsize>::max());
}

class Bench final : public Command {
 public:
  void declare(Options& options) override {
    options.drop("MODEL");
    options.input("MODEL", models_, "One or more model files");
    options.require("MODEL");
    options.choices("--search", searches_, {"bfs", "dfs"}, "Compare these orders of search");
    options.choices("--store", stores_, {"tree", "flat"}, "Compare these stores of states");
    options.choices("--commuting", commuting_, {"skip", "follow"},
                    "Compare a search that skips commuting edges with one that follows them");
    options.choices("--criterion", criteria_, criterion_names(),
                    "Compare the generation of suites for these criteria");
    options.programs("--outside", outside_,
                     "Also time this generator, which reads {model} and writes {suite}; "
                     "may be repeated");
    options.flag("--score", scores_, "Score each suite on the same mutants; --outside implies it");
    options.add("--sample", sample_, "The most mutants to score on (default 2000; 0 for all)");
    options.only_if([this] { return !criteria_.empty() || !outside_.empty(); }, {"--score"},
                    "needs --criterion or --outside");
    options.only_if([this] { return is_scored(); }, {"--sample"}, "needs --score or --outside");
    options.drop("--threads");
    options.thread_counts("--threads", threads_, "Compare these numbers of threads");
    options.add("--repeats", repeats_, "How often to run each variant (default 3)");
    options.output("-o,--output", paths_, "Write a .csv, a .json or an .svg plot; may be repeated");
    options_ = &options;
  }

  // Each run also reads the setup file of its own model.
  std::string model_of_setup(const SharedOptions& /*shared*/) const override {
    return models_.size() == 1 ? models_.front() : "";
  }

  Exit run(Session& session) override {
    constexpr std::uint64_t kMostRepeats = 1000;
    if (repeats_ < 1 || repeats_ > kMostRepeats)
      throw InputError(fmt::format("--repeats must be from 1 to {}", kMostRepeats));
    std::deque<Output> outputs(paths_.begin(), paths_.end());
    const unsigned cores = session.job().threads();
    Comparison compared{.repeats = repeats_,
                        .program = "trawl " TRAWL_VERSION,
                        .machine = machine_text(cores),
                        .is_scored = is_scored(),
                        .within = session.options().load.restrictions.text()};
    const std::vector<Variant> chosen = variants(cores);
    for (const std::string& model : models_) {
      if (!std::filesystem::is_regular_file(model)) throw InputError({model}, "no such file");
      compared.models.push_back({model, chosen});
      const std::filesystem::path setup = setup_beside(model);
      if (session.options().setup.path.empty() && std::filesystem::exists(setup)) {
        claim_input(setup, "--setup");
        session.tell(fmt::format("the runs of {} read the options in {}", model, setup.string()));
      }
    }

    // The limits are each run's own, so only an interrupt ends the comparison.
    const std::atomic<bool>& interrupt = *session.options().job.interrupt;
    {
      const ProgressWords progress([this, total = models_.size() * chosen.size() * repeats_] {
        return fmt::format("run {} of {}", turn_.load(), total);
      });
      for (ModelRuns& runs : compared.models) measure(runs, session);
    }
    for (Output& output : outputs) {
      output.file.write(output.writer(compared));
      output.file.commit();
    }
    session.print(json_of(compared), table_of(compared));
    if (std::ranges::count(criteria_, "requirements") != 0)
      session.tell(
          "bench does not say whether a model violates its requirements; 'trawl report' does");
    if (compared.disturbed())
      session.tell("warning: some runs had to wait for a processor; is the machine busy?");
    return verdict(compared, interrupt, session);
  }

 private:
  struct Output {
    explicit Output(const std::string& path) : writer(comparison::writer_for(path)), file(path) {}

    comparison::Writer writer;
    OutputFile file;
  };

  bool is_scored() const { return scores_ || !outside_.empty(); }
  bool names_a_search() const {
    return !searches_.empty() || !stores_.empty() || !commuting_.empty();
  }

  std::vector<Variant> variants(unsigned cores) {
    const bool names_a_suite = !criteria_.empty() || !outside_.empty();
    if (!names_a_search() && !names_a_suite && threads_.empty()) {
      searches_ = {"bfs", "dfs"};
      threads_ = {1, cores};
    }
    std::vector<Variant> all;
    if (names_a_search() || !names_a_suite) {
      all = crossed({Variant()}, "search", searches_, "bfs");
      all = crossed(all, "store", stores_, "tree");
      all = crossed(all, "commuting", commuting_, "skip");
    }
    if (!criteria_.empty()) {
      for (const Variant& suite : crossed({Variant()}, "criterion", criteria_, ""))
        all.push_back(suite);
    }
    std::vector<std::string> threads;
    threads.reserve(threads_.size());
    for (const unsigned count : threads_) threads.push_back(std::to_string(count));
    all = crossed(all, "threads", threads, std::to_string(cores));
    for (const std::string& text : outside_) {
      const Variant outside = outside_generator(text);
      if (std::ranges::count(all, outside.criterion(), &Variant::criterion) > 0)
        throw InputError(fmt::format("--outside: the name '{}' is taken", outside.criterion()));
      all.push_back(outside);
    }
    return all;
  }

  // The variants take turns, so that a busy moment of the machine does not fall on one alone.
  void measure(ModelRuns& runs, const Session& session) {
    const std::atomic<bool>& interrupt = *session.options().job.interrupt;
    if (!interrupt) bring_into_cache(runs.model);
    for (std::uint64_t round = 0; round < repeats_; ++round) {
      for (Variant& variant : runs.variants) {
        if (interrupt) return;
        ++turn_;
        if (round > 0 && variant.runs.back().status != comparison::Status::complete) continue;
        std::vector<std::string> arguments{variant.criterion().empty() ? "explore" : "tests"};
        for (const auto& [name, value] : variant.settings)
          arguments.push_back(fmt::format("--{}={}", name, value));
        const std::vector<std::string> shared = shared_arguments(runs.model);
        arguments.insert(arguments.end(), shared.begin(), shared.end());
        if (is_scored() && !variant.criterion().empty()) {
          try_suite({arguments, shared, sample_, session.options().job.time_limit}, variant,
                    interrupt);
        } else if (auto run = measured_run(arguments, interrupt)) {
          variant.runs.push_back(std::move(*run));
        }
      }
    }
  }

  // The model comes last.
  std::vector<std::string> shared_arguments(const std::string& model) const {
    std::vector<std::string> arguments{"--json", "--in-bench"};
    for (const auto& [name, value] : options_->shared_given())
      arguments.push_back(value.empty() ? name : fmt::format("{}={}", name, value));
    // So that it cannot be taken for an option.
    arguments.push_back(model.starts_with('-') ? "./" + model : model);
    return arguments;
  }

  static Exit verdict(const Comparison& compared, bool interrupted, Session& session) {
    if (compared.any_own_fault()) {
      session.tell("a run met a fault in trawl itself; its row says which");
      return Exit::own_fault;
    }
    if (!compared.counts_agree()) {
      session.tell("the counts differ between runs that must agree");
      return Exit::failed;
    }
    if (interrupted) return session.stopped({Limit::interrupt, "interrupted"});
    if (compared.any(comparison::Status::failed)) {
      session.tell("some runs failed; their rows say why");
      return Exit::bad_input;
    }
    if (compared.complete()) return Exit::done;
    return session.stopped({Limit::size, "some runs reached a limit; their rows are marked"});
  }

  std::vector<std::string> models_, searches_, stores_, commuting_, criteria_, outside_, paths_;
  std::vector<unsigned> threads_;
  const Options* options_ = nullptr;
  std::uint64_t repeats_ = 3, sample_ = 2000;
  bool scores_ = false;
  std::atomic<std::uint64_t> turn_ = 0;
};

const bool kBenchAdded = add_command<Bench>(
    "bench", "Compare searches, stores, thread counts and criteria on your models",
    "trawl bench data/kanban.pnml data/insulin-pump.cpn -o times.csv -o times.svg\n"
    "trawl bench data/insulin-pump.cpn --criterion states,edges --threads 1,2");

}  // namespace
}  // namespace trawl
