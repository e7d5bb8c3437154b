#include "engine/models/coloured/colour_groups.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <utility>

namespace trawl::coloured {
namespace {

class ColourGrouper {
 public:
  ColourGrouper(const Core& core, const std::vector<Unfolding::Origin>& origins)
      : core_(core), origins_(origins), components_(core.net.places.size()) {
    for (std::size_t place = 0; place < components_.size(); ++place)
      add_components(*core.net.places[place].colours, {}, components_[place]);
  }

  std::vector<std::vector<std::uint32_t>> groupings() const {
    constexpr std::size_t kMostGroupings = 6;
    std::vector<std::vector<std::uint32_t>> found;
    for (const Choice& choice : choices()) {
      std::vector<std::uint32_t> groups = grouping(choice);
      if (std::ranges::count(found, groups) == 0) found.push_back(std::move(groups));
      if (found.size() == kMostGroupings) break;
    }
    return found;
  }

 private:
  // A field of a colour that has no fields of its own.
  struct Component {
    std::vector<std::size_t> path;
    std::uint32_t sort = 0;
    std::uint32_t occurrence = 0;  // how many earlier components have that sort
  };
  using Choice = std::pair<std::uint32_t, std::uint32_t>;  // a sort and an occurrence

  void add_components(const ml::ColourSet& colours, const std::vector<std::size_t>& path,
                      std::vector<Component>& components) {
    using Kind = ml::ColourSet::Kind;
    if (colours.kind == Kind::subset)
      return add_components(*colours.parts.front().colours, path, components);
    if (colours.kind == Kind::product || colours.kind == Kind::record) {
      for (const ml::ColourSet::Part& field : colours.parts) {
        std::vector<std::size_t> longer = path;
        longer.push_back(field.position);
        add_components(*field.colours, longer, components);
      }
    } else if (colours.size != 1) {
      // A colour set may have several names, and ranges of integers share their type.
      const auto sort = sorts_.try_emplace({colours.type, colours.size}, sorts_.size()).first;
      const auto earlier = std::ranges::count(components, sort->second, &Component::sort);
      components.push_back({path, sort->second, static_cast<std::uint32_t>(earlier)});
    }
  }

  // By how many places have the component.
  std::vector<Choice> choices() const {
    std::map<Choice, std::size_t> places;
    for (const Unfolding::Origin& origin : origins_) {
      for (const Component& component : components_[origin.place])
        ++places[{component.sort, component.occurrence}];
    }
    std::vector<Choice> list;
    list.reserve(places.size());
    for (const auto& [choice, count] : places) list.push_back(choice);
    std::ranges::stable_sort(list, std::greater(), [&](Choice choice) { return places[choice]; });
    return list;
  }

  // A place that lacks the component goes by an earlier one of that sort, or else by its first.
  const Component* component_for(std::uint32_t place, Choice choice) const {
    const Component* best = components_[place].empty() ? nullptr : components_[place].data();
    for (const Component& component : components_[place]) {
      if (component.sort == choice.first && component.occurrence <= choice.second)
        best = &component;
    }
    return best;
  }

  // Group 0 holds the places without any component.
  std::vector<std::uint32_t> grouping(Choice choice) const {
    struct Member {
      std::uint32_t sort, place;
      ml::Value value;
    };
    std::vector<Member> members;
    for (std::uint32_t place = 0; place < origins_.size(); ++place) {
      const Component* component = component_for(origins_[place].place, choice);
      if (component == nullptr) continue;
      ml::Value value = core_.tokens[origins_[place].colour].value;
      for (const std::size_t field : component->path) value = value[field];
      members.push_back({component->sort, place, value});
    }
    const auto before = [](const Member& a, const Member& b) {
      return a.sort != b.sort ? a.sort < b.sort : ml::compare(a.value, b.value) < 0;
    };
    std::ranges::sort(members, before);
    std::vector<std::uint32_t> groups(origins_.size());
    for (std::uint32_t at = 0, group = 0; at < members.size(); ++at) {
      if (at == 0 || before(members[at - 1], members[at])) ++group;
      groups[members[at].place] = group;
    }
    return groups;
  }

  const Core& core_;
  const std::vector<Unfolding::Origin>& origins_;
  std::map<std::pair<const ml::Type*, std::optional<std::uint64_t>>, std::uint32_t> sorts_;
  std::vector<std::vector<Component>> components_;  // by coloured place
};

}  // namespace

std::vector<std::vector<std::uint32_t>> group_by_components(
    const Core& core, const std::vector<Unfolding::Origin>& origins) {
  return ColourGrouper(core, origins).groupings();
}

}  // namespace trawl::coloured
