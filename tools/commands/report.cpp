#include "engine/graph/report/report.hpp"

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/graph/ordered_search.hpp"
#include "engine/graph/size_watch.hpp"
#include "engine/model/guesses.hpp"
#include "engine/testing/guessed_goals.hpp"
#include "engine/testing/requirements/goals.hpp"
#include "formats/graph/report_text.hpp"
#include "formats/io/destination.hpp"
#include "formats/io/files.hpp"
#include "formats/io/text.hpp"
#include "formats/load.hpp"
#include "formats/markov/readers.hpp"
#include "formats/page/page.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/estimates.hpp"
#include "tools/formula_options.hpp"
#include "tools/page_record.hpp"
#include "tools/sizes.hpp"
#include "tools/suite_options.hpp"
#include "tools/traces.hpp"

namespace trawl {
namespace {

// Adding to an ordered object searches it, which is slow for the many states of a large machine.
void append_member(Json& object, const std::string& key, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(key, std::move(value));
}

Json bounds_json(const Outline& outline, const std::vector<PartBounds>& of_parts) {
  Json all = Json::object();
  for (std::size_t part = 0; part < outline.parts.size(); ++part) {
    const PartBounds& bounds = of_parts[part];
    Json entry{{"lower", bounds.tokens.lower}, {"upper", bounds.tokens.upper}};
    if (outline.parts[part].kind == Part::Kind::variable) {
      entry = {{"values", Json::array()}};
      for (const PartBounds::Value& value : bounds.values) entry["values"].push_back(value.text);
    } else if (!bounds.values.empty()) {
      entry["lower_multiset"] = multiset_text(bounds, &TokenRange::lower);
      entry["upper_multiset"] = multiset_text(bounds, &TokenRange::upper);
    }
    append_member(all, outline.parts[part].name, std::move(entry));
  }
  return all;
}

Json transition_names(const Outline& outline, const std::vector<std::uint32_t>& transitions) {
  Json names = Json::array();
  for (const std::uint32_t id : transitions) names.push_back(outline.transitions[id].name);
  return names;
}

void add_properties(const Outline& outline, const Report& report, Json& json) {
  Json fairness = Json::object();
  for (std::size_t id = 0; id < report.fairness.size(); ++id) {
    append_member(fairness, outline.transitions[id].name, name_of(report.fairness[id]));
  }
  json["home_states"] = report.home_is_known ? Json(report.home_states.size()) : Json();
  json["dead_transitions"] = transition_names(outline, report.dead_transitions);
  json["live_transitions"] =
      report.live_is_known ? transition_names(outline, report.live_transitions) : Json();
  json["bounds"] = bounds_json(outline, report.bounds);
  json["fairness"] = std::move(fairness);
}

void add_partial_report(const Outline& outline, const PartialReport& report, Figures& figures) {
  Json& json = figures.json;
  json["partial"] = true;
  json["bounds"] = bounds_json(outline, report.bounds);
  json["bounded_states"] = report.bounded_states;
  json["first_dead_states"] = Json::array();
  json["unfired_transitions"] = transition_names(outline, report.unfired_transitions);
  for (const auto& [state, name] : report.first_dead) json["first_dead_states"].push_back(name);
  figures.text += report_text(outline, report);
}

Figures figures_of(const Outline& outline, const DiagramReport& report) {
  const auto names = [&](const std::optional<std::vector<std::uint32_t>>& transitions) {
    return transitions ? transition_names(outline, *transitions) : Json();
  };
  Figures figures = sizes_of(report.census, outline.has_places(), /*with_depth=*/true);
  figures.json.update({{"scc_nodes", nullptr},
                       {"scc_edges", nullptr},
                       {"home_states", count_json(report.home_states)},
                       {"dead_transitions", names(report.dead_transitions)},
                       {"live_transitions", names(report.live_transitions)},
                       {"bounds", report.bounds ? bounds_json(outline, *report.bounds) : Json()},
                       {"fairness", nullptr}});
  figures.text += report_text(outline, report);
  return figures;
}

void print_with_requirements(Figures figures, const Model& model,
                             std::span<const Violation> violations,
                             std::span<const Vacuity> vacuous,
                             const std::optional<LimitReached>& stopped, Session& session) {
  if (!vacuous.empty()) add_vacuous(vacuous, figures.json, figures.text);
  if (!violations.empty())
    add_violations(violations, session.trace_view(model), figures.json, figures.text);
  if (stopped) figures.json.update({{"complete", false}, {"stopped", stopped->what()}});
  session.print(figures.json, figures.text);
}

// With a report, the graph is not null.
void print_report(Exploration found, const Model& model, const Graph* graph, const Report* report,
                  const std::optional<PartialReport>& partial,
                  std::span<const Violation> violations, std::span<const Vacuity> vacuous,
                  const std::optional<LimitReached>& stopped, Session& session) {
  const Outline& outline = model.outline();
  if (stopped && stopped->limit() == Limit::guess) found.stopped = stopped;
  if (partial) found.deadlocks = partial->dead_states;
  Figures figures = sizes_of(Census(found), outline.has_places(), /*with_depth=*/true);
  figures.name_restrictions(model);
  if (report != nullptr) {
    figures.add("scc_nodes", "components", report->components);
    figures.add("scc_edges", "edges between components", report->crossing_edges);
    if (session.options().json) add_properties(outline, *report, figures.json);
    figures.text += report_text(*graph, *report);
  }
  if (partial) add_partial_report(outline, *partial, figures);
  print_with_requirements(std::move(figures), model, violations, vacuous, stopped, session);
}

class StandardReport final : public Command {
 public:
  void declare(Options& options) override {
    options_ = &options;
    options.output("-o,--output", page_path_, "Write a page that needs no other file (.html)");
    formulas_.declare(options);
    options.input("--suite", suite_path_,
                  "Put this suite's coverage and mutation score on the page");
    marks_.declare(options);
    options.load_for_tests_if([this] { return !suite_path_.empty(); });
    suite_options_.declare_requirements(options);
    options.declare_watch();
    options.declare_engine();
    options.add("--sample", request_.sample,
                "Judge so many mutants (default: as many as is quick)");
    options.flag("--no-mutants", no_mutants_, "Judge none");
    options.input("--weights", weights_path_, "For the long run: a file of weights or rates");
    options.flag("--restart", request_.chain.restart,
                 "In the long run, a dead end leads to the start");
    options.only_if([this] { return !suite_path_.empty(); },
                    {"--inputs", "--outputs", "--sample", "--no-mutants"}, "needs --suite");
    options.only_if([this] { return !page_path_.empty(); },
                    {"--ctl", "--ltl", "--suite", "--weights", "--restart"}, "needs -o FILE.html");
    options.only_if([this] { return !no_mutants_; }, {"--sample"},
                    "has no effect with --no-mutants");
  }

