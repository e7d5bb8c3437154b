#include "tools/adapter/channel.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "formats/io/text.hpp"
#include "formats/online/protocol.hpp"

namespace trawl {

using namespace std::chrono_literals;

Channel::~Channel() {
  if (!child_) return;
  child_->input.close();
  child_->ending(2s);
}

void Channel::open() {
  if (!child_) {
    child_.emplace(command_);
    received_.clear();
    taken_ = searched_ = 0;
  }
  read_errors();
  error_output_.clear();
}

void Channel::send(std::string line) {
  request_ = std::move(line);
  unsent_ = request_;
  write_some();
}

std::optional<std::string_view> Channel::whole_line() {
  constexpr std::size_t kLongestLine = 16 << 20;
  received_.erase(0, std::exchange(taken_, 0));
  if (searched_ == 0) received_.erase(0, received_.find_first_not_of(" \t\r\n"));
  if (const std::size_t end = received_.find('\n', searched_); end != std::string::npos) {
    taken_ = end + 1;
    searched_ = 0;
    has_spoken_ = true;
    return std::string_view(received_).substr(0, end);
  }
  searched_ = received_.size();
  if (searched_ > kLongestLine)
    fail("the adapter printed a line of over 16 MB: " + online::excerpt(received_));
  if (child_->output.number() < 0) fail_by_ending();
  return std::nullopt;
}

std::string_view Channel::receive() {
  auto now = Clock::now();
  std::chrono::duration<double> waited{};
  if (rest().empty()) watch_for_output(now);
  for (;;) {
    if (const std::optional<std::string_view> line = whole_line()) return *line;
    // A round is short unless trawl was suspended, which is no fault of the adapter.
    const auto before = std::exchange(now, Clock::now());
    waited += std::min<std::chrono::duration<double>>(now - before, 500ms);
    if (waited.count() > timeout_) {
      fail(fmt::format("the adapter timed out: it gave no answer in {} s{}", timeout_,
                       received_.empty() ? " (does it flush its output?)" : unfinished_line()),
           online::Answer::Kind::timeout);
    }
    await(20ms);
  }
}

std::optional<std::string_view> Channel::receive_by(Clock::time_point deadline) {
  for (bool is_over = false;;) {
    if (const std::optional<std::string_view> line = whole_line()) return line;
    if (is_over) return std::nullopt;
    const Clock::duration left = deadline - Clock::now();
    is_over = left <= 0ms;
    await(std::clamp<Clock::duration>(left, 0ms, 20ms));
  }
}

// Something that the adapter started may hold its output open after it has crashed.
void Channel::await(Clock::duration patience) {
  job_.check();
  if (!exchange(patience) && child_->ending() && !exchange(patience)) fail_by_ending();
}

// An echo has no output, so it would pass every test of a model that has none.
void Channel::check_answer(std::string_view line) {
  if (request_ != online::kResetRequest &&
      line == std::string_view(request_).substr(0, request_.size() - 1))
    fail("the adapter only repeats the request; {} says that there is no output");
  if (!unsent_.empty()) fail("the adapter answers without reading its input");
}

std::string_view Channel::rest() const {
  return trimmed(std::string_view(received_).substr(taken_));
}

void Channel::write_some() {
  const ssize_t written = write(child_->input.number(), unsent_.data(), unsent_.size());
  if (written >= 0) {
    unsent_.erase(0, written);
  } else if (errno != EAGAIN) {
    unsent_.clear();  // it has stopped reading; what it does next shows why
  }
}

// Returns whether there was anything to read.
bool Channel::read_some(Descriptor& stream, std::string& text) {
  const ssize_t size = read(stream.number(), buffer_.data(), buffer_.size());
  if (size == 0) stream.close();
  if (size > 0) text.append(buffer_.data(), size);
  return size > 0;
}

void Channel::read_errors() {
  constexpr std::size_t kKept = 2000;
  if (!read_some(child_->errors, error_output_) || error_output_.size() <= kKept) return;
  error_output_.replace(0, error_output_.size() - kKept, "...");
}

// Waking from sleep takes as long as a quick adapter's whole answer, so it first stays awake for
// a while. With a slow adapter, or one that needs this core, it seldom tries.
void Channel::watch_for_output(Clock::time_point start) {
  constexpr int kMostCredit = 256, kMissCost = 32;
  watch_credit_ = std::min(watch_credit_ + 1, kMostCredit);
  if (watch_credit_ < 0) return;
  for (pollfd output{child_->output.number(), POLLIN, 0}; poll(&output, 1, 0) == 0;) {
    if (Clock::now() - start < 200us) continue;
    watch_credit_ -= kMissCost;
    return;
  }
  read_some(child_->output, received_);
}

// Waits for any of the streams, for less than a second. Returns whether the output had news.
bool Channel::exchange(Clock::duration patience) {
  std::array<pollfd, 3> streams{{{child_->output.number(), POLLIN, 0},
                                 {child_->errors.number(), POLLIN, 0},
                                 {unsent_.empty() ? -1 : child_->input.number(), POLLOUT, 0}}};
  const timespec time{0, std::chrono::nanoseconds(patience).count()};
  if (ppoll(streams.data(), streams.size(), &time, nullptr) <= 0) return false;
  if (streams[1].revents != 0) read_errors();
  if (streams[2].revents != 0) write_some();
  return streams[0].revents != 0 && read_some(child_->output, received_);
}

void Channel::fail_by_ending() {
  const std::string ending =
      "the adapter " + child_->ending(1s).value_or("closed its output") + unfinished_line();
  if (has_spoken_) fail(ending);
  try {
    fail(ending + " before its first answer, so nothing was tested");
  } catch (const Broken& broken) {
    throw InputError(broken.answer.text.value_or(""));
  }
}

std::string Channel::unfinished_line() const {
  if (received_.empty()) return {};
  return " after printing " + online::excerpt(received_) + " without a line end";
}

void Channel::fail(std::string message, online::Answer::Kind kind) {
  read_errors();
  child_.reset();
  const std::string_view last_words = trimmed(error_output_);
  if (!last_words.empty()) message += fmt::format("; its last error output:\n{}", last_words);
  throw Broken{{kind, std::move(message)}};
}

}  // namespace trawl
