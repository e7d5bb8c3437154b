#include "formats/machine/dot_labels.hpp"

#include <algorithm>
#include <cmath>

#include <pugixml.hpp>

#include "formats/io/text.hpp"

namespace trawl {
namespace {

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      plain += text[i];
    } else if (const char c = text[++i]; c == 'n' || c == 'l' || c == 'r') {
      plain += '\n';
    } else if (c != '\n') {
      plain += c;
    }
  }
  return plain;
}

// Keeps the text of an HTML label. Breaks and rows end lines, and cells are set apart by blanks.
struct MarkupRemover : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view tag = node.name();
    if (same_but_for_case(tag, "br") || same_but_for_case(tag, "tr")) text += '\n';
    if (same_but_for_case(tag, "td")) text += ' ';
    for (const char c : std::string_view(node.value())) text += c == '\n' ? ' ' : c;
    return true;
  }
  std::string text;
};

std::string without_markup(std::string_view html) {
  pugi::xml_document document;
  const unsigned options = pugi::parse_default | pugi::parse_fragment | pugi::parse_ws_pcdata;
  if (!document.load_buffer(html.data(), html.size(), options, pugi::encoding_utf8)) {
    return std::string(html);
  }
  MarkupRemover remover;
  document.traverse(remover);
  return remover.text;
}

}  // namespace

// A slash between blanks wins over an earlier one inside the input.
Reaction split_at_slash(std::string_view line) {
  std::size_t spaced = line.find(" / ");
  if (spaced == line.npos && line.ends_with(" /")) spaced = line.size() - 2;
  const std::size_t slash = spaced != line.npos ? spaced + 1 : line.find('/');
  if (slash == line.npos) return {std::string(trimmed(line)), std::nullopt};
  return {std::string(trimmed(line.substr(0, slash))),
          std::string(trimmed(line.substr(slash + 1)))};
}

std::optional<TrailingNumber> trailing_number(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const bool is_bare = colon == text.npos;
  const std::string_view digits = is_bare ? text : trimmed(text.substr(colon + 1));
  const std::optional<double> value = number_of<double>(digits);
  if (!value || !std::isfinite(*value) || colon == 0) return std::nullopt;
  const std::size_t point = digits.find_first_of(".eE");
  return TrailingNumber{is_bare ? "" : trimmed(text.substr(0, colon)), *value,
                        point == digits.npos ? 0 : static_cast<int>(digits.size() - point - 1),
                        is_bare};
}

std::string drawn_text(const DotToken& token) {
  return token.kind == DotToken::Kind::html ? without_markup(token.text)
                                            : without_escapes(token.text);
}

std::string drawn_step(std::string_view input, std::string_view output) {
  std::string text(input);
  if (!output.empty()) (text += " / ") += output;
  std::ranges::replace_if(
      text, [](char c) { return c == '\0' || c == '\r'; }, ' ');
  return text;
}

std::vector<Reaction> reactions_of(const DotToken& label) {
  std::string text = drawn_text(label);
  const std::vector<std::string_view> lines = pieces_of(text, "\n");
  const auto has_slash = [](std::string_view line) { return line.find('/') != line.npos; };
  const auto has_odds = [](std::string_view line) {
    const auto number = trailing_number(line);
    return number && !number->is_bare && number->decimals > 0;
  };
  std::vector<Reaction> reactions;
  if (!lines.empty() &&
      (std::ranges::all_of(lines, has_slash) || std::ranges::all_of(lines, has_odds))) {
    for (const std::string_view line : lines) reactions.push_back(split_at_slash(line));
  } else if (label.kind == DotToken::Kind::html && lines.size() == 2) {
    for (const std::string_view input : pieces_of(lines[0], " | ")) {
      reactions.push_back({std::string(input), std::string(lines[1])});
    }
  } else {
    std::ranges::replace(text, '\n', ' ');
    reactions.push_back(split_at_slash(text));
  }
  return reactions;
}

std::vector<Reaction> listed_reactions(std::string_view text) {
  if (text.find(',') == text.npos) return {};
  std::vector<Reaction> reactions;
  for (const std::string_view piece : pieces_of(text, ",")) {
    if (std::ranges::count(piece, '/') != 1) return {};
    reactions.push_back(split_at_slash(piece));
  }
  if (reactions.size() < 2) return {};
  return reactions;
}

std::optional<std::string> record_output(const DotToken& label) {
  const std::string text = drawn_text(label);
  std::string_view fields = trimmed(text);
  if (fields.starts_with('{') && fields.ends_with('}'))
    fields = fields.substr(1, fields.size() - 2);
  const std::size_t bar = fields.find('|');
  if (bar == fields.npos) return std::nullopt;
  return std::string(trimmed(fields.substr(bar + 1)));
}

}  // namespace trawl
