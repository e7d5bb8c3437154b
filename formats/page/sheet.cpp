#include "formats/page/sheet.hpp"

#include <algorithm>
#include <array>

#include "formats/page/style.hpp"

namespace trawl::page {
namespace {

// The page has no script, and the policy has the browser refuse any, and any request.
constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
)";

const char* class_of(Tone tone) {
  constexpr std::array kClasses{"plain", "good", "warning", "bad"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

Html row_markup(const Table& table, const Table::Row& cells) {
  Html row;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    row += table.columns[i].numeric ? html("<td class=\"n\">{}</td>", cells[i])
                                    : html("<td>{}</td>", cells[i]);
  }
  return html("<tr>{}</tr>\n", row);
}

}  // namespace

Html badge(Tone tone, const Html& text) {
  return html("<span class=\"badge {}\">{}</span>", class_of(tone), text);
}

Html meter(double share, Tone tone) {
  return html("<span class=\"meter {}\"><i style=\"width:{}\"></i></span>", class_of(tone),
              percent(std::clamp(share, 0.0, 1.0)));
}

std::size_t Sheet::room_for_one() const {
  // More than the style, the summary, all sentences and the least room of all tables can take.
  constexpr std::size_t kReserve = 1'300'000;
  return (kMostBytes - kReserve - std::min(body_.size(), kMostBytes - kReserve)) / 4;
}

Html Sheet::link_to_section() const {
  return html("<a href=\"#{}\">&sect;{}</a>", section_id_, sections_);
}

void Sheet::begin_section(const char* id, const char* title) {
  if (sections_++ != 0) body_ += html("</section>\n");
  section_id_ = id;
  contents_ += html("<a href=\"#{}\"><b>{}</b> {}</a>\n", id, sections_, title);
  body_ += html("<section id=\"{}\">\n<h2><b>{}</b> {}</h2>\n", id, sections_, title);
}

void Sheet::paragraph(const Html& text) { body_ += html("<p>{}</p>\n", text); }

void Sheet::table(const Table& table) {
  if (table.rows == 0) return;
  constexpr std::size_t kLeastRoom = 20'000;  // so that the last tables are not starved
  const std::size_t room = std::max(room_for_one(), kLeastRoom);
  Html head, rows;
  for (const Table::Column& column : table.columns) {
    head += html("<th class=\"{}\">{}</th>", column.numeric ? "n" : "t", column.title);
  }
  std::size_t shown = 0;
  for (; shown < std::min(table.rows, table.most_rows); ++shown) {
    const Html row = row_markup(table, table.row(shown));
    if (rows.size() + row.size() > room) break;
    rows += row;
  }
  constexpr std::size_t kMostUnscrolled = 30;
  const bool scrolls = shown > kMostUnscrolled;
  body_ += html("<h3>{}{}</h3>\n", table.title,
                scrolls ? html(" <small>{}</small>", counted(shown, "row")) : Html());
  body_ += html(
      "<div "
      "class=\"rows{}\"><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n",
      scrolls ? " many" : "", head, rows);
  if (shown == table.rows) return;
  left_out(table.title, html("only the first {} of {} rows are listed", shown, table.rows));
}

void Sheet::figure(const Html& title, const Html& picture, const Html& caption) {
  if (picture.size() > room_for_one()) return left_out(title, "the page has no room for it");
  body_ += html("<figure>\n<h3>{}</h3>\n{}\n<figcaption>{}</figcaption>\n</figure>\n", title,
                picture, caption);
}

void Sheet::side_by_side(const std::function<void()>& add) {
  body_ += html("<div class=\"figures\">\n");
  add();
  body_ += html("</div>\n");
}

void Sheet::tile(const Html& value, const Html& label, Tone tone) {
  tiles_ += html("<a class=\"{}\" href=\"#{}\"><b>{}</b> {}</a>\n", class_of(tone), section_id_,
                 value, label);
}

void Sheet::finding(Tone tone, const Html& text) {
  findings_.emplace_back(
      tone, html("<li class=\"{}\">{}&nbsp;{}</li>\n", class_of(tone), text, link_to_section()));
}

void Sheet::left_out(const Html& what, const Html& why) {
  body_ += html("<p class=\"gap\">{}: {}.</p>\n", what, why);
  omissions_ += html("<li>{}: {}.&nbsp;{}</li>\n", what, why, link_to_section());
}

std::string Sheet::finish(const Html& title, const Html& lead) const {
  Html findings;
  for (const Tone tone : {Tone::bad, Tone::warning, Tone::good, Tone::plain}) {
    for (const auto& [own, item] : findings_) {
      if (own == tone) findings += item;
    }
  }
  const Html omissions =
      omissions_.empty()
          ? Html()
          : html("<div><h3>Left out</h3>\n<ul class=\"gaps\">\n{}</ul></div>\n", omissions_);
  return html(
             "{}<title>{} &ndash; trawl report</title>\n<style>{}</style>\n</head>\n<body>\n"
             "<header>\n<h1>{}</h1>\n{}\n</header>\n<nav>\n{}</nav>\n<main>\n"
             "<section id=\"summary\">\n<div class=\"tiles\">\n{}</div>\n"
             "<div class=\"columns\"><div><h3>Findings</h3>\n<ul "
             "class=\"findings\">\n{}</ul></div>\n{}</div>"
             "</section>\n{}</section>\n</main>\n</body>\n"
             "</html>\n",
             Html::trusted(kHead), title, Html::trusted(kStyle), title, lead, contents_, tiles_,
             findings, omissions, body_)
      .markup();
}

}  // namespace trawl::page
