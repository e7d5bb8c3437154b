#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/support/job.hpp"
#include "formats/page/findings.hpp"

namespace trawl::page {

// What a page was made from, so that it can serve as evidence.
struct Record {
  struct File {
    std::string role, path, sha256;
  };

  // Reads the file for its checksum, unless it is listed already. Throws InputError.
  void add_file(std::string role, const std::filesystem::path& path);

  std::string version;
  std::vector<File> files;           // the model first
  std::vector<std::string> command;  // the words that make this page again, but for -o
  std::vector<std::string> warnings;
};

// One HTML file of less than 5 MB that needs no other, and no script. The job lays the pictures
// out.
std::string page_text(const Findings& found, const Record& record, Job& job);

}  // namespace trawl::page
