#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/models/coloured/net.hpp"
#include "formats/io/xml.hpp"

namespace trawl::cpn {

// The declarations in a <globbox> and its blocks, in order, as CPN ML.
std::vector<coloured::Text> read_declarations(const XmlFile& xml, pugi::xml_node box);

// The inverse, for one declaration. CPN Tools needs a `colset`, `var`, `globref` or `use` in its
// parts. Returns the new element, which has no id yet.
pugi::xml_node append_declaration(pugi::xml_node box, std::string_view text);
// The text that one declaration has once it has been appended and read again.
std::string as_editor_keeps(std::string_view text);

}  // namespace trawl::cpn
