#include "engine/logic/guessed_answers.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "engine/logic/partial_model.hpp"
#include "engine/model/guesses.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

Formula negated(Formula formula) {
  formula.negation(formula.root());
  return formula;
}

Formula claim_of(const Formula& question, const Answer& answer) {
  if (answer.holds) return *answer.holds ? question : negated(question);
  Formula claim;
  const auto passes =
      claim.compare(question[question.root()].sum, Relation::greater, {.constant = *answer.bound});
  claim.globally(Paths::all, claim.negation(passes));
  return claim;
}

Formula cut_of(const Outline& outline, bool with_withheld) {
  std::vector<std::uint32_t> parts;
  for (const Guess& guess : outline.guesses) {
    if (with_withheld || guess.kind != Guess::Kind::withheld)
      parts.insert(parts.end(), guess.parts.begin(), guess.parts.end());
  }
  sort_unique(parts);
  Sum active;
  for (const std::uint32_t part : parts) active.terms.push_back({.quantity = {.part = part}});
  Formula cut;
  cut.compare(active, Relation::greater, {});
  return cut;
}

bool denies_deadlock(const Formula& claim) {
  const auto same = [](const Formula::Node& a, const Formula::Node& b) {
    return a.op == b.op && a.operands == b.operands;
  };
  return std::ranges::equal(claim.nodes(), deadlock_question().formula.nodes(), same);
}

Formula always_takes_one_of(const std::vector<std::string>& inputs) {
  Formula formula;
  std::vector<Formula::NodeId> taken;
  taken.reserve(inputs.size());
  for (const std::string& input : inputs)
    taken.push_back(formula.add({.op = Formula::Op::enabled, .text = input}));
  formula.globally(Paths::all, formula.any_of(taken));
  return formula;
}

class GuessAudit {
 public:
  GuessAudit(const ModelPtr& model, Answers& answers, Job& job, Ranks* ranks)
      : model_(model), answers_(answers), job_(job), ranks_(ranks) {}

  void run(const std::vector<Question>& questions) {
    for (std::size_t i = 0; i < questions.size(); ++i) {
      if (!answers_.list[i].known()) continue;
      Formula formula = claim_of(questions[i].formula, answers_.list[i]);
      if (surely(formula, cut_of(model_->outline(), true)))
        doubtful_.push_back({{questions[i].name, std::move(formula)}, &answers_.list[i]});
    }
    accept_sure_claims();
    if (!doubtful_.empty()) try_withheld_events();
    while (!doubtful_.empty()) withdraw(doubtful_.size() - 1);
  }

 private:
  struct Claim {
    Question question;
    Answer* answer;
  };

  // Asks for each doubtful claim whether it is sure. A script may fail on an input that the user
  // never meant, which proves nothing.
  std::vector<Answer> ask(const ModelPtr& model, std::vector<Question> questions,
                          bool with_withheld = false) try {
    if (with_withheld || samples_inputs(model->outline())) {
      const Formula cut = cut_of(model->outline(), with_withheld);
      for (Question& one : questions) one.formula = surely(one.formula, cut).value_or(one.formula);
    }
    Answers found = check_as_given(model, questions, job_, ranks_);
    if (found.stopped && !answers_.stopped &&
        (found.stopped->limit() == Limit::interrupt || found.stopped->limit() == Limit::time)) {
      answers_.stopped = found.stopped;
    }
    return std::move(found.list);
  } catch (const InputError&) {
    return std::vector<Answer>(questions.size());
  }

  std::vector<Question> doubtful_questions() const {
    std::vector<Question> questions;
    questions.reserve(doubtful_.size());
    for (const Claim& claim : doubtful_) questions.push_back(claim.question);
    return questions;
  }

  void accept_sure_claims() {
    if (doubtful_.empty()) return;
    std::vector<Answer> found = ask(model_, doubtful_questions(), /*with_withheld=*/true);
    for (std::size_t i = found.size(); i-- > 0;) {
      if (found[i].holds != true) continue;
      // The first trace may end in a state that is dead only for the data that was tried.
      Answer& answer = *doubtful_[i].answer;
      if (samples_inputs(model_->outline()) && answer.holds && answer.trace && found[i].trace)
        answer.trace = std::move(found[i].trace);
      doubtful_.erase(doubtful_.begin() + i);
    }
  }

  // Leaves in doubt what it has no way to try.
  void try_withheld_events() {
    constexpr std::size_t kMostToCombine = 8;
    const ModelPtr widest = with_withheld_events(*model_);
    if (!widest) return;
    withdraw_unless_sure(widest);
    std::erase_if(doubtful_, [&](const Claim& claim) { return needs_no_subsets(claim, widest); });
    const std::vector<std::string> events = withheld_events(model_->outline());
    if (events.size() > kMostToCombine) return;
    if (samples_inputs(model_->outline())) withdraw_unless_sure(model_);
    for (unsigned subset = 1; subset + 1 < 1U << events.size() && !doubtful_.empty(); ++subset) {
      std::vector<std::string> some;
      for (std::size_t bit = 0; bit < events.size(); ++bit) {
        if ((subset >> bit & 1) != 0) some.push_back(events[bit]);
      }
      withdraw_unless_sure(model_->with_inputs(some));
    }
    doubtful_.clear();
  }

  // No subset has a deadlock if every state takes an input that all subsets have.
  bool needs_no_subsets(const Claim& claim, const ModelPtr& widest) {
    if (survives_more_edges(negated(claim.question.formula))) return true;
    if (!denies_deadlock(claim.question.formula)) return false;
    const Question stronger{claim.question.name, always_takes_one_of(model_->outline().inputs)};
    return ask(widest, {stronger})[0].holds == true;
  }

  void withdraw_unless_sure(const ModelPtr& model) {
    if (doubtful_.empty()) return;
    const std::vector<Answer> found = ask(model, doubtful_questions());
    for (std::size_t i = found.size(); i-- > 0;) {
      if (found[i].holds != true) withdraw(i);
    }
  }

  void withdraw(std::size_t claim) {
    *doubtful_[claim].answer = {};
    doubtful_.erase(doubtful_.begin() + claim);
    if (!answers_.stopped) answers_.stopped = rests_on_guess(model_->outline(), "the answer");
  }

  const ModelPtr& model_;
  Answers& answers_;
  Job& job_;
  Ranks* ranks_;
  std::vector<Claim> doubtful_;
};

}  // namespace

void withdraw_guessed_answers(const ModelPtr& model, const std::vector<Question>& questions,
                              Answers& answers, Job& job, Ranks* ranks) {
  if (model->has_guesses()) GuessAudit(model, answers, job, ranks).run(questions);
}

}  // namespace trawl
