#include "tools/page_record.hpp"

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl {

page::Record begin_record(const SharedOptions& options) {
  page::Record record{.version = TRAWL_VERSION};
  record.add_file("Model", options.model);
  if (!options.setup.path.empty()) record.add_file("Setup", options.setup.path);
  return record;
}

std::vector<std::string> command_words(const char* command, const Options& options,
                                       const std::function<bool(const std::string&)>& leaves_out) {
  std::vector<std::string> words{"trawl", command};
  for (const auto& [name, value] : options.given()) {
    if (is_among(name, {"--output", "--json", "--threads"}) || (leaves_out && leaves_out(name)))
      continue;
    words.push_back(fmt::format("{}{}{}", name, name.empty() || value.empty() ? "" : "=", value));
  }
  return words;
}

}  // namespace trawl
