#include "formats/picture/graphviz.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <thread>

#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace trawl {
namespace {

// A file without a name, for one of the program's streams.
class Stream {
 public:
  explicit Stream(std::string_view bytes = "") : file_(std::tmpfile()) {
    if (!file_ || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      throw InputError(fmt::format("cannot write a temporary file: {}", std::strerror(errno)));
    }
  }

  int descriptor() const { return fileno(file_.get()); }
  std::string text() const {
    std::string bytes(lseek(descriptor(), 0, SEEK_END), '\0');
    bytes.resize(std::max<ssize_t>(pread(descriptor(), bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  std::unique_ptr<std::FILE, Close> file_;
};

pid_t start_dot(const std::array<Stream, 3>& streams) {
  // The two limits on its iterations keep a large layout to seconds.
  std::array<const char*, 5> arguments{"dot", "-Tsvg", "-Gnslimit=2", "-Gnslimit1=2", nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i)
    posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr,
                                 const_cast<char**>(arguments.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return child;
  throw InputError(fmt::format("pictures need Graphviz, but its program 'dot' does not start: {}",
                               std::strerror(error)));
}

int wait_for(pid_t child, const Job& job) {
  int status = 0;
  try {
    while (waitpid(child, &status, WNOHANG) == 0) {
      job.check();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  } catch (const LimitReached&) {
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    throw;
  }
  return status;
}

}  // namespace

std::string render_svg(std::string_view dot, Job& job, unsigned most_seconds) {
  const std::array<Stream, 3> streams{Stream(dot), Stream(), Stream()};
  const pid_t child = start_dot(streams);
  // Processor time, unlike the clock, does not depend on what else the machine is doing.
  const rlimit limit{most_seconds, most_seconds};
  prlimit(child, RLIMIT_CPU, &limit, nullptr);
  const int status = wait_for(child, job);
  if (status == 0) return streams[STDOUT_FILENO].text();
  job.check();  // Ctrl-C reaches Graphviz too
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    throw InputError(fmt::format("Graphviz found no layout in {} s", most_seconds));
  }
  throw InputError("Graphviz could not draw the picture: " + streams[STDERR_FILENO].text());
}

}  // namespace trawl
