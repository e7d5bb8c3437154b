#include "formats/picture/graphviz.hpp"

#include <chrono>
#include <csignal>
#include <system_error>

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "formats/io/process.hpp"

namespace trawl {

namespace {

std::string run_dot(std::string_view dot, const char* format, Job& job, unsigned most_seconds) try {
  const StreamFile input(dot), output, errors;
  // The two limits on its iterations keep a large layout to seconds.
  ChildProcess child({.program = "dot",
                      .arguments = {"dot", format, "-Gnslimit=2", "-Gnslimit1=2"},
                      .streams = {input.number(), output.number(), errors.number()}});
  // Processor time, unlike the clock, does not depend on what else the machine is doing.
  const rlimit limit{most_seconds, most_seconds};
  prlimit(child.id(), RLIMIT_CPU, &limit, nullptr);
  while (!child.ends_within(std::chrono::milliseconds(2))) job.check();
  const int status = child.status();
  if (status == 0) return output.text();
  job.check();  // Ctrl-C reaches Graphviz too
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    throw InputError(fmt::format("Graphviz found no layout in {} s", most_seconds));
  }
  throw InputError("Graphviz could not draw the picture: " + errors.text());
} catch (const std::system_error& error) {
  throw InputError("pictures need Graphviz, but its program 'dot' does not start: " +
                   error.code().message());
}

}  // namespace

std::string render_svg(std::string_view dot, Job& job, unsigned most_seconds) {
  return run_dot(dot, "-Tsvg", job, most_seconds);
}

std::string plain_layout(std::string_view dot, Job& job) {
  return run_dot(dot, "-Tplain", job, 120);
}

}  // namespace trawl