  Exit run(Session& session) override {
    const bool is_symbolic = session.options().job.engine == Engine::symbolic;
    if (is_symbolic && !page_path_.empty())
      throw InputError("a page is drawn from the graph, so -o does not go with --engine symbolic");
    if (!page_path_.empty()) return write_page(session);
    const ModelPtr model = session.load_model();
    Vocabulary vocabulary(model->outline());
    read_requirements(*model, vocabulary, session);
    if (is_symbolic)
      return report_from_diagram(model, count_on_diagrams(*model, session.job()), session);
    std::vector<Violation> violations;
    std::optional<LimitReached> doubt;
    std::optional<Graph> whole;
    std::optional<FoundStates> part;
    const auto use = [&](const Graph& graph) {
      whole = graph;
      const Report report = make_report(graph, session.job());
      violations = find_violations(graph, request_.tests, session.job());
      const std::vector<Vacuity> vacuous = find_vacuous(graph, request_.tests, session.job());
      doubt = doubt_about_report(graph, request_.tests, session.job());
      print_report(graph.figures(), *model, &graph, &report, {}, violations, vacuous, doubt,
                   session);
    };
    SizeWatch watch(*model, session.job());
    const auto give_up = [&](const OrderedSearch& search, const std::vector<Step>& /*steps*/) {
      if (search.unbounded() && session.job().max_states() == JobOptions().max_states)
        throw LimitReached(*search.unbounded());
      if (watch.is_too_large(search) && watch.has_count())
        throw LimitReached(Limit::size, "the graph is too large");
      return false;
    };
    const Exploration found = use_graph(model, session.job(), use, nullptr, &part, give_up);
    if (doubt) return session.stopped(*doubt);
    if (!found.stopped) return violations.empty() ? Exit::done : Exit::failed;
    if (whole) part = whole->found_states();
    std::optional<PartialReport> partial;
    if (part && !watch.has_count())
      partial = make_partial_report(*part, found.stopped->limit(), session.job());
    whole.reset();
    part.reset();
    if (const std::optional<Census> census = watch.census_after(*found.stopped))
      return report_from_diagram(model, *census, session);
    print_report(found, *model, nullptr, nullptr, partial, {}, {}, found.stopped, session);
    return session.stopped(*found.stopped);
  }

