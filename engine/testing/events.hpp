#pragma once

#include <string>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

// By label: a number that steps share exactly if they have the same input, output and model.
inline std::vector<TextId> events_of(const Graph& graph) {
  Texts texts;
  std::vector<TextId> events;
  events.reserve(graph.steps().size());
  for (const Step& step : graph.steps()) {
    events.push_back(texts.intern(step.input + '\0' + step.output + '\0' +
                                  std::string(graph.outline().model_of(step))));
  }
  return events;
}

}  // namespace trawl
