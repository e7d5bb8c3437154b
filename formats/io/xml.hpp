#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "engine/support/error.hpp"

namespace trawl {

// A parsed XML file that can say on which line a node is. It never fetches a DOCTYPE, and refuses
// elements nested more than kMaxDepth deep, so that readers may recurse.
class XmlFile {
 public:
  static constexpr int kMaxDepth = 2000;

  explicit XmlFile(const std::filesystem::path& path, unsigned options = pugi::parse_default);
  XmlFile(const XmlFile&) = delete;
  XmlFile& operator=(const XmlFile&) = delete;

  pugi::xml_node root() const { return document_.document_element(); }

  // The element defaults to the tag and its id.
  Location locate(pugi::xml_node node, std::string element = {}) const;
  [[noreturn]] void fail(pugi::xml_node node, const std::string& cause) const;

  // As attribute_of(), but it fails if that is empty.
  std::string_view required(pugi::xml_node node, std::string_view attribute) const;

 private:
  std::size_t line_at(std::ptrdiff_t offset) const;

  std::string name_;
  std::string text_;  // the document's strings lie in it
  std::vector<std::uint32_t> line_ends_;
  pugi::xml_document document_;
};

// The local name of the root element, from no more than the start of a large file.
std::string root_name_of(const std::filesystem::path& path);

// The tag without its namespace prefix.
std::string_view local_name(pugi::xml_node node);

// These take names in any letter case, and tags in any namespace.
bool is_element(pugi::xml_node node, std::string_view name);
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);
// The child elements: all, or those of one name.
std::vector<pugi::xml_node> elements_of(pugi::xml_node parent, std::string_view name = {});
// The elements in all the children of that name.
std::vector<pugi::xml_node> section_of(pugi::xml_node parent, std::string_view name);
// Trimmed; `absent` if it is missing or blank.
std::string_view attribute_of(pugi::xml_node node, std::string_view name,
                              std::string_view absent = {});

// All the text directly in the element, of which comments and CDATA make several pieces.
std::string own_text(pugi::xml_node node);

}  // namespace trawl
