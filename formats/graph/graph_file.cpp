#include "formats/graph/graph_file.hpp"

#include <array>

#include <fmt/core.h>

#include "engine/support/suggestion.hpp"
#include "formats/graph/text_formats.hpp"
#include "formats/graph/trawl_file.hpp"
#include "formats/markov/writers.hpp"
#include "formats/picture/graph_drawing.hpp"

namespace trawl {
namespace {

struct GraphWriter {
  std::string_view extension;
  void (*write)(const Graph&, OutputFile&, Job&);
};

constexpr std::array kGraphWriters{
    GraphWriter{".trawl", write_trawl}, GraphWriter{".aut", write_aut},
    GraphWriter{".dot", write_dot},     GraphWriter{".svg", write_svg},
    GraphWriter{".tra", write_tra},
};

const GraphWriter& graph_writer_for(const std::filesystem::path& path) {
  std::string known;
  for (const GraphWriter& writer : kGraphWriters) {
    if (writer.extension == extension_of(path)) return writer;
    known += fmt::format(" {}", writer.extension);
  }
  const std::string extension = extension_of(path);
  throw InputError(
      {path.string()},
      fmt::format("the extension '{}' names no format for a graph; these do:{}{}", extension, known,
                  suggestion(extension, kGraphWriters, &GraphWriter::extension)));
}

}  // namespace

GraphFile::GraphFile(const std::filesystem::path& path)
    : writer_(graph_writer_for(path).write), file_(path) {}

void GraphFile::write(const Graph& graph, Job& job) {
  writer_(graph, file_, job);
  file_.commit();
}

}  // namespace trawl
