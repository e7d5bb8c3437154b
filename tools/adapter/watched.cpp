#include "tools/adapter/watched.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/testing/counts.hpp"

namespace trawl {
namespace {

using WatchedEntry = online::Watchlist::Entry;

Json watched_json(const WatchedEntry& entry) {
  Json json{{"name", entry.id}, {"violations", entry.violations}, {"premises", Json::array()}};
  for (const auto& [text, occurred] : entry.premises)
    json["premises"].push_back({{"text", text}, {"occurred", occurred ? Json(*occurred) : Json()}});
  if (!entry.left_out.empty()) json["left_out"] = entry.left_out;
  return json;
}

std::string watched_text(const WatchedEntry& entry) {
  std::string text = fmt::format(
      "\n  {}: {}", entry.id,
      entry.violations > 0 ? "violated in " + counted(entry.violations, "test") : "not violated");
  for (const auto& [premise, occurred] : entry.premises) {
    text += fmt::format("\n    the premise '{}' {}", premise,
                        !occurred        ? "is temporal, and not counted"
                        : *occurred == 0 ? "was never seen"
                                         : "held " + counted(*occurred, "time"));
  }
  if (!entry.left_out.empty()) text += "\n    watched in part: " + entry.left_out;
  return text;
}

}  // namespace

void add_watched(std::span<const WatchedEntry> entries, Json& result, std::string& text) {
  Json watched = Json::array(), others = Json::array();
  std::string watched_lines, other_lines;
  for (const WatchedEntry& entry : entries) {
    if (entry.is_watched) {
      watched.push_back(watched_json(entry));
      watched_lines += watched_text(entry);
    } else {
      const std::string reason = entry.left_out.empty() ? "no run can break it" : entry.left_out;
      others.push_back({{"name", entry.id}, {"reason", reason}});
      other_lines += fmt::format("\n  {}: {}", entry.id, reason);
    }
  }
  if (!watched.empty()) text += "\nrequirements watched:" + watched_lines;
  if (!others.empty()) text += "\nrequirements not watched:" + other_lines;
  result.update({{"watched", watched}, {"not_watched", others}});
}

}  // namespace trawl
