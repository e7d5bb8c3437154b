// Each script completes commands, options and choices, and otherwise file names.

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "tools/help/synopsis.hpp"

namespace trawl::help {
namespace {

// In double quotes, which the three shells read alike once no backquote is left.
std::string shell_word(std::string_view text) {
  std::string word = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '$') word += '\\';
    word += c == '`' ? '\'' : c;
  }
  return word + '"';
}

constexpr std::string_view kBashScript = R"(_trawl() {{
  local command=${{COMP_WORDS[1]}} word=$2 previous=$3 words=
  [[ $COMP_CWORD == 1 || $command == -* ]] && command=trawl
  # Bash splits --search=bfs into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $command:$previous:$word in
{}  esac
  local last=${{word##*,}}
  mapfile -t COMPREPLY < <(compgen -P "${{word%"$last"}}" -W "$words" -- "$last")
}}
complete -o default -F _trawl trawl
)";

std::string bash_cases(const std::string& command, const std::vector<Option>& options) {
  std::string cases;
  std::vector<std::string> names;
  for (const Option& option : options) {
    names.push_back(option.names.back());
    if (option.choices.empty()) continue;
    cases += fmt::format("    {}:{}:*) words='{}' ;;\n", command, names.back(),
                         fmt::join(option.choices, " "));
  }
  return cases + fmt::format("    {}:*:-*) words='{}' ;;\n", command, fmt::join(names, " "));
}

std::string bash_script(const Synopsis& synopsis) {
  std::string cases = bash_cases("trawl", synopsis.program.options), names;
  for (const Usage& command : synopsis.commands) {
    cases += bash_cases(command.name, command.all_options());
    names += command.name + ' ';
  }
  return fmt::format(kBashScript, cases + fmt::format("    trawl:*) words='{}' ;;\n", names));
}

constexpr std::string_view kZshScript = R"(#compdef trawl

local context state state_descr line
local -A opt_args
local -a subcommands=({})
_arguments {} '1:command:->command' '*::argument:->argument' && return
case $state:$words[1] in
  command:*) _describe command subcommands ;;
{}esac
)";

std::string zsh_specs(const std::vector<Option>& options) {
  std::string specs;
  for (const Option& option : options) {
    std::string description;
    for (const char c : option.description)
      description += c == '[' || c == ']' ? std::string{'\\', c} : std::string{c};
    const std::string action =
        option.choices.empty() ? "_files"
                               : fmt::format("{}compadd - {}", option.several ? "_sequence " : "",
                                             fmt::join(option.choices, " "));
    for (const std::string& name : option.names) {
      const char* joint = name.starts_with("--") ? "=" : "+";
      specs += "\\\n    " + shell_word(option.value.empty()
                                           ? fmt::format("{}[{}]", name, description)
                                           : fmt::format("*{}{}[{}]:{}:{}", name, joint,
                                                         description, option.value, action));
      specs += ' ';
    }
  }
  return specs;
}

std::string zsh_script(const Synopsis& synopsis) {
  std::string names, cases;
  for (const Usage& command : synopsis.commands) {
    names += "\n  " + shell_word(command.name + ':' + command.summary);
    cases += fmt::format("  argument:{}) _arguments {}'*:file:_files' ;;\n", command.name,
                         zsh_specs(command.all_options()));
  }
  return fmt::format(kZshScript, names, zsh_specs(synopsis.program.options), cases);
}

std::string fish_lines(const std::string& condition, const std::vector<Option>& options) {
  std::string lines;
  for (const Option& option : options) {
    lines += fmt::format("complete -c trawl -n '{}'", condition);
    for (const std::string& name : option.names)
      lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!option.value.empty()) lines += " -r";
    if (!option.choices.empty())
      lines += fmt::format(" -f -a '{}'", fmt::join(option.choices, " "));
    lines += " -d " + shell_word(option.description) + '\n';
  }
  return lines;
}

std::string fish_script(const Synopsis& synopsis) {
  std::string script = fish_lines("__fish_use_subcommand", synopsis.program.options);
  for (const Usage& command : synopsis.commands) {
    script += fmt::format("complete -c trawl -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, shell_word(command.summary));
    script += fish_lines(fmt::format("contains -- {} (commandline -poc)[2]", command.name),
                         command.all_options());
  }
  return script;
}

struct Shell {
  std::string_view name;
  std::string (*script)(const Synopsis&);
};

constexpr std::array kShells{Shell{"bash", bash_script}, Shell{"zsh", zsh_script},
                             Shell{"fish", fish_script}};

}  // namespace

std::vector<std::string> shell_names() {
  std::vector<std::string> names;
  names.reserve(kShells.size());
  for (const Shell& shell : kShells) names.emplace_back(shell.name);
  return names;
}

std::string completion_script(const Synopsis& synopsis, std::string_view shell) {
  return std::ranges::find(kShells, shell, &Shell::name)->script(synopsis);
}

}  // namespace trawl::help
