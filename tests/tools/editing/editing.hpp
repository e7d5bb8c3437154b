#pragma once

#include "tests/tools/adapter/devices.hpp"

namespace trawl::test {

class Editing : public Devices {
 protected:
  using Counts = std::pair<int, int>;

  Counts counts(const std::string& model) const {
    const nlohmann::json found = result("explore " + model);
    return {found.value("states", -1), found.value("edges", -1)};
  }
  static std::string data(const std::string& name) {
    return "'" + source_file("data/" + name).string() + "'";
  }
  // The standard output of `step`, given these lines.
  std::string stepped(const std::string& arguments, const std::string& lines, int exit = 0) const {
    scratch.write("typed", lines);
    const Outcome outcome = shell("trawl step " + arguments + " <typed");
    EXPECT_EQ(outcome.exit, exit) << lines << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }
};

}  // namespace trawl::test
