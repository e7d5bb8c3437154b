#include "engine/models/script/library.hpp"

namespace trawl {

bool is_built_in_object(std::string_view name) {
  return name == "Object" || name == "Array" || name == "String" || name == "Math";
}

}  // namespace trawl
