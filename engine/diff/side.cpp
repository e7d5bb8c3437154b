#include "engine/diff/side.hpp"

#include <algorithm>
#include <tuple>

#include "engine/model/named_input.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/sorted.hpp"
#include "engine/testing/conformance/graph_system.hpp"

namespace trawl::diff {
namespace {

void sort_ways(std::vector<Way>& ways) {
  std::ranges::sort(ways, {},
                    [](const Way& way) { return std::tuple(way.input, way.output, way.target); });
}

}  // namespace

Side::Side(const Compared& own, const Compared& other, const Graph* graph,
           const DiffOptions& options, SharedTexts& shared, const Job& job)
    : compared_(own), wording_(own, other, options), shared_(shared), graph_(graph) {
  if (graph != nullptr) {
    own_system_ = std::make_unique<GraphSystem>(*graph, own.roles);
  } else {
    const auto note = [this](const Step& step, LabelId) { fired_.push_back(step.transitions); };
    own_system_.reset(lazy_ =
                          new ModelGraph(own.model, own.roles,
                                         {.on_label = note, .asks = !own.model->is_restricted()}));
  }
  system_ = own_system_.get();
  if (other.roles.marked() && !own.roles.marked())
    system_ = &split_.emplace(*system_, own.model->outline().start.output);
  automaton_.emplace(*system_, job);
}

BeliefId Side::initial() {
  const Way start{.target = system_->initial()};
  return after({&start, 1});
}

std::string Side::start_output() {
  return marked()
             ? ""
             : wording_.output(compared_.model->outline().start.output, shared_.used_renamings);
}

TextId Side::shared_id(TextId own, bool is_input) {
  if (own == kNoText) return kNoText;
  std::vector<TextId>& known = is_input ? inputs_ : outputs_;
  if (own >= known.size()) known.resize(own + 1, kNoText);
  if (known[own] != kNoText) return known[own];
  const std::string_view text = system_->output_text(own);  // both kinds of system have one table
  return known[own] = shared_.texts.intern(
             is_input ? wording_.input(text) : wording_.output(text, shared_.used_renamings));
}

// `listed` is the source itself, or a state that stands in for it.
void Side::add_ways(StateId source, StateId listed) {
  for (const Arrow& arrow : system_->arrows(listed)) {
    if (arrow.is_internal()) continue;
    ways_.push_back({shared_id(arrow.input, true), shared_id(arrow.output, false), source,
                     system_->target(listed, arrow), system_->label(arrow)});
  }
}

void Side::note_cuts(StateId state) {
  const std::optional<StateId> own = split_ ? SplitOutputs::inner_state(state) : state;
  if (!own) return;
  for (const LabelId cut : lazy_->cuts(*own))
    open_.push_back(shared_id(lazy_->seen(cut).input, true));
}

void Side::enter(BeliefId belief) {
  members_.assign(1, belief / 2);
  if (belief % 2 == 1) read_bytes(beliefs_[belief / 2], members_);
  ways_.clear();
  open_.clear();
  for (const StateId state : members_) {
    add_ways(state, state);
    if (lazy_ != nullptr) note_cuts(state);
  }
  sort_ways(ways_);
}

// A restricted model cannot be asked, so what its sample lacks stays open.
void Side::note_unlisted(Ways others) {
  if (lazy_ == nullptr || !compared_.model->is_restricted()) return;
  for (const Way& other : others) {
    if (other.input == kNoText || std::ranges::count(ways_, other.input, &Way::input) > 0) continue;
    const std::string_view name = name_in(shared_.texts[other.input]);
    if (std::ranges::count(compared_.model->outline().guesses, name, &Guess::event) > 0)
      open_.push_back(other.input);
  }
}

void Side::try_also(Ways others) {
  if (!system_->asks()) return note_unlisted(others);
  const auto own_id = [&](TextId shared) { return system_->input_id(shared_.texts[shared]); };
  for (const Way& other : others) {
    const bool is_input = other.input != kNoText;
    const TextId step = own_id(is_input ? other.input : other.output);
    for (const StateId state : members_) {
      const auto has = [&](bool with_output) {
        return std::ranges::any_of(ways_, [&](const Way& way) {
          return way.source == state && way.input == other.input &&
                 (!with_output || way.output == other.output);
        });
      };
      const auto ask = [&](TextId output) {
        if (const auto question = system_->asked(state, step, output)) add_ways(state, *question);
      };
      if (!has(!is_input)) {
        ask(kNoText);
        if (!marked() && lazy_->is_unspecified(state, step)) open_.push_back(other.input);
      }
      // The output may hold a value that the system makes up.
      if (!marked() && !has(true)) ask(own_id(other.output));
    }
  }
  sort_ways(ways_);
}

BeliefId Side::number(Belief& belief) {
  sorted_.clear();
  for (const BelievedState one : belief) sorted_.push_back(one.state);
  sort_unique(sorted_);
  return sorted_.size() == 1 ? 2 * sorted_[0] : (2 * beliefs_.intern(bytes_of(sorted_))) + 1;
}

BeliefId Side::after(Ways ways) {
  if (ways.size() == 1 && !marked()) return 2 * ways[0].target;
  next_.clear();
  for (const Way& way : ways) next_.push_back({way.target});
  if (marked()) automaton_->after_outputs(next_, "", nullptr);
  return number(next_);
}

std::optional<BeliefId> Side::after_refusal(Ways ways) {
  next_.clear();
  for (const StateId state : members_) {
    if (std::ranges::count(ways, state, &Way::source) == 0) next_.push_back({state});
  }
  return next_.empty() ? std::nullopt : std::optional(number(next_));
}

std::optional<BeliefId> Side::after_silence() {
  next_.clear();
  for (const StateId state : members_) next_.push_back({state});
  automaton_->after_silence(next_);
  return next_.empty() ? std::nullopt : std::optional(number(next_));
}

std::vector<std::uint32_t> Side::transitions_of(Ways ways) const {
  std::vector<std::uint32_t> all;
  for (const Way& way : ways) {
    if (way.label == kNoText) continue;  // the output of the start
    const auto& own =
        graph_ != nullptr ? graph_->steps()[way.label].transitions : fired_[way.label];
    all.insert(all.end(), own.begin(), own.end());
  }
  sort_unique(all);
  return all;
}

}  // namespace trawl::diff
