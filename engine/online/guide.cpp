#include "engine/online/guide.hpp"

#include <algorithm>
#include <utility>

#include <xxhash.h>

#include "engine/interface/interfaced_model.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/named_input.hpp"
#include "engine/model/step_weights.hpp"

namespace trawl::online {

Guide::Guide(const ModelPtr& model, const Roles& roles, const Behaviours& behaviours,
             const Weights& weights, StepEvents events, const Job& job)
    : behaviours_(behaviours),
      weights_(weights),
      events_(std::move(events)),
      job_(job),
      model_(unfenced(model), roles,
             {.on_label = [this](const Step& step, LabelId label) { appraise(step, label); },
              .sampling_seed = job.seed(),
              .asks = true},
             job),
      fence_(model, model_.graph) {}

Guide::~Guide() = default;

Responder& Guide::responder() {
  if (responding_ != graph().model()) {
    responder_ = responder_for(graph().model(), graph().roles());
    responding_ = graph().model();
  }
  return *responder_;
}

std::string_view Guide::operation_in(TextId input) {
  const std::string_view text = graph().texts()[input];
  const Outline& outline = graph().model()->outline();
  if (outline.inputs_carry_data) return event_of(text);
  return outline.is_interfaced || outline.inputs_name_transitions() ? name_in(text) : text;
}

void Guide::appraise(const Step& step, LabelId label) {
  constexpr std::uint64_t kEvaluation = 200;  // the work that a new step has cost the model
  work_ += kEvaluation;
  appraisals_.resize(label);  // a renewed graph counts from 0 again
  Appraisal& appraisal = appraisals_.emplace_back(Appraisal{behaviours_.of(step)});
  appraisal.events = memory_of(step, {}, events_);
  if (!graph().seen(label).is_input()) return;
  appraisal = {std::move(appraisal.behaviours),
               graph().texts().intern(operation_of(step)),
               weights_.of_operation(step),
               weights_.of_values(step),
               XXH3_64bits_withSeed(step.input.data(), step.input.size(),
                                    step.transitions.empty() ? 0 : step.transitions.front()),
               step.binding.empty() && own_amount(step),
               std::move(appraisal.events)};
}

Way Guide::find_way(const Belief& from, const Search& search) {
  constexpr std::uint64_t kWorkOfCall = 100;  // an interface remembers no step
  search_.start(from.front().state);
  for (const BelievedState one : from) search_.add_start(one.state);
  const std::uint64_t work_before = work_;
  while (search_.advance()) {
    job_.check();
    if (work_ - work_before > search.max_work) return {};
    const auto visit = search_.current();
    const bool has_inputs = std::ranges::any_of(graph().arrows(visit.state), &Arrow::is_input);
    const bool takes_input = has_inputs && visit.arrival.inputs < search.max_inputs &&
                             model_.automaton.rests(visit.state);
    const Arrows arrows = graph().arrows(visit.state);
    if (visit.distance > 0) work_ += 1 + arrows.size();
    if (graph().model()->outline().is_interfaced) work_ += kWorkOfCall * arrows.size();
    for (const Arrow& arrow : arrows) {
      const LabelId label = graph().label(arrow);
      if (arrow.is_input() && (!takes_input || (*this)[label].ruled_out() ||
                               !fence_.allows(visit.state, arrow.input, arrow.output)))
        continue;
      const StateId target = graph().target(visit.state, arrow);
      if (search.is_goal(label, target)) {
        Way way;
        for (const Arrival& arrival : search_.path_to(visit)) way.labels.push_back(arrival.label);
        way.labels.push_back(label);
        return way;
      }
      search_.reach({label, visit.arrival.inputs + (arrow.is_input() ? 1 : 0)}, target);
    }
  }
  return {.exhaustive = true};
}

}  // namespace trawl::online
