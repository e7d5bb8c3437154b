#include "formats/logic/trace_view.hpp"

#include <algorithm>

#include "engine/model/short_names.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/name_index.hpp"
#include "formats/logic/transition_patterns.hpp"

namespace trawl {
namespace {

constexpr std::size_t kLeastWidth = 20;

template <class Item>
std::string_view shortest_name(std::string_view name, const std::vector<Item>& items,
                               std::shared_ptr<const NameIndex>& index) {
  const std::optional<ShortNames> names = short_names_of(name);
  if (!names || !number_of<unsigned>(name.substr(names->without_instance.size() + 1))) return name;
  if (!index) index = std::make_shared<NameIndex>(items, "");
  for (const std::string_view shorter :
       {names->own, names->without_page, names->without_instance}) {
    const std::vector<std::uint32_t> meant = index->matches(shorter);
    if (meant.size() == 1 && items[meant[0]].name == name) return shorter;
  }
  return name;
}

}  // namespace

TraceView::TraceView(const Outline& outline, std::span<const std::string> watch, std::size_t width)
    : outline_(outline), width_(std::max(width, kLeastWidth)) {
  for (const std::string& pattern : watch) {
    for (const std::uint32_t part : parts_matching(outline, pattern))
      watched_.insert(outline.parts[part].name);
  }
}

bool TraceView::shows(const Trace::Edit& edit) const {
  return watches() ? watched_.contains(edit.name) : !edit.is_aside;
}

std::vector<std::string> TraceView::watched_changes(const Trace::Move& move) const {
  const auto is_watched = [&](std::string_view change) {
    for (std::size_t end = 0; (end = change.find(": ", end + 1)) != change.npos;) {
      if (watched_.contains(change.substr(0, end))) return true;
    }
    return change.find_first_of("+-") == 0 && watched_.contains(change.substr(1));
  };
  std::vector<std::string> changes;
  std::ranges::copy_if(move.changes, std::back_inserter(changes), is_watched);
  return changes;
}

std::string_view TraceView::part_name(std::string_view name) const {
  return shortest_name(name, outline_.parts, parts_);
}

std::string_view TraceView::transition_name(std::string_view name) const {
  return shortest_name(name, outline_.transitions, transitions_);
}

}  // namespace trawl
