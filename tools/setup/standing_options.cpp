#include "tools/setup/standing_options.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "tools/setup/setup_file.hpp"

namespace trawl {
namespace {

namespace fs = std::filesystem;
using Declared = Options::Declared;
using Use = Options::Use;

bool names_a_path(Use use) { return use != Use::value && use != Use::program; }

// Links are followed first.
bool lies_in(const fs::path& path, const fs::path& folder) {
  std::error_code no_path, no_folder;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), no_path);
  const fs::path root = fs::canonical(folder.empty() ? "." : folder, no_folder);
  return !no_path && !no_folder &&
         std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first == root.end();
}

// Replaces the option's values, and sets its variable.
void give(Declared& declared, const std::vector<std::string>& values) {
  declared.option->clear();
  declared.restore_default();
  if (values.empty()) return;
  declared.option->add_result(values);
  declared.option->run_callback();
}

// One key of the file, as an option of one command.
class StandingOption {
 public:
  StandingOption(const SetupEntry& entry, Declared& declared)
      : entry_(entry), declared_(declared), typed_(declared.option->results()) {}

  bool is(const Declared* declared) const { return declared == &declared_; }
  bool is_overruled() const { return !typed_.empty() && !declared_.by_name; }

  // Returns the fault in the values, if the option does not take them.
  std::optional<std::string> apply(const fs::path& folder) {
    try {
      give(declared_, values(folder));
      declared_.standing = true;
      return std::nullopt;
    } catch (const std::runtime_error& error) {  // the parser's, or an InputError
      set_aside();
      return error.what();
    }
  }

  void set_aside() {
    give(declared_, typed_);
    declared_.standing = false;
  }

  // For the file beside the model.
  void refuse_unless_harmless(const std::vector<fs::path>& readable) const {
    if (!declared_.standing || declared_.use == Use::value) return;
    std::string deed = declared_.use == Use::program ? "run a program" : "write a file";
    if (declared_.use == Use::input || declared_.use == Use::readable_folder) {
      const std::vector<std::string>& paths = declared_.option->results();
      const auto outside = std::ranges::find_if(paths, [&](const std::string& path) {
        return std::ranges::none_of(readable, [&](auto& folder) { return lies_in(path, folder); });
      });
      if (outside == paths.end()) return;
      deed = fmt::format("read '{}', which is outside the model's folder", *outside);
    }
    throw InputError(entry_.where,
                     fmt::format("'{0}' would {1}, and a file that is only found beside the model "
                                 "may not; give --{0} yourself, or trust the file with --setup",
                                 entry_.key, deed));
  }

 private:
  std::vector<std::string> values(const fs::path& folder) const {
    check_kind();
    std::vector<std::string> all = typed_;
    for (const std::string& value : entry_.values) {
      if (value.empty() || value == "{}") refuse("is empty");
      if (declared_.by_name && is_typed(value.substr(0, value.find('=')))) continue;
      all.push_back(names_a_path(declared_.use) ? (folder / value).string() : value);
    }
    return all;
  }

  bool is_typed(const std::string& name) const {
    return std::ranges::any_of(typed_, [&](auto& value) { return value.starts_with(name + '='); });
  }

  void check_kind() const {
    const bool is_flag = declared_.option->get_items_expected_max() == 0;
    if (is_flag != (entry_.kind == SetupEntry::Kind::truth))
      refuse(is_flag ? "takes true or false, without quotes"
                     : "takes a value, and not true or false");
    if (entry_.kind == SetupEntry::Kind::table && !declared_.by_name) refuse("takes no table");
    if (entry_.values.size() != 1 && declared_.option->get_items_expected_max() == 1)
      refuse("takes one value");
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("'{}' {}", entry_.key, cause));
  }

  const SetupEntry& entry_;
  Declared& declared_;
  std::vector<std::string> typed_;  // on the command line
};

bool can_stand(const Declared& declared) {
  return !declared.hidden && !declared.option->get_positional() &&
         declared.option->get_name() != "--setup";
}

Declared* option_of(Options& command, const SetupEntry& entry) {
  Declared* declared = command.find("--" + entry.key);
  return declared != nullptr && can_stand(*declared) ? declared : nullptr;
}

