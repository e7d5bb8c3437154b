#include "formats/cpn/code_text.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "formats/io/text.hpp"

namespace trawl::cpn {
namespace {

struct NameUse {
  ml::Lexeme word;
  bool is_pun = false;  // the label of a record's pattern, which also names a variable
};

std::vector<NameUse> uses_in(std::string_view code) {
  const std::vector<ml::Lexeme> words = ml::split_lexemes(code);
  std::vector<NameUse> uses;
  std::vector<bool> in_record{false};
  for (std::size_t at = 0; at + 1 < words.size(); ++at) {
    const int change = ml::bracket_change(words[at]);
    if (change > 0) in_record.push_back(words[at].is("{"));
    if (change < 0 && in_record.size() > 1) in_record.pop_back();
    if (words[at].kind != ml::Lexeme::Kind::name || (at > 0 && words[at - 1].is("#"))) continue;
    const bool is_label = in_record.back() && words[at - 1].is_any({"{", ","});
    if (!is_label || !words[at + 1].is("=")) uses.push_back({words[at], is_label});
  }
  return uses;
}

// Without the blanks at their ends. A line break inside a string does not count.
std::vector<std::string_view> lines_of(std::string_view code) {
  const std::vector<ml::Lexeme> words = ml::split_lexemes(code);
  std::vector<std::string_view> lines;
  auto word = words.begin();
  for (std::size_t start = 0, at = 0; at <= code.size(); ++at) {
    if (at < code.size() && code[at] != '\n') continue;
    while (word->end <= at && word + 1 != words.end()) ++word;
    if (word->kind == ml::Lexeme::Kind::string && word->offset < at) continue;
    const std::string_view line = code.substr(start, at - start);
    lines.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
    start = at + 1;
  }
  return lines;
}

std::size_t indentation_of(std::string_view line) {
  constexpr std::size_t kTab = 4;
  const std::string_view blanks = line.substr(0, line.find_first_not_of(" \t"));
  return blanks.size() + ((kTab - 1) * std::ranges::count(blanks, '\t'));
}

}  // namespace

std::set<std::string> names_in(std::string_view code) {
  std::set<std::string> names;
  for (const NameUse& use : uses_in(code)) names.insert(use.word.text);
  return names;
}

std::string renamed(std::string_view code, const std::string& name, const std::string& new_name) {
  std::string text;
  std::size_t done = 0;
  for (const auto& [word, is_pun] : uses_in(code)) {
    if (word.text != name) continue;
    text.append(code, done, word.offset - done).append(is_pun ? name + " = " : "") += new_name;
    done = word.end;
  }
  return text.append(code, done);
}

std::string indented(std::string_view code, std::size_t indentation) {
  const std::vector<std::string_view> lines = lines_of(trimmed(code));
  const std::span further = std::span(lines).subspan(1);
  std::size_t least = SIZE_MAX;
  for (const std::string_view line : further) {
    if (!line.empty()) least = std::min(least, indentation_of(line));
  }
  std::string text(lines[0]);
  for (const std::string_view line : further) {
    text += '\n';
    if (line.empty()) continue;
    text.append(indentation + indentation_of(line) - least, ' ');
    text += line.substr(line.find_first_not_of(" \t"));
  }
  return text;
}

}  // namespace trawl::cpn
