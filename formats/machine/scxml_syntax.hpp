#pragma once

// What SCXML's schema says of namespaces and attributes.

#include <initializer_list>
#include <string>
#include <string_view>

#include "formats/io/xml.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// The URI that the element's prefix is bound to. An undeclared prefix stands for itself.
std::string_view namespace_of(pugi::xml_node node);
// Whether the element belongs neither to SCXML's namespace nor to that of the document's root.
bool is_foreign(pugi::xml_node node);

// The element's content with its markup, on one line.
std::string markup_in(pugi::xml_node node);

[[noreturn]] void refuse_element(const XmlFile& xml, pugi::xml_node node);

// Refuses an attribute that SCXML lacks if it may be meant to change what the chart does, and warns
// of the others. Also refuses XInclude, which hides a part of the chart.
void check_attributes(const XmlFile& xml, const LoadOptions& options);

// Which of the values the attribute has, in any letter case. The first is the default.
std::string_view one_of(const XmlFile& xml, pugi::xml_node node, std::string_view attribute,
                        std::initializer_list<std::string_view> values);

}  // namespace trawl
