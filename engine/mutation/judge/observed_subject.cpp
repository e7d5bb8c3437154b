#include "engine/mutation/judge/observed_subject.hpp"

#include <algorithm>
#include <utility>

#include "engine/support/bytes.hpp"

namespace trawl::mutation {
namespace {

// A belief's key lists the states before any internal steps, sorted. This follows them if the
// answer is over although some state could say more.
constexpr StateId kAnswerIsOver = kNoState;

class ObservedDynamics : public Dynamics {
 public:
  ObservedDynamics(TransitionSystem& system, const Job& job, std::uint64_t most_states)
      : automaton(system, job, most_states) {}

  std::string become(Changes /*changes*/) override {
    return std::string(bytes_of(std::vector{automaton.system().initial()}));
  }

  void expand(StateId /*id*/, std::string_view key, LazyGraph& graph) override {
    const bool was_over = read_belief(key);
    automaton.list_moves(belief_, moves_);
    const auto is_fault = [](const auto& move) { return move.arrow.input == Mutant::kFault; };
    if (std::ranges::any_of(moves_, is_fault)) throw InputError("the mutant's code fails");
    const bool speaks = !moves_.empty() && moves_.back().arrow.is_output();

    if (!was_over) {
      automaton.after_silence(next_ = belief_);
      if (!next_.empty()) graph.add(kNoText, kSilence, speaks ? key_of(next_, true) : key);
      graph.add(kNoText, kHurry, key);
    }
    for (auto move = moves_.begin(); move != moves_.end();) {
      const auto [input, output, target] = move->arrow;
      if (was_over && input == kNoText) break;
      next_.clear();
      for (; move != moves_.end() && move->arrow.input == input && move->arrow.output == output;
           ++move) {
        next_.push_back({move->arrow.target});
      }
      graph.add(input, output, key_of(next_, false));
      if (input == kNoText) continue;
      automaton.after_refusal(next_ = belief_, input, nullptr);
      if (!next_.empty()) graph.add(input, kRefused, key_of(next_, was_over || speaks));
    }
  }

  // A test says that it hurries by naming a state that is not silent, so such a state comes first.
  std::string name(std::string_view key) override {
    read_bytes(key, states_);
    std::erase(states_, kAnswerIsOver);
    const auto busy =
        std::ranges::find_if_not(states_, [&](StateId one) { return automaton.is_silent(one); });
    return automaton.system().state_name(busy != states_.end() ? *busy : states_[0]);
  }

  SuspensionAutomaton automaton;

 protected:
  // Returns whether the answer is over.
  bool read_belief(std::string_view key) {
    read_bytes(key, states_);
    const bool over = std::erase(states_, kAnswerIsOver) != 0;
    belief_.clear();
    for (const StateId state : states_) belief_.push_back({state});
    automaton.after_outputs(belief_, "", nullptr);
    return over;
  }

  Belief belief_;

 private:
  std::string_view key_of(const Belief& belief, bool over) {
    states_.resize(belief.size());
    std::ranges::transform(belief, states_.begin(), &BelievedState::state);
    std::ranges::sort(states_);
    states_.erase(std::unique(states_.begin(), states_.end()), states_.end());
    if (over) states_.push_back(kAnswerIsOver);
    return bytes_of(states_);
  }

  Belief next_;
  std::vector<StateId> states_;
  std::vector<SuspensionAutomaton::VisibleMove> moves_;
};

class ObservedOriginal final : public ObservedDynamics {
 public:
  ObservedOriginal(LazySubject& marked, const Job& job)
      : ObservedDynamics(marked, job, marked.max_pairs()), marked_(marked) {}

  void expand(StateId id, std::string_view key, LazyGraph& graph) override {
    ObservedDynamics::expand(id, key, graph);
    members_ += belief_.size();
    resting.resize(marked_.reference().size());
    for (const BelievedState one : belief_) resting[one.state] = automaton.rests(one.state);
  }
  bool may_differ(StateId /*id*/, std::string_view /*key*/) override { return false; }
  std::size_t data_seen() override { return marked_.reference_bytes(); }
  std::uint64_t members_seen() const override { return members_; }

  std::vector<bool> resting;  // by state, for those of the beliefs that were expanded

 private:
  LazySubject& marked_;
  std::uint64_t members_ = 0;
};

class ObservedMutant final : public ObservedDynamics {
 public:
  ObservedMutant(std::unique_ptr<Mutant> mutant, const ObservedOriginal& original, const Job& job,
                 std::uint64_t most_states)
      : ObservedDynamics(*mutant, job, most_states),
        mutant_(std::move(mutant)),
        original_(original) {}

  std::string become(Changes changes) override {
    mutant_->become(changes);
    automaton.forget();
    return ObservedDynamics::become(changes);
  }

  // Whether a state's answer can end depends on states beyond the belief.
  bool may_differ(StateId /*id*/, std::string_view key) override {
    read_belief(key);
    const auto is_unchanged = [&](BelievedState one) { return mutant_->unchanged(one.state); };
    const auto rests_alike = [&](BelievedState one) {
      return automaton.rests(one.state) == original_.resting[one.state];
    };
    return !std::ranges::all_of(belief_, is_unchanged) ||
           !std::ranges::all_of(belief_, rests_alike);
  }

 private:
  std::unique_ptr<Mutant> mutant_;
  const ObservedOriginal& original_;
};

class ObservedSubject final : public LazySubject {
 public:
  ObservedSubject(std::unique_ptr<LazySubject> marked, Job& job)
      : LazySubject(job), marked_(std::move(marked)) {
    operators_ = marked_->operators();
    reference_.marked = true;
    reference_.drawn = marked_->reference().drawn;
    reference_.inputs = marked_->reference().inputs;
    reference_.outputs = marked_->reference().outputs;
    auto original = std::make_unique<ObservedOriginal>(*marked_, job);
    original_ = original.get();
    explore_original(std::move(original));
  }

  std::uint64_t element(Change change) const override { return marked_->element(change); }
  Description describe(Change change) const override { return marked_->describe(change); }
  ModelPtr build(Changes changes) const override { return marked_->build(changes); }
  ModelPtr timed_model() const override { return marked_->timed_model(); }
  SuspensionAutomaton* automaton() override { return &original_->automaton; }

 private:
  std::unique_ptr<Dynamics> dynamics() const override {
    return std::make_unique<ObservedMutant>(marked_->mutant(), *original_, job_,
                                            marked_->max_pairs());
  }

  std::unique_ptr<LazySubject> marked_;
  ObservedOriginal* original_ = nullptr;
};

}  // namespace

std::unique_ptr<Subject> observed_subject(std::unique_ptr<LazySubject> marked, Job& job) {
  return std::make_unique<ObservedSubject>(std::move(marked), job);
}

}  // namespace trawl::mutation
