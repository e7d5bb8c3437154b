#include "engine/testing/test_stream.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "engine/support/setting.hpp"
#include "engine/testing/counts.hpp"

namespace trawl {

void refuse_suite(const std::string& size, const TestOptions& options) {
  throw LimitReached(Limit::size,
                     fmt::format("the suite would have {}, and {} allows {} steps", size,
                                 spelled(Setting::max_steps), readable_count(options.max_steps)));
}

void TestStream::expect_steps(std::uint64_t at_least) const {
  if (at_least <= options_.max_steps || options_.count_only) return;
  refuse_suite(fmt::format("at least {} steps", readable_count(at_least)), options_);
}

void TestStream::add(std::uint64_t steps, const std::function<void(TestSink&)>& write) {
  job_.check();
  if (steps > options_.max_length) {
    throw InputError(fmt::format("this criterion needs a test of {} steps, and {} allows {}", steps,
                                 spelled(Setting::max_length), options_.max_length));
  }
  expect_steps(steps_ += steps);
  job_.show_progress("tests", ++tests_);
  if (sink_ == nullptr) return;
  begin_model_test(*sink_, "t" + std::to_string(tests_), start_output_);
  write(*sink_);
  sink_->end_test();
}

void TestStream::add_observed(std::span<const ObservedStep> steps, std::string identity,
                              const std::function<std::string_view(std::size_t)>& state_after) {
  for (const ObservedStep& step : steps) {
    (((identity += '\0') += step.input) += '\0') += step.output;
    if (step.model) (identity += '\0') += models_[*step.model];
  }
  const XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
  if (!fingerprints_.emplace(hash.low64, hash.high64).second) return;
  add(steps.size(), [&](TestSink& sink) {
    for (const ObservedStep& step : steps) {
      TestStep texts{step.input, step.output};
      if (step.model) texts.model = models_[*step.model];
      if (wants_states()) texts.state = state_after(step.end);
      sink.add_step(texts);
    }
  });
}

}  // namespace trawl
