#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "engine/support/error.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// One of GraphWalker's models, from either of its formats. What is absent is empty.
struct WalkerModel {
  struct Element {
    std::string id, name;
    Location where;
    std::vector<std::string> actions, requirements;
    bool blocked = false;
  };
  struct Vertex : Element {
    std::string shared;

    const std::string& label() const {
      return !name.empty() ? name : !shared.empty() ? shared : id;
    }
  };
  struct Edge : Element {
    std::string source, target, guard;  // a source is the id of a vertex that exists, or empty
    double weight = 0;
  };

  std::string name, start;
  Location where;
  std::vector<std::string> actions;
  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
};
using WalkerModels = std::vector<WalkerModel>;

// These add the models of one file. Each throws InputError.
void read_json_models(const std::filesystem::path& path, WalkerModels& models);
void read_yed_model(const std::filesystem::path& path, const LoadOptions& options,
                    WalkerModels& models);

// GraphWalker runs a script that mentions `global.` wholly among the global variables. This puts
// `global.` before the further names that are global for that reason. Returns whether any is.
bool spell_out_globals(WalkerModels& models);
bool mentions_global(const std::string& script);

// Where a walk can begin: at a vertex or with an edge.
struct WalkerStart {
  std::uint32_t model = 0;
  const WalkerModel::Vertex* vertex = nullptr;
  const WalkerModel::Edge* edge = nullptr;
};

struct WalkerStarts {
  std::vector<WalkerStart> all;
  bool guessed = false;
  std::string doubt = {};  // if other guesses are as good: the message that asks for the start
};

// The user's start, else those of the models in their order, else a guess. Throws InputError.
WalkerStarts find_walker_starts(const WalkerModels& models, const std::string& file,
                                const LoadOptions& options);

// A flat chart in which each edge is an input, and its output is the name of the vertex reached.
Statechart join_walker_models(WalkerModels models, const std::string& file,
                              const LoadOptions& options);

}  // namespace trawl
