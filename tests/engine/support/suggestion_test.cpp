#include "engine/support/suggestion.hpp"

#include <gtest/gtest.h>

namespace trawl {
namespace {

TEST(Suggestion, OffersTheClosestNames) {
  const std::vector<std::string> names{"edges",       "states",      "wp",    "ds",
                                       "Pump'Dose 1", "Pump'Dose 2", "edges", "w"};
  const std::pair<const char*, const char*> cases[]{
      {"edgs", "; did you mean 'edges'?"},
      {"egdes", "; did you mean 'edges'?"},
      {"STATES", "; did you mean 'states'?"},
      {"statess", "; did you mean 'states'?"},
      {"pw", "; did you mean 'wp' or 'w'?"},
      {"dose", "; did you mean 'Pump'Dose 1' or 'Pump'Dose 2'?"},
      {"nothing", ""},
      {"x", ""},
      {"", ""}};
  for (const auto& [typed, expected] : cases)
    EXPECT_EQ(suggestion(typed, names), expected) << typed;
  EXPECT_EQ(suggestion(std::string(1'000'000, 'e'), names), "");
}

}  // namespace
}  // namespace trawl
