#pragma once

#include <optional>
#include <string>

#include "engine/support/job.hpp"

namespace trawl::stepping {

// Reads standard input a line at a time, and heeds the job's limits and Ctrl-C while it waits.
class Prompt {
 public:
  explicit Prompt(const Job& job);

  bool is_terminal() const { return is_terminal_; }
  // None at the end. Throws LimitReached.
  std::optional<std::string> next_line();

 private:
  const Job& job_;
  bool is_terminal_, has_ended_ = false;
  std::string unread_;
};

}  // namespace trawl::stepping
