// Writes a declaration as the elements that CPN Tools keeps of it. declarations.cpp reads them.

#include <algorithm>
#include <span>

#include "formats/cpn/code_text.hpp"
#include "formats/cpn/declarations.hpp"

namespace trawl::cpn {
namespace {

using pugi::xml_node;
using LexemeRun = std::span<const ml::Lexeme>;

// Throws Unfit for a text that has none of the known forms.
class ElementWriter {
 public:
  struct Unfit {};

  explicit ElementWriter(std::string_view text) : text_(text) {}

  void write(xml_node node, LexemeRun words) const {
    const ml::Lexeme& keyword = words[0];
    words = words.subspan(1);
    node.set_name(keyword.is("colset") ? "color" : keyword.text.c_str());
    if (keyword.is("use")) return add_code(node, words);
    const auto [names, rest] = split_at(words, keyword.is("var") ? ":" : "=");
    if (keyword.is("var")) {
      add_name(node.append_child("type"), rest);
      return add_names(node, names, ",");
    }
    add_name(node, names);
    keyword.is("globref") ? add_code(node, rest) : add_colour_set(node, rest);
  }

 private:
  // Before and after the first such word outside brackets. The second is empty if there is none.
  static std::pair<LexemeRun, LexemeRun> split_at(LexemeRun words, std::string_view word) {
    int depth = 0;
    for (std::size_t at = 0; at < words.size(); depth += ml::depth_change(words[at++])) {
      if (depth != 0 || !words[at].is(word)) continue;
      if (at + 1 == words.size()) throw Unfit();
      return {words.first(at), words.subspan(at + 1)};
    }
    return {words, {}};
  }

  template <class Visit>
  static void for_each_piece(LexemeRun words, std::string_view separator, const Visit& visit) {
    do {
      const auto [piece, rest] = split_at(words, separator);
      visit(piece);
      words = rest;
    } while (!words.empty());
  }

  static void add_name(xml_node parent, LexemeRun words) {
    if (words.size() != 1 || words[0].kind != ml::Lexeme::Kind::name) throw Unfit();
    parent.append_child("id").text() = words[0].text.c_str();
  }

  static void add_names(xml_node parent, LexemeRun words, std::string_view separator) {
    if (words.size() > 2 && words[0].is("(") && words.back().is(")"))
      words = words.subspan(1, words.size() - 2);
    for_each_piece(words, separator, [&](LexemeRun name) { add_name(parent, name); });
  }

  void add_code(xml_node parent, LexemeRun words) const {
    if (words.empty()) throw Unfit();
    const std::string_view code = text_.substr(words[0].offset, words.back().end - words[0].offset);
    parent.append_child("ml").text() = indented(code, 2).c_str();
  }

  void add_range(xml_node parent, LexemeRun words) const {
    const auto [low, high] = split_at(words, "..");
    add_code(parent, low);
    add_code(parent, high);
  }

  void add_colour_set(xml_node node, LexemeRun words) const {
    auto [form, declared] = split_at(words, "declare");
    const bool is_timed = form.size() > 1 && form.back().is("timed");
    if (is_timed) node.append_child("timed");
    if (form.empty()) throw Unfit();
    add_form(node, form.first(form.size() - (is_timed ? 1 : 0)));
    if (!declared.empty()) add_names(node.append_child("declare"), declared, ",");
  }

  static void add_fields(xml_node kind, LexemeRun words, bool is_record) {
    for_each_piece(words, is_record ? "*" : "+", [&](LexemeRun one) {
      const xml_node field = kind.append_child(is_record ? "recordfield" : "unionfield");
      const auto [name, set] = split_at(one, ":");
      add_name(field, name);
      if (is_record || !set.empty())
        add_name(is_record ? field : xml_node(field).append_child("type"), set);
    });
  }

  void add_form(xml_node node, LexemeRun form) const {
    const ml::Lexeme& word = form[0];
    const LexemeRun rest = form.subspan(1);
    if (word.is("with")) return add_names(node.append_child("enum"), rest, "|");
    if (!word.is_any({"unit", "bool", "int", "intinf", "real", "time", "string", "index", "list",
                      "product", "record", "union", "subset"}))
      return add_name(node.append_child("alias"), form);
    xml_node kind = node.append_child(word.text.c_str());
    if (word.is("product")) return add_names(kind, rest, "*");
    if (word.is_any({"record", "union"})) return add_fields(kind, rest, word.is("record"));
    const bool has_function = word.is("subset") && rest.size() > 1 && rest[1].is("by");
    const auto [name, clause] = split_at(rest, has_function ? "by" : "with");
    if (word.is_any({"index", "list", "subset"}) || !name.empty()) add_name(kind, name);
    if (!word.is_any({"index", "list", "subset"}) && !name.empty()) throw Unfit();
    if (word.is("index")) return add_range(kind, clause);
    if (clause.empty() && !word.is("subset")) return;
    xml_node with = kind.append_child(has_function ? "by" : "with");
    if (word.is("subset")) return add_code(with, clause);
    if (word.is_any({"unit", "bool"})) return add_names(with, clause, ",");
    const auto [values, lengths] = split_at(clause, "and");
    add_range(with, values);
    if (!lengths.empty()) add_range(with.append_child("and"), lengths);
  }

  std::string_view text_;
};

}  // namespace

xml_node append_declaration(xml_node box, std::string_view text) {
  const std::vector<ml::Lexeme> all = ml::split_lexemes(text);
  LexemeRun words = LexemeRun(all).first(all.size() - 1);
  if (!words.empty() && words.back().is(";")) words = words.first(words.size() - 1);
  const std::string shown = indented(text, 2);
  xml_node node = box.append_child("ml");
  try {
    if (!all[0].is_any({"colset", "var", "globref", "use"})) throw ElementWriter::Unfit();
    ElementWriter(text).write(node, words);
  } catch (const ElementWriter::Unfit&) {
    node.remove_children();
    node.set_name("ml");
    node.text() = shown.c_str();
  }
  node.append_child("layout").text() = shown.c_str();
  return node;
}

}  // namespace trawl::cpn
