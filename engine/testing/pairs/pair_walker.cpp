#include "engine/testing/pairs/pair_walker.hpp"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "engine/support/shorten.hpp"
#include "engine/symbolic/walks/random_walks.hpp"

namespace trawl {

PairWalker::PairWalker(const ModelPtr& model, const PairTerms& terms, const OpenPairs& open,
                       const TestOptions& options, Job& job)
    : terms_(terms),
      open_(open),
      options_(options),
      job_(job),
      game_(std::make_shared<ElementGame>(model, terms, job.seed())),
      way_out_(model, options, job),
      random_(job.seed()),
      progress_(open.rows()),
      beginners_(open.rows().width()),
      aims_(open.rows().width()) {}

std::optional<PairTest> PairWalker::find_test(const Choices& beginning, std::uint64_t patience,
                                              Work until) {
  constexpr std::size_t kSpareSteps = 16;
  patience_ = patience;
  until_ = until;
  std::ranges::fill(beginners_, 0);
  for (Element element = 0; element < terms_.count(); ++element) {
    if (open_.begun_by(element) != 0) insert(beginners_, {&element, 1});
  }
  std::optional<PairTest> best = finished(walk(beginning, true, options_.max_length));
  if (!best || best->gain < open_.count()) {
    // In a cycle this way would go back after each new element.
    const std::uint64_t longest = std::min<std::uint64_t>(
        options_.max_length, 2 * std::max(run_.size(), beginning.size()) + kSpareSteps);
    std::optional<PairTest> eager = finished(walk(beginning, false, longest));
    if (eager && (!best || std::pair(eager->gain, best->run.size()) >
                               std::pair(best->gain, eager->run.size())))
      best = std::move(eager);
  }
  if (best && options_.ending == Ending::anywhere && !options_.roles.marked())
    drop_idle_steps(*best);
  return best;
}

Meetings PairWalker::meetings_of(const Choices& run) {
  Meetings meetings(terms_.count());
  game_->begin_test();
  meetings.add(game_->met());
  for (const std::uint32_t choice : run) {
    job_.check();
    game_->make(game_->moves()[choice]);
    meetings.add(game_->met());
  }
  work_ += terms_.count() * aims_.size();
  return meetings;
}

Choices PairWalker::walk(const Choices& beginning, bool in_rounds, std::uint64_t max_length) {
  game_->begin_test();
  progress_.restart();
  progress_.meet(game_->met());
  run_.clear();
  useful_ = game_->moves().empty() ? 0 : 1;  // a test with no step checks nothing
  for (const std::uint32_t choice : beginning) take(choice);
  for (Aim aim = in_rounds ? Aim::begin : Aim::either; run_.size() < max_length;) {
    choose_aims(aim);
    if (count_of(aims_) != 0 && (step_towards_aims(aim) || search_for_aims())) continue;
    if (aim == Aim::either) break;
    aim = aim == Aim::begin ? Aim::complete : Aim::either;
  }
  Choices run = run_;
  run.resize(std::min<std::uint64_t>(useful_, max_length));
  return run;
}

void PairWalker::take(std::uint32_t choice) {
  job_.check();
  game_->make(game_->moves()[choice]);
  run_.push_back(choice);
  if (progress_.meet(game_->met())) useful_ = run_.size();
}

void PairWalker::choose_aims(Aim aim) {
  for (std::size_t i = 0; i < aims_.size(); ++i) {
    aims_[i] = (aim != Aim::complete ? beginners_[i] & ~progress_.seen()[i] : 0) |
               (aim != Aim::begin ? progress_.wanted()[i] : 0);
  }
  work_ += aims_.size();
}

// An element that begins many open pairs should come early, and one that completes many late.
bool PairWalker::step_towards_aims(Aim aim) {
  using Merit = std::tuple<std::size_t, std::int64_t, std::uint64_t>;
  std::optional<std::pair<Merit, std::uint32_t>> best;
  for (std::uint32_t choice = 0; choice < game_->moves().size(); ++choice) {
    std::size_t aims = 0, completed = 0;
    std::int64_t lead = 0;
    for (const Element element : game_->ahead(choice)) {
      if (!has(aims_, element)) continue;
      ++aims;
      completed += has(progress_.wanted(), element) && aim != Aim::begin ? 1 : 0;
      lead += std::int64_t{open_.begun_by(element)} - open_.ended_by(element);
    }
    if (aims == 0) continue;
    const std::pair candidate(Merit(completed, lead, random_.bits()), choice);
    best = std::max(best.value_or(candidate), candidate);
  }
  if (best) take(best->second);
  return best.has_value();
}

bool PairWalker::search_for_aims() {
  if (game_->moves().empty() || work() >= until_) return false;
  game_->aim_from_here(aims_);
  const Work before = game_->work();
  game_->restart();
  const Work for_step = game_->work() - before;
  Formula condition;
  condition.constant(true);
  RandomWalks walks(game_, {&condition, 1}, random_.bits());
  walks.walk_for(patience_ * for_step, job_);
  RandomWalks::Run way;
  if (walks.best(0).score == 0) way = shorter_run(*game_, walks.best(0).run, 0, 0, job_);
  game_->restart();
  for (const Game::Move move : way)
    take(std::ranges::find(game_->moves(), move) - game_->moves().begin());
  return !way.empty();
}

// A run that cannot end as the user asks is cut ever shorter.
std::optional<PairTest> PairWalker::finished(Choices run) {
  for (std::size_t cut = 1;; cut *= 2) {
    if (Choices whole = run; way_out_.lead(whole) && whole.size() <= options_.max_length) {
      Meetings meetings = meetings_of(whole);
      const std::uint64_t gain = open_.count_in(meetings);
      if (gain == 0) return std::nullopt;
      return PairTest{std::move(whole), std::move(meetings), gain};
    }
    if (run.size() <= 1) return std::nullopt;
    run.resize(run.size() - std::min(cut, run.size() / 2));
  }
}

// A walk also begins pairs that it never completes.
void PairWalker::drop_idle_steps(PairTest& test) {
  constexpr std::size_t kMostTries = 256, kMostSteps = 4096;
  RandomWalks::Run moves;
  game_->begin_test();
  for (const std::uint32_t choice : test.run)
    game_->make(moves.emplace_back(game_->moves()[choice]));
  const auto replay = [&](const std::vector<bool>& dropped) -> std::optional<StepKinds> {
    if (work() >= until_) return std::nullopt;
    Choices run;
    RandomWalks::Run kept;
    game_->begin_test();
    for (std::size_t at = 0; at < moves.size(); ++at) {
      job_.check();
      const auto move = std::ranges::find(game_->moves(), moves[at]);
      if (dropped[at] || move == game_->moves().end()) continue;
      run.push_back(move - game_->moves().begin());
      game_->make(kept.emplace_back(moves[at]));
    }
    Meetings meetings = meetings_of(run);
    const std::uint64_t gain = open_.count_in(meetings);
    if (run.empty() || gain < test.gain) return std::nullopt;
    test = {std::move(run), std::move(meetings), gain};
    return moves = kept;
  };
  shorten(moves, kMostTries, kMostSteps, replay);
}

}  // namespace trawl
