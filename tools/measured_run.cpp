#include "tools/measured_run.hpp"

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <functional>
#include <future>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/io/process.hpp"
#include "formats/io/text.hpp"
#include "tools/session.hpp"

namespace trawl {
namespace {

using comparison::Status;
using RunClock = std::chrono::steady_clock;

// A shell's commands are its children, and would outlive it.
void kill_tree(pid_t process) {
  kill(process, SIGSTOP);
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", process));
  for (pid_t child = 0; children >> child;) kill_tree(child);
  kill(process, SIGKILL);
}

// It leaves the child unreaped, so that its id cannot pass to another process before the kill.
RunClock::time_point wait_for_end(pid_t child, const std::function<bool()>& must_stop) {
  auto end = std::async(std::launch::async, [child] {
    siginfo_t ignored{};
    waitid(P_PID, child, &ignored, WEXITED | WNOWAIT);
    return RunClock::now();
  });
  while (end.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
    if (must_stop()) kill_tree(child);
  return end.get();
}

double seconds_of(timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

std::string cause_of_failure(int status, const std::string& errors) {
  constexpr std::string_view kPrefix = "trawl: ";
  if (WIFSIGNALED(status))
    return fmt::format("ended by a signal ({})", strsignal(WTERMSIG(status)));
  // Warnings may come before the message that ends the run.
  const std::size_t last = ("\n" + errors).rfind(fmt::format("\n{}", kPrefix));
  if (last == std::string::npos) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return errors.substr(last + kPrefix.size(), errors.find('\n', last) - last - kPrefix.size());
}

void read_result(const Json& result, comparison::Run& run) {
  for (const char* count : comparison::kCounts) {
    if (result.contains(count) && result[count].is_number()) run.counts[count] = result[count];
  }
  if (result["complete"] == true) return;
  run.status = Status::stopped;
  run.cause = result.value("stopped", "a limit is reached");
}

struct Ended {
  comparison::Run run;
  int status = 0;
  std::string out, errors;
};

Ended measure(const char* program, std::vector<std::string> arguments, double time_limit,
              const std::atomic<bool>& interrupt) {
  std::signal(SIGCHLD, SIG_DFL);  // an ignored child leaves no figures
  const StreamFile out, err;
  const auto start = RunClock::now();
  const auto seconds_until = [&](RunClock::time_point end) {
    return std::chrono::duration<double>(end - start).count();
  };
  ChildProcess child({.program = program,
                      .arguments = std::move(arguments),
                      .streams = {STDIN_FILENO, out.number(), err.number()},
                      .measured = true});
  const double seconds = seconds_until(wait_for_end(child.id(), [&] {
    return interrupt || (time_limit > 0 && seconds_until(RunClock::now()) > time_limit);
  }));
  child.wait();
  const rusage& usage = child.usage();
  return {{.seconds = seconds,
           .cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
           .peak_memory = static_cast<std::size_t>(usage.ru_maxrss) << 10},
          child.status(),
          out.text(),
          err.text()};
}

}  // namespace

std::optional<comparison::Run> measured_run(std::vector<std::string> arguments,
                                            const std::atomic<bool>& interrupt, Json* result) {
  arguments.insert(arguments.begin(), "trawl");
  auto [run, status, out, errors] = measure("/proc/self/exe", std::move(arguments), 0, interrupt);
  if (interrupt) return std::nullopt;
  const auto exit = static_cast<Exit>(WEXITSTATUS(status));
  if (WIFEXITED(status) &&
      (exit == Exit::done || exit == Exit::failed || exit == Exit::incomplete)) {
    const Json printed = Json::parse(out);
    read_result(printed, run);
    if (result != nullptr) *result = printed;
  } else {
    run.status = Status::failed;
    run.own_fault = WIFEXITED(status) && exit == Exit::own_fault;
    run.cause = cause_of_failure(status, errors);
  }
  return run;
}

std::optional<comparison::Run> measured_command(const std::string& command,
                                                const std::vector<std::string>& arguments,
                                                double time_limit, std::string& printed,
                                                const std::atomic<bool>& interrupt) {
  std::vector<std::string> words{"sh", "-c", command, "sh"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  auto [run, status, out, errors] = measure("/bin/sh", std::move(words), time_limit, interrupt);
  if (interrupt) return std::nullopt;
  printed = std::move(out);
  if (status == 0) return run;
  const bool is_late = time_limit > 0 && run.seconds > time_limit;
  const std::vector<std::string_view> lines = pieces_of(errors, "\n");
  run.status = is_late ? Status::stopped : Status::failed;
  run.cause = is_late ? "the time limit is reached"
                      : fmt::format("{}{}{:.200}", cause_of_failure(status, ""),
                                    lines.empty() ? "" : ": ", lines.empty() ? "" : lines.back());
  return run;
}

std::string machine_text(unsigned cores) {
  std::string count = fmt::format("{} core{}", cores, cores == 1 ? "" : "s");
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (line.starts_with("model name"))
      return fmt::format("{}, {}", trimmed(line.substr(line.find(':') + 1)), count);
  }
  return count;
}

}  // namespace trawl
