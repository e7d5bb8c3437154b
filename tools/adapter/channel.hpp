#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "engine/online/system.hpp"
#include "engine/support/job.hpp"
#include "tools/adapter/child.hpp"

namespace trawl {

// The lines that go to an adapter and come from it.
class Channel {
 public:
  using Clock = std::chrono::steady_clock;

  // Thrown when the way to the adapter breaks. The next open() starts it again.
  struct Broken {
    online::Answer answer;
  };

  // `timeout` is in seconds, for one answer.
  Channel(std::string command, double timeout, const Job& job)
      : command_(std::move(command)), timeout_(timeout), job_(job) {}
  // The end of its input asks the adapter to tidy up and leave.
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // Starts the adapter, unless it runs.
  void open();
  // With its line end.
  void send(std::string line);
  // These give the next line that is not blank, which lasts until the next call. They throw
  // InputError if the adapter ends before it has ever printed one.
  std::string_view receive();
  std::optional<std::string_view> receive_by(Clock::time_point deadline);
  // After an answer: throws Broken if it only repeats the request, or came before that was read.
  void check_answer(std::string_view line);
  // What has come after the last line.
  std::string_view rest() const;
  [[noreturn]] void fail(std::string message,
                         online::Answer::Kind kind = online::Answer::Kind::fault);

 private:
  std::optional<std::string_view> whole_line();
  void write_some();
  bool read_some(Descriptor& stream, std::string& text);
  void read_errors();
  void watch_for_output(Clock::time_point start);
  bool exchange(Clock::duration patience);
  void await(Clock::duration patience);
  [[noreturn]] void fail_by_ending();
  std::string unfinished_line() const;

  std::string command_;
  double timeout_;
  const Job& job_;
  std::optional<Child> child_;
  std::string request_, unsent_, received_, error_output_;
  std::size_t taken_ = 0, searched_ = 0;  // of `received_`
  bool has_spoken_ = false;
  int watch_credit_ = 0;
  std::array<char, 1 << 16> buffer_{};  // all that a pipe holds
};

}  // namespace trawl
