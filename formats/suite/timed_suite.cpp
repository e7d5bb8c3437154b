// Whichever command writes a suite for a model with timers, its steps get their waits here.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/testing/conformance/waits.hpp"
#include "formats/suite/formats.hpp"

namespace trawl {
namespace {

// A step's wait depends on the steps after it, so each test is held until it is whole.
class TimedWriter final : public SuiteWriter {
 public:
  TimedWriter(WriterPtr inner, const ModelPtr& model) : inner_(std::move(inner)), finder_(model) {}

  void begin_test(std::string_view name) override { held_.emplace().begin_test(name); }
  void add_start_output(std::string_view output) override { held_->add_start_output(output); }
  void add_step(const TestStep& step) override { held_->add_step(step); }
  void end_test() override {
    held_->end_test();
    if (!held_->has_waits()) held_->set_waits(finder_.waits_of(*held_, 0));
    held_->send(0, *inner_);
    held_.reset();
  }
  void commit() override {
    if (held_) end_test();
    inner_->commit();
  }

 private:
  WriterPtr inner_;
  WaitFinder finder_;
  std::optional<Suite> held_;
};

}  // namespace

WriterPtr with_waits(WriterPtr writer, const SuiteOrigin& origin) {
  if (!origin.timed_model) return writer;
  return std::make_unique<TimedWriter>(std::move(writer), origin.timed_model);
}

Duration wait_of(std::string_view text, const Location& where) {
  if (const auto wait = duration_of(text)) return *wait;
  throw InputError(where, fmt::format("'{}' is no wait: give milliseconds, such as 250", text));
}

}  // namespace trawl
