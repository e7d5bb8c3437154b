#include "tools/adapter/child.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <initializer_list>
#include <string_view>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/support/error.hpp"

namespace trawl {
namespace {

// The keeper leads the group. It waits on a pipe that only trawl holds, so it ends the group even
// if trawl is killed; a line on the pipe says that the adapter has had its notice. What has left
// the group still has the keeper's number in its environment.
constexpr const char* kKeeper = R"(trap '' TERM
read _ || { kill -TERM 0; sleep 0.1; }
for stray in $(grep -lszx "TRAWL_ADAPTER=$$" /proc/[0-9]*/environ); do
  stray=${stray#/proc/}
  kill -KILL "${stray%/*}" 2>/dev/null
done
kill -KILL 0)";

constexpr int kGraceMilliseconds = 500;

[[noreturn]] void fail_to_start(int error) {
  throw InputError(fmt::format("cannot start the adapter: {}", std::strerror(error)));
}

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading, writing;
};

// `streams` become its descriptors from 0 on. Group 0 is a new one.
pid_t spawn_shell(std::string command, std::initializer_list<int> streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const int stream : streams) posix_spawn_file_actions_adddup2(&actions, stream, number++);

  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setsigdefault(&attributes, &restored);

  constexpr std::string_view kMark = "TRAWL_ADAPTER=";
  std::string mark = std::string(kMark) + std::to_string(group);
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with(kMark)) variables.push_back(*variable);
  }
  variables.insert(variables.end(), {mark.data(), nullptr});

  std::string shell = "/bin/sh", option = "-c";
  const std::array<char*, 4> arguments{shell.data(), option.data(), command.data(), nullptr};
  pid_t id = 0;
  const int error =
      posix_spawn(&id, shell.c_str(), &actions, &attributes, arguments.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_start(error);
  return id;
}

}  // namespace

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

Child::Child(const std::string& command) {
  std::signal(SIGPIPE, SIG_IGN);  // writing to a dead child must fail, and not end trawl
  Pipe lifeline, in, out, err;
  keeper_ = spawn_shell(kKeeper, {lifeline.reading.number()}, 0);
  lifeline_ = std::move(lifeline.writing);
  try {
    shell_ = spawn_shell(command, {in.reading.number(), out.writing.number(), err.writing.number()},
                         keeper_);
  } catch (const InputError&) {
    end_group();
    throw;
  }
  input = std::move(in.writing);
  output = std::move(out.reading);
  errors = std::move(err.reading);
  for (const Descriptor* end : {&input, &output, &errors})
    fcntl(end->number(), F_SETFL, O_NONBLOCK);
}

Child::~Child() {
  if (!ending()) {
    kill(-keeper_, SIGTERM);
    // The shell may end before the programs that it started, but they hold its output open.
    pollfd closed{output.number(), 0, 0};
    poll(&closed, 1, kGraceMilliseconds);
  }
  end_group();
  if (status_) return;
  kill(shell_, SIGKILL);  // in case it has left the group
  waitpid(shell_, nullptr, 0);
}

// The adapter may have ended or stopped the keeper. Until that is reaped, no other process can have
// the group's number.
void Child::end_group() {
  siginfo_t ending{};
  if (write(lifeline_.number(), "\n", 1) == 1) {
    waitid(P_PID, keeper_, &ending, WEXITED | WSTOPPED | WNOWAIT);
  }
  kill(-keeper_, SIGKILL);
  waitpid(keeper_, nullptr, 0);
}

std::optional<std::string> Child::ending(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!status_) {
    int status = 0;
    if (waitpid(shell_, &status, WNOHANG) != 0) {
      status_ = status;
    } else if (std::chrono::steady_clock::now() >= deadline) {
      return std::nullopt;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  if (WIFEXITED(*status_)) return fmt::format("exited with status {}", WEXITSTATUS(*status_));
  return fmt::format("was ended by signal {} ({})", WTERMSIG(*status_),
                     strsignal(WTERMSIG(*status_)));
}

}  // namespace trawl
