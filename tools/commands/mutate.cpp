#include <deque>
#include <new>
#include <optional>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/interface/interface.hpp"
#include "engine/interface/interfaced_model.hpp"
#include "engine/model/guesses.hpp"
#include "engine/mutation/campaign/improve.hpp"
#include "engine/mutation/campaign/journal.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "formats/mutation/matrix_file.hpp"
#include "formats/mutation/picture.hpp"
#include "formats/mutation/report.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/checkpoint_options.hpp"
#include "tools/suite_options.hpp"

namespace trawl {
namespace {

// A suite, and its runs on the original.
struct Entrant {
  Entrant(std::string file, Suite tests, const mutation::Campaign& campaign)
      : name(std::move(file)),
        suite(std::move(tests)),
        traces(campaign.subject, suite, campaign.job, name) {}

  std::string name;
  Suite suite;
  mutation::Traces traces;
};

class Mutate final : public Command {
 public:
  void declare(Options& options) override {
    options.input("SUITE", suite_path_, "The suite to judge; without one, -o builds one");
    options.add("--operators", selection_.operators, "Use only these operators", ',');
    options.add("--sample", selection_.sample, "Judge so many mutants, drawn by --seed");
    options.add("--order", selection_.order, "Changes in each mutant (default 1)");
    options.flag("--matrix", matrix_, "Run every test on every mutant, and count the passed runs");
    options.output("--csv", csv_path_, "Write the kill matrix; implies --matrix");
    options.add("--list", listed_, "Survivors to list of each verdict (default 10)");
    options.input("--compare", compared_, "Judge this suite too; may be repeated");
    options.add("--min-score", min_score_, "Exit with 1 if the score is lower; from 0 to 1");
    options.output("-o,--output", output_path_,
                   "Write the suite with tests that kill live mutants");
    options.output("--shrink", shrunk_path_, "Write a part of the suite that kills as many");
    options.add("--mutant", mutant_, "Show only this mutant's runs, such as omit-arc:3");
    options.output("--picture", picture_path_, "With --mutant, draw it: .svg or .dot");
    marks_.declare(options);
    checkpoint_.declare(options);
    options.only_if([this] { return !mutant_.empty(); }, {"--picture"}, "needs --mutant");
    options.only_if([this] { return mutant_.empty(); },
                    {"--operators", "--sample", "--order", "--matrix", "--csv", "--list",
                     "--compare", "--min-score", "--output", "--shrink", "--checkpoint"},
                    "is for a whole campaign, and --mutant shows one mutant");
  }

  bool distributes() const override { return true; }

  Exit run(Session& session) override {
    check_usage();
    Job& job = session.job();
    Ranks& ranks = session.ranks();
    ModelPtr model = session.load_model();
    SuiteOptions().tell_if_unchecked(model->outline(), session);
    std::deque<Suite> suites;
    std::vector<NamedSuite> named;
    for (const std::string& path : suite_paths()) {
      named.push_back({path, &suites.emplace_back(read_suite(path, origin_of(*model)))});
    }
    // An empty suite may be built on, or be the baseline of a comparison.
    if (output_path_.empty() && mutant_.empty()) require_steps(suites.front(), suite_path_);
    const Marking marking = marks_.resolve(model->outline(), session, named);
    const Roles& roles = marking.roles;
    for (Suite& suite : suites) model = take_suite(model, suite, roles, job);
    SuiteOrigin origin = origin_of(model, marking, session);
    if (!suite_path_.empty())
      origin.restrictions = restrictions_of(suites.front(), model->outline());
    add_restrictions(model->outline(), suite_path_.empty() ? nullptr : &suites.front(),
                     "the score is the whole model's, and -o adds only tests", basis_json_,
                     basis_text_);
    if (roles.marked()) check_marked_formats();
    if (const auto interface = interface_of(*judging_model(model));
        interface && interface->clock && interface->clock->is_real && !output_path_.empty())
      throw InputError(
          "-o would add tests that a real clock's tolerance cannot judge; make the suite with a "
          "virtual clock");
    // A path that cannot be written should fail before the long work.
    const auto open = [&](const std::string& path) {
      return path.empty() || !ranks.leads() ? nullptr : open_suite(path, origin);
    };
    const Writers writers{open(output_path_), open(shrunk_path_)};
    Corrections corrections;
    if (roles.marked())
      corrections.push_back({1, "with marks, mutants are now judged as a real system is"});
    const auto archive = checkpoint_.open(session, *model, agreed_work(session, *model, roles),
                                          CheckpointOptions::Saved::results, corrections);

    const auto subject = mutation::make_subject(model, job, roles);
    if (subject->reference().drawn) {
      session.tell(fmt::format(
          "the model can only be simulated, so no mutant is proved equivalent; the suite must "
          "be one of the seed {}",
          job.seed()));
    } else if (!subject->reference().whole) {
      session.tell("the model has too many states to explore, so no mutant is proved equivalent");
    }
    const mutation::Population population(*subject, selection_, job);
    std::optional<mutation::Journal> journal;
    if (archive) journal.emplace(*archive, *subject, population, ranks);
    const mutation::Campaign campaign{*subject, population, job, &ranks,
                                      journal ? &*journal : nullptr};

    std::deque<Entrant> entrants;
    for (std::size_t at = 0; at < suites.size(); ++at)
      entrants.emplace_back(named[at].path, std::move(suites[at]), campaign);
    if (!mutant_.empty()) {
      if (entrants.empty()) entrants.emplace_back("", Suite(), campaign);
      return ranks.leads() ? show_mutant(campaign, entrants.front(), session) : Exit::done;
    }

    std::vector<mutation::Scored> scores;
    std::optional<LimitReached> stopped;
    try {
      ranks.together([&] {
        improve(campaign, entrants, writers, mutation::staying_inside(model, roles, job));
        for (const Entrant& entrant : entrants) judge(campaign, entrant, scores);
      });
    } catch (const LimitReached& limit) {
      stopped = limit;
    } catch (const std::bad_alloc&) {
      stopped = no_more_memory();
    }
    if (journal) journal->save();
    if (!ranks.leads()) return Exit::done;
    if (stopped) return report_part(campaign, scores, *stopped, session);
    const bool undecided = scores.front().tally.total[mutation::Fate::undecided] > 0;
    return report(campaign, scores, entrants.front().traces,
                  undecided && !model->outline().is_interfaced ? lack_of_inputs(model->outline())
                                                               : std::nullopt,
                  session);
  }

