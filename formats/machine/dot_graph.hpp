#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/support/texts.hpp"
#include "formats/machine/dot_labels.hpp"
#include "formats/machine/dot_lexer.hpp"

namespace trawl {

inline bool is_invisible(std::string_view style) { return style.find("invis") != style.npos; }

// What a DOT file draws, before it is understood as a machine. It refers to the lexer's text.
struct DotGraph {
  struct Node {
    DotToken label;
    std::string_view shape, style;
    std::optional<std::string_view> exact_name;
    bool entry = false, has_two_borders = false;
  };
  // An arrow, in the direction in which it is drawn. Invisible edges are left out.
  struct Edge {
    std::uint32_t source, target, label;
  };

  Texts names;
  std::vector<Node> nodes;
  std::vector<DotToken> labels;                             // each distinct one once
  std::unordered_map<std::uint32_t, Reaction> exact_steps;  // by label
  std::vector<Edge> edges;
  std::uint32_t nodes_before_edges = 0;  // so many are named before the first arrow's statement
  // The graph's attributes kCubes, kInternal and kOdds.
  bool has_cubes = false, has_internal_actions = false, may_have_odds = true;
  std::string_view start_output;  // kStartOutput
};

inline constexpr std::string_view kStartMarker = "__start";

DotGraph parse_dot(DotLexer& lexer);

}  // namespace trawl
