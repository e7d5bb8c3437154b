#pragma once

// What the option parser accepts. The help, the man page and the shells' completions are all
// written from it.

#include <string>
#include <string_view>
#include <vector>

namespace trawl::help {

struct Option {
  std::vector<std::string> names;  // such as "-o" and "--output", or "SUITE" for an argument
  std::string value;               // such as "FILE"; empty for a flag or an argument
  std::string description;
  std::vector<std::string> choices;
  bool required = false, several = false;

  // Such as "-o, --output FILE".
  std::string heading() const;
  // The description, with the choices.
  std::string explanation() const;
};

struct Usage {
  std::string name, summary;
  std::vector<Option> arguments, options, shared_options;
  std::vector<std::string> examples;

  // Such as "trawl tests MODEL --criterion NAME [OPTION...]".
  std::string pattern() const;
  std::vector<Option> all_options() const;
};

struct Synopsis {
  Usage program;
  std::vector<Usage> commands;
};

std::string program_help(const Synopsis& synopsis);
std::string command_help(const Usage& command);
std::string man_page(const Synopsis& synopsis, std::string_view version);

std::vector<std::string> shell_names();
std::string completion_script(const Synopsis& synopsis, std::string_view shell);

}  // namespace trawl::help
