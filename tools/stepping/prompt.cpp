#include "tools/stepping/prompt.hpp"

#include <array>
#include <cerrno>
#include <cstdio>

#include <poll.h>
#include <unistd.h>

namespace trawl::stepping {

Prompt::Prompt(const Job& job) : job_(job), is_terminal_(isatty(STDIN_FILENO) != 0) {}

std::optional<std::string> Prompt::next_line() {
  constexpr int kPatienceMs = 50;
  constexpr std::size_t kLongestLine = 1 << 20;
  if (is_terminal_) std::fputs("> ", stderr);
  while (!has_ended_ && unread_.find('\n') == std::string::npos) {
    job_.check();
    if (unread_.size() > kLongestLine) throw InputError("a line may have 1 MB");
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, kPatienceMs) <= 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count > 0) unread_.append(bytes.data(), count);
    has_ended_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  }
  if (unread_.empty()) return std::nullopt;
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

}  // namespace trawl::stepping
