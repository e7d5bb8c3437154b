#include "formats/graph/graph_file.hpp"

#include <array>

#include <fmt/core.h>

#include "engine/graph/starts.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/graph/text_formats.hpp"
#include "formats/graph/trawl_file.hpp"
#include "formats/io/destination.hpp"
#include "formats/markov/readers.hpp"
#include "formats/markov/writers.hpp"
#include "formats/picture/graph_drawing.hpp"

namespace trawl {
namespace {

struct GraphWriter {
  std::string_view extension;
  void (*write)(const Graph&, OutputFile&, Job&);  // null for a chain, which takes two files
};

constexpr std::array kGraphWriters{
    GraphWriter{".trawl", write_trawl}, GraphWriter{".aut", write_aut},
    GraphWriter{".dot", write_dot},     GraphWriter{".svg", write_svg},
    GraphWriter{".tra", nullptr},
};

const GraphWriter& graph_writer_for(const std::filesystem::path& path) {
  const std::string extension = output_extension(path, ".dot");
  std::string known;
  for (const GraphWriter& writer : kGraphWriters) {
    if (writer.extension == extension) return writer;
    known += fmt::format(" {}", writer.extension);
  }
  throw InputError(
      {path.string()},
      fmt::format("the extension '{}' names no format for a graph; these do:{}{}", extension, known,
                  suggestion(extension, kGraphWriters, &GraphWriter::extension)));
}

}  // namespace

GraphFile::GraphFile(const std::filesystem::path& path)
    : writer_(graph_writer_for(path).write), file_(path) {
  if (writer_ != nullptr) return;
  std::filesystem::path beside = path;
  if (std::error_code unknown; exists(beside.replace_extension(".sta"), unknown)) {
    throw InputError({beside.string()},
                     "this file would be read as the variables of the new chain; remove it, or "
                     "give the chain another name");
  }
  if (const std::vector<RewardFiles> rewards = reward_files_of(path); !rewards.empty()) {
    throw InputError({rewards[0].of_states.value_or(rewards[0].of_steps.value_or("")).string()},
                     "this file would be read as the rewards of the new chain; remove it, or "
                     "give the chain another name");
  }
  labels_.emplace(beside.replace_extension(".lab"));
  if (std::error_code unknown; exists(beside, unknown) && !exists(path, unknown)) {
    throw InputError({beside.string()},
                     "this file would be replaced by the labels of the new chain; remove it, or "
                     "give the chain another name");
  }
}

void GraphFile::require_fit(const Model& model) const {
  if (start_is_open(model)) ask_for_start("a saved graph", model);
  if (writer_ == write_aut && has_entry(model)) {
    throw InputError(fmt::format(
        "an .aut file cannot say that the model has several starts, so formulas would get other "
        "verdicts on it; write .dot or .trawl, or choose one start of the chain with {}",
        spelled(Setting::start)));
  }
}

bool GraphFile::keeps_cuts() const { return writer_ == write_trawl; }

void GraphFile::write(const Graph& graph, Job& job) {
  require_fit(*graph.model());
  if (labels_ && graph.figures().cut != 0) {
    throw InputError(
        "a .tra file cannot say that steps were left out, so it would be another chain; save the "
        "graph as .trawl");
  }
  if (labels_) {
    write_tra(graph, file_, *labels_, job);
    labels_->commit();
  } else {
    writer_(graph, file_, job);
  }
  file_.commit();
}

}  // namespace trawl
