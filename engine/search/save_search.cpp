#include <algorithm>
#include <set>

#include "engine/search/figures.hpp"
#include "engine/search/saved_search.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

// Collects bytes of one kind into records of a moderate size.
class RecordWriter {
 public:
  RecordWriter(SavedRecord kind, const Archive::Records& put) : put_(put) {
    out.bytes = {static_cast<char>(kind)};
  }

  void add(std::span<const Word> words) {
    out.bytes += bytes_of(words);
    flush_if_long();
  }
  void flush_if_long() {
    constexpr std::size_t kLong = std::size_t{256} << 10;
    if (out.bytes.size() >= kLong) flush();
  }
  void flush() {
    if (out.bytes.size() > 1) put_(out.bytes);
    out.bytes.resize(1);
  }

  ByteWriter out;

 private:
  const Archive::Records& put_;
};

void put_heading(const SavedHeading& heading, const Archive::Records& put) {
  const std::unique_ptr<StateCodec> codec = heading.model->codec();
  RecordWriter record(SavedRecord::heading, put);
  write_figures(record.out, heading.figures);
  if (heading.model->is_restricted()) record.out.number(heading.figures.cut);
  record.out.text(codec->notes()).number(heading.finished ? 1 : 0);
  if (!heading.finished) write_layout(record.out.text(codec->legend()), codec->layout());
  if (!heading.findings.empty()) record.out.text(heading.findings);
  record.flush();
}

void put_definitions(StateCodec& codec, const Archive::Records& put) {
  std::set<std::uint32_t> dictionaries;
  for (const Layout::Field& field : codec.layout().fields) {
    if (field.dictionary) dictionaries.insert(*field.dictionary);
  }
  RecordWriter definitions(SavedRecord::definitions, put);
  for (const std::uint32_t dictionary : dictionaries) {
    for (std::uint32_t id = 0, bound = codec.id_bound(dictionary); id < bound; ++id) {
      define_id(codec, dictionary, id, definitions.out);
      definitions.flush_if_long();
    }
  }
  definitions.flush();
}

void put_nodes(const WordInterner& nodes, const Archive::Records& put) {
  constexpr std::uint32_t kAtOnce = 4096;
  RecordWriter writer(SavedRecord::nodes, put);
  std::vector<Word> contents;
  for (std::uint32_t id = 0, bound = nodes.id_bound(); id < bound; writer.add(contents)) {
    contents.resize(std::min(kAtOnce, bound - id));
    for (Word& content : contents) content = nodes.any(id++);
  }
  writer.flush();
}

void put_states(Search& search, const Archive::Records& put) {
  RecordWriter stored(SavedRecord::stored, put);
  std::uint64_t listed = 0;
  search.seen().list([&](std::span<const Word> keys) {
    stored.add(keys);
    listed += keys.size();
  });
  // A checkpoint that lacks states must not replace a whole one.
  TRAWL_ASSERT(listed == search.states());
  stored.flush();
  for (const SavedRecord kind : {SavedRecord::level, SavedRecord::work_list}) {
    RecordWriter waiting(kind, put);
    for (unsigned worker = 0; worker < search.job().threads(); ++worker) {
      const WorkList& work_list =
          kind == SavedRecord::level ? search.level(worker) : search.work_list(worker);
      for (const Block* block : work_list.blocks) waiting.add({block->keys.data(), block->size});
    }
    waiting.flush();
  }
  RecordWriter strays(SavedRecord::strays, put);
  const std::size_t words = search.model().state_words();
  for (std::size_t at = 0; at < search.strays().size(); at += words) {
    strays.add({&search.strays()[at], words});
  }
  strays.flush();
}

}  // namespace

void save_result(const SavedHeading& heading, const Ranks& ranks, Archive& archive) {
  archive.save([&](const Archive::Records& put) {
    if (ranks.leads()) put_heading(heading, put);
  });
}

void save_search(Search& search, const SavedHeading& heading, Archive& archive) {
  if (heading.finished) return save_result(heading, search.ranks(), archive);
  archive.save([&](const Archive::Records& put) {
    if (search.ranks().leads()) put_heading(heading, put);
    put_definitions(*search.model().codec(), put);
    put_nodes(search.tree().nodes(), put);
    put_states(search, put);
  });
}

}  // namespace trawl
