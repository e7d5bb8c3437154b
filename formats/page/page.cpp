#include "formats/page/page.hpp"

#include <algorithm>
#include <cctype>

#include "formats/page/sections.hpp"

namespace trawl::page {
namespace {

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./=,+:").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

void add_command_line(const std::vector<std::string>& words, Sheet& sheet) {
  constexpr std::size_t kMostBytes = 100'000;
  Html line;
  for (const std::string& word : words) {
    if (line.size() < kMostBytes) line += html("{}{}", line.empty() ? "" : " ", shell_word(word));
  }
  sheet.paragraph(html("<code class=\"long command\">{}</code>", line));
  if (line.size() >= kMostBytes) sheet.left_out("The command", "its end is cut off");
}

void add_record(const Record& record, Sheet& sheet) {
  sheet.begin_section("record", "Record");
  sheet.paragraph(
      html("This page was made by trawl {}. With <code>-o FILE.html</code>, this command makes it "
           "again; unless a limit stops it, the bytes are the same on any number of threads:",
           record.version));
  add_command_line(record.command, sheet);
  sheet.table({"Files",
               {{"Role"}, {"File"}, {"SHA-256"}},
               record.files.size(),
               [&](std::size_t i) -> Table::Row {
                 const auto& [role, path, sha256] = record.files[i];
                 return {role, code(path), code(sha256)};
               }});
  if (!record.warnings.empty()) {
    sheet.finding(Tone::warning,
                  html("Reading the model gave {}.", counted(record.warnings.size(), "warning")));
  }
  sheet.table({"Warnings", {{"Warning"}}, record.warnings.size(), [&](std::size_t i) {
                 return Table::Row{prose(record.warnings[i])};
               }});
  sheet.paragraph(html(
      "<small><code>sha256sum FILE</code> checks a file. Percentages are rounded down. A text of "
      "more than {} bytes is cut, and ends in &hellip;</small>",
      Html::kLongestText));
}

}  // namespace

std::string page_text(const Evidence& found, const Record& record, Job& job) {
  Sheet sheet;
  add_model(found, sheet, job);
  add_state_space(found, sheet, job);
  add_properties(found, sheet);
  add_violations(found, sheet);
  add_vacuous(found, sheet);
  add_tests(found, sheet);
  add_requirements(found, sheet);
  add_mutants(found, sheet);
  add_bounds_and_liveness(found, sheet);
  add_routes(found, sheet);
  add_long_run(found, sheet);
  return finish_page(sheet, record, model_in_words(*found.model),
                     found.model->outline().restrictions.text(),
                     found.stopped ? found.stopped->what() : "");
}

std::string finish_page(Sheet& sheet, const Record& record, const Html& subject,
                        std::string_view within, std::string_view stopped) {
  add_record(record, sheet);
  const Record::File& model = record.files.at(0);
  Html lead = html("<p>{} &middot; report by trawl {}<br><small>SHA-256 {}</small></p>", subject,
                   record.version, code(model.sha256));
  if (!within.empty())
    lead += html("<p class=\"banner\"><b>This report is within a restriction:</b> {}</p>",
                 code(within));
  if (!stopped.empty())
    lead += html("<p class=\"banner\"><b>This report is incomplete:</b> {}.</p>", stopped);
  return sheet.finish(std::filesystem::path(model.path).filename().string(), lead);
}

}  // namespace trawl::page
