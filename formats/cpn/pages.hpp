#pragma once

#include <functional>
#include <string>

#include "formats/cpn/document.hpp"
#include "formats/io/xml.hpp"

namespace trawl::cpn {

using Warn = std::function<void(const std::string&)>;

// The pages of a <cpnet>, with its fusion sets and monitors.
Document read_pages(const XmlFile& xml, pugi::xml_node net, const Warn& warn);

}  // namespace trawl::cpn
