#include "tools/adapter/adapter.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "engine/support/texts.hpp"
#include "formats/io/text.hpp"
#include "formats/online/protocol.hpp"
#include "tools/adapter/child.hpp"

namespace trawl {
namespace {

using namespace std::chrono_literals;
using online::Answer;

// Remembers a function of a text for a few thousand short ones. Each microsecond counts, since
// an adapter that falls asleep after its answer takes many more to wake.
template <class Value>
class Recent {
 public:
  template <class Make>
  Value get(std::string_view text, const Make& make) {
    constexpr std::size_t kMostTexts = 4096, kLongest = 256;
    if (text.size() > kLongest) return make(text);
    if (values_.size() == kMostTexts) *this = {};
    const TextId id = texts_.intern(text);
    if (id == values_.size()) values_.push_back(make(text));
    return values_[id];
  }

 private:
  Texts texts_;
  std::vector<Value> values_;
};

class Adapter final : public online::System {
 public:
  Adapter(AdapterOptions options, const Job& job) : options_(std::move(options)), job_(job) {}

  // The end of its input asks the adapter to tidy up and leave.
  ~Adapter() override {
    if (!child_) return;
    child_->input.close();
    child_->ending(2s);
  }

  Answer reset() override {
    if (!child_) {
      child_.emplace(options_.command);
      received_.clear();
    }
    read_errors();
    error_output_.clear();
    request(std::string(online::kResetRequest));
    return receive();
  }

  void send(std::string_view input) override {
    request(requests_.get(input,
                          [&](auto text) { return online::input_request(text, options_.form); }));
  }

  void send_to(std::string_view model, std::string_view input) override {
    request(online::model_request(model, input));
  }

  Answer receive() override {
    constexpr std::size_t kLongestLine = 16 << 20;
    auto now = std::chrono::steady_clock::now();
    std::chrono::duration<double> waited{};
    watch_for_output(now);
    for (std::size_t searched = 0;;) {
      if (searched == 0) received_.erase(0, received_.find_first_not_of(" \t\r\n"));
      if (const std::size_t end = received_.find('\n', searched); end != std::string::npos) {
        return take_line(end);
      }
      searched = received_.size();
      if (searched > kLongestLine) {
        return fail("the adapter printed a line of over 16 MB: " + online::excerpt(received_));
      }
      if (child_->output.number() < 0) return fail_by_ending();
      // A round is short unless trawl was suspended, which is no fault of the adapter.
      const auto before = std::exchange(now, std::chrono::steady_clock::now());
      waited += std::min<std::chrono::duration<double>>(now - before, 500ms);
      if (waited.count() > options_.timeout) return fail_by_timeout();
      job_.check();
      // Something that it started may hold its output open after it has crashed.
      if (!exchange() && child_->ending() && !exchange()) return fail_by_ending();
    }
  }

 private:
  void request(std::string line) {
    request_ = std::move(line);
    unsent_ = request_;
    write_some();
  }

  void write_some() {
    const ssize_t written = write(child_->input.number(), unsent_.data(), unsent_.size());
    if (written >= 0) {
      unsent_.erase(0, written);
    } else if (errno != EAGAIN) {
      unsent_.clear();  // it has stopped reading; what it does next shows why
    }
  }

  // Returns whether there was anything to read.
  bool read_some(Descriptor& stream, std::string& text) {
    const ssize_t size = read(stream.number(), buffer_.data(), buffer_.size());
    if (size == 0) stream.close();
    if (size > 0) text.append(buffer_.data(), size);
    return size > 0;
  }

  void read_errors() {
    constexpr std::size_t kKept = 2000;
    if (!read_some(child_->errors, error_output_) || error_output_.size() <= kKept) return;
    error_output_.replace(0, error_output_.size() - kKept, "...");
  }

  // Waking from sleep takes as long as a quick adapter's whole answer, so it first stays awake for
  // a while. With a slow adapter, or one that needs this core, it seldom tries.
  void watch_for_output(std::chrono::steady_clock::time_point start) {
    constexpr int kMostCredit = 256, kMissCost = 32;
    watch_credit_ = std::min(watch_credit_ + 1, kMostCredit);
    if (watch_credit_ < 0) return;
    for (pollfd output{child_->output.number(), POLLIN, 0}; poll(&output, 1, 0) == 0;) {
      if (std::chrono::steady_clock::now() - start < 200us) continue;
      watch_credit_ -= kMissCost;
      return;
    }
    read_some(child_->output, received_);
  }

  // Waits a moment for any of the streams. Returns whether the output had news.
  bool exchange() {
    constexpr int kMomentMilliseconds = 20;
    std::array<pollfd, 3> streams{{{child_->output.number(), POLLIN, 0},
                                   {child_->errors.number(), POLLIN, 0},
                                   {unsent_.empty() ? -1 : child_->input.number(), POLLOUT, 0}}};
    if (poll(streams.data(), streams.size(), kMomentMilliseconds) <= 0) return false;
    if (streams[1].revents != 0) read_errors();
    if (streams[2].revents != 0) write_some();
    return streams[0].revents != 0 && read_some(child_->output, received_);
  }

  Answer take_line(std::size_t end) {
    Answer answer = answers_.get(std::string_view(received_).substr(0, end), online::parse_answer);
    if (answer.kind == Answer::Kind::fault) return fail(answer.text.value_or(""));
    // An echo has no output, so it would pass every test of a model that has none.
    if (request_ != online::kResetRequest && received_.starts_with(request_)) {
      return fail("the adapter only repeats the request; {} says that there is no output");
    }
    const std::string_view more = trimmed(std::string_view(received_).substr(end));
    if (!more.empty()) {
      return fail("the adapter printed more than one answer: " + online::excerpt(more));
    }
    if (!unsent_.empty()) return fail("the adapter answers without reading its input");
    received_.clear();
    return answer;
  }

  Answer fail_by_ending() {
    return fail("the adapter " + child_->ending(1s).value_or("closed its output") +
                unfinished_line());
  }

  Answer fail_by_timeout() {
    return fail(fmt::format("the adapter timed out: it gave no answer in {} s{}", options_.timeout,
                            received_.empty() ? " (does it flush its output?)" : unfinished_line()),
                Answer::Kind::timeout);
  }

  std::string unfinished_line() const {
    if (received_.empty()) return {};
    return " after printing " + online::excerpt(received_) + " without a line end";
  }

  Answer fail(std::string message, Answer::Kind kind = Answer::Kind::fault) {
    read_errors();
    child_.reset();
    const std::string_view last_words = trimmed(error_output_);
    if (!last_words.empty()) message += fmt::format("; its last error output:\n{}", last_words);
    return {kind, std::move(message)};
  }

  AdapterOptions options_;
  const Job& job_;
  std::optional<Child> child_;
  std::string request_, unsent_, received_, error_output_;
  Recent<std::string> requests_;
  Recent<Answer> answers_;
  int watch_credit_ = 0;
  std::array<char, 1 << 16> buffer_{};  // all that a pipe holds
};

}  // namespace

std::unique_ptr<online::System> make_adapter(const AdapterOptions& options, const Job& job) {
  return std::make_unique<Adapter>(options, job);
}

}  // namespace trawl
