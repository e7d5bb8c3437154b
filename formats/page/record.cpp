#include "formats/page/record.hpp"

#include <array>
#include <cerrno>
#include <cstring>

#include <sha2.h>

#include "engine/support/error.hpp"

namespace trawl::page {

void Record::add_file(std::string role, const std::filesystem::path& path) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  if (SHA256File(path.c_str(), digits.data()) == nullptr) {
    throw InputError({path.string()}, std::strerror(errno));
  }
  files.push_back({std::move(role), path.string(), digits.data()});
}

LoadOptions Sources::watch(LoadOptions options) {
  options.warn = [this, warn = options.warn](const std::string& message) {
    warn(message);
    const std::scoped_lock lock(mutex_);
    warnings_.push_back(message);
  };
  options.on_further_file = [this,
                             tell = options.on_further_file](const std::filesystem::path& path) {
    if (tell) tell(path);
    const std::scoped_lock lock(mutex_);
    files_.insert(path);
  };
  return options;
}

void Sources::add_to(Record& record) {
  const std::scoped_lock lock(mutex_);
  for (const std::filesystem::path& path : files_) record.add_file("Read by the model", path);
  record.warnings = warnings_;
}

}  // namespace trawl::page
