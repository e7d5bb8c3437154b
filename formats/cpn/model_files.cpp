#include "formats/cpn/model_files.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <system_error>

#include <boost/algorithm/string/replace.hpp>

#include "engine/interface/interface.hpp"
#include "engine/models/ml/fault.hpp"
#include "engine/support/error.hpp"
#include "engine/support/setting.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxSideFileBytes = std::size_t{64} << 20;

fs::path real_folder(const fs::path& folder) {
  std::error_code error;
  fs::path real = fs::canonical(folder, error);
  if (error || !fs::is_directory(real, error)) {
    throw InputError({folder.string()}, "there is no such folder");
  }
  return real;
}

// On the author's system, which may be Windows. The path has forward slashes.
bool is_absolute_anywhere(std::string_view path) {
  return path.starts_with('/') || path.find(":/") == 1;
}

}  // namespace

// Says each thing once, however many threads read a file.
struct ModelFiles::Announcer {
  void say(const std::string& message) {
    const std::scoped_lock lock(mutex);
    if (said.insert(message).second) warn(message);
  }

  std::function<void(const std::string&)> warn;
  std::mutex mutex;
  std::set<std::string> said;
};

ModelFiles::ModelFiles(const fs::path& model, const LoadOptions& options)
    : announcer_(std::make_shared<Announcer>()),
      folders_{real_folder(fs::absolute(model).parent_path())},
      on_read_(options.on_further_file),
      on_text_(options.on_code_read) {
  announcer_->warn = options.warn;
  for (const fs::path& folder : options.readable_folders) folders_.push_back(real_folder(folder));
}

bool ModelFiles::allows(const fs::path& real) const {
  return std::ranges::any_of(folders_, [&](const fs::path& folder) {
    return std::ranges::mismatch(folder, real).in1 == folder.end();
  });
}

bool ModelFiles::is_readable(const fs::path& path) const {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return !error && allows(real) && fs::is_regular_file(real, error);
}

fs::path ModelFiles::path_of(const std::string& written) const {
  const std::string slashed = boost::replace_all_copy(written, "\\", "/");
  fs::path path = folders_.front() / slashed;
  if (!is_absolute_anywhere(slashed) || is_readable(path)) return path;
  for (auto slash = slashed.find('/'); slash != std::string::npos;
       slash = slashed.find('/', slash + 1)) {
    for (const fs::path& folder : folders_) {
      fs::path found = folder / fs::path(slashed.substr(slash + 1)).relative_path();
      if (!is_readable(found)) continue;
      announcer_->say("the model names '" + written + "'; reading '" + found.string() +
                      "' instead");
      return found;
    }
  }
  return path;
}

std::string ModelFiles::operator()(const std::string& written) const {
  const fs::path path = path_of(written);
  std::error_code missing, ignored;
  fs::path real = fs::canonical(path, missing);
  // The message for a path outside must not tell whether it exists.
  if (missing) real = fs::weakly_canonical(path, ignored);
  const auto refusal = [&](const std::string& cause) {
    return InputError("cannot read '" + written + "': " + cause);
  };
  if (!allows(real)) {
    const InputError outside =
        refusal("it is outside the model's folder; " +
                std::string(spelled(Setting::readable_folders)) + " names a further folder");
    // An absolute path is taken to be its author's, which CPN Tools would not find here either.
    if (is_absolute_anywhere(boost::replace_all_copy(written, "\\", "/"))) {
      throw InputError(outside.what());
    }
    throw ml::WithheldFile(outside.what());
  }
  if (missing) throw refusal(missing.message());
  if (!fs::is_regular_file(real, ignored)) throw refusal("it is not a regular file");
  on_read_(real);
  std::string text = read_text(real, kMaxSideFileBytes);
  on_text_(written, text);
  return text;
}

coloured::Settings coloured_settings(const LoadOptions& options) {
  return {.overrides = options.overrides,
          .time = options.time,
          .seed = options.seed,
          .note_branches = options.note_branches || options.inspect_code,
          .controlled = options.inspect_code,
          .allows_open_variables = options.for_tests || options.interface,
          .parameters = options.interface ? options.interface->parameter_variables()
                                          : std::set<std::string>(),
          .warn = options.warn};
}

}  // namespace trawl
