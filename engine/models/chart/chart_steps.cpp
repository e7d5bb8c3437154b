#include "engine/models/chart/chart_steps.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "engine/support/bytes.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

// A record is this, then the transitions, the states entered, the branches, the timing, a
// computed input and the output.
struct StepHeader {
  double probability, weight;
  std::uint32_t input, transitions, entered, branches, timing, computed_input;
};

// In the notes, for a state that has been entered, but never been active at rest.
constexpr char kOnlyPassed = 2;

// What the user sees of the transitions that fired and the states that were entered.
void set_parts(Step& step, const IndexedChart& chart, std::span<const std::uint32_t> fired,
               std::span<const std::uint32_t> entered) {
  for (const std::uint32_t id : fired)
    step.transitions.push_back(chart.transitions[id].copy_of.value_or(id));
  sort_unique(step.transitions);
  for (const std::uint32_t state : entered) step.entered.push_back(state - 1);
  sort_unique(step.entered);
}

}  // namespace

std::string ChartSteps::notes() const {
  std::string notes(entered_.begin(), entered_.end());
  for (std::size_t state = 0; state < notes.size(); ++state) {
    if (notes[state] != 0 && !rested_[state]) notes[state] = kOnlyPassed;
  }
  return notes.append(fired_.begin(), fired_.end());
}

void ChartSteps::add_notes(std::string_view notes) {
  require_sound(notes.size() == entered_.size() + fired_.size(), "it has notes of another chart");
  for (std::size_t i = 0; i < notes.size(); ++i) {
    if (notes[i] != 0) (i < entered_.size() ? entered_[i] : fired_[i - entered_.size()]) = true;
    if (notes[i] != 0 && notes[i] != kOnlyPassed && i < rested_.size()) rested_[i] = true;
  }
}

StepId ChartSteps::Worker::intern(std::uint32_t input, const Macrostep& step, double weight) {
  const std::string timing = step.timing.bytes();
  const StepHeader header{step.probability,
                          weight,
                          input,
                          static_cast<std::uint32_t>(step.fired.size()),
                          static_cast<std::uint32_t>(step.entered.size()),
                          static_cast<std::uint32_t>(step.branches.size()),
                          static_cast<std::uint32_t>(timing.size()),
                          static_cast<std::uint32_t>(step.computed_input.size())};
  record_.assign(reinterpret_cast<const char*>(&header), sizeof header);
  record_.append(bytes_of(std::span(step.fired))).append(bytes_of(std::span(step.entered)));
  record_.append(bytes_of(std::span(step.branches))).append(timing).append(step.computed_input);
  return records_.intern(record_.append(step.output)).id;
}

std::uint32_t ChartSteps::input_of(StepId id) const {
  StepHeader header{};
  std::memcpy(&header, records_[id].data(), sizeof header);
  return header.input;
}

void ChartSteps::note(const Macrostep& step) {
  // Testing first keeps the flags' cache lines shared.
  const auto raise = [](std::atomic<bool>& flag) {
    if (!flag) flag = true;
  };
  for (const std::uint32_t state : step.entered) {
    if (rested_[state]) continue;
    raise(entered_[state]);
    if (std::ranges::binary_search(step.after.active, state)) rested_[state] = true;
  }
  for (const std::uint32_t id : step.fired)
    raise(fired_[chart_.transitions[id].copy_of.value_or(id)]);
}

Step ChartSteps::note_start(const Macrostep& start) {
  note(start);
  first_branches_ = start.branches;
  Step step{.output = start.output, .branches = start.branches};
  step.limits = take_limits(step.branches);
  step.timing = start.timing.bytes();
  set_parts(step, chart_, start.fired, start.entered);
  return step;
}

Step ChartSteps::operator[](StepId id) const {
  std::string_view record = records_[id];
  StepHeader header{};
  std::memcpy(&header, record.data(), sizeof header);
  record.remove_prefix(sizeof header);
  const Statechart::Input& input = chart_.inputs[header.input];
  const std::span numbers(reinterpret_cast<const std::uint32_t*>(record.data()),
                          header.transitions + header.entered + header.branches);
  record.remove_prefix(numbers.size_bytes());
  Step step{input.name, std::string(record.substr(header.timing + header.computed_input))};
  step.timing = record.substr(0, header.timing);
  if (header.computed_input != 0) step.input = record.substr(header.timing, header.computed_input);
  std::ranges::set_union(numbers.last(header.branches), first_branches_,
                         std::back_inserter(step.branches));
  step.limits = take_limits(step.branches);
  set_parts(step, chart_, numbers.first(header.transitions),
            numbers.subspan(header.transitions, header.entered));
  step.model = input.model;
  if (input.rate) step.rate = *input.rate * header.probability;
  if (header.weight >= 0) step.weight = header.weight;
  return step;
}

}  // namespace trawl
