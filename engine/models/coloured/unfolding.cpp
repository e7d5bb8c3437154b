#include "engine/models/coloured/unfolding.hpp"

#include <algorithm>
#include <utility>

#include "engine/model/plain_net.hpp"
#include "engine/models/coloured/colour_groups.hpp"
#include "engine/models/coloured/stepper.hpp"
#include "engine/models/petri/rules_of_net.hpp"
#include "engine/support/call_meter.hpp"
#include "engine/support/job.hpp"

namespace trawl::coloured {
namespace {

// Past these the attempt costs more than it is likely to save.
struct Budget {
  std::size_t colours, arcs, bindings, tried, bytes, calls;
};
constexpr Budget kForFiniteColours{20'000, 400'000, 400'000, 4'000'000, 16'000'000, 100'000'000};
// These seldom close.
constexpr Budget kForInfiniteColours{2'000, 40'000, 40'000, 400'000, 400'000, 10'000'000};

constexpr std::size_t kEffortOnDemand = 10;

Budget budget_for(const CompiledNet& net, std::size_t effort) {
  const auto finite = [](const CompiledPlace& place) { return place.colours->size.has_value(); };
  const auto [colours, arcs, bindings, tried, bytes, calls] =
      std::ranges::all_of(net.places, finite) ? kForFiniteColours : kForInfiniteColours;
  return {effort * colours, effort * arcs,  effort * bindings,
          effort * tried,   effort * bytes, effort * calls};
}

// Fires every binding on a marking that holds all colours seen so far, in unlimited numbers, until
// no new colour appears. No reachable marking has any other.
class Unfolder {
 public:
  Unfolder(Core& core, const std::vector<std::size_t>& most_colours, std::size_t effort)
      : core_(core),
        net_(core.net),
        budget_(budget_for(net_, effort)),
        most_colours_(most_colours),
        interpreter_(core, Edges::every, 0),
        binder_(core, interpreter_),
        colours_(net_.places.size()),
        marking_(net_.places.size()),
        takers_(net_.places.size()),
        bindings_(net_.transitions.size()),
        stale_(net_.transitions.size(), true) {
    binder_.limit_work(budget_.bindings, budget_.tried);
    for (std::uint32_t i = 0; i < net_.transitions.size(); ++i) {
      for (const std::uint32_t place : net_.transitions[i].reads) takers_[place].push_back(i);
    }
  }

  bool close() {
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      for (const Held& held : core_.pool.at(place, core_.initial[place], room_)) {
        admit(place, held.token);
      }
    }
    for (bool again = true; std::exchange(again, false);) {
      for (std::uint32_t transition = 0; transition < stale_.size(); ++transition) {
        if (!stale_[transition]) continue;
        again = true;
        if (!fire(transition)) return false;
      }
    }
    return within_limits();
  }

  Unfolding build() {
    Unfolding unfolding;
    for (std::uint32_t place = 0; place < colours_.size(); ++place) {
      first_places_.push_back(unfolding.origins.size());
      const Multiset initial = core_.pool.at(place, core_.initial[place], room_);
      for (const Held& held : colours_[place]) {
        const Multiset marked = with_colour(initial, held.token, core_.tokens);
        unfolding.origins.push_back({place, held.token});
        unfolding.net.places.push_back({.name = net_.source.places[place].name,
                                        .tokens = marked.empty() ? 0 : marked.front().count});
      }
    }
    StepTable::Worker steps(core_.steps);
    for (std::uint32_t transition = 0; transition < bindings_.size(); ++transition) {
      for (const BindingId id : bindings_[transition]) {
        const Outcome& outcome = *outcomes_[id];
        unfolding.net.transitions.push_back(unfolded(transition, binder_[id].taken, outcome.given));
        unfolding.steps.push_back(
            intern_step(steps, interpreter_, net_, transition, binder_[id], outcome));
      }
    }
    return unfolding;
  }

 private:
  bool within_limits() {
    WorkingFor::check();
    return !crowded_ && colour_count_ <= budget_.colours && arc_count_ <= budget_.arcs &&
           interpreter_.tokens().bytes_seen() <= budget_.bytes && meter_.calls() <= budget_.calls;
  }

  void admit(std::uint32_t place, TokenId colour) {
    if (holds(marking_[place], {place, colour, 1}, core_.tokens)) return;
    add_tokens(colours_[place], {colour, kMaxCopies}, core_.tokens);
    marking_[place] = colours_[place];
    ++colour_count_;
    crowded_ = crowded_ || colours_[place].size() > most_colours_[place];
    for (const std::uint32_t taker : takers_[place]) stale_[taker] = true;
  }

  bool fire(std::uint32_t transition) {
    if (!within_limits()) return false;
    stale_[transition] = false;
    bindings_[transition].clear();
    binder_.find(transition, marking_, false, bindings_[transition]);
    outcomes_.resize(binder_.size());
    return std::ranges::all_of(bindings_[transition], [&](BindingId id) {
      if (outcomes_[id]) return true;
      const Binding& binding = binder_[id];
      if (binding.fault) return false;
      Outcome outcome = std::move(interpreter_.outcomes(transition, binding.values).front());
      for (const TokenMove& flow : outcome.given) admit(flow.place, flow.colour);
      arc_count_ += 1 + binding.taken.size() + outcome.given.size();
      outcomes_[id] = std::move(outcome);
      return within_limits();
    });
  }

  petri::Net::Transition unfolded(std::uint32_t index, TokenMoves taken, TokenMoves given) {
    const CompiledTransition& coloured = net_.transitions[index];
    petri::Net::Transition transition{.name = net_.source.transitions[index].name,
                                      .priority = -coloured.priority};
    const auto add_flows = [&](TokenMoves flows, petri::ArcKind kind) {
      for (const TokenMove& flow : flows) {
        // A place/transition net resets before the outputs arrive, and a coloured net after.
        if (kind == petri::ArcKind::output && std::ranges::count(coloured.resets, flow.place) > 0) {
          continue;
        }
        const Multiset all = marking_[flow.place];
        const std::uint32_t offset =
            with_colour(all, flow.colour, core_.tokens).data() - all.data();
        transition.arcs.push_back({first_places_[flow.place] + offset, kind, flow.count});
      }
    };
    const auto add_whole = [&](const std::vector<std::uint32_t>& places, petri::ArcKind kind) {
      for (const std::uint32_t place : places) {
        arc_count_ += colours_[place].size();
        if (arc_count_ > budget_.arcs) throw LimitReached(Limit::size, "there are too many arcs");
        for (std::uint32_t offset = 0; offset < colours_[place].size(); ++offset) {
          transition.arcs.push_back({first_places_[place] + offset, kind});
        }
      }
    };
    add_flows(taken, petri::ArcKind::input);
    add_flows(given, petri::ArcKind::output);
    add_whole(coloured.inhibitors, petri::ArcKind::inhibitor);
    add_whole(coloured.resets, petri::ArcKind::reset);
    return transition;
  }

  Core& core_;
  const CompiledNet& net_;
  Budget budget_;
  const std::vector<std::size_t>& most_colours_;
  CallMeter meter_;
  Interpreter interpreter_;
  Binder binder_;
  std::vector<std::vector<Held>> colours_;
  std::vector<Multiset> marking_;  // views of colours_
  std::vector<std::vector<std::uint32_t>> takers_;
  std::vector<std::vector<BindingId>> bindings_;
  std::vector<bool> stale_;
  std::vector<std::optional<Outcome>> outcomes_;  // by binding
  std::vector<std::uint32_t> first_places_;
  std::vector<Held> room_;
  std::size_t colour_count_ = 0, arc_count_ = 0;
  bool crowded_ = false;
};

std::optional<Unfolding> unfold_with(Core& core, const std::vector<std::size_t>& most_colours,
                                     std::size_t effort) {
  if (core.net.time != TimeMode::ignore || core.refusal ||
      (core.net.effects & (ml::kDraws | ml::kAssigns)) != 0 || core.net.uses_drawn_value) {
    return std::nullopt;
  }
  // A binding that fails here may never be enabled, so its fault is for a search to report.
  try {
    Unfolder unfolder(core, most_colours, effort);
    return unfolder.close() ? std::optional(unfolder.build()) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const LimitReached& limit) {
    if (limit.limit() != Limit::size) throw;
    return std::nullopt;
  }
}

}  // namespace

std::optional<Unfolding> unfold(Core& core, const std::vector<std::size_t>& most_colours) {
  return unfold_with(core, most_colours, 1);
}

std::shared_ptr<const PlainNet> as_plain_net(const Core& core, const Unfolding& unfolding,
                                             std::shared_ptr<const petri::Rules> rules) {
  PlainNet plain{.rules = std::move(rules),
                 .groupings = group_by_components(core, unfolding.origins)};
  for (const auto [place, colour] : unfolding.origins) plain.shows.push_back({{place, colour, 1}});
  std::vector<StepId> ids;
  for (const petri::Rule& rule : plain.rules->all) ids.push_back(unfolding.steps[rule.transition]);
  plain.step = [&steps = core.steps, ids = std::move(ids)](std::uint32_t rule) {
    return steps[ids[rule]];
  };
  return std::make_shared<const PlainNet>(std::move(plain));
}

std::shared_ptr<const PlainNet> unfold_to_plain_net(Core& core) {
  const std::optional<Unfolding> unfolding =
      unfold_with(core, std::vector(core.net.places.size(), SIZE_MAX), kEffortOnDemand);
  if (!unfolding) return nullptr;
  // Rules cannot be moved, so make_shared() is of no use.
  std::shared_ptr<const petri::Rules> rules(new petri::Rules(petri::rules_of(unfolding->net)));
  return as_plain_net(core, *unfolding, std::move(rules));
}

}  // namespace trawl::coloured
