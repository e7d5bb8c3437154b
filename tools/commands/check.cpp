#include "engine/logic/check.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include "engine/logic/formula_bytes.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/models/coloured/waiting_tester.hpp"
#include "engine/search/cluster/ranks.hpp"
#include "engine/support/bytes.hpp"
#include "formats/logic/answer_text.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/logic/judgement_text.hpp"
#include "formats/logic/mcc.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/checkpoint_options.hpp"
#include "tools/fairness_options.hpp"
#include "tools/formula_options.hpp"
#include "tools/suite_options.hpp"
#include "tools/traces.hpp"

namespace trawl {
namespace {

Json verdict_json(const Answer& answer) {
  if (answer.holds) return *answer.holds;
  if (!answer.bound) return nullptr;
  const bool whole =
      std::abs(*answer.bound) <= 0x1p53 && std::trunc(*answer.bound) == *answer.bound;
  return whole ? Json(static_cast<std::int64_t>(*answer.bound)) : Json(*answer.bound);
}

Json vacuous_json(const Answer& answer) {
  if (answer.holds != true) return false;
  return answer.unmet_premises ? Json(!answer.unmet_premises->empty()) : Json();
}

Json result_json(const Question& question, const Answer& answer, const TraceView& view) {
  Json result{{"name", question.name},
              {"verdict", verdict_json(answer)},
              {"exact", answer.known() && answer.exact},
              {"vacuous", vacuous_json(answer)},
              {"trace", Json::array()}};
  if (result["vacuous"] == true) result["unmet_premises"] = *answer.unmet_premises;
  if (!answer.method.empty()) result["method"] = answer.method;
  if (answer.trace) add_trace(*answer.trace, view, result);
  if (answer.standstill) add_trace(*answer.standstill, view, result["zeno"] = Json::object());
  return result;
}

// Names the questions for a checkpoint. The digest is of what they mean, since a name from a
// contest file says nothing of its formula.
std::string work_of(const std::vector<Question>& questions) {
  ByteWriter out;
  std::string names;
  for (const Question& question : questions) {
    names += (names.empty() ? "" : "; ") + question.name;
    out.number(question.formula.nodes().size());
    for (const Formula::Node& node : question.formula.nodes()) write_node(node, out);
  }
  return fmt::format("check {:.200} ({:016x})", names,
                     XXH3_64bits(out.bytes.data(), out.bytes.size()));
}

class Check final : public Command {
 public:
  void declare(Options& options) override {
    options.flag("--deadlock", deadlock_, "Holds if no reachable state is dead");
    formulas_.declare(options);
    options.add("--bound", bounds_, "Find the greatest value of a sum, such as 'p + q'");
    options.input("--mcc", contest_files_, "A formula file of the Model Checking Contest");
    options.output("-o,--output", suite_path_, "Save the traces as a suite");
    requirements_.declare_requirements_file(options);
    options.standing_only_if([this] { return asks_nothing_else(); }, {"--requirements"});
    fairness_.declare(options);
    options.declare_watch();
    options.declare_engine();
    checkpoint_.declare(options);
  }

  bool distributes() const override { return true; }

