#pragma once

#include <string_view>
#include <vector>

#include "engine/graph/graph.hpp"

// A model has one initial state, but a listed chain may have several. Such a chain begins in a
// further state, its entry, which nothing leads back to and whose steps only choose a start. The
// entry is known by those steps, so a saved graph has one too. No answer may count it as a state.
namespace trawl {

// The input of a listed chain's step that has no action is this and its target.
inline constexpr std::string_view kUnnamedStep = "->";

inline bool chooses_start(const Step& step) {
  return step.transitions.empty() && step.weight && step.input.starts_with(kUnnamedStep);
}

// Whether kInitialState is an entry.
bool has_entry(const Graph& graph);
bool has_entry(const Model& model);

// The states that the entry leads to, or else kInitialState. They are consecutive.
std::vector<StateId> starts_of(const Graph& graph);

// The entry's edge that leads to this start. A graph numbers both in the same order.
inline EdgeId edge_to_start(StateId start) { return start - 1; }

// A model whose file has the say on where it starts.
class ListedStarts {
 public:
  virtual ~ListedStarts() = default;
  virtual bool has_several_starts() const = 0;
  // The file names no start. The model then begins in a state that leads to all others, and any
  // state that leads back there may be the true start.
  virtual bool start_is_open() const = 0;
};

bool start_is_open(const Model& model);

// Throws the InputError that asks for the start. `what` depends on it, such as "the verdict".
[[noreturn]] void ask_for_start(std::string_view what, const Model& model);
// The same for a listed chain, of which there need be no model yet.
[[noreturn]] void ask_for_start(std::string_view what);

}  // namespace trawl
