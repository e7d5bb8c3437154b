#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <optional>

#include <fmt/core.h>

#include "engine/models/petri/rules_of_net.hpp"
#include "engine/mutation/operators/catalogue.hpp"
#include "engine/mutation/operators/kinds.hpp"
#include "engine/support/bytes.hpp"

namespace trawl::mutation {
namespace {

struct PetriEdit {
  Description description;
  std::optional<std::uint32_t> transition;  // none if it changes a marking
  std::function<void(petri::Net&)> apply;   // none if it omits the transition
};

class PetriSubject final : public Catalogued<PetriEdit> {
 public:
  PetriSubject(petri::Net drawn, const Roles& roles, Job& job);

  ModelPtr build(Changes changes) const override {
    petri::Net built = net;
    std::vector<std::uint32_t> omitted;
    for (const Change& change : changes) {
      const PetriEdit edit = edit_of(change);
      edit.apply ? edit.apply(built) : omitted.push_back(*edit.transition);
    }
    std::ranges::sort(omitted, std::greater());
    for (const std::uint32_t t : omitted) built.transitions.erase(built.transitions.begin() + t);
    return petri::make_model(std::move(built));
  }

  void add_for(std::uint32_t t, const std::string& what, std::function<void(petri::Net&)> apply) {
    add(t, {{fmt::format("{}: {}", net.transitions[t].name, what)}, t, std::move(apply)});
  }

  // Calls visit(transition, arc's position, arc, its name).
  template <class Visit>
  void for_each_arc(const Visit& visit) const {
    constexpr std::array kKinds{"arc from", "arc to", "read arc from", "inhibitor arc from",
                                "reset arc of"};
    for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
      for (std::size_t at = 0; const petri::Net::Arc& arc : net.transitions[t].arcs) {
        visit(t, at++, arc,
              fmt::format("the {} {}", kKinds[static_cast<int>(arc.kind)],
                          net.places[arc.place].name));
      }
    }
  }

  const petri::Net net;

 private:
  std::unique_ptr<Dynamics> dynamics() const override;
};

// A state is each place's tokens: in one byte if all fit that, and else in four.
class PetriDynamics final : public Dynamics {
 public:
  explicit PetriDynamics(const PetriSubject& subject) : subject_(subject), net_(subject.net) {
    for (std::uint32_t t = 0; t < net_.transitions.size(); ++t) original_.push_back(firing_of(t));
    firings_ = original_;
  }

  std::string become(Changes changes) override {
    for (const std::uint32_t t : changed_) {
      net_.transitions[t] = subject_.net.transitions[t];
      firings_[t] = original_[t];
    }
    changed_.clear();
    for (std::size_t place = 0; place < net_.places.size(); ++place) {
      net_.places[place].tokens = subject_.net.places[place].tokens;
    }
    for (const Change& change : changes) {
      const PetriEdit edit = subject_.edit_of(change);
      if (edit.apply) edit.apply(net_);
      if (!edit.transition) continue;
      changed_.push_back(*edit.transition);
      firings_[*edit.transition] =
          edit.apply ? firing_of(*edit.transition) : Firing{.omitted = true};
    }
    marking_.clear();
    for (const petri::Net::Place& place : net_.places)
      marking_.push_back(narrow(place.tokens, place));
    encode_marking();
    return target_;
  }

  void expand(StateId /*id*/, std::string_view state, LazyGraph& graph) override {
    enabled_.clear();
    for (const Firing& firing : firings_) {
      if (!is_enabled(firing, state)) continue;
      if (!enabled_.empty() && firing.rule.priority < enabled_[0]->rule.priority) continue;
      if (!enabled_.empty() && firing.rule.priority > enabled_[0]->rule.priority) enabled_.clear();
      enabled_.push_back(&firing);
    }
    for (const Firing* firing : enabled_) {
      if (!fire_in_bytes(firing->rule, state)) fire(firing->rule, state);
      graph.add(firing->label.input, firing->label.output, target_);
    }
  }

  bool may_differ(StateId /*id*/, std::string_view state) override {
    return std::ranges::any_of(changed_, [&](std::uint32_t t) {
      return is_enabled(original_[t], state) || is_enabled(firings_[t], state);
    });
  }

  std::string name(std::string_view state) override {
    std::string name;
    for (std::size_t place = 0; place < net_.places.size(); ++place) {
      const std::uint32_t held = tokens(state, place);
      if (held == 0) continue;
      name += fmt::format("{}{}={}", name.empty() ? "" : ", ", net_.places[place].name, held);
    }
    return name.empty() ? "empty" : name;
  }

 private:
  static constexpr std::uint32_t kMostInByte = 255;

  struct Firing {
    petri::Rule rule;
    Arrow label;
    bool omitted = false;
  };

  static std::uint32_t narrow(petri::Tokens tokens, const petri::Net::Place& place) {
    if (tokens <= std::numeric_limits<std::uint32_t>::max()) return tokens;
    throw LimitReached(Limit::size,
                       fmt::format("place '{}' would hold 2^32 tokens or more", place.name));
  }

  static petri::Tokens after(const petri::Effect& effect, petri::Tokens before) {
    return effect.overflows(before) ? effect.gain : effect.after(before);
  }

  bool is_in_bytes(std::string_view state) const { return state.size() == marking_.size(); }

  std::uint32_t tokens(std::string_view state, std::size_t place) const {
    if (is_in_bytes(state)) return static_cast<std::uint8_t>(state[place]);
    std::uint32_t held = 0;
    std::memcpy(&held, &state[place * sizeof held], sizeof held);
    return held;
  }

  void encode_marking() {
    if (std::ranges::all_of(marking_, [](std::uint32_t held) { return held <= kMostInByte; })) {
      target_.assign(marking_.begin(), marking_.end());
    } else {
      target_ = bytes_of(marking_);
    }
  }

