#include "tools/options.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "engine/support/assertion.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

// The parser would read -1 as the largest number, and 010 as eight.
CLI::Validator whole_number() {
  return {[](std::string& text) -> std::string {
            if (text.empty() || text.size() > 19 ||
                text.find_first_not_of("0123456789") != std::string::npos) {
              return fmt::format("'{}' is not a whole number of at most 19 digits", text);
            }
            text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
            return {};
          },
          ""};
}

// The parser would take "nan", and an empty text for zero.
CLI::Validator finite_number(bool positive) {
  return {[positive](const std::string& text) -> std::string {
            const std::optional<double> number = number_of<double>(text);
            if (number && std::isfinite(*number) && (*number > 0 || !positive)) return {};
            return fmt::format("'{}' is not a {}number", text, positive ? "positive " : "");
          },
          ""};
}

CLI::Option* as_thread_count(CLI::Option* option) {
  constexpr unsigned kMaxThreads = 4096;
  return option->type_name("N")
      ->transform(whole_number())
      ->check(CLI::Range(1U, kMaxThreads).description(""));
}

CLI::Option* as_list(CLI::Option* option, char separator) {
  return option->allow_extra_args(option->get_positional())->delimiter(separator);
}

// An empty name, as from an unset variable of the shell, would look like an option not given.
void as_file(Options::Declared& declared, Options::Use use) {
  declared.use = use;
  declared.option->type_name(use == Options::Use::checkpoint_folder ? "DIR" : "FILE")
      ->check([](const std::string& name) { return name.empty() ? "the name is empty" : ""; });
}

void add_uses(const CLI::Option& option, Options::Uses& uses) {
  const bool is_flag = option.get_items_expected_max() == 0;
  for (const std::string& value : option.results()) {
    uses.emplace_back(option.get_positional() ? "" : option.get_name(),
                      is_flag && value == "true" ? "" : value);
  }
}

CLI::Validator size_in_bytes() {
  const std::map<std::string, double> units{{"k", 0x1p10},  {"kb", 0x1p10}, {"m", 0x1p20},
                                            {"mb", 0x1p20}, {"g", 0x1p30},  {"gb", 0x1p30},
                                            {"t", 0x1p40},  {"tb", 0x1p40}};
  return {[multiply = CLI::AsNumberWithUnit(units)](std::string& text) -> std::string {
            std::string fault = fmt::format("'{}' is not a size such as 500M or 1.5G", text);
            try {
              multiply(text);
            } catch (const CLI::ValidationError&) {
              return fault;
            }
            const double bytes = number_of<double>(text).value_or(0);
            return bytes >= 1 && bytes <= 1e18 ? "" : fault;
          },
          ""};
}

}  // namespace

void Options::declare_shared() {
  note(app_.add_option("MODEL", shared_.model, "A model file or a saved graph"),
       restorer(shared_.model));
  require("MODEL");
  const std::size_t first = declared_.size();
  flag("--json", shared_.json, "Print the result as one JSON object");
  as_thread_count(
      note(app_.add_option("--threads", shared_.job.threads,
                           "How many to use (default: the cores that the process may use)"),
           restorer(shared_.job.threads))
          .option);
  add("--seed", shared_.job.seed, "Seeds every random choice (default 1)");
  input("--setup", shared_.setup.path,
        "A file of standing options (default: the model's name with .trawl.toml, if it exists)");
  declare_load_options();
  declare_restrictions();
  declare_limits();
  flag("--in-bench", shared_.in_bench, "");
  declared_.back().hidden = true;
  for (std::size_t at = first; at < declared_.size(); ++at) declared_[at].shared = true;
}

void Options::declare_watch() {
  add("--watch", shared_.watch,
      "Show only these places, states or variables in a trace: names or patterns; may be repeated");
}

void Options::declare_engine() {
  choice("--engine", shared_.job.engine,
         {{"auto", Engine::automatic},
          {"explicit", Engine::explicit_states},
          {"symbolic", Engine::symbolic}},
         "List the states one by one, reason about sets of them, or choose (default)");
  valid_if(
      [this] {
        return shared_.job.engine != Engine::symbolic ||
               shared_.job.max_states == JobOptions().max_states;
      },
      "--engine", "symbolic lists no states, so it does not go with --max-states");
}

