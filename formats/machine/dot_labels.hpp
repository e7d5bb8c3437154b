#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/machine/dot_lexer.hpp"

namespace trawl {

// The text that Graphviz would draw, with "\n" between its lines.
std::string drawn_text(const DotToken& token);

struct Reaction {
  std::string input;
  std::optional<std::string> output;
  bool exact = false;  // so an empty input is meant as it stands

  bool has_output() const { return output.has_value(); }
};

// An exported graph has these attributes where a label or a node's ID would be misread. Their
// values are spelled as in exact_labels.hpp.
inline constexpr std::string_view kExactStep = "trawl_step", kExactName = "trawl_name";
// This attribute of the initial node says that its edges only choose one of several starts.
inline constexpr std::string_view kEntry = "trawl_entry";
// These attributes of the graph say that a `-` in an output is any value, that the labels `i` and
// `tau` are internal, and whether numbers in labels may be probabilities.
inline constexpr std::string_view kCubes = "trawl_dont_care", kInternal = "trawl_internal",
                                  kOdds = "trawl_probabilities";
// This attribute of the graph is the output of the marked start, spelled as in exact_labels.hpp.
inline constexpr std::string_view kStartOutput = "trawl_start_output";

// "in / out", or else "in/out".
Reaction split_at_slash(std::string_view line);

// The end of "coin:0.9", or all of "0.9".
struct TrailingNumber {
  std::string_view before;  // the colon
  double value = 0;
  int decimals = 0;  // as it is written
  bool is_bare = false;
};
std::optional<TrailingNumber> trailing_number(std::string_view text);

// What an exported graph draws on an edge.
std::string drawn_step(std::string_view input, std::string_view output);

// The transitions that an edge's label stands for: at least one.
std::vector<Reaction> reactions_of(const DotToken& label);

// The transitions of a label such as "0/1, 1/0", if its commas part them. None if it has another
// form.
std::vector<Reaction> listed_reactions(std::string_view text);

// The output in a Moore state's label, "name | output" with or without braces.
std::optional<std::string> record_output(const DotToken& label);

}  // namespace trawl