 private:
  static constexpr std::uint64_t kUsuallyListed = 10;

  // Null where there is no such file, and in all ranks but the leading one.
  struct Writers {
    std::unique_ptr<SuiteWriter> output, shrunk;
  };

  void check_usage() {
    matrix_ = matrix_ || !csv_path_.empty();
    if (!(min_score_ >= 0 && min_score_ <= 1)) throw InputError("--min-score is from 0 to 1");
    if (mutant_.empty() && suite_path_.empty() && (output_path_.empty() || !compared_.empty())) {
      throw InputError("give a SUITE to judge, or only -o FILE to build one from the mutants");
    }
  }

  // The tests that -o adds check outputs and refusals, and --shrink then picks among them.
  void check_marked_formats() const {
    if (output_path_.empty()) return;
    if (extension_of(output_path_) == ".txt") {
      throw InputError("with --inputs or --outputs, -o needs a format that keeps the outputs");
    }
    if (extension_of(output_path_) == ".gw" || extension_of(shrunk_path_) == ".gw") {
      throw InputError(
          "with --inputs or --outputs, the added tests may have refused steps, which GraphWalker's "
          "format cannot hold; write .jsonl, .csv or .xml");
    }
  }

  std::vector<std::string> suite_paths() const {
    std::vector<std::string> paths = compared_;
    if (!suite_path_.empty()) paths.insert(paths.begin(), suite_path_);
    return paths;
  }

  // All that decides which passes are made and what they find. Checkpoints store this text.
  std::string work(const Session& session, const Model& model, const Roles& roles) const {
    std::string text = "mutate";
    for (const std::string& path : suite_paths()) {
      text += fmt::format(" <suite {:016x}>", digest_of_file(path));
    }
    for (const auto& name : std::set(selection_.operators.begin(), selection_.operators.end())) {
      text += " --operators " + name;
    }
    const auto add = [&](const char* option, std::uint64_t value, std::uint64_t usual) {
      if (value != usual) text += fmt::format(" {} {}", option, value);
    };
    add("--sample", selection_.sample, 0);
    add("--order", selection_.order, 1);
    add("--list", listed_, kUsuallyListed);
    add("--max-states", session.options().job.max_states, JobOptions().max_states);
    const std::vector<Transition>& transitions = model.outline().transitions;
    for (std::uint32_t t = 0; roles.marked() && t < transitions.size(); ++t) {
      const Role role = roles.of({.transitions = {t}});
      if (role == Role::internal) continue;
      text += (role == Role::input ? " --inputs " : " --outputs ") + transitions[t].name;
    }
    if (matrix_) text += csv_path_.empty() ? " --matrix" : " --csv";
    if (!output_path_.empty()) text += " -o";
    if (!shrunk_path_.empty()) text += " --shrink";
    return text;
  }

