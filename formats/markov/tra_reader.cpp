// PRISM's and Storm's lists of transitions, labels, variables and rewards.

#include <map>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "engine/support/memory.hpp"
#include "formats/markov/chain_draft.hpp"
#include "formats/markov/data_lines.hpp"
#include "formats/markov/readers.hpp"

namespace trawl {
namespace {

// Returns whether the list is in PRISM's form.
bool read_transitions(LineReader lines, ChainDraft& draft) {
  auto line = lines.next();
  bool headed = false;
  for (; line && line->starts_with('#'); line = lines.next()) {
    // A remark that mentions a kind does not overrule PRISM's own heading.
    if (!headed) draft.note_kind(lines, *line);
    headed |= line->starts_with("# Transitions (");
    if (line->starts_with(kStartNotKept)) draft.doubt_first_state(ChainDraft::FirstState::any);
  }
  if (!line) lines.fail("the file holds no chain");
  const std::vector<std::string_view> header = words_of(*line);
  const std::string kind = lower_case(header[0]);
  std::optional<std::size_t> promised;
  if (header.size() == 1 && (kind == "dtmc" || kind == "ctmc")) {
    draft.note_kind(lines, kind);
  } else if (kind == "mdp" || kind == "ma" || (header.size() == 3 && number_of<StateId>(kind))) {
    ChainDraft::refuse_choices(lines);
  } else if (header.size() == 2 && (promised = number_of<std::size_t>(header[1]))) {
    draft.set_states(lines, header[0]);
  } else {
    lines.fail("expected the numbers of states and transitions, or 'dtmc' or 'ctmc'");
  }
  while ((line = next_data(lines))) {
    const StateId source = draft.state(lines, take_word(*line));
    const std::string_view target = take_word(*line), value = take_word(*line);
    if (value.empty()) lines.fail("expected 'source target value', and perhaps an action");
    draft.add_edge(lines, source, target, value, *line);
  }
  if (promised && *promised != draft.edge_count()) {
    lines.fail(fmt::format("the file announces {} transitions but holds {}", *promised,
                           draft.edge_count()));
  }
  return promised.has_value();
}

// PRISM declares 0="init" and lists "7: 0"; Storm declares init and lists "7 init".
void read_labels(LineReader lines, ChainDraft& draft) {
  std::map<std::string_view, std::vector<StateId>*> declared;
  auto line = lines.next();
  const auto is = [&](const char* keyword) { return same_but_for_case(*line, keyword); };
  while (line && line->starts_with('#') && !is("#DECLARATION")) line = lines.next();
  if (!line) return;
  if (is("#DECLARATION")) {
    while ((line = lines.next()) && !is("#END")) {
      for (const std::string_view name : words_of(*line)) declared[name] = &draft.states_with(name);
    }
    if (!line) lines.fail("#END is missing");
  } else {
    for (const std::string_view entry : words_of(*line)) {
      const std::size_t equals = entry.find('=');
      if (equals == entry.npos) lines.fail("expected labels such as 0=\"init\", or #DECLARATION");
      declared[entry.substr(0, equals)] = &draft.states_with(unquoted(entry.substr(equals + 1)));
    }
  }
  while ((line = next_data(lines))) {
    const std::size_t end = std::min(line->find_first_of(": \t"), line->size());
    const StateId state = draft.state(lines, line->substr(0, end));
    for (const std::string_view key : words_of(line->substr(std::min(end + 1, line->size())))) {
      const auto label = declared.find(key);
      if (label == declared.end()) lines.fail(fmt::format("the label '{}' is not declared", key));
      label->second->push_back(state);
    }
  }
}

void read_variables(LineReader lines, ChainDraft& draft) {
  const auto tuple = [&](std::string_view text) {
    if (!text.starts_with('(') || !text.ends_with(')')) lines.fail("expected a list in brackets");
    return pieces_of(text.substr(1, text.size() - 2), ",");
  };
  markov::ListedChain& chain = draft.chain();
  auto line = next_data(lines);
  if (!line) return;
  for (const std::string_view name : tuple(*line)) chain.variables.emplace_back(name);
  const std::size_t count = chain.variables.size();
  require_memory(draft.close_states() * count * sizeof(ValueId));
  chain.values.resize(draft.close_states() * count);
  Texts texts;
  texts.intern("");
  while ((line = next_data(lines))) {
    const std::size_t colon = line->find(':');
    const StateId state = draft.state(lines, trimmed(line->substr(0, colon)));
    const std::vector<std::string_view> values = tuple(trimmed(line->substr(colon + 1)));
    if (values.size() != count) lines.fail(fmt::format("expected {} values", count));
    for (std::size_t i = 0; i < count; ++i)
      chain.values[state * count + i] = texts.intern(values[i]);
  }
  if (const auto gap = std::ranges::find(chain.values, kPlainToken); gap != chain.values.end()) {
    lines.fail(fmt::format("state {} is not listed", (gap - chain.values.begin()) / count));
  }
  for (TextId id = 0; id < texts.size(); ++id) chain.value_texts.push_back(texts[id]);
}

// The lines are `state amount`, or for steps `source target amount`.
void read_rewards(LineReader lines, bool of_steps, ChainDraft& draft) {
  constexpr std::string_view kHeading = "# Reward structure";
  RewardDraft& reward = draft.rewards().back();
  auto line = lines.next();
  for (; line && line->starts_with('#'); line = lines.next()) {
    if (line->starts_with(kHeading)) reward.name = unquoted(trimmed(line->substr(kHeading.size())));
  }
  const std::vector<std::string_view> header = words_of(line.value_or(""));
  const auto promised = header.size() == 2 ? number_of<std::size_t>(header[1]) : std::nullopt;
  if (!promised || number_of<StateId>(header[0]) != draft.close_states()) {
    lines.fail(fmt::format("expected the chain's number of states, {}, and the number of rewards",
                           draft.close_states()));
  }
  if (of_steps) reward.file_of_steps = lines.location().file;
  std::size_t found = 0;
  for (; (line = next_data(lines)); ++found) {
    const std::vector<std::string_view> words = words_of(*line);
    if (words.size() != (of_steps ? 3 : 2))
      lines.fail(of_steps ? "expected 'source target reward'" : "expected 'state reward'");
    const StateId state = draft.state(lines, words[0]);
    const double amount = reward_in(lines, words.back());
    if (of_steps) {
      reward.add_to_step(state, draft.state(lines, words[1]), amount);
    } else {
      reward.add_to_state(state, amount);
    }
  }
  if (found != *promised)
    lines.fail(fmt::format("the file announces {} rewards but holds {}", *promised, found));
}

std::optional<std::filesystem::path> file_beside(std::filesystem::path path,
                                                 const std::string& extension) {
  for (const std::string& spelling : {extension, boost::to_upper_copy(extension)}) {
    std::error_code unreadable;
    if (std::filesystem::exists(path.replace_extension(spelling), unreadable)) return path;
  }
  return std::nullopt;
}

}  // namespace

// PRISM numbers the files from 1 if there are several rewards.
std::vector<RewardFiles> reward_files_of(const std::filesystem::path& chain) {
  std::vector<RewardFiles> all;
  for (std::size_t number = 0;; ++number) {
    std::filesystem::path path = chain;
    if (number > 0) {
      path.replace_filename(fmt::format("{}{}.tra", chain.stem().string(), number));
      if (file_beside(path, ".tra")) return all;  // they are those of another chain
    }
    RewardFiles files{file_beside(path, ".srew"), file_beside(path, ".trew")};
    if (files.of_states || files.of_steps) {
      all.push_back(std::move(files));
    } else if (number > 0) {
      return all;
    }
  }
}

ModelPtr read_tra(const std::filesystem::path& path, const LoadOptions& options) {
  ChainDraft draft(path, options);
  const bool prism = read_transitions(LineReader(path), draft);
  const auto opened = [&](const std::filesystem::path& further, bool counts = true) {
    if (counts) options.on_further_file(further);
    return LineReader(further);
  };
  const auto labels = file_beside(path, ".lab"), states = file_beside(path, ".sta");
  if (labels) read_labels(opened(*labels), draft);
  if (states) read_variables(opened(*states), draft);
  for (const auto& [of_states, of_steps] : reward_files_of(path)) {
    draft.rewards().emplace_back();
    if (of_states) read_rewards(opened(*of_states, options.for_figures), false, draft);
    if (of_steps) read_rewards(opened(*of_steps, options.for_figures), true, draft);
  }
  if (prism)
    draft.doubt_first_state(labels || states ? ChainDraft::FirstState::any
                                             : ChainDraft::FirstState::start_if_in_order);
  return std::move(draft).finish();
}

}  // namespace trawl
