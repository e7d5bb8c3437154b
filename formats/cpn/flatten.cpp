#include "formats/cpn/flatten.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::cpn {
namespace {

using coloured::Net;

constexpr std::size_t kMaxElements = 1'000'000;
constexpr std::size_t kMaxNesting = 200;

// Refuses pages that contain themselves or expand too far, before anything is built.
class HierarchyCheck {
 public:
  explicit HierarchyCheck(const std::vector<Page>& pages) : pages_(pages), extents_(pages.size()) {}

  struct Extent {
    std::size_t elements = 0, levels = 0;
  };

  Extent measure(const Page& page, std::size_t depth) {
    Extent extent{1 + page.places.size(), 1};
    for (const auto& transition : page.transitions) extent.elements += 1 + transition.arcs.size();
    for (const auto& [subpage, assignments, where, name, id] : page.substitutions) {
      Extent& below = extents_[subpage];
      if (depth + below.levels > kMaxNesting) {
        throw InputError(where, fmt::format("a page contains itself, or pages are nested more than "
                                            "{} deep",
                                            kMaxNesting));
      }
      if (below.levels == 0) below = measure(pages_[subpage], depth + 1);
      extent = {extent.elements + below.elements, std::max(extent.levels, 1 + below.levels)};
      if (extent.elements > kMaxElements) {
        throw InputError(where, fmt::format("the pages' instances have more than {} nodes and arcs",
                                            kMaxElements));
      }
    }
    return extent;
  }

 private:
  const std::vector<Page>& pages_;
  std::vector<Extent> extents_;
};

// CPN Tools rejects a fusion set whose members differ. A blank text agrees with every other.
void require_alike_in_fusion_sets(const std::vector<Page>& pages, coloured::Text Net::Place::*label,
                                  std::string_view what) {
  const auto same = [](const ml::Lexeme& a, const ml::Lexeme& b) {
    return a.kind == b.kind && a.text == b.text && a.integer == b.integer && a.real == b.real;
  };
  std::map<std::size_t, std::pair<std::string, std::vector<ml::Lexeme>>> first_members;
  for (const Page& page : pages) {
    for (const Page::Place& member : page.places) {
      if (!member.fusion) continue;
      const coloured::Text& text = member.place.*label;
      const std::vector<ml::Lexeme> lexemes = ml::split_lexemes(text.text);
      if (lexemes.size() <= 1) continue;  // The last lexeme marks the end.
      const auto& [name, wanted] =
          first_members.try_emplace(*member.fusion, page.name + '\'' + member.place.name, lexemes)
              .first->second;
      if (std::ranges::equal(lexemes, wanted, same)) continue;
      throw InputError(text.where, fmt::format("this place is in a fusion set with {}, whose {} is "
                                               "written differently; give both the same text",
                                               name, what));
    }
  }
}

void add_instances(const std::vector<Page>& pages, const Instance& instance,
                   std::vector<Instance>& all) {
  const std::size_t parent = all.size();
  all.push_back(instance);
  const std::vector<Page::Substitution>& below = pages[instance.page].substitutions;
  for (std::size_t at = 0; at < below.size(); ++at)
    add_instances(pages, {below[at].subpage, 0, parent, at}, all);
}

class Flattener {
 public:
  explicit Flattener(const std::vector<Page>& pages)
      : pages_(pages), instances_(instances_of(pages)) {}

  bool is_done() const { return made_ == instances_.size(); }

  // Makes the next instance and all below it. Returns the number of its first drawn place.
  std::uint32_t instantiate() {
    const Instance& own = instances_[made_++];
    const Page& page = pages_[own.page];
    const std::int64_t instance = own.number;
    const auto first_place = static_cast<std::uint32_t>(drawn_.size());
    const std::size_t first_transition = net_.transitions.size();
    Module module{fmt::format("{} {}", page.name, instance)};
    for (const Page::Place& place : page.places) {
      const auto self = static_cast<std::uint32_t>(drawn_.size());
      drawn_.push_back({&page, &place.place, instance, self});
      if (place.fusion) join(self, fusion_sets_.emplace(*place.fusion, self).first->second);
      if (place.is_entry) module.entry_places.push_back(self);
      if (place.is_exit) module.exit_places.push_back(self);
    }
    for (Net::Transition transition : page.transitions) {
      transition.name = fmt::format("{}'{} {}", page.name, transition.name, instance);
      transition.instance = instance;
      for (Net::Arc& arc : transition.arcs) arc.place += first_place;
      net_.transitions.push_back(std::move(transition));
    }
    for (const Page::Substitution& substitution : page.substitutions) {
      const std::uint32_t first_below = instantiate();
      for (const auto& [port, socket] : substitution.assignments) {
        drawn_[first_below + port].is_port = true;
        join(first_below + port, first_place + socket);
      }
    }
    module.transitions.resize(net_.transitions.size() - first_transition);
    std::iota(module.transitions.begin(), module.transitions.end(), first_transition);
    if (own.parent) net_.modules.push_back(std::move(module));
    return first_place;
  }

