#include "engine/model/state_namer.hpp"

#include <utility>

namespace trawl {

void StateNamer::add(const Part& part, std::uint64_t count, std::optional<std::string_view> value) {
  if (part.is_partner) return;
  const Part* const last = std::exchange(last_, &part);
  if (last == &part) {
    name_ += "++";
  } else {
    name_ += (last != nullptr ? ", " : "") + part.name;
    if (part.kind == Part::Kind::state) return;
    name_ += '=';
  }
  const bool is_counted = !value || part.kind != Part::Kind::variable;
  if (is_counted) name_ += std::to_string(count) + (value ? "`" : "");
  if (value) name_ += *value;
}

std::string StateNamer::finish() && { return name_.empty() ? "empty" : std::move(name_); }

}  // namespace trawl
