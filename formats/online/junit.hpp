#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "engine/online/campaign.hpp"
#include "formats/io/files.hpp"

namespace trawl::online {

// A campaign's results as JUnit XML, in the order of the tests. It appears whole, on commit().
class JUnitFile {
 public:
  // A test that was only generated has not passed, so it is listed as skipped.
  JUnitFile(const std::filesystem::path& path, std::string suite_name, std::uint64_t seed,
            bool only_generated)
      : file_(path),
        suite_name_(std::move(suite_name)),
        seed_(seed),
        only_generated_(only_generated) {}

  void add(const TestReport& report);
  void commit(const Behaviours& behaviours);

 private:
  struct Case {
    std::string name, message, details;
    Verdict verdict;
    double seconds;
    std::string properties = {}, steps = {};  // as XML
  };

  OutputFile file_;
  std::string suite_name_;
  std::uint64_t seed_;
  bool only_generated_;
  std::size_t step_bytes_ = 0;
  std::map<std::uint64_t, Case> cases_;
};

}  // namespace trawl::online
