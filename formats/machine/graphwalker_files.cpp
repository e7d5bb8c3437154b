// Gathers the models of a GraphWalker project from its files.

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/support/setting.hpp"
#include "formats/io/files.hpp"
#include "formats/machine/graphwalker.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {

Statechart read_graphwalker(const std::filesystem::path& path, const LoadOptions& options) {
  WalkerModels models;
  std::vector<std::filesystem::path> files{path};
  for (const std::string& further : options.further_files) {
    // A list of all the project's files also names the first, which must not count twice.
    const auto is_same = [&](const std::filesystem::path& known) {
      std::error_code missing;
      return equivalent(known, further, missing);
    };
    if (std::ranges::none_of(files, is_same)) files.emplace_back(further);
  }
  for (const std::filesystem::path& file : files) {
    const std::string extension = extension_of(file);
    if (extension == ".json") {
      read_json_models(file, models);
    } else if (extension == ".graphml" || extension == ".xml") {
      read_yed_model(file, options, models);
    } else {
      throw InputError({file.string()},
                       fmt::format("{} takes GraphWalker's .json and .graphml files",
                                   spelled(Setting::further_files)));
    }
    if (&file != files.data()) options.on_further_file(file);
  }
  return join_walker_models(std::move(models), path.string(), options);
}

}  // namespace trawl
