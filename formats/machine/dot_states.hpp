#pragma once

// What the nodes of a DOT file say: which are states, what a state answers, and where to start.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/models/machine/machine.hpp"
#include "formats/machine/dot_graph.hpp"

namespace trawl {

using NodeIds = std::span<const std::uint32_t>;

// By node: whether it is no state, and at most points at the initial one. It is called
// "__start...", or else is drawn as nothing or a dot, unlike its target, with no edge to it and no
// label but "start" on its edge. In an acceptor, such a node may also be visible, if its name is
// "start" and its edge is the only one without a label.
std::vector<bool> start_markers(const DotGraph& graph);

// By state, or empty if none accepts. Where no arrow marks the start, two borders may do that, as
// they do for CADP and mCRL2.
std::vector<bool> accepting_states(const DotGraph& graph, NodeIds states, bool start_is_marked);

// Each of these gives the outputs of the states, or nothing if their labels are not of that form.
// "name | output", as AALpy writes a Moore machine.
std::vector<std::string> outputs_after_bar(const DotGraph& graph, NodeIds states);
// "name / output", as LearnLib does.
std::vector<std::string> outputs_after_slash(const DotGraph& graph, NodeIds states);
// The whole label, as AALpy writes a chain or a Markov decision process.
std::vector<std::string> whole_labels(const DotGraph& graph, NodeIds states);
// The same, if every state has a label and some share one, so that they cannot be names.
std::vector<std::string> shared_labels(const DotGraph& graph, NodeIds states);

// For a file that marks no start: whether that is plainly the first state named, which is the
// machine's initial one. It is not if the file first lists some states only to give them a shape.
bool starts_with_first_named(const DotGraph& graph, NodeIds states, const Machine& machine);

}  // namespace trawl