void Options::declare_load_options() {
  LoadOptions& load = shared_.load;
  const auto by_name = [this](const char* option, const char* form,
                              std::map<std::string, std::string>& values, const char* help) {
    const auto set = [option, form, &values](const std::vector<std::string>& settings) {
      for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos)
          throw CLI::ValidationError(option, fmt::format("'{}' is not {}", setting, form));
        const std::string name = setting.substr(0, equals), value = setting.substr(equals + 1);
        if (values.try_emplace(name, value).first->second != value)
          throw CLI::ValidationError(option, fmt::format("'{}' is given two values", name));
      }
    };
    Declared& declared = add_list(option, set, restorer(values), help, '\0');
    declared.option->type_name(form);
    declared.by_name = true;
  };
  by_name("--set", "NAME=VALUE", load.overrides,
          "Override a constant or an initial marking; may be repeated");
  by_name("--data", "EVENT=VALUES", load.data,
          "The data that an input of a chart can carry, such as 'set=[3, 9]'; may be repeated");

  const auto folder = [](const std::string& name) { return std::filesystem::path(name); };
  parsed_list("--allow-read", load.readable_folders, folder,
              "A further folder that the model's code may read");
  declared_.back().use = Use::readable_folder;
  declared_.back().option->type_name("DIR")->check(
      CLI::Validator(CLI::ExistingDirectory).description(""));

  choice("--time", load.time,
         {{"absolute", TimeMode::absolute},
          {"relative", TimeMode::relative},
          {"ignore", TimeMode::ignore}},
         "What a state of a timed net or chart knows of time (default absolute)");
  add("--net", load.net, "Which net of a GreatSPN project");
  declared_.back().option->type_name("NAME");
  add("--start", load.start, "The initial state, where the file leaves it open");
  declared_.back().option->type_name("STATE");
  input("--with", load.further_files,
        "A further file of the same GraphWalker project; may be repeated");
  flag("--wide-integers", load.wide_integers,
       "Give the int of a .cpn file 63 bits, where CPN Tools has 31");
  add("--host", load.host,
      "A target or type of <send>, or an object, that a chart's host provides; may be repeated",
      '\0');
  declared_.back().option->type_name("NAME");
  // NAME.trawl shares its setup file with the model that it was saved from.
  standing_only_if(
      [this] { return extension_of(shared_.model) != ".trawl"; },
      {"--set", "--data", "--time", "--net", "--start", "--with", "--host", "--wide-integers"});
}

void Options::declare_restrictions() {
  Restrictions& restrictions = shared_.load.restrictions;
  add("--constraint", restrictions.constraints,
      "Leave out the steps into a state where this is false, such as 'p <= 2'; may be repeated");
  declared_.back().option->type_name("CONDITION");
  add("--disable", restrictions.disabled,
      "Leave out the steps of these transitions; may be repeated");
  declared_.back().option->type_name("PATTERN");
  const auto depth = [](const std::string& text) { return std::stoull(text); };
  parsed("--max-depth", restrictions.max_depth, depth,
         "Leave out the steps from states that are this far from the start");
  declared_.back().option->type_name("N")->transform(whole_number());
  add("--horizon", restrictions.horizon,
      "Leave out the steps after this model time, such as 100 for a net or 1.5s for a chart");
  declared_.back().option->type_name("TIME");
  // A saved graph has the restrictions that it was saved with.
  standing_only_if([this] { return extension_of(shared_.model) != ".trawl"; },
                   {"--constraint", "--disable", "--max-depth", "--horizon"});
}

