#include "formats/cpn/declarations.hpp"

#include <string_view>

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl::cpn {
namespace {

using pugi::xml_node;

std::string child_text(xml_node node, const char* child) {
  return std::string(trimmed(own_text(node.child(child))));
}

template <class Write>
std::string joined(xml_node parent, const char* tag, std::string_view separator, Write write) {
  std::string text;
  for (const xml_node child : parent.children(tag)) {
    if (child != parent.child(tag)) text += separator;
    text += write(child);
  }
  return text;
}

std::string joined(xml_node parent, const char* tag, std::string_view separator) {
  return joined(parent, tag, separator, own_text);
}

std::string range_clause(const char* keyword, xml_node range) {
  return range ? fmt::format(" {} {}", keyword, joined(range, "ml", " .. ")) : "";
}

std::string record_field(xml_node field) { return joined(field, "id", " : "); }

std::string union_field(xml_node field) {
  const std::string type = child_text(field.child("type"), "id");
  return child_text(field, "id") + (type.empty() ? "" : " : " + type);
}

// Empty for an element that names no kind of colour set.
std::string kind_text(xml_node kind) {
  const std::string name = kind.name();
  const xml_node with = kind.child("with");
  if (name == "unit") return with ? "unit with " + child_text(with, "id") : name;
  if (name == "bool") return with ? "bool with (" + joined(with, "id", ", ") + ')' : name;
  if (name == "int" || name == "intinf" || name == "real" || name == "time" || name == "string") {
    const xml_node lengths = with.child("and") ? with.child("and") : kind.child("and");
    return name + range_clause("with", with) + range_clause("and", lengths);
  }
  if (name == "enum") return "with " + joined(kind, "id", " | ");
  if (name == "index") return "index " + child_text(kind, "id") + range_clause("with", kind);
  if (name == "product") return "product " + joined(kind, "id", " * ");
  if (name == "record") return "record " + joined(kind, "recordfield", " * ", record_field);
  if (name == "union") return "union " + joined(kind, "unionfield", " + ", union_field);
  if (name == "list") return "list " + child_text(kind, "id") + range_clause("with", with);
  if (name == "alias") return child_text(kind, "id");
  if (name != "subset") return "";
  return fmt::format("subset {} {} {}", child_text(kind, "id"), with ? "with" : "by",
                     child_text(with ? with : kind.child("by"), "ml"));
}

std::string colour_set_text(xml_node colours) {
  std::string body;
  for (const xml_node child : colours.children()) body += kind_text(child);
  if (body.empty()) return "";
  if (colours.child("timed")) body += " timed";
  if (const xml_node declare = colours.child("declare")) {
    body += " declare " + joined(declare, "id", ", ");
  }
  return "colset " + child_text(colours, "id") + " = " + body;
}

std::string text_from_parts(xml_node node) {
  const std::string_view tag = node.name();
  const std::string code = child_text(node, "ml");
  if (tag == "ml") return own_text(node);
  if (tag == "color") return colour_set_text(node);
  if (tag == "var" && node.child("type")) {
    return "var " + joined(node, "id", ", ") + " : " + child_text(node.child("type"), "id");
  }
  if (code.empty()) return "";
  return tag == "globref" ? "globref " + child_text(node, "id") + " = " + code : "use " + code;
}

// A <layout> is only what CPN Tools shows. In real files it can be misspelt while the parts are
// right.
std::string declaration_text(xml_node node) {
  const std::string text = text_from_parts(node);
  return trimmed(text).empty() ? child_text(node, "layout") : text;
}

void add_declarations(const XmlFile& xml, xml_node block, std::vector<coloured::Text>& out) {
  for (const xml_node node : elements_of(block)) {
    if (local_name(node) == "block") {
      add_declarations(xml, node, out);
    } else if (std::string text = declaration_text(node); !text.empty()) {
      out.push_back({std::move(text), xml.locate(node, "declaration")});
    }
  }
}

}  // namespace

std::string as_editor_keeps(std::string_view text) {
  pugi::xml_document scratch;
  return declaration_text(append_declaration(scratch, text));
}

std::vector<coloured::Text> read_declarations(const XmlFile& xml, xml_node box) {
  std::vector<coloured::Text> declarations;
  add_declarations(xml, box, declarations);
  return declarations;
}

}  // namespace trawl::cpn
