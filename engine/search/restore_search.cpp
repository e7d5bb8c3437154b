#include <algorithm>
#include <cstring>
#include <optional>

#include "engine/model/state_codec.hpp"
#include "engine/search/figures.hpp"
#include "engine/search/saved_search.hpp"

namespace trawl {
namespace {

// Leaves the rest of a part unread.
struct ReadEnough {};

SavedRecord kind_of(std::string_view record) {
  require_sound(!record.empty(), "a record is empty");
  return static_cast<SavedRecord>(record[0]);
}

std::size_t words_in(std::string_view record, std::size_t multiple) {
  require_sound((record.size() - 1) % (multiple * sizeof(Word)) == 0, "a state is cut short");
  return (record.size() - 1) / sizeof(Word);
}

void copy_words(std::string_view record, Word* words) {
  if (record.size() > 1) std::memcpy(words, &record[1], record.size() - 1);
}

SavedHeading parse_heading(std::string_view record, const ModelPtr& model) {
  require_sound(kind_of(record) == SavedRecord::heading, "it has no heading");
  const std::unique_ptr<StateCodec> codec = model->codec();
  ByteReader in(record.substr(1));
  SavedHeading heading{.figures = read_figures(in), .model = model};
  if (model->is_restricted()) heading.figures.cut = in.number();
  codec->add_notes(in.text());
  heading.finished = in.number() != 0;
  if (!heading.finished) {
    require_sound(in.text() == codec->legend(), "its states are not made up as this model's are");
    const Layout own = codec->layout(), saved = read_layout(in, own);
    if (saved != own) heading.model = codec->repacked(saved);
  }
  if (!in.at_end()) heading.findings = in.text();
  in.finish();
  return heading;
}

// Reads one part: the values and nodes on one thread, and then the states on all threads.
class PartReader {
 public:
  PartReader(const Model& saved, Search& search, std::vector<Word>& strays, bool in_doubt)
      : in_doubt_(in_doubt),
        saved_(saved),
        search_(search),
        strays_(strays),
        tree_(saved.state_words()),
        value_dictionary_(saved.codec()->layout(), ValueDictionary::Ids::nearly_all),
        workers_(search.job().threads()) {}

  void take(std::string_view record) {
    search_.job().check();
    if (search_.halt().called()) throw ReadEnough();
    switch (kind_of(record)) {
      case SavedRecord::heading:
        return;
      case SavedRecord::definitions:
        return value_dictionary_.learn(record.substr(1), worker(0).translator.codec());
      case SavedRecord::nodes:
        return add_nodes(record);
      case SavedRecord::stored:
        return deliver(record, Search::kExpanded);
      case SavedRecord::level:
        return deliver(record, Search::kInLevel);
      case SavedRecord::work_list:
        return deliver(record, Search::kOnWorkList);
      case SavedRecord::strays:
        return add_strays(record);
    }
    throw DamagedBytes("a record is of an unknown kind");
  }

 private:
  struct Worker {
    explicit Worker(PartReader& part)
        : unpacker(part.tree_),
          translator(part.saved_, part.search_.model()),
          edges(part.search_.model().state_words()) {}

    StateTree::Worker unpacker;
    Translator translator;
    std::vector<Word> labels;
    std::unique_ptr<Expander> expander;
    Successors edges;
  };

  Worker& worker(unsigned number) {
    if (!workers_[number]) workers_[number] = std::make_unique<Worker>(*this);
    return *workers_[number];
  }

  void add_nodes(std::string_view record) {
    const std::size_t count = node_count_ + words_in(record, 1);
    if (count * sizeof(Word) > nodes_.size()) nodes_.grow(count * sizeof(Word) / 4 * 5);
    copy_words(record, nodes_.as<Word>() + std::exchange(node_count_, count));
  }

  std::span<const Word> translate(Worker& own, std::span<const Word> saved, bool to_expand) const {
    const std::span<const Word> states = own.translator.translate(saved, value_dictionary_);
    const std::size_t words = search_.model().state_words();
    for (std::size_t at = 0; to_expand && at < states.size(); at += words) {
      require_sound(own.translator.codec().is_state(states.subspan(at, words)),
                    "it holds a state that the model cannot have");
    }
    return states;
  }

  // Only an error of the model matters, so the edges are dropped.
  void expand_again(Worker& own, const Batch& states) const {
    if (!own.expander) own.expander = search_.model().expander(Edges::every, search_.job().seed());
    own.edges.clear();
    own.expander->expand(states, own.edges);
  }

  void deliver(std::string_view record, Word place) {
    constexpr std::size_t kWordsAtOnce = 4096;
    const std::size_t words = saved_.state_words();
    keys_.resize(words_in(record, 1));
    copy_words(record, keys_.data());
    const auto deliver_some = [&](std::size_t begin, std::size_t end, unsigned number) {
      Worker& own = worker(number);
      const Word* saved = own.unpacker.unpack(std::span(keys_).subspan(begin, end - begin),
                                              {nodes_.as<Word>(), node_count_});
      own.labels.assign(end - begin, place);
      const bool stored = place == Search::kExpanded;
      const auto states = translate(own, {saved, (end - begin) * words}, !stored || in_doubt_);
      if (stored && in_doubt_) expand_again(own, {.states = states.data(), .size = end - begin});
      search_.deliver(number, {states, own.labels});
    };
    search_.job().for_each_block(keys_.size(), 1 + kWordsAtOnce / words, deliver_some);
    search_.job().show_progress("states read", search_.states() * search_.ranks().size());
  }

  void add_strays(std::string_view record) {
    std::vector<Word> saved(words_in(record, saved_.state_words()));
    copy_words(record, saved.data());
    const std::span<const Word> states = translate(worker(0), saved, true);
    strays_.insert(strays_.end(), states.begin(), states.end());
  }

  bool in_doubt_;
  const Model& saved_;
  Search& search_;
  std::vector<Word>& strays_;
  StateTree tree_;  // gives the shape; the nodes are the writer's
  Pages nodes_;
  std::size_t node_count_ = 0;
  ValueDictionary value_dictionary_;
  std::vector<Word> keys_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

SavedHeading read_heading(const Archive& archive, const ModelPtr& model) {
  std::optional<SavedHeading> heading;
  try {
    archive.read(0, [&](std::string_view record) {
      heading = parse_heading(record, model);
      if (!heading->finished) throw ReadEnough();
    });
  } catch (const ReadEnough&) {
  }
  if (!heading) throw InputError("the checkpoint is damaged: it has no heading");
  return *heading;
}

std::vector<Word> deliver_saved_states(const Archive& archive, const SavedHeading& heading,
                                       Search& search) {
  const Ranks& ranks = search.ranks();
  std::vector<Word> strays;
  search.seen().reserve(heading.figures.states / ranks.size());
  try {
    for (std::size_t part = ranks.rank(); part < archive.parts(); part += ranks.size()) {
      PartReader reader(*heading.model, search, strays, archive.in_doubt());
      archive.read(part, [&](std::string_view record) { reader.take(record); });
    }
  } catch (const ReadEnough&) {
  }
  return strays;
}

}  // namespace trawl
