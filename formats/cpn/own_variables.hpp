#pragma once

#include "formats/cpn/document.hpp"

namespace trawl::cpn {

// CPN Tools has only variables of the whole net. This declares one for each that a transition has
// for itself, under another name where its own means something else in the net.
void declare_own_variables(Document& document);

}  // namespace trawl::cpn
