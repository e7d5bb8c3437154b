#pragma once

#include <filesystem>
#include <optional>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"
#include "formats/io/files.hpp"

namespace trawl {

// A file for a graph, in the format that its extension names. Make it before building the graph,
// so that a wrong name is refused at once. Failures throw InputError.
class GraphFile {
 public:
  explicit GraphFile(const std::filesystem::path& path);

  // Refuses a model whose graph would not read back the same. It needs no exploration.
  void require_fit(const Model& model) const;

  // The file appears whole or not at all.
  // Whether the format can say which steps a restriction has cut.
  bool keeps_cuts() const;
  void write(const Graph& graph, Job& job);

 private:
  void (*writer_)(const Graph&, OutputFile&, Job&);
  OutputFile file_;
  std::optional<OutputFile> labels_;  // beside a .tra file
};

}  // namespace trawl
