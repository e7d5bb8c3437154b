#include "tools/command_line.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "engine/support/suggestion.hpp"
#include "tools/help/synopsis.hpp"
#include "tools/options.hpp"
#include "tools/setup/standing_options.hpp"

namespace trawl {

struct CommandLine {
  // Null if no command is given.
  Options* chosen() {
    const auto found = std::ranges::find_if(
        of_commands, [](const Options& options) { return options.parser().parsed(); });
    return found == of_commands.end() ? nullptr : &*found;
  }

  CLI::App program{"trawl explores a model's states and turns them into tests.", "trawl"};
  Options own{program};
  std::deque<Options> of_commands;
};

namespace {

help::Option described(const CLI::Option& option) {
  help::Option told{
      .names = CLI::detail::split(option.get_name(option.get_positional(), true), ','),
      .description = option.get_description(),
      .several = option.get_delimiter() == ',' || option.get_allow_extra_args()};
  if (!option.get_positional() && option.get_items_expected_max() != 0)
    told.value = option.get_type_name();
  return told;
}

help::Usage usage_of(const Options& options) {
  const CLI::App& app = options.parser();
  help::Usage usage{.name = app.get_name(), .summary = app.get_description()};
  for (const Options::Declared& declared : options.declared()) {
    if (declared.hidden) continue;
    auto& list = declared.option->get_positional() ? usage.arguments
                 : declared.shared                 ? usage.shared_options
                                                   : usage.options;
    help::Option& told = list.emplace_back(described(*declared.option));
    told.choices = declared.choices;
    told.required = declared.required;
  }
  usage.examples = CLI::detail::split(app.get_footer(), '\n');
  return usage;
}

help::Synopsis synopsis_of(const CommandLine& line) {
  help::Synopsis synopsis{.program = usage_of(line.own)};
  synopsis.program.options.insert(synopsis.program.options.begin(),
                                  described(*line.program.get_help_ptr()));
  for (const Options& command : line.of_commands) synopsis.commands.push_back(usage_of(command));
  CLI::App bare;
  Options shared(bare);
  shared.declare_shared();
  synopsis.program.shared_options = usage_of(shared).shared_options;
  return synopsis;
}

std::string unknown_option(const Options& options, const std::string& word) {
  const std::string typed = word.substr(0, word.find('='));
  std::vector<std::string> names{"--help"};
  for (const Options::Declared& declared : options.declared()) {
    if (!declared.hidden && !declared.option->get_positional())
      names.push_back(declared.option->get_name());
  }
  return fmt::format("there is no option '{}'{}", typed, suggestion(typed, names));
}

std::string unknown_command(const std::string& word) {
  std::error_code ignored;
  const std::string hint = std::filesystem::is_regular_file(word, ignored)
                               ? fmt::format("; did you mean 'trawl explore {}'?", word)
                               : suggestion(word, commands(), &CommandEntry::name);
  return fmt::format("there is no command '{}'{}", word, hint);
}

// The parser's own words, such as "--seed: 1 required N missing", start with the option.
std::string reworded(const Options& options, const CLI::ParseError& error) {
  std::string message = error.what();
  const std::string name = message.substr(0, message.find_first_of(": "));
  const Options::Declared* declared = options.find(name);
  if (declared == nullptr) return message;
  const CLI::Option& option = *declared->option;
  if (dynamic_cast<const CLI::ArgumentMismatch*>(&error) != nullptr) {
    const bool repeated = option.get_expected_max() == 1 && option.count() > 1;
    return name + (repeated ? " may be given only once" : " needs a value");
  }
  if (declared->standing) return message + ", in the setup file";
  if (option.count() > 0 || declared->choices.empty()) return message;
  return fmt::format("{}: one of {}", message, fmt::join(declared->choices, ", "));
}

// A word that the parser could not place comes first: it is often why something else is missing.
std::string fault_in(CommandLine& line, const CLI::ParseError& error) {
  const Options* chosen = line.chosen();
  if (const std::vector<std::string> strays = line.program.remaining(); !strays.empty()) {
    const std::string& word = strays.front();
    if (!word.starts_with('-')) return unknown_command(word);
    return chosen == nullptr ? unknown_option(line.own, word)
                             : fmt::format("'{}' must come after the command", word);
  }
  const std::vector<std::string> strays = line.program.remaining(true);
  const auto option =
      std::ranges::find_if(strays, [](auto& word) { return word.starts_with('-'); });
  if (option != strays.end()) return unknown_option(*chosen, *option);
  if (!strays.empty()) return fmt::format("'{}' is one argument too many", strays.front());
  return reworded(chosen == nullptr ? line.own : *chosen, error);
}

[[noreturn]] void refuse_usage(CommandLine& line, const std::string& fault) {
  const Options* chosen = line.chosen();
  throw InputError(fmt::format("{}\nSee 'trawl {}--help'.", fault,
                               chosen == nullptr ? "" : chosen->parser().get_name() + ' '));
}

void declare_commands(CommandLine& line) {
  line.program.require_subcommand(0, 1);
  std::ranges::sort(commands(), {}, &CommandEntry::name);
  for (const CommandEntry& entry : commands()) {
    CLI::App& command = *line.program.add_subcommand(entry.name, entry.summary);
    command.footer(entry.example);
    Options& options = line.of_commands.emplace_back(command);
    options.declare_shared();
    entry.command->declare(options);
  }
}

SharedOptions with_setup(const Options& options, const Setup& setup, const Command& command) {
  SharedOptions shared = options.shared();
  shared.setup = setup;
  shared.load.for_tests = options.loads_for_tests();
  shared.load.interface = setup.interface;
  command.ask_of_model(shared.load);
  if (setup.interface && !shared.load.interface) shared.setup.unused.emplace_back("interface");
  return shared;
}

}  // namespace

std::vector<CommandEntry>& commands() {
  static std::vector<CommandEntry> entries;
  return entries;
}

Request read_command_line(std::vector<std::string> arguments) {
  Request request{.line = std::make_shared<CommandLine>()};
  CommandLine& line = *request.line;
  bool version = false, man = false;
  std::string shell;
  line.program.set_help_flag("-h,--help", "Print the help, also after a command");
  line.own.flag("--version", version, "Print the version");
  line.own.flag("--man", man, "Print the man page");
  line.own.choice("--completion", shell, help::shell_names(), "Print a shell's completion script");
  declare_commands(line);

  if (arguments.empty()) throw InputError("give a command\n\n" + program_help(synopsis_of(line)));
  if (arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  try {
    std::ranges::reverse(arguments);  // as the parser takes them
    line.program.parse(arguments);
  } catch (const CLI::CallForHelp& call) {
    if (!line.program.remaining().empty()) refuse_usage(line, fault_in(line, call));
    request.text = line.chosen() == nullptr ? program_help(synopsis_of(line))
                                            : command_help(usage_of(*line.chosen()));
    return request;
  } catch (const CLI::ParseError& error) {
    refuse_usage(line, fault_in(line, error));
  }

  if (version) {
    request.text = "trawl " TRAWL_VERSION;
  } else if (man) {
    request.text = man_page(synopsis_of(line), TRAWL_VERSION);
  } else if (!shell.empty()) {
    request.text = completion_script(synopsis_of(line), shell);
  } else {
    for (const CommandEntry& entry : commands())
      if (line.program.got_subcommand(entry.name)) request.entry = &entry;
    if (request.entry == nullptr) refuse_usage(line, "give a command");
  }
  return request;
}

Settled settle_options(const Request& request) {
  CommandLine& line = *request.line;
  Options& options = *line.chosen();
  Command& command = *request.entry->command;
  if (const std::string second = command.second_model(); !second.empty()) {
    try_setup(options, line.of_commands, second, [&](const Setup& setup) {
      command.take_second_options(with_setup(options, setup, command));
    });
  }
  const Setup setup =
      apply_setup(options, line.of_commands, command.model_of_setup(options.shared()));
  try {
    options.check_uses();
  } catch (const CLI::ParseError& error) {
    refuse_usage(line, reworded(options, error));
  }
  Settled settled{with_setup(options, setup, command), options.files()};
  settled.files.push_back({NamedFile::Use::input, "MODEL", settled.shared.model});
  if (!setup.path.empty()) settled.files.push_back({NamedFile::Use::input, "--setup", setup.path});
  return settled;
}

}  // namespace trawl
