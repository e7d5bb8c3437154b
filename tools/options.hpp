#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/named_files.hpp"
#include "tools/session.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace trawl {

// The options of one command. Each is declared with its type and the variable that takes its value;
// parsing, the help, the claims on files and the setup file all follow from that. Names read
// "-o,--output", or "SUITE" for an argument, and the variable's first value is the default. The
// parser's large header stays out of the commands.
class Options {
 public:
  // What an option's value lets trawl do.
  enum class Use { value, input, output, checkpoint_folder, readable_folder, program };

  struct Declared {
    CLI::Option* option = nullptr;
    std::function<void()> restore_default;
    Use use = Use::value;
    std::vector<std::string> choices = {};
    bool shared = false, required = false, hidden = false;
    bool by_name = false;   // its values are NAME=VALUE
    bool standing = false;  // it has values from the setup file
  };

  template <class Value>
  using Named = std::vector<std::pair<std::string, Value>>;

  explicit Options(CLI::App& app) : app_(app) {}
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;

  // MODEL, and the options that every command takes.
  void declare_shared();
  // For a command that prints traces.
  void declare_watch();
  // For a command that can answer without listing the states.
  void declare_engine();
  const SharedOptions& shared() const { return shared_; }
  // Says when the command makes or follows tests. The last call counts.
  void load_for_tests_if(std::function<bool()> has_tests) { has_tests_ = std::move(has_tests); }
  bool loads_for_tests() const { return has_tests_ && has_tests_(); }
  const CLI::App& parser() const { return app_; }

  void flag(const std::string& names, bool& value, const std::string& help);
  void add(const std::string& names, std::string& value, const std::string& help);
  void add(const std::string& names, std::uint64_t& value, const std::string& help);
  void add(const std::string& names, std::optional<std::uint64_t>& value, const std::string& help);
  void add(const std::string& names, double& value, const std::string& help);
  // May be repeated. With a separator, one use can also give several values.
  void add(const std::string& names, std::vector<std::string>& values, const std::string& help,
           char separator = '\0');
  // These two take a type of the command's own. `read` makes a value of a text, or throws
  // InputError. An empty text is left to check_uses().
  template <class Value, class Read>
  void parsed(const std::string& names, Value& value, Read read, const std::string& help) {
    add_one(
        names,
        [&value, read](const std::string& text) {
          if (!text.empty()) value = read(text);
        },
        restorer(value), help);
  }
  template <class Value, class Read>
  void parsed_list(const std::string& names, std::vector<Value>& values, Read read,
                   const std::string& help, char separator = '\0') {
    const auto take = [&values, read](const std::vector<std::string>& texts) {
      values.clear();
      for (const std::string& text : texts) {
        if (!text.empty()) values.push_back(read(text));
      }
    };
    add_list(names, take, restorer(values), help, separator);
  }

  // A file that the command reads or writes. No output may be an input or another output.
  void input(const std::string& names, std::string& path, const std::string& help);
  void input(const std::string& names, std::vector<std::string>& paths, const std::string& help);
  void output(const std::string& names, std::string& path, const std::string& help);
  void output(const std::string& names, std::vector<std::string>& paths, const std::string& help);
  void checkpoint_folder(const std::string& names, std::string& path, const std::string& help);
  // A shell command that the command runs.
  void program(const std::string& names, std::string& command, const std::string& help);
  void programs(const std::string& names, std::vector<std::string>& commands,
                const std::string& help);

  template <class Value>
  void choice(const std::string& names, Value& value, const Named<Value>& choices,
              const std::string& help) {
    const auto take = [&value, choices](const std::string& text) {
      for (const auto& [name, meant] : choices) {
        if (name == text) value = meant;
      }
    };
    std::vector<std::string> allowed;
    allowed.reserve(choices.size());
    for (const auto& named : choices) allowed.push_back(named.first);
    allow_only(add_one(names, take, restorer(value), help), allowed);
  }
  // For what the library itself knows by name, such as a criterion.
  void choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  // These two take a list with commas.
  void choices(const std::string& names, std::vector<std::string>& values,
               const std::vector<std::string>& choices, const std::string& help);
  void thread_counts(const std::string& names, std::vector<unsigned>& values,
                     const std::string& help);

  void require(const std::string& name);
  // Removes MODEL or a shared option, for a command that has its own form of it.
  void drop(const std::string& name);

  // So that no option is dropped in silence: each of these is refused unless `is_used` holds after
  // parsing. The message is the option and then `otherwise`, such as "needs --suite". The setup
  // file serves all uses of a model, so its value is set aside instead.
  void only_if(std::function<bool()> is_used, std::vector<std::string> names,
               std::string otherwise);
  // The same for the setup file alone, where the command has its own answer to the command line.
  void standing_only_if(std::function<bool()> is_used, std::vector<std::string> names);
  // Refuses the option's value, wherever it comes from, unless `is_valid` holds after parsing.
  void valid_if(std::function<bool()> is_valid, std::string name, std::string otherwise);

  // All that follows is for after parsing.

  // Null if there is no such option.
  Declared* find(const std::string& name);
  const Declared* find(const std::string& name) const;
  const std::deque<Declared>& declared() const { return declared_; }
  bool on_command_line(const std::string& name) const;
  // An option with values from the setup file that the rules set aside. Null if there is none.
  const Declared* unused_standing() const;
  // Refuses a missing option, an empty value, and what the rules forbid.
  void check_uses() const;
  std::vector<NamedFile> files() const;

  // Each use of an option, as its long name and its value, in the order of their declaration. A
  // flag that is on has no value, and an argument no name.
  using Uses = std::vector<std::pair<std::string, std::string>>;
  Uses given() const;
  Uses shared_given() const;

 private:
  struct Rule {
    std::function<bool()> holds;
    std::vector<std::string> names;
    std::string otherwise;  // empty if the command line is not held to the rule
    bool sets_aside = true;
  };

  template <class Value>
  static std::function<void()> restorer(Value& value) {
    return [&value, first = value] { value = first; };
  }
  Declared& note(CLI::Option* option, std::function<void()> restore_default);
  Declared& add_one(const std::string& names, const std::function<void(const std::string&)>& take,
                    std::function<void()> restore_default, const std::string& help);
  Declared& add_list(const std::string& names,
                     const std::function<void(const std::vector<std::string>&)>& take,
                     std::function<void()> restore_default, const std::string& help,
                     char separator);
  static void allow_only(Declared& declared, const std::vector<std::string>& choices);
  void declare_load_options();
  void declare_restrictions();
  void declare_limits();

  CLI::App& app_;
  SharedOptions shared_;
  std::deque<Declared> declared_;
  std::vector<Rule> rules_;
  std::function<bool()> has_tests_;
};

}  // namespace trawl
