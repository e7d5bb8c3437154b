#pragma once

// A coloured net as its file describes it, with its pages. It is what a .cpn file and a .cnet file
// have in common: each is read into a Document and written from one.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/models/coloured/net.hpp"

namespace trawl::cpn {

// One page as it is drawn. Names lack the page and the instance, and arcs use its own places.
struct Page {
  struct Place {
    coloured::Net::Place place;
    std::optional<std::size_t> fusion;  // the number of its fusion set
    bool is_entry = false, is_exit = false;
  };
  struct Substitution {
    struct Assignment {
      std::uint32_t port, socket;
    };
    std::size_t subpage = 0;
    std::vector<Assignment> assignments;
    Location where;
    std::string name = {}, id = {};
  };

  std::string name;
  Location where;
  std::vector<Place> places;
  std::vector<coloured::Net::Transition> transitions;
  std::vector<Substitution> substitutions;  // in the order that numbers their instances
};

struct Monitor {
  using Kind = coloured::Net::Monitor::Kind;
  // A place or transition that it watches.
  struct Node {
    bool is_place = false;
    std::size_t page = 0;
    std::uint32_t index = 0;
    std::int64_t instance = 1;
  };

  std::string name;
  Kind kind = Kind::collector;
  Location where;
  bool is_disabled = false;
  std::vector<Node> nodes = {};
  std::vector<std::pair<std::string, coloured::Text>> functions = {};  // such as "Predicate"
  std::vector<std::pair<std::string, std::string>> options = {};
  std::string fault = {};  // why it cannot be run
};

struct Document {
  std::vector<coloured::Text> declarations;
  std::vector<Page> pages;
  std::vector<std::string> fusion_sets;  // their names, which differ
  std::vector<Monitor> monitors;
  bool real_time = false;
  // What the file has besides, such as "the layout". It has no bearing on the net's behaviour.
  std::vector<std::string> left_out = {};
};

template <class Transition, class Visit>
void for_each_inscription(Transition& transition, const Visit& visit) {
  for (auto* text : {&transition.guard, &transition.delay, &transition.code, &transition.priority})
    visit(text->text);
  for (auto& arc : transition.arcs) visit(arc.inscription.text);
}

}  // namespace trawl::cpn