  Exit run(Session& session) override {
    const ModelPtr model = session.load_model();
    Vocabulary vocabulary(model->outline());
    fairness_.apply(vocabulary);
    std::vector<Question> questions = own_questions(vocabulary);
    const std::size_t own = questions.size();
    for (const std::string& file : contest_files_) {
      std::ranges::move(read_mcc_formulas(file, vocabulary), std::back_inserter(questions));
    }
    const std::size_t asked = questions.size();
    // The contest's lines show no trace.
    for (Question& question : std::span(questions).subspan(own))
      question.formula.wants_trace = session.options().json || !suite_path_.empty();
    add_questions(requirements_.requirements_to_check(asks_nothing_else(), vocabulary, session),
                  questions);
    if (questions.empty() && asks_nothing_else()) {
      throw InputError(
          "nothing to check: give --deadlock, --ctl, --ltl, --bound, --mcc or --requirements");
    }
    SuiteOrigin origin = origin_of(model, {}, session);
    origin.start_vertex.clear();
    const bool writes = !suite_path_.empty() && session.ranks().leads();
    const auto suite = writes ? open_suite(suite_path_, origin) : nullptr;
    const auto archive = open_checkpoint(*model, questions, session);
    const Answers answers = check(model, questions, session.job(), &session.ranks(), archive.get());

    Json json{{"results", Json::array()}, {"complete", !answers.stopped}};
    const std::string within = model->is_restricted() ? model->outline().restrictions.text() : "";
    if (!within.empty()) json["within"] = within;
    if (vocabulary.fairness()) json["fairness"] = fairness_.text();
    if (coloured::has_waiting_tester(*uncut(model)))
      json["timing"] = "time may pass while an input is enabled";
    const TraceView view = session.trace_view(*model);
    std::string text;
    bool failed = false;
    for (std::size_t i = 0; i < asked; ++i) {
      const Answer& answer = answers.list[i];
      failed |= i < own && answer.holds == false;
      if (suite && answer.trace)
        add_as_test(questions[i].name, *answer.trace, model->outline().start, *suite);
      if (session.options().json)
        json["results"].push_back(result_json(questions[i], answer, view));
      text += i < own ? answer_text(questions[i], answer, view, within)
                      : contest_line(questions[i], answer);
    }
    const std::vector<Judgement> judgements =
        judgements_of(std::span(questions).subspan(asked), std::span(answers.list).subspan(asked));
    for (const Judgement& one : judgements) {
      failed |= one.status() == Status::violated;
      if (suite && one.answer.trace)
        add_as_test(one.id, *one.answer.trace, model->outline().start, *suite);
      json["results"].emplace_back(result_json({one.id}, one.answer, view))["status"] =
          name_of(one.status());
      text += judgement_text(one, view, within);
    }
    if (!judgements.empty()) text += summary_of(judgements, within);
    const auto was_searched = [](const Answer& answer) { return answer.known() || !answer.exact; };
    if (suite && (std::ranges::all_of(answers.list, was_searched) ||
                  (answers.stopped && answers.stopped->limit() == Limit::guess))) {
      suite->commit();
    }
    session.print(json, text);
    if (answers.stopped) return session.stopped(*answers.stopped);
    return failed ? Exit::failed : Exit::done;
  }

 private:
  bool asks_nothing_else() const {
    return !deadlock_ && formulas_.empty() && bounds_.empty() && contest_files_.empty();
  }

  std::unique_ptr<Archive> open_checkpoint(const Model& model,
                                           const std::vector<Question>& questions,
                                           Session& session) const {
    for (const Question& question : questions) {
      if (!checkpoint_.wanted() || !needs_graph(model, question.formula)) continue;
      throw InputError(fmt::format(
          "'{:.200}' needs the whole graph, which is built in one go: ask it without --checkpoint",
          question.name));
    }
    return checkpoint_.open(session, model, work_of(questions), CheckpointOptions::Saved::results);
  }

  std::vector<Question> own_questions(Vocabulary& vocabulary) const {
    std::vector<Question> questions = formulas_.questions(vocabulary);
    if (deadlock_) questions.insert(questions.begin(), deadlock_question());
    for (const std::string& sum : bounds_)
      questions.push_back(read_question(fmt::format("max({})", sum), vocabulary));
    return questions;
  }

  bool deadlock_ = false;
  FormulaOptions formulas_;
  std::vector<std::string> bounds_, contest_files_;
  std::string suite_path_;
  SuiteOptions requirements_;
  FairnessOptions fairness_;
  CheckpointOptions checkpoint_;
};

const bool kCheckAdded =
    add_command<Check>("check", "Check for deadlocks, bounds, and CTL or LTL formulas, with traces",
                       "trawl check data/kanban.pnml --deadlock --ctl 'AG EF initial'");

}  // namespace
}  // namespace trawl
