#include <exception>
#include <new>

#include "engine/search/cluster/ranks.hpp"
#include "formats/io/file_claims.hpp"
#include "tools/command_line.hpp"
#include "tools/faults.hpp"
#include "tools/launch.hpp"
#include "tools/option_names.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

Exit run_command(const Request& request) {
  const CommandEntry& entry = *request.entry;
  if (launch().size > 1 && !entry.command->distributes()) {
    throw InputError("'" + entry.name + "' does not run distributed: start it as one process");
  }
  Ranks ranks(join_ranks());
  if (ranks.size() > 1) catch_own_faults();  // MPI's libraries may have taken the signals
  Settled settled;
  ranks.together([&] { settled = settle_options(request); });
  const FileClaims claims;
  ranks.together([&] {
    if (ranks.leads()) claim_named_files(settled.files);
  });
  Session session(settled.shared, ranks);
  session.announce_setup();
  try {
    Exit exit = Exit::done;
    ranks.together([&] { exit = entry.command->run(session); });
    session.print_waiting();
    return exit;
  } catch (const LimitReached& limit) {
    return session.stopped(limit);
  } catch (const std::bad_alloc&) {
    return session.stopped(no_more_memory());
  } catch (...) {
    session.print_waiting();
    throw;
  }
}

Exit run_program(int argc, char** argv) {
  const Request request = read_command_line({argv + 1, argv + argc});
  if (request.entry != nullptr) return run_command(request);
  if (launch().rank == 0) print_line(stdout, request.text);
  return Exit::done;
}

}  // namespace
}  // namespace trawl

// A launcher ends all ranks when one fails, so rank 0 alone gives the exit code.
int main(int argc, char** argv) {
  trawl::catch_own_faults();
  trawl::spell_settings_with(trawl::option_for);
  try {
    const trawl::Exit exit = trawl::run_program(argc, argv);
    if (std::ferror(stdout) != 0) throw trawl::InputError("cannot write to standard output");
    return trawl::launch().rank == 0 ? static_cast<int>(exit) : 0;
  } catch (...) {
    return static_cast<int>(trawl::report_failure(std::current_exception()));
  }
}
