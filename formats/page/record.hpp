#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "formats/load_options.hpp"

namespace trawl::page {

// What a page was made from, so that it can serve as evidence.
struct Record {
  struct File {
    std::string role, path, sha256;
  };

  // Reads the file for its checksum. Throws InputError.
  void add_file(std::string role, const std::filesystem::path& path);

  std::string version;
  std::vector<File> files;           // the model first
  std::vector<std::string> command;  // the words that make this page again, but for -o
  std::vector<std::string> warnings;
};

// Notes a reader's warnings, and the files that it and the model's code read. It must outlive the
// model.
class Sources {
 public:
  // The options to load the model with.
  LoadOptions watch(LoadOptions options);
  void add_to(Record& record);

 private:
  std::mutex mutex_;
  std::set<std::filesystem::path> files_;
  std::vector<std::string> warnings_;
};

}  // namespace trawl::page
