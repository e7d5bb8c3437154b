#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "engine/online/campaign.hpp"
#include "formats/io/files.hpp"
#include "formats/page/record.hpp"

namespace trawl::online {

// What a real system did in a campaign, as evidence: one JSON object, which docs/adapters.md
// describes. The tests are written as they come, and the file appears whole on commit().
class RecordFile {
 public:
  static constexpr int kVersion = 1;

  // Throws InputError.
  RecordFile(const std::filesystem::path& path, const page::Record& sources,
             const std::string& adapter);

  void add(const TestReport& report);
  // `requirements` are all that the model has, `watched` the watchlist's, and `summary` is the
  // result of the run.
  void commit(const std::vector<Requirement>& requirements,
              const std::vector<Watchlist::Entry>& watched, const nlohmann::ordered_json& summary);

 private:
  struct TestsOfRequirement {
    std::uint64_t passed = 0;
    std::vector<std::string> failed_in = {};
  };

  OutputFile file_;
  bool has_tests_ = false;
  std::map<std::string, TestsOfRequirement> requirements_;
  std::vector<std::string> versions_;
};

}  // namespace trawl::online
