#pragma once

#include <cstdint>
#include <string>

#include <nlohmann/json.hpp>

#include "engine/search/census.hpp"
#include "tools/session.hpp"

namespace trawl {

// A count in decimal, as a number if it fits a word, else as a string. Null if it is empty.
Json count_json(const std::string& digits);

// A result as both an object and lines of text.
struct Figures {
  void add(const char* key, const char* title, std::uint64_t value);
  void add_decimal(const char* key, const char* title, const std::string& digits);
  // Says what the figures lie within, if the model is restricted.
  void name_restrictions(const Model& model);

  Json json = Json::object();
  std::string text;
};

// The sizes of a state space, and whether they are complete.
Figures sizes_of(const Census& found, bool with_tokens, bool with_depth);

}  // namespace trawl
