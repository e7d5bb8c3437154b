#include "engine/simulation/walked_run.hpp"

#include <algorithm>
#include <utility>

#include "engine/graph/starts.hpp"
#include "engine/logic/conditions.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/timing.hpp"
#include "engine/model/value_syntax.hpp"
#include "engine/search/step_chooser.hpp"

namespace trawl::simulation {
namespace {

class WalkedRun final : public RandomRun {
 public:
  explicit WalkedRun(ModelPtr model)
      : whole_(uncut(model)),
        listed_(markov::listed_chain_of(*whole_)),
        has_entry_(has_entry(*model)),
        clock_part_(model->outline().has_places() ? clock_of(model->outline()) : std::nullopt),
        walker_(std::move(model), Edges::sampled),
        chooser_(outline(), {}) {
    if (whole_->waiting_time() || has_timers(outline())) {
      first_clock_ = clock_part_ ? Clock::time : Clock::unknown;
    } else if (listed_ != nullptr) {
      first_clock_ = listed_->kind_is_open ? Clock::unknown
                     : listed_->continuous ? Clock::time
                                           : Clock::steps;
    } else {
      first_clock_ = clock_of_first_steps();
    }
    clock_ = first_clock_;
  }

  Clock clock() const override { return clock_; }

  void restart(std::uint64_t seed) override {
    random_ = Random(seed);
    walker_.reset();
    next_.reset();
    if (has_entry_ && next_time() != kNoStep) take();
    now_ = 0;
    clock_ = first_clock_;
  }

  double next_time() override {
    if (next_) return *next_;
    walker_.reseed(random_.bits());
    edge_ = chooser_.choose(walker_, random_);
    if (!edge_) {
      if (standstill() != Standstill::cut && may_lack_steps(model(), walker_.state()))
        throw rests_on_guess(outline(), "whether the run can go on");
      return next_.emplace(kNoStep);
    }
    if (clock_part_) return next_.emplace(time_in(walker_.edges().state(*edge_)));
    const StepChooser::Pace pace = chooser_.pace();
    const bool fits = clock_ == Clock::time ? !pace.lacks_odds : !pace.rate;
    if (!fits) clock_ = Clock::unknown;
    if (clock_ != Clock::time) return next_.emplace(now_ + 1);
    return next_.emplace(now_ + (pace.rate ? waiting_at(*pace.rate, random_.fraction()) : 0));
  }

  Standstill standstill() override {
    if (walker_.edges().size() != 0) return Standstill::no_weight;
    return walker_.edges().cuts.empty() ? Standstill::deadlock : Standstill::cut;
  }

  bool only_loops() override {
    const Successors& edges = walker_.edges();
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      if (!std::ranges::equal(edges.state(edge), walker_.state())) return false;
    }
    return !walker_.has_drawn() && !may_lack_steps(model(), walker_.state());
  }

  void take() override {
    last_id_ = walker_.edges().labels()[edge_.value()];
    if (last_model_ != walker_.model()) last_model_ = walker_.model();
    last_.reset();
    walker_.take(edge_.value());
    next_.reset();
  }

  std::string state_name() override { return model().state_name(walker_.state()); }
  Step last_step() override { return last(); }
  std::span<const std::uint32_t> last_transitions() override { return last().transitions; }

  Gauge gauge(const Quantity& quantity) override {
    return condition({.op = Formula::Op::bound, .sum = {{{1, quantity}}}});
  }

  Gauge condition(const Formula::Node& atom) override {
    const auto probe = std::make_shared<Probe>();
    probe->formula.add(atom);
    fit(*probe);
    return [this, probe] { return read(*probe); };
  }

  // A listed chain's state is its number, and its step the number of its edge.
  std::vector<GaugedReward> own_rewards() override {
    std::vector<GaugedReward> all;
    if (listed_ == nullptr) return all;
    for (const markov::ListedChain::Rewards& rewards : listed_->rewards) {
      std::vector<GaugedReward::Term>& terms = all.emplace_back(GaugedReward{rewards.name}).terms;
      if (std::ranges::any_of(rewards.of_state, [](double rate) { return rate != 0; }))
        terms.push_back({[this, &rewards] { return rewards.of_state[walker_.state().back()]; }});
      if (!rewards.of_edge.empty())
        terms.push_back({[] { return 1; }, [this, &rewards] { return rewards.of_edge[last_id_]; }});
    }
    return all;
  }

 private:
  // One atom, compiled for the model that the walker had when it was last read.
  struct Probe {
    Formula formula;
    ModelPtr model;
    std::optional<Conditions> conditions;
  };

  const Model& model() const { return *walker_.model(); }
  const Outline& outline() const { return model().outline(); }

  // Only its steps tell whether a model has rates.
  Clock clock_of_first_steps() {
    constexpr int kSteps = 100;
    try {
      for (int step = 0; step < kSteps; ++step) {
        const std::optional<std::size_t> edge = chooser_.choose(walker_, random_);
        if (chooser_.pace().rate) return Clock::time;
        if (!edge) break;
        walker_.take(*edge);
      }
    } catch (const InputError&) {  // a run that comes there reports it
    }
    return Clock::steps;
  }

  const Step& last() { return last_ ? *last_ : last_.emplace(last_model_->step(last_id_)); }

  double time_in(StateView state) {
    held_.clear();
    model().contents(state, held_);
    const auto clock = std::ranges::find(held_, clock_part_, &Holding::part);
    return number_in(model().value_text(clock->value)).value();
  }

  Conditions& fit(Probe& probe) {
    if (probe.model == walker_.model()) return probe.conditions.value();
    const Formula::NodeId root = probe.formula.root();
    probe.conditions.reset();
    probe.model = walker_.model();
    return probe.conditions.emplace(*probe.model, probe.formula, std::span(&root, 1));
  }

  double read(Probe& probe) {
    const Formula::NodeId root = probe.formula.root();
    const Formula::Op op = probe.formula[root].op;
    const bool needs_edges = op == Formula::Op::enabled || op == Formula::Op::cut;
    if (needs_edges) next_time();
    Conditions& conditions = fit(probe);
    conditions.clear();
    conditions.add_state(walker_.state(), false);
    if (needs_edges) {
      const Successors& edges = walker_.edges();
      const auto step_of = [&](StepId id) { return model().step(id); };
      for (const Word label : std::span(edges.labels(), edges.size()))
        conditions.add_edge(label, step_of);
      for (const Cut& cut : edges.cuts)
        conditions.add_edge(cut.label, step_of), conditions.mark_cut();
    }
    conditions.evaluate();
    return conditions.values(root)[0];
  }

  ModelPtr whole_;
  const markov::ListedChain* listed_;
  bool has_entry_;
  std::optional<std::uint32_t> clock_part_;
  Walker walker_;
  StepChooser chooser_;
  Random random_{1};
  // A run may come to steps that do not fit the clock with which it began.
  Clock first_clock_ = Clock::steps, clock_ = Clock::steps;
  std::optional<double> next_;
  std::optional<std::size_t> edge_;
  std::vector<Holding> held_;

  ModelPtr last_model_;
  StepId last_id_ = 0;
  std::optional<Step> last_;
};

}  // namespace

std::unique_ptr<RandomRun> make_walked_run(ModelPtr model) {
  return std::make_unique<WalkedRun>(std::move(model));
}

std::unique_ptr<RandomRun> make_run(const ModelPtr& model, const RunOptions& options) {
  std::unique_ptr<RandomRun> own = model->run(options);
  return own ? std::move(own) : make_walked_run(model);
}

}  // namespace trawl::simulation
