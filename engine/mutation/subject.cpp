#include "engine/mutation/subject.hpp"

#include <utility>

#include "engine/model/guesses.hpp"
#include "engine/mutation/judge/interfaced_subject.hpp"
#include "engine/mutation/judge/observed_subject.hpp"
#include "engine/mutation/operators/kinds.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"

namespace trawl::mutation {

namespace {

std::unique_ptr<Subject> subject_of_kind(const ModelPtr& model, Job& job, const Roles& roles) {
  for (const auto kind : {petri_subject, coloured_subject, chart_subject, marked_machine_subject}) {
    std::unique_ptr<LazySubject> subject = kind(model, roles, job);
    if (subject)
      return roles.marked() ? observed_subject(std::move(subject), job) : std::move(subject);
  }
  return machine_subject(model, job);
}

}  // namespace

std::unique_ptr<Subject> make_subject(const ModelPtr& model, Job& job, const Roles& roles) {
  if (model->outline().is_interfaced) {
    return interfaced_subject(judging_model(model), job, [](const ModelPtr& own, Job& brief) {
      return subject_of_kind(own, brief, {});
    });
  }
  std::unique_ptr<Subject> subject = subject_of_kind(judging_model(model), job, roles);
  if (model->has_guesses() && samples_inputs(model->outline())) subject->note_sampled_inputs();
  return subject;
}

}  // namespace trawl::mutation