 private:
  Exit report_from_diagram(const ModelPtr& model, const Census& census, Session& session) const {
    Job& job = session.job();
    DiagramReport report = make_diagram_report(*model, census, job);
    std::vector<Violation> violations;
    std::vector<Vacuity> vacuous;
    const auto verdicts = [&](const std::vector<Question>& claims) {
      Answers answers = check(model, claims, job);
      if (answers.stopped) report.stopped = answers.stopped;
      return answers;
    };
    try {
      if (!report.stopped) {
        const RequirementGoals goals(model->outline(), request_.tests, verdicts, nullptr, job);
        violations = goals.violations();
        vacuous = goals.vacuous();
      }
    } catch (const LimitReached& limit) {
      report.stopped = limit;
    }
    print_with_requirements(figures_of(model->outline(), report), *model, violations, vacuous,
                            report.stopped, session);
    if (report.stopped) return session.stopped(*report.stopped);
    return violations.empty() ? Exit::done : Exit::failed;
  }

  // Without a suite, the requirements serve only the search for violations. A saved graph lacks its
  // model's code, and should still have a report where the file beside it needs that code.
  void read_requirements(const Model& model, Vocabulary& vocabulary, const Session& session) try {
    request_.tests = suite_options_.resolve("requirements", vocabulary, session);
    for (const Requirement& requirement : request_.tests.requirements) {
      for (const Formula& formula : requirement.formulas) compile_predicates(model, formula);
    }
  } catch (const InputError& error) {
    const bool asked = !suite_path_.empty() || options_->on_command_line("--requirements");
    if (asked || extension_of(session.options().model) != ".trawl") throw;
    request_.tests.requirements.clear();
    session.tell(
        fmt::format("the requirements are not checked on this saved graph: {}", error.what()));
  }

  Exit write_page(Session& session) {
    if (!is_among(output_extension(page_path_, ".html"), {".html", ".htm"})) {
      throw InputError({page_path_}, "a report is written as .html");
    }
    OutputFile file(page_path_);
    page::Record record = begin_record(session.options());
    page::Sources sources;
    ModelPtr model = load_model(session.options().model, sources.watch(session.options().load));
    read_request(*model, session, record);
    if (request_.suite)
      model = take_suite(model, *request_.suite, request_.tests.roles, session.job());
    // On the command line, the setup file's marks would overrule those of the suite.
    record.command = command_words("report", *options_, [&](const std::string& name) {
      return is_among(name, {"--inputs", "--outputs"}) && !options_->on_command_line(name) &&
             !request_.suite->marks().empty();
    });
    const evidence::Evidence found = evidence::gather(model, request_, session.job());
    sources.add_to(record);

    // The page tells what was found before a limit, so the limits do not hold for its pictures.
    Job layout({.threads = session.job().threads(), .interrupt = session.options().job.interrupt});
    file.write(page_text(found, record, layout));
    file.commit();
    print_report(found.figures, *model, found.graph ? &*found.graph : nullptr,
                 found.report ? &*found.report : nullptr, found.partial, found.known_violations(),
                 found.vacuous, found.stopped, session);
    if (found.something_fails())
      session.tell("a test, a property or a requirement fails; see " + page_path_);
    if (found.stopped) return session.stopped(*found.stopped);
    return found.something_fails() ? Exit::failed : Exit::done;
  }

  void read_request(const Model& model, const Session& session, page::Record& record) {
    Vocabulary vocabulary(model.outline());
    suite_options_.apply_fairness(vocabulary);
    request_.questions = formulas_.questions(vocabulary);
    request_.mutants = !no_mutants_;
    request_.chain.weights = read_named_numbers(weights_path_);
    if (!weights_path_.empty()) record.add_file("Weights", weights_path_);
    if (!suite_path_.empty()) {
      request_.suite = read_suite(suite_path_, origin_of(model));
      require_steps(*request_.suite, suite_path_);
      record.add_file("Suite", suite_path_);
    }
    read_requirements(model, vocabulary, session);
    if (request_.suite) {
      request_.tests.roles =
          marks_.resolve(model.outline(), session, {{suite_path_, &*request_.suite}}).roles;
    }
    const std::filesystem::path requirements = suite_options_.requirements_file(session);
    if (!requirements.empty()) record.add_file("Requirements", requirements);
  }

  const Options* options_ = nullptr;
  std::string page_path_, suite_path_, weights_path_;
  FormulaOptions formulas_;
  bool no_mutants_ = false;
  MarkOptions marks_;
  SuiteOptions suite_options_;
  evidence::Request request_;
};

const bool kReportAdded = add_command<StandardReport>(
    "report", "Give the standard report, or a page with pictures, coverage and mutation scores",
    "trawl report data/kanban.pnml\ntrawl report data/microwave.scxml -o microwave.html");

}  // namespace
}  // namespace trawl