  bool fire_in_bytes(const petri::Rule& rule, std::string_view state) {
    if (!is_in_bytes(state)) return false;
    target_ = state;
    return std::ranges::all_of(rule.effects, [&](const petri::Effect& effect) {
      const petri::Tokens held = after(effect, tokens(state, effect.place));
      target_[effect.place] = static_cast<char>(held);
      return held <= kMostInByte;
    });
  }

  void fire(const petri::Rule& rule, std::string_view state) {
    for (std::size_t place = 0; place < marking_.size(); ++place)
      marking_[place] = tokens(state, place);
    for (const petri::Effect& effect : rule.effects) {
      marking_[effect.place] =
          narrow(after(effect, marking_[effect.place]), net_.places[effect.place]);
    }
    encode_marking();
  }

  Firing firing_of(std::uint32_t t) const {
    petri::Rule rule = petri::rule_of(net_, t);
    // Most transitions lack a token, which is then seen at once.
    std::partition(rule.effects.begin(), rule.effects.end(),
                   [](const petri::Effect& effect) { return effect.least > 0; });
    return {std::move(rule), subject_.label_of(petri::step_of(net_, t))};
  }
  bool is_enabled(const Firing& firing, std::string_view state) const {
    return !firing.omitted && std::ranges::all_of(firing.rule.effects, [&](const auto& effect) {
      return effect.allows(tokens(state, effect.place));
    });
  }

  const PetriSubject& subject_;
  petri::Net net_;
  std::vector<Firing> original_, firings_;
  std::vector<std::uint32_t> changed_, marking_;
  std::string target_;
  std::vector<const Firing*> enabled_;
};

void omit_petri_arcs(PetriSubject& subject) {
  subject.for_each_arc([&](std::uint32_t t, std::size_t at, const auto&, const std::string& name) {
    subject.add_for(t, name + " is omitted", [=](petri::Net& net) {
      net.transitions[t].arcs.erase(net.transitions[t].arcs.begin() + at);
    });
  });
}

void invert_petri_arcs(PetriSubject& subject) {
  using enum petri::ArcKind;
  subject.for_each_arc(
      [&](std::uint32_t t, std::size_t at, const auto& arc, const std::string& name) {
        if (arc.kind != input && arc.kind != output) return;
        const petri::ArcKind other = arc.kind == input ? output : input;
        subject.add_for(t, name + " is reversed",
                        [=](petri::Net& net) { net.transitions[t].arcs[at].kind = other; });
      });
}

void reweigh_petri_arcs(PetriSubject& subject) {
  subject.for_each_arc(
      [&](std::uint32_t t, std::size_t at, const auto& arc, const std::string& name) {
        for (const petri::Tokens weight : {arc.weight + 1, arc.weight - 1}) {
          if (arc.kind == petri::ArcKind::reset || weight == 0 || weight == petri::kUnlimited)
            continue;
          subject.add_for(t, fmt::format("{} weighs {}, not {}", name, weight, arc.weight),
                          [=](petri::Net& net) { net.transitions[t].arcs[at].weight = weight; });
        }
      });
}

void omit_petri_transitions(PetriSubject& subject) {
  for (std::uint32_t t = 0; t < subject.net.transitions.size(); ++t) {
    subject.add_for(t, "it is omitted", nullptr);
  }
}

void change_petri_markings(PetriSubject& subject) {
  for (std::size_t at = 0; at < subject.net.places.size(); ++at) {
    const petri::Net::Place& place = subject.net.places[at];
    for (const petri::Tokens tokens : {place.tokens + 1, place.tokens - 1}) {
      if (tokens > place.capacity || tokens == petri::kUnlimited) continue;
      subject.add(subject.net.transitions.size() + at,
                  {{fmt::format("{}: it starts with {}, not {}", place.name, tokens, place.tokens)},
                   std::nullopt,
                   [=](petri::Net& net) { net.places[at].tokens = tokens; }});
    }
  }
}

void change_petri_priorities(PetriSubject& subject) {
  for (std::uint32_t t = 0; t < subject.net.transitions.size(); ++t) {
    subject.add_for(t, "it has the highest priority", [=](petri::Net& net) {
      net.transitions[t].priority = std::numeric_limits<std::int64_t>::max();
    });
    subject.add_for(t, "it has the lowest priority", [=](petri::Net& net) {
      net.transitions[t].priority = std::numeric_limits<std::int64_t>::min();
    });
  }
}

constexpr std::pair<std::string_view, void (*)(PetriSubject&)> kPetriOperators[]{
    {"omit-arc", omit_petri_arcs},
    {"invert-arc", invert_petri_arcs},
    {"change-weight", reweigh_petri_arcs},
    {"omit-transition", omit_petri_transitions},
    {"change-marking", change_petri_markings},
    {"change-priority", change_petri_priorities},
};

PetriSubject::PetriSubject(petri::Net drawn, const Roles& roles, Job& job)
    : Catalogued(job, roles), net(std::move(drawn)) {
  for (const auto& [name, list] : kPetriOperators) {
    begin_operator(name);
    list(*this);
  }
  explore_original(std::make_unique<PetriDynamics>(*this));
}

std::unique_ptr<Dynamics> PetriSubject::dynamics() const {
  return std::make_unique<PetriDynamics>(*this);
}

}  // namespace

std::unique_ptr<LazySubject> petri_subject(const ModelPtr& model, const Roles& roles, Job& job) {
  const petri::Net* net = petri::net_of(*model);
  return net != nullptr ? std::make_unique<PetriSubject>(*net, roles, job) : nullptr;
}

}  // namespace trawl::mutation
