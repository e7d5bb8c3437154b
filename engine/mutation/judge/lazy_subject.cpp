#include "engine/mutation/judge/lazy_subject.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "engine/graph/path_search.hpp"
#include "engine/model/not_explorable.hpp"
#include "engine/search/explore.hpp"
#include "engine/support/memory.hpp"

namespace trawl::mutation {
namespace {

constexpr std::uint64_t kReferenceStates = 1'000'000, kFewestPairs = 100'000, kPairsPerState = 10;
constexpr std::size_t kReferenceBytes = std::size_t{512} << 20;
constexpr std::size_t kMutantBytes = std::size_t{128} << 20;

class LazyMutant final : public Mutant {
 public:
  LazyMutant(const Reference& reference, std::unique_ptr<Dynamics> dynamics)
      : Mutant(reference),
        dynamics_(std::move(dynamics)),
        own_(LazyGraph::Order::by_input, &reference) {}

  void become(Changes changes) override {
    likeness_.assign(reference_.size(), Likeness::unknown);
    own_.forget();
    data_before_ = dynamics_->data_seen();
    try {
      initial_ = own_.state_of(dynamics_->become(changes));
      stillborn_ = false;
    } catch (const InputError&) {
      initial_ = reference_.size();
      stillborn_ = true;
    }
  }

  StateId initial() override { return initial_; }
  bool starts_otherwise() const override {
    return !stillborn_ && dynamics_->start_output() != reference_.start_output;
  }

  Arrows arrows(StateId state) override {
    if (unchanged(state)) return reference_.arrows(state);
    if (stillborn_) return {&kFaultArrow, 1};
    return own_.expand(state, [&] { find_arrows(state); });
  }

  Arrows arrows_for(StateId state, TextId input) override {
    const Arrows all = arrows(state);
    return !all.empty() && all[0] == kFaultArrow ? all : with_input(all, input);
  }

  std::string state_name(StateId state) override {
    return stillborn_ ? "" : dynamics_->name(own_.key_of(state));
  }

 private:
  // The target is never followed.
  static constexpr Arrow kFaultArrow{kFault, kFault, 0};

  bool may_differ(StateId state) override try {
    return !reference_.is_expanded(state) || dynamics_->may_differ(state, reference_.key_of(state));
  } catch (const InputError&) {
    return true;
  }

  void find_arrows(StateId state) try {
    const std::size_t data = dynamics_->data_seen() - data_before_;
    if (own_.key_bytes() + own_.arrow_count() * sizeof(Arrow) + data >
        kMutantBytes + 2 * reference_.key_bytes()) {
      throw LimitReached(Limit::size, "the mutant's states take too much memory");
    }
    const std::string_view key = own_.key_of(state);
    const std::vector<TextId>* changed =
        reference_.is_expanded(state) ? dynamics_->expand_changed(key, own_) : nullptr;
    if (changed == nullptr) return dynamics_->expand(state, key, own_);
    for (const Arrow& arrow : reference_.arrows(state)) {
      if (!std::ranges::binary_search(*changed, arrow.input)) own_.add(arrow);
    }
  } catch (const InputError&) {
    own_.start_again();
    own_.add(kFaultArrow);
  }

  std::unique_ptr<Dynamics> dynamics_;
  LazyGraph own_;
  StateId initial_ = 0;
  bool stillborn_ = false;  // it fails before its first state
  std::size_t data_before_ = 0;
};

}  // namespace

std::size_t LazySubject::reference_bytes() const {
  return reference_.key_bytes() + reference_.arrow_count() * sizeof(Arrow) + original_->data_seen();
}

std::unique_ptr<Mutant> LazySubject::mutant() const {
  return std::make_unique<LazyMutant>(reference_, dynamics());
}

Arrows LazySubject::arrows(StateId state) {
  return reference_.expand(state,
                           [&] { original_->expand(state, reference_.key_of(state), reference_); });
}

// A plain search tells many times faster.
bool LazySubject::may_fit() const try {
  Job probe({.threads = job_.threads(), .max_states = kReferenceStates}, Job::SharingMemory{});
  const std::optional<LimitReached> stopped = trawl::explore(build({}), probe).stopped;
  return !stopped || stopped->limit() == Limit::memory || stopped->limit() == Limit::guess;
} catch (const NotExplorable&) {
  return false;
}

void LazySubject::explore_original(std::unique_ptr<Dynamics> original) {
  original_ = std::move(original);
  reference_.state_of(original_->become({}));
  reference_.start_output = original_->start_output();
  const bool limited = job_.max_states() != std::numeric_limits<std::uint64_t>::max();
  PathSearch<bool> search;
  StateId next = 0;
  bool fits = false;
  const auto has_room = [&] {
    if (limited) return reference_.size() <= job_.max_states();
    // Of a part, no search looks at more than this.
    if (!fits && std::max<std::uint64_t>(next, original_->members_seen()) >= kFewestPairs) {
      fits = may_fit();
      if (!fits) return false;
    }
    return reference_.size() <= kReferenceStates && reference_bytes() <= kReferenceBytes;
  };
  for (search.start(reference_.initial); search.advance() && has_room(); ++next) {
    job_.check();
    job_.show_progress("states", next);
    try {
      for (const Arrow& arrow : arrows(search.current().state)) search.reach({}, arrow.target);
    } catch (const LimitReached& limit) {
      // No test need come to the state that is too large.
      if (limit.limit() != Limit::size || next == 0) throw;
      break;
    }
  }
  reference_.whole = next == reference_.size();
  max_pairs_ = limited                         ? job_.max_states()
               : reference_.whole              ? std::max(kFewestPairs, kPairsPerState * next)
               : original_->members_seen() > 0 ? std::min(kFewestPairs, kPairsPerState * next)
                                               : kFewestPairs;
}

}  // namespace trawl::mutation
