#include "formats/io/xml.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/core.h>

#include "engine/support/memory.hpp"
#include "formats/io/encoding.hpp"
#include "formats/io/files.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

struct DepthGuard : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    last = node;
    return depth() < XmlFile::kMaxDepth || node.type() != pugi::node_element;
  }
  pugi::xml_node last;
};

// An editor that saves a file in another encoding leaves a declaration of Unicode as it was.
std::string declared_encoding(std::string_view bytes) {
  constexpr std::size_t kLongestDeclaration = 200;
  pugi::xml_document start;
  start.load_buffer(bytes.data(), std::min(bytes.size(), kLongestDeclaration),
                    pugi::parse_declaration, pugi::encoding_utf8);
  const std::string name = lower_case(attribute_of(start.first_child(), "encoding"));
  return name.empty() || name.starts_with("utf") ? kWesternEncoding : name;
}

}  // namespace

XmlFile::XmlFile(const std::filesystem::path& path, unsigned options)
    : name_(path.string()), text_(read_file(path)) {
  const std::string encoding = declared_encoding(text_);
  text_ = decoded(std::move(text_), {name_}, encoding);
  // Real documents take the parser about twice their size.
  require_memory(2 * text_.size());
  for (std::size_t at = text_.find('\n'); at != text_.npos; at = text_.find('\n', at + 1)) {
    line_ends_.push_back(at);
  }
  const pugi::xml_parse_result parsed =
      document_.load_buffer_inplace(text_.data(), text_.size(), options, pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!parsed) {
    throw InputError({name_, line_at(parsed.offset)},
                     fmt::format("not well-formed XML: {}", parsed.description()));
  }
  if (DepthGuard guard; !document_.traverse(guard)) {
    fail(guard.last, fmt::format("elements are nested more than {} deep", kMaxDepth));
  }
  // The parser takes any number of roots, and the readers would see only the first.
  if (const auto roots = elements_of(document_); roots.size() > 1) {
    fail(roots[1], "not well-formed XML: it follows the root element");
  }
}

std::size_t XmlFile::line_at(std::ptrdiff_t offset) const {
  if (offset < 0) return 0;
  return 1 + (std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
}

Location XmlFile::locate(pugi::xml_node node, std::string element) const {
  if (element.empty() && !local_name(node).empty()) {
    const pugi::xml_attribute id = node.attribute("id");
    element = id ? fmt::format("{} '{}'", local_name(node), id.value())
                 : fmt::format("<{}>", local_name(node));
  }
  return {name_, line_at(node.offset_debug()), std::move(element)};
}

void XmlFile::fail(pugi::xml_node node, const std::string& cause) const {
  throw InputError(locate(node), cause);
}

std::string_view XmlFile::required(pugi::xml_node node, std::string_view attribute) const {
  const std::string_view value = attribute_of(node, attribute);
  if (value.empty()) fail(node, fmt::format("the attribute '{}' is missing", attribute));
  return value;
}

// The parser keeps what it has read when the text breaks off.
std::string root_name_of(const std::filesystem::path& path) {
  std::string bytes(1 << 16, '\0');
  bytes.resize(
      std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)).gcount());
  pugi::xml_document start;
  start.load_buffer(bytes.data(), bytes.size());
  const pugi::xml_node root = start.document_element();
  return std::string(root.first_child() ? local_name(root) : local_name(XmlFile(path).root()));
}

std::string_view local_name(pugi::xml_node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

bool is_element(pugi::xml_node node, std::string_view name) {
  return same_but_for_case(local_name(node), name);
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([=](pugi::xml_node child) { return is_element(child, name); });
}

std::vector<pugi::xml_node> elements_of(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node child : parent) {
    if (child.type() == pugi::node_element && (name.empty() || is_element(child, name))) {
      elements.push_back(child);
    }
  }
  return elements;
}

std::vector<pugi::xml_node> section_of(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node section : elements_of(parent, name)) {
    std::ranges::copy(elements_of(section), back_inserter(elements));
  }
  return elements;
}

std::string_view attribute_of(pugi::xml_node node, std::string_view name, std::string_view absent) {
  const pugi::xml_attribute found = node.find_attribute(
      [=](pugi::xml_attribute attribute) { return same_but_for_case(attribute.name(), name); });
  const std::string_view value = trimmed(found.value());
  return value.empty() ? absent : value;
}

std::string own_text(pugi::xml_node node) {
  std::string text;
  for (const pugi::xml_node child : node) text += child.value();
  return text;
}

}  // namespace trawl