  // Collective. Each rank reads its own copy of the suites.
  std::string agreed_work(const Session& session, const Model& model, const Roles& roles) const {
    if (session.ranks().size() == 1 && !checkpoint_.wanted()) return {};
    const std::vector<std::string> works = session.ranks().gather(work(session, model, roles));
    if (std::set(works.begin(), works.end()).size() == 1) return works[0];
    throw InputError("the ranks have read different suites, or were given different options");
  }

  // Adds the suites of -o and --shrink.
  void improve(const mutation::Campaign& campaign, std::deque<Entrant>& entrants,
               const Writers& writers, const mutation::MayAdd& may_add) const {
    const Entrant* own = entrants.empty() ? nullptr : &entrants.front();
    const auto add = [&](const std::string& path, Suite suite, SuiteWriter* writer) {
      own = &entrants.emplace_back(path, std::move(suite), campaign);
      if (writer == nullptr) return;
      own->suite.send_all(*writer);
      writer->commit();
    };
    if (!output_path_.empty()) {
      const Suite none;
      add(output_path_, strengthened(campaign, own != nullptr ? own->suite : none, may_add),
          writers.output.get());
    }
    if (!shrunk_path_.empty()) {
      add(shrunk_path_, shrunken(campaign, own->suite, own->traces), writers.shrunk.get());
    }
  }

  Exit show_mutant(const mutation::Campaign& campaign, const Entrant& entrant,
                   Session& session) const {
    const std::vector<mutation::Change> changes = changes_named(campaign.subject, mutant_);
    Json json = Json::object();
    std::string text;
    mutation::Reporter(campaign, false, json, text)
        .add_runs(changes, entrant.suite, entrant.traces);
    if (!picture_path_.empty())
      write_picture(picture_path_, campaign.subject, changes, campaign.job);
    json["complete"] = true;
    session.print(json, text);
    return Exit::done;
  }

  Exit report_part(const mutation::Campaign& campaign, std::span<const mutation::Scored> scores,
                   const LimitReached& limit, Session& session) const {
    if (!scores.empty()) {
      Json json{{"complete", false}, {"stopped", limit.what()}};
      std::string text;
      mutation::Reporter(campaign, matrix_, json, text).add_score(scores.front());
      session.print(json, text + "\nincomplete");
    }
    return session.stopped(limit);
  }

  // It is about the first suite. The others only appear beside it in a table.
  Exit report(const mutation::Campaign& campaign, std::span<const mutation::Scored> scores,
              const mutation::Traces& traces, const std::optional<LimitReached>& doubt,
              Session& session) const {
    Json json{{"complete", !doubt}};
    if (doubt) json["stopped"] = doubt->what();
    std::string text;
    mutation::Reporter reporter(campaign, matrix_, json, text);
    reporter.add_score(scores.front());
    reporter.add_survivors(scores.front().tally, traces);
    if (scores.size() > 1) reporter.add_comparison(scores);
    json.update(basis_json_);
    session.print(json, text + basis_text_);
    if (doubt) return session.stopped(*doubt);
    if (scores.front().tally.total.score() >= min_score_) return Exit::done;
    session.tell(fmt::format("the score is below {}", min_score_));
    return Exit::failed;
  }

  void judge(const mutation::Campaign& campaign, const Entrant& entrant,
             std::vector<mutation::Scored>& scores) const {
    mutation::CampaignOptions options{.listed = scores.empty() ? listed_ : 0};
    if (matrix_) options.enough = mutation::every_test;
    std::optional<mutation::MatrixFile> csv;
    if (scores.empty() && !csv_path_.empty()) {
      if (campaign.processes->leads()) csv.emplace(csv_path_, campaign.subject, entrant.suite);
      options.on_row = [&](const mutation::Row& row) {
        if (csv) csv->write(row);
        return csv.has_value();
      };
    }
    scores.push_back({entrant.name, entrant.suite.size(), entrant.suite.steps()});
    campaign.fold(entrant.traces, options, 0, campaign.population.ranks(), scores.back().tally);
    if (csv) csv->commit();
  }

  std::string suite_path_, output_path_, shrunk_path_, csv_path_, mutant_, picture_path_;
  std::vector<std::string> compared_;
  mutation::Selection selection_;
  std::uint64_t listed_ = kUsuallyListed;
  MarkOptions marks_;
  CheckpointOptions checkpoint_;
  double min_score_ = 0;
  bool matrix_ = false;
  Json basis_json_ = Json::object();  // the restrictions that the result rests on
  std::string basis_text_;
};

const bool kMutateAdded = add_command<Mutate>(
    "mutate", "Score a suite on a model's mutants, and improve it",
    "trawl mutate data/turnstile.dot -o suite.jsonl\n"
    "trawl mutate data/turnstile.dot suite.jsonl --order 2 --checkpoint progress");

}  // namespace
}  // namespace trawl
