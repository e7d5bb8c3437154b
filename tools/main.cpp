// The command line: the only file that knows the option parser.

#include <algorithm>
#include <cmath>
#include <exception>
#include <map>
#include <new>

#include <CLI/CLI.hpp>

#include "engine/cluster/ranks.hpp"
#include "tools/command.hpp"
#include "tools/launch.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

// The parser would read -1 as the largest number, and 010 as eight.
CLI::Validator whole_number() {
  return {[](std::string& text) -> std::string {
            if (text.empty() || text.size() > 19 ||
                text.find_first_not_of("0123456789") != std::string::npos) {
              return "'" + text + "' is not a whole number of at most 19 digits";
            }
            text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
            return {};
          },
          ""};
}

void declare_shared(CLI::App& app, SharedOptions& shared) {
  constexpr unsigned kMaxThreads = 4096;
  const std::map<std::string, TimeMode> time_modes{{"absolute", TimeMode::absolute},
                                                   {"relative", TimeMode::relative},
                                                   {"ignore", TimeMode::ignore}};
  const auto set = [&shared](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError("--set", "expected NAME=VALUE");
      shared.load.overrides[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
  };
  app.option_defaults()->group("Shared options");
  app.add_flag("--json", shared.json, "Print the result as one JSON object");
  app.add_option("--threads", shared.job.threads, "Default: the cores that the process may use")
      ->transform(whole_number())
      ->check(CLI::Range(1U, kMaxThreads));
  app.add_option("--seed", shared.job.seed, "Seeds every random choice (default 1)")
      ->transform(whole_number());
  app.add_option_function<std::vector<std::string>>("--set", set,
                                                    "Override a val or an initial marking")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option("--allow-read", shared.load.readable_folders,
                 "A further folder that the model's code may read")
      ->check(CLI::ExistingDirectory)
      ->allow_extra_args(false);
  app.add_option_function<std::string>(
         "--time",
         [&shared, time_modes](const std::string& mode) { shared.load.time = time_modes.at(mode); },
         "What a state of a timed net knows of time (default absolute)")
      ->check(CLI::IsMember(time_modes));
  app.add_option("--max-states", shared.job.max_states, "Stop after this many states")
      ->transform(whole_number());
  app.add_option_function<double>(
         "--max-memory",
         [&shared](double bytes) {
           // The parser keeps six digits, which would turn 200M into a little less.
           shared.job.max_memory =
               static_cast<std::size_t>(std::max(std::round(bytes / 0x1p20), 1.0)) << 20;
         },
         "Such as 500M or 1.5G (default: what is free)")
      ->type_name("SIZE")
      ->check(CLI::Range(1.0, 1e18).description(""))
      ->transform(CLI::AsNumberWithUnit(std::map<std::string, double>{{"k", 0x1p10},
                                                                      {"kb", 0x1p10},
                                                                      {"m", 0x1p20},
                                                                      {"mb", 0x1p20},
                                                                      {"g", 0x1p30},
                                                                      {"gb", 0x1p30},
                                                                      {"t", 0x1p40},
                                                                      {"tb", 0x1p40}})
                      .description(""));
  app.add_option("--time-limit", shared.job.time_limit, "Stop after this long")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber);
}

Exit run_command(const CommandEntry& entry, const SharedOptions& shared) {
  if (launch().size > 1 && !entry.command->distributes()) {
    throw InputError("'" + entry.name + "' does not run distributed: start it as one process");
  }
  Ranks ranks(join_ranks());
  Session session(shared, ranks);
  try {
    Exit exit = Exit::done;
    ranks.together([&] { exit = entry.command->run(session); });
    return exit;
  } catch (const LimitReached& limit) {
    return session.stopped(limit);
  } catch (const std::bad_alloc&) {
    return session.stopped(no_more_memory());
  }
}

Exit run_program(int argc, char** argv) {
  CLI::App app("trawl explores a model's states and turns them into tests.", "trawl");
  app.set_version_flag("--version", "trawl " TRAWL_VERSION);
  app.require_subcommand(0, 1);
  SharedOptions shared;
  std::sort(commands().begin(), commands().end(),
            [](const CommandEntry& a, const CommandEntry& b) { return a.name < b.name; });
  for (const CommandEntry& entry : commands()) {
    CLI::App& sub = *app.add_subcommand(entry.name, entry.summary);
    sub.footer("Example: " + entry.example);
    sub.add_option("MODEL", shared.model, "A model file or a saved graph")->required();
    Options own(sub);
    entry.command->declare(own);
    declare_shared(sub, shared);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return launch().rank != 0 || app.exit(error) == 0 ? Exit::done : Exit::bad_input;
  }
  for (const CommandEntry& entry : commands()) {
    if (app.got_subcommand(entry.name)) return run_command(entry, shared);
  }
  if (launch().rank == 0) print_line(stderr, app.help());
  return Exit::bad_input;
}

}  // namespace

std::vector<CommandEntry>& commands() {
  static std::vector<CommandEntry> entries;
  return entries;
}

void Options::flag(const std::string& names, bool& value, const std::string& help) {
  app_.add_flag(names, value, help);
}

void Options::add(const std::string& names, std::string& value, const std::string& help) {
  app_.add_option(names, value, help);
}

void Options::add(const std::string& names, std::uint64_t& value, const std::string& help) {
  app_.add_option(names, value, help)->transform(whole_number());
}

void Options::add(const std::string& names, double& value, const std::string& help) {
  app_.add_option(names, value, help);
}

void Options::add(const std::string& names, std::vector<std::string>& values,
                  const std::string& help, char separator) {
  app_.add_option(names, values, help)->allow_extra_args(false)->delimiter(separator);
}

void Options::choice(const std::string& names, std::string& value,
                     const std::vector<std::string>& choices, const std::string& help) {
  app_.add_option(names, value, help)->check(CLI::IsMember(choices));
}

void Options::require(const std::string& name) { app_.get_option(name)->required(); }

}  // namespace trawl

// A launcher ends all ranks when one fails, so rank 0 alone reports and gives the exit code.
int main(int argc, char** argv) {
  const bool leads = trawl::launch().rank == 0;
  try {
    const trawl::Exit exit = trawl::run_program(argc, argv);
    if (std::ferror(stdout) != 0) throw trawl::InputError("cannot write to standard output");
    return leads ? static_cast<int>(exit) : 0;
  } catch (const std::exception& error) {
    if (!leads) return 0;
    trawl::print_line(stderr, std::string("trawl: ") + error.what());
    return static_cast<int>(trawl::Exit::bad_input);
  }
}
