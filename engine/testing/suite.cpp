#include "engine/testing/suite.hpp"

#include "engine/support/memory.hpp"

namespace trawl {

void Suite::begin_test(std::string_view name) { names_.emplace_back(name); }

void Suite::add_step(const TestStep& step) {
  constexpr std::size_t kWorthChecking = 1 << 20;
  if (steps_.size() == steps_.capacity() && steps_.size() >= kWorthChecking) {
    require_memory(steps_.size() * sizeof(SuiteStep));
  }
  steps_.push_back({.input = inputs_.intern(step.input),
                    .output = step.output ? outputs_.intern(*step.output) : kNoText,
                    .state = step.state ? states_.intern(*step.state) : kNoText,
                    .refused = step.refused,
                    .model = step.model.empty() ? kNoText : models_.intern(step.model)});
  if (!step.wait) return;
  waits_.resize(steps_.size());
  waits_.back() = step.wait;
}

void Suite::end_test() { starts_.push_back(steps_.size()); }

void Suite::add_start_output(std::string_view output) {
  start_outputs_.resize(size(), kNoText);
  start_outputs_.back() = outputs_.intern(output);
}

std::optional<std::string_view> Suite::start_output(std::size_t test) const {
  if (test >= start_outputs_.size() || start_outputs_[test] == kNoText) return std::nullopt;
  return outputs_[start_outputs_[test]];
}

TestStep Suite::texts_of(const SuiteStep& step) const {
  TestStep texts{.input = inputs_[step.input], .refused = step.refused};
  if (step.output != kNoText) texts.output = outputs_[step.output];
  if (step.state != kNoText) texts.state = states_[step.state];
  if (step.model != kNoText) texts.model = models_[step.model];
  return texts;
}

TestStep Suite::step_of(std::size_t test, std::size_t number) const {
  TestStep step = texts_of(this->test(test)[number]);
  step.wait = wait(test, number);
  return step;
}

Suite Suite::without_tests() const {
  Suite empty;
  empty.marks_ = marks_;
  empty.restrictions_ = restrictions_;
  return empty;
}

void Suite::send(std::size_t test, TestSink& sink) const {
  sink.begin_test(names_[test]);
  if (const auto output = start_output(test)) sink.add_start_output(*output);
  for (std::size_t at = 0; at < this->test(test).size(); ++at) sink.add_step(step_of(test, at));
  sink.end_test();
}

void Suite::send_all(TestSink& sink) const {
  for (std::size_t test = 0; test < size(); ++test) send(test, sink);
}

}  // namespace trawl