void Options::declare_limits() {
  JobOptions& job = shared_.job;
  add("--max-states", job.max_states, "Stop after this many states");
  // The parser keeps six digits, which would turn 200M into a little less.
  const auto take = [&job](double bytes) {
    job.max_memory = static_cast<std::size_t>(std::max(std::round(bytes / 0x1p20), 1.0)) << 20;
  };
  note(app_.add_option_function<double>(
               "--max-memory", take,
               "Stop at this much, such as 500M or 1.5G (default: what is free)")
           ->type_name("SIZE")
           ->transform(size_in_bytes()),
       restorer(job.max_memory));
  note(app_.add_option("--time-limit", job.time_limit, "Stop after this long")
           ->type_name("SECONDS")
           ->check(finite_number(true)),
       restorer(job.time_limit));
  // A stop offers a larger limit, which can then be pasted after the whole command.
  for (const char* name : {"--max-states", "--max-memory", "--time-limit"})
    app_.get_option(name)->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

Options::Declared& Options::note(CLI::Option* option, std::function<void()> restore_default) {
  return declared_.emplace_back(Declared{option, std::move(restore_default)});
}

Options::Declared& Options::add_one(const std::string& names,
                                    const std::function<void(const std::string&)>& take,
                                    std::function<void()> restore_default,
                                    const std::string& help) {
  return note(app_.add_option_function<std::string>(names, take, help)->type_name("TEXT"),
              std::move(restore_default));
}

Options::Declared& Options::add_list(
    const std::string& names, const std::function<void(const std::vector<std::string>&)>& take,
    std::function<void()> restore_default, const std::string& help, char separator) {
  CLI::Option* option = app_.add_option_function<std::vector<std::string>>(names, take, help);
  return note(as_list(option, separator)->type_name("TEXT"), std::move(restore_default));
}

void Options::allow_only(Declared& declared, const std::vector<std::string>& choices) {
  declared.choices = choices;
  declared.option->type_name("NAME")->check([choices](const std::string& value) -> std::string {
    if (std::ranges::count(choices, value) != 0) return {};
    const std::string close = suggestion(value, choices);
    return close.empty() ? fmt::format("'{}' is not one of {}", value, fmt::join(choices, ", "))
                         : fmt::format("'{}' is not a choice{}", value, close);
  });
}

void Options::flag(const std::string& names, bool& value, const std::string& help) {
  note(app_.add_flag(names, value, help), restorer(value));
}

void Options::add(const std::string& names, std::string& value, const std::string& help) {
  parsed(names, value, std::identity(), help);
}

void Options::add(const std::string& names, std::uint64_t& value, const std::string& help) {
  note(app_.add_option(names, value, help)->type_name("N")->transform(whole_number()),
       restorer(value));
}

void Options::add(const std::string& names, std::optional<std::uint64_t>& value,
                  const std::string& help) {
  note(app_.add_option(names, value, help)->type_name("N")->transform(whole_number()),
       restorer(value));
}

void Options::add(const std::string& names, double& value, const std::string& help) {
  note(app_.add_option(names, value, help)->type_name("NUMBER")->check(finite_number(false)),
       restorer(value));
}

void Options::add(const std::string& names, std::vector<std::string>& values,
                  const std::string& help, char separator) {
  parsed_list(names, values, std::identity(), help, separator);
}

void Options::input(const std::string& names, std::string& path, const std::string& help) {
  add(names, path, help);
  as_file(declared_.back(), Use::input);
}

void Options::input(const std::string& names, std::vector<std::string>& paths,
                    const std::string& help) {
  add(names, paths, help);
  as_file(declared_.back(), Use::input);
}

void Options::output(const std::string& names, std::string& path, const std::string& help) {
  add(names, path, help);
  as_file(declared_.back(), Use::output);
}

void Options::output(const std::string& names, std::vector<std::string>& paths,
                     const std::string& help) {
  add(names, paths, help);
  as_file(declared_.back(), Use::output);
}

void Options::checkpoint_folder(const std::string& names, std::string& path,
                                const std::string& help) {
  add(names, path, help);
  as_file(declared_.back(), Use::checkpoint_folder);
}

void Options::programs(const std::string& names, std::vector<std::string>& commands,
                       const std::string& help) {
  add(names, commands, help);
  declared_.back().use = Use::program;
  declared_.back().option->type_name("NAME=COMMAND");
}

void Options::program(const std::string& names, std::string& command, const std::string& help) {
  add(names, command, help);
  declared_.back().use = Use::program;
}

void Options::choice(const std::string& names, std::string& value,
                     const std::vector<std::string>& choices, const std::string& help) {
  add(names, value, help);
  allow_only(declared_.back(), choices);
}

void Options::choices(const std::string& names, std::vector<std::string>& values,
                      const std::vector<std::string>& choices, const std::string& help) {
  add(names, values, help, ',');
  allow_only(declared_.back(), choices);
}

void Options::thread_counts(const std::string& names, std::vector<unsigned>& values,
                            const std::string& help) {
  note(as_thread_count(as_list(app_.add_option(names, values, help), ',')), restorer(values));
}

// The setup file can give an option, so the parser itself insists only on arguments.
void Options::require(const std::string& name) {
  Declared& declared = *find(name);
  declared.required = true;
  declared.option->required(declared.option->get_positional());
}

void Options::drop(const std::string& name) {
  CLI::Option* option = app_.get_option(name);
  std::erase_if(declared_, [&](const Declared& declared) { return declared.option == option; });
  app_.remove_option(option);
}

void Options::only_if(std::function<bool()> is_used, std::vector<std::string> names,
                      std::string otherwise) {
  rules_.push_back({std::move(is_used), std::move(names), std::move(otherwise)});
}

void Options::standing_only_if(std::function<bool()> is_used, std::vector<std::string> names) {
  only_if(std::move(is_used), std::move(names), "");
}

void Options::valid_if(std::function<bool()> is_valid, std::string name, std::string otherwise) {
  rules_.push_back({std::move(is_valid), {std::move(name)}, std::move(otherwise), false});
}

const Options::Declared* Options::find(const std::string& name) const {
  const auto found =
      std::ranges::find(declared_, app_.get_option_no_throw(name), &Declared::option);
  return found == declared_.end() ? nullptr : &*found;
}

Options::Declared* Options::find(const std::string& name) {
  return const_cast<Declared*>(std::as_const(*this).find(name));
}

bool Options::on_command_line(const std::string& name) const {
  const Declared* declared = find(name);
  TRAWL_ASSERT(declared != nullptr);
  return declared->option->count() > 0 && !declared->standing;
}

const Options::Declared* Options::unused_standing() const {
  for (const Declared& declared : declared_) {
    // A timed run that wrote a file, or resumed from one, would be timed for other work.
    const bool writes = declared.use == Use::output || declared.use == Use::checkpoint_folder;
    if (declared.standing && writes && shared_.in_bench) return &declared;
  }
  for (const Rule& rule : rules_) {
    for (const std::string& name : rule.names) {
      if (rule.sets_aside && find(name)->standing && !rule.holds()) return find(name);
    }
  }
  return nullptr;
}

void Options::check_uses() const {
  for (const Declared& declared : declared_) {
    if (declared.required && declared.option->count() == 0)
      throw CLI::RequiredError(declared.option->get_name());
  }
  for (const Declared& declared : declared_) {
    // An unset variable of the shell gives the first, and the parser takes the second for no value.
    for (const std::string& value : declared.option->results()) {
      if (value.empty() || value == "{}")
        throw CLI::ValidationError(declared.option->get_name() + " is empty");
    }
  }
  for (const Rule& rule : rules_) {
    for (const std::string& name : rule.names) {
      if (!rule.otherwise.empty() && app_.count(name) > 0 && !rule.holds())
        throw CLI::ValidationError(fmt::format("{} {}", name, rule.otherwise));
    }
  }
}

std::vector<NamedFile> Options::files() const {
  std::vector<NamedFile> files;
  for (const Declared& declared : declared_) {
    for (const std::string& name : declared.option->results()) {
      const auto add_as = [&](NamedFile::Use use) {
        files.push_back({use, declared.option->get_name(), name});
      };
      if (declared.use == Use::input) add_as(NamedFile::Use::input);
      if (declared.use == Use::output) add_as(NamedFile::Use::output);
      if (declared.use == Use::checkpoint_folder) add_as(NamedFile::Use::checkpoint_folder);
    }
  }
  return files;
}

Options::Uses Options::given() const {
  Uses uses;
  for (const Declared& declared : declared_) add_uses(*declared.option, uses);
  return uses;
}

Options::Uses Options::shared_given() const {
  Uses uses;
  for (const Declared& declared : declared_) {
    if (declared.shared) add_uses(*declared.option, uses);
  }
  return uses;
}

}  // namespace trawl
