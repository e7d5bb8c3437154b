#include "tools/estimates.hpp"

#include <unordered_map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tools/formula_options.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

std::string fact_text(const std::string& text) { return text; }
std::string fact_text(std::uint64_t count) { return with_commas(count); }
// An error is short, and a time that the user gave is shown in full.
std::string fact_text(double number) {
  return number < 1e-4 ? fmt::format("{:.3g}", number) : fmt::to_string(number);
}

std::string figure_text(const std::optional<markov::Figure>& figure) {
  return figure ? fmt::format("{:<19.12g}+- {:.1e}", figure->value, figure->error) : "infinite";
}

}  // namespace

Json Estimates::json(const Job& job) const {
  Json json, errors = Json::object();
  for (const Fact& fact : facts_)
    std::visit([&](const auto& value) { json[fact.key] = value; }, fact.value);
  for (const List& list : lists_) {
    // Adding to an ordered object by key searches it, which is slow for a large machine.
    Json::object_t values, doubts;
    values.reserve(list.figures.size());
    doubts.reserve(list.figures.size());
    std::unordered_map<std::string, int> uses;
    for (const std::optional<markov::Figure>& figure : list.figures) {
      job.check();
      std::string key = list.name_of ? list.name_of(values.size()) : "";
      if (const int use = ++uses[key]; use > 1) key += fmt::format(" #{}", use);
      values.Container::emplace_back(key, figure ? Json(figure->value) : Json());
      doubts.Container::emplace_back(key, figure ? Json(figure->error) : Json());
    }
    const auto place_in = [&](Json& object) -> Json& {
      return list.group ? object[list.key][*list.group] : object[list.key];
    };
    place_in(json) = list.name_of ? Json(std::move(values)) : values.front().second;
    place_in(errors) = list.name_of ? Json(std::move(doubts)) : doubts.front().second;
  }
  json["errors"] = std::move(errors);
  return json;
}

std::string Estimates::title_of(std::string key) const {
  if (const auto title = titles_.find(key); title != titles_.end()) return title->second;
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string Estimates::text() const {
  constexpr std::size_t kMostLines = 40;
  std::string text;
  const auto line = [&](const std::string& title, const std::string& value) {
    text += fmt::format("{}{:<33} {}", text.empty() ? "" : "\n", title, value);
  };
  for (const Fact& fact : facts_) {
    std::visit([&](const auto& value) { line(title_of(fact.key), fact_text(value)); }, fact.value);
  }
  for (const List& list : lists_) {
    if (list.figures.empty()) continue;
    if (list.name_of) text += "\n" + title_of(list.key) + (list.group ? " " + *list.group : "");
    const std::size_t shown = std::min(kMostLines, list.figures.size());
    for (std::size_t i = 0; i < shown; ++i) {
      line(list.name_of ? "  " + list.name_of(i) : title_of(list.key),
           figure_text(list.figures[i]));
    }
    if (shown < list.figures.size()) {
      text += fmt::format("\n  and {} more, which --json lists", list.figures.size() - shown);
    }
  }
  return remark_.empty() ? text : text + '\n' + remark_;
}

Exit Estimates::print(const markov::Quality& quality, Session& session,
                      const std::optional<LimitReached>& doubt) {
  fact("error_kind", quality.proven ? "bound" : "estimate");
  fact("method", name_of(quality.method));
  if (quality.iterations > 0) fact("iterations", quality.iterations);
  Json object = session.options().json ? json(session.job()) : Json::object();
  object["complete"] = quality.converged && !doubt;
  session.print(
      object, (quality.converged ? "" : "Not converged: these figures may be far off.\n") + text());
  if (quality.converged) return doubt ? session.stopped(*doubt) : Exit::done;
  return session.stopped({Limit::size, "the solution has not converged to the tolerance"});
}

std::vector<Formula> parse_conditions(const std::vector<std::string>& texts,
                                      Vocabulary& vocabulary) {
  std::vector<Formula> conditions;
  conditions.reserve(texts.size());
  for (const std::string& text : texts)
    conditions.push_back(read_question(text, vocabulary).formula);
  return conditions;
}

}  // namespace trawl
