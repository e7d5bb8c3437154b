#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include "engine/markov/listed_chain.hpp"
#include "engine/support/texts.hpp"
#include "formats/io/text.hpp"
#include "formats/load_options.hpp"
#include "formats/markov/reward_draft.hpp"

namespace trawl {

// Collects a chain from the lines of its files. A fault is reported at the line last read.
class ChainDraft {
 public:
  ChainDraft(const std::filesystem::path& path, const LoadOptions& options);

  [[noreturn]] static void refuse_choices(const LineReader& lines);
  // Any text that names the kind of model, such as "# Transitions (CTMC)". The last one counts.
  void note_kind(const LineReader& lines, std::string_view text);

  void set_states(const LineReader& lines, std::string_view count);
  StateId state(const LineReader& lines, std::string_view text);
  // From here on no further state can appear. Returns their number.
  StateId close_states();

  void add_edge(const LineReader& lines, StateId source, std::string_view target,
                std::string_view value, std::string_view action);
  std::size_t edge_count() const { return edges_.size(); }

  std::vector<StateId>& states_with(std::string_view label) { return marked_[std::string(label)]; }
  std::vector<RewardDraft>& rewards() { return rewards_; }
  markov::ListedChain& chain() { return chain_; }

  // What state 0 is if no state is labelled `init`. The greatest doubt counts.
  enum class FirstState { start, start_if_in_order, any };
  void doubt_first_state(FirstState doubt) { first_state_ = std::max(first_state_, doubt); }

  ModelPtr finish() &&;

 private:
  struct Edge {
    StateId source, target;
    std::uint32_t label;
  };
  using LabelKey = std::pair<TextId, double>;

  void build_graph();
  void settle_kind();
  void settle_start();
  void judge_first_state();

  std::string file_, given_start_;
  FirstState first_state_ = FirstState::start;
  std::optional<bool> continuous_;
  StateId states_ = 0;
  bool states_known_ = false;
  std::vector<Edge> edges_;
  Texts actions_;
  std::unordered_map<LabelKey, std::uint32_t, boost::hash<LabelKey>> labels_;
  std::vector<double> amounts_;
  std::map<std::string, std::vector<StateId>> marked_;
  std::vector<RewardDraft> rewards_;
  markov::ListedChain chain_;
};

}  // namespace trawl
