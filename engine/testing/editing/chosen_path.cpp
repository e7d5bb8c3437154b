#include "engine/testing/editing/chosen_path.hpp"

#include <algorithm>
#include <utility>

#include "engine/model/not_explorable.hpp"

namespace trawl {
namespace {

std::vector<ChosenPath::Move> moves_of(const Model& model, const Successors& edges) {
  std::vector<ChosenPath::Move> moves;
  moves.reserve(edges.size());
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    const StateView target = edges.state(edge);
    moves.push_back({model.step(edges.labels()[edge]), {target.begin(), target.end()}});
  }
  return moves;
}

}  // namespace

ChosenPath::ChosenPath(const ModelPtr& model, std::uint64_t seed)
    : seed_(seed), model_(model), path_{{{}, model->initial_state()}} {
  list();
}

void ChosenPath::list() {
  const auto edges_here = [&]() -> const Successors& {
    if (!walker_) walker_.emplace(model_, has_drawn_ ? Edges::sampled : Edges::every, seed_);
    walker_->go_to(*model_, state());
    return walker_->edges();
  };
  try {
    edges_here();
  } catch (const NotExplorable&) {
    if (std::exchange(has_drawn_, true)) throw;
    walker_.reset();
    edges_here();
  }
  Walker& walker = walker_.value();
  if (walker.model() != model_) {
    for (Move& move : path_) move.target = walker.model()->adopt(*model_, move.target);
    model_ = walker.model();
  }
  enabled_ = moves_of(*model_, walker.edges());
  cut_ = walker.edges().cuts.size();
}

std::vector<ChosenPath::Move> ChosenPath::unlisted(std::string_view input) const {
  const std::unique_ptr<InputExpander> asker = model_->input_expander();
  Successors edges(model_->state_words());
  if (asker) asker->expand(state(), input, std::nullopt, edges);
  return moves_of(*model_, edges);
}

// The model's code may fail in the new state. The path then stays as it was.
void ChosenPath::take(Move move) {
  path_.push_back(std::move(move));
  try {
    list();
  } catch (const InputError&) {
    walker_.reset();
    go_back(1);
    throw;
  }
}

void ChosenPath::go_back(std::size_t steps) {
  path_.resize(path_.size() - std::min(steps, length()));
  list();
}

Trace ChosenPath::trace(bool only_last) const {
  TraceBuilder builder(*model_);
  for (std::size_t at = only_last && length() > 1 ? length() - 1 : 1; at < path_.size(); ++at) {
    Step step = path_[at].step;
    if (only_last) step.timing.clear();  // waits follow only from the whole run
    builder.add(step, path_[at].target);
  }
  return std::move(builder).finish();
}

void ChosenPath::send(std::string_view name, const Roles& roles, TestSink& sink) const {
  const Outline& outline = model_->outline();
  std::vector<const Step*> run;
  run.reserve(length());
  for (std::size_t at = 1; at < path_.size(); ++at) run.push_back(&path_[at].step);
  begin_model_test(sink, name, roles.start_output(outline));
  for (const ObservedStep& step : observe(run, roles)) {
    const std::string state = model_->state_name(path_[step.end].target);
    sink.add_step({.input = step.input,
                   .output = step.output,
                   .state = state,
                   .model = step.model ? std::string_view(outline.models[*step.model]) : ""});
  }
  sink.end_test();
}

}  // namespace trawl