[[noreturn]] void refuse_key(const SetupEntry& entry, const std::deque<Options>& all) {
  std::vector<std::string> keys{"interface"};
  for (const Options& command : all) {
    for (const Declared& declared : command.declared()) {
      if (!can_stand(declared)) continue;
      const std::string& key = declared.option->get_lnames().front();
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  const bool is_table = entry.kind == SetupEntry::Kind::table;
  throw InputError(entry.where,
                   fmt::format("a setup file has no {} '{}'{}", is_table ? "table" : "option",
                               entry.key, suggestion(entry.key, keys)));
}

// Applies the entry, and returns the option that took it, if this command has one that does. The
// other commands do not run, so their options serve to try the values.
std::optional<StandingOption> apply_entry(const SetupEntry& entry, const fs::path& folder,
                                          Options& chosen, std::deque<Options>& all) {
  std::optional<std::string> fault;
  if (Declared* own = option_of(chosen, entry)) {
    StandingOption option(entry, *own);
    if (option.is_overruled()) return std::nullopt;
    fault = option.apply(folder);
    if (!fault) return option;
  }
  for (Options& command : all) {
    Declared* other = &command == &chosen ? nullptr : option_of(command, entry);
    if (other == nullptr) continue;
    const std::optional<std::string> other_fault = StandingOption(entry, *other).apply(folder);
    if (!other_fault) return std::nullopt;
    if (!fault) fault = other_fault;
  }
  if (!fault) refuse_key(entry, all);
  throw InputError(entry.where, *fault);
}

// Empty if there is none.
fs::path setup_of(const SharedOptions& shared, const std::string& model) {
  if (!shared.setup.path.empty()) return shared.setup.path;
  if (model.empty()) return {};
  fs::path beside = setup_beside(model);
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(beside, absent))) return {};
  if (fs::is_regular_file(beside, absent)) return beside;
  throw InputError({beside.string()}, "the model's setup file is not a regular file");
}

Setup apply_noting(Options& chosen, std::deque<Options>& all, const std::string& model,
                   std::vector<SetupEntry>& entries, std::vector<StandingOption>& applied) {
  constexpr std::size_t kMostBytes = 1 << 20;
  const SharedOptions& shared = chosen.shared();
  const fs::path path = setup_of(shared, model), folder = path.parent_path();
  if (path.empty()) return {};
  std::vector<fs::path> readable = shared.load.readable_folders;
  readable.push_back(folder);

  Setup setup{.path = path.string(), .text = read_text(path, kMostBytes)};
  const SetupFile file = parse_setup(setup.text, path);
  entries = file.entries;
  setup.interface = file.interface;
  for (const SetupEntry& entry : entries) {
    if (auto option = apply_entry(entry, folder, chosen, all)) applied.push_back(*option);
  }
  // One option that is set aside can leave another without a use.
  while (const Declared* unused = chosen.unused_standing()) {
    std::ranges::find_if(applied, [&](auto& option) { return option.is(unused); })->set_aside();
  }
  if (shared.setup.path.empty()) {
    for (const StandingOption& option : applied) option.refuse_unless_harmless(readable);
  }
  for (const SetupEntry& entry : entries) {
    const Declared* own = option_of(chosen, entry);
    if (own == nullptr || !own->standing) setup.unused.push_back(entry.key);
    setup.has_marks |= (entry.key == "inputs" || entry.key == "outputs") && !entry.values.empty();
  }
  return setup;
}

}  // namespace

fs::path setup_beside(const fs::path& model) {
  return fs::path(model).replace_extension(".trawl.toml");
}

Setup apply_setup(Options& chosen, std::deque<Options>& all, const std::string& model) {
  std::vector<SetupEntry> entries;
  std::vector<StandingOption> applied;
  return apply_noting(chosen, all, model, entries, applied);
}

void try_setup(Options& chosen, std::deque<Options>& all, const std::string& model,
               const std::function<void(const Setup&)>& use) {
  std::vector<SetupEntry> entries;
  std::vector<StandingOption> applied;
  use(apply_noting(chosen, all, model, entries, applied));
  for (StandingOption& option : applied) option.set_aside();
}

}  // namespace trawl