  Net finish() && {
    std::vector<std::uint32_t> merged(drawn_.size());
    for (std::uint32_t i = 0; i < drawn_.size(); ++i) {
      const auto& [page, place, instance, leader, is_port] = drawn_[i];
      const std::string qualified = page->name + '\'' + place->name;
      const std::string numbered = fmt::format("{} {}", qualified, instance);
      if (leader == i) {
        merged[i] = net_.places.size();
        net_.places.push_back(
            {numbered, {}, {}, place->colours, place->initial, instance, place->is_variable});
      } else {
        merged[i] = merged[leader];
      }
      Net::Place& flat = net_.places[merged[i]];
      flat.aliases.insert(flat.aliases.end(), {numbered, qualified, place->name});
      flat.is_variable &= place->is_variable;
      if (flat.initial.text.empty() && !is_port) flat.initial = place->initial;
    }
    for (Net::Transition& transition : net_.transitions) {
      for (Net::Arc& arc : transition.arcs) arc.place = merged[arc.place];
    }
    for (Module& module : net_.modules) {
      for (std::uint32_t& place : module.entry_places) place = merged[place];
      for (std::uint32_t& place : module.exit_places) place = merged[place];
    }
    return std::move(net_);
  }

 private:
  // A place of an instance. Those that are one place lead, by ever lower numbers, to the first.
  struct Drawn {
    const Page* page;
    const Net::Place* place;
    std::int64_t instance;
    std::uint32_t leader;
    bool is_port = false;
  };

  std::uint32_t first_of(std::uint32_t place) const {
    while (drawn_[place].leader != place) place = drawn_[place].leader;
    return place;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const auto [first, second] = std::minmax({first_of(a), first_of(b)});
    drawn_[second].leader = first;
  }

  const std::vector<Page>& pages_;
  std::vector<Instance> instances_;
  std::size_t made_ = 0;
  std::vector<Drawn> drawn_;
  std::map<std::size_t, std::uint32_t> fusion_sets_;  // a member of each
  Net net_;
};

}  // namespace

std::vector<Instance> instances_of(const std::vector<Page>& pages) {
  std::vector<bool> is_subpage(pages.size());
  for (const Page& page : pages) {
    for (const Page::Substitution& below : page.substitutions) is_subpage[below.subpage] = true;
  }
  // The top pages are measured together, as the subpages of one more.
  Page root;
  for (std::size_t page = 0; page < pages.size(); ++page) {
    if (!is_subpage[page]) root.substitutions.push_back({page, {}, pages[page].where});
  }
  HierarchyCheck check(pages);
  for (const Page& page : pages) check.measure(page, 0);
  check.measure(root, 0);

  std::vector<Instance> all;
  for (const Page::Substitution& top : root.substitutions) add_instances(pages, {top.subpage}, all);
  // CPN Tools numbers a page's instances from the last that it lists.
  std::vector<std::int64_t> counts(pages.size());
  for (std::size_t at = all.size(); at-- > 0;) all[at].number = ++counts[all[at].page];
  return all;
}

Net flatten(const std::vector<Page>& pages) {
  Flattener flattener(pages);
  require_alike_in_fusion_sets(pages, &Net::Place::colours, "colour set");
  require_alike_in_fusion_sets(pages, &Net::Place::initial, "initial marking");
  while (!flattener.is_done()) flattener.instantiate();
  return std::move(flattener).finish();
}

}  // namespace trawl::cpn
