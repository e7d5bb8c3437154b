// Storm's explicit format.

#include <fmt/core.h>

#include "formats/markov/chain_draft.hpp"
#include "formats/markov/data_lines.hpp"
#include "formats/markov/readers.hpp"

namespace trawl {
namespace {

// Takes a list such as `[1, 0.5]`, with an amount for each reward, off the front of the text. A
// valuation is in such brackets too.
std::vector<double> take_drn_rewards(const LineReader& lines, std::string_view& rest,
                                     ChainDraft& draft) {
  const std::size_t close = rest.find(']');
  if (!rest.starts_with('[') || close == rest.npos) return {};
  const std::vector<std::string_view> texts = pieces_of(rest.substr(1, close - 1), ",");
  if (texts.empty() || texts[0].find('=') != std::string_view::npos ||
      (draft.rewards().empty() && !fraction_in(texts[0]))) {
    return {};
  }
  draft.rewards().resize(std::max(draft.rewards().size(), texts.size()));
  rest = trimmed(rest.substr(close + 1));
  std::vector<double> amounts;
  amounts.reserve(texts.size());
  for (const std::string_view text : texts) amounts.push_back(reward_in(lines, text));
  return amounts;
}

// What follows a state's rewards: a valuation, and labels that may be quoted.
void read_drn_labels(std::string_view rest, StateId state, ChainDraft& draft) {
  while (!rest.empty()) {
    const char first = rest[0];
    const std::size_t close = first == '['   ? rest.find(']')
                              : first == '"' ? rest.find('"', 1)
                                             : rest.npos;
    const std::string_view word = close == rest.npos ? take_word(rest) : rest.substr(0, close + 1);
    if (close != rest.npos) rest = trimmed(rest.substr(close + 1));
    if (first != '[' && first != '!') draft.states_with(unquoted(word)).push_back(state);
  }
}

// Returns the number of states that it announces.
StateId read_drn_header(LineReader& lines, ChainDraft& draft, bool& is_prisms) {
  std::string section;
  bool typed = false;
  for (auto line = lines.next(); line; line = lines.next()) {
    is_prisms |= same_but_for_case(*line, "// Exported by prism");
    if (is_comment(*line)) continue;
    if (line->starts_with('@')) {
      const std::size_t colon = std::min(line->find(':'), line->size());
      section = lower_case(line->substr(0, colon));
      line = trimmed(line->substr(std::min(colon + 1, line->size())));
    }
    if (section == "@model" && typed) return draft.close_states();
    if (line->empty()) continue;
    if (section.empty()) lines.fail("expected @type");
    if (section == "@parameters") lines.fail("parametric chains are not supported");
    if (section == "@reward_models") {
      for (const std::string_view name : words_of(*line))
        draft.rewards().emplace_back().name = unquoted(name);
    }
    if (section == "@nr_states") draft.set_states(lines, *line);
    if (section != "@type") continue;
    typed = same_but_for_case(*line, "dtmc") || same_but_for_case(*line, "ctmc");
    if (!typed)
      lines.fail(
          fmt::format("its type is {:.20}, and only DTMC and CTMC are Markov chains", *line));
    draft.note_kind(lines, *line);
  }
  lines.fail("@type or @model is missing");
}

}  // namespace

ModelPtr read_drn(const std::filesystem::path& path, const LoadOptions& options) {
  ChainDraft draft(path, options);
  LineReader lines(path);
  bool is_prisms = false;
  const StateId promised = read_drn_header(lines, draft, is_prisms);
  StateId states = 0;
  std::optional<std::string_view> action;
  while (auto line = next_data(lines)) {
    std::string_view rest = *line;
    const std::string_view keyword = take_word(rest);
    if (keyword == "state") {
      if (draft.state(lines, take_word(rest)) != states)
        lines.fail(fmt::format("expected state {}", states));
      if (rest.starts_with('!')) take_word(rest);  // the exit rate
      for (std::size_t i = 0; const double amount : take_drn_rewards(lines, rest, draft))
        draft.rewards()[i++].add_to_state(states, amount);
      read_drn_labels(rest, states++, draft);
      action.reset();
    } else if (keyword == "action" && states > 0) {
      if (action) ChainDraft::refuse_choices(lines);
      action = take_word(rest);
      if (number_of<StateId>(*action) || action == "__NOLABEL__") action = "";
      for (std::size_t i = 0; const double amount : take_drn_rewards(lines, rest, draft))
        draft.rewards()[i++].add_to_step(states - 1, kNoState, amount);
    } else if (const std::size_t colon = line->find(':'); colon != line->npos && action) {
      draft.add_edge(lines, states - 1, trimmed(line->substr(0, colon)),
                     trimmed(line->substr(colon + 1)), *action);
    } else {
      lines.fail("expected 'state', then 'action', then 'target : value'");
    }
  }
  if (states != promised)
    lines.fail(fmt::format("the file announces {} states but holds {}", promised, states));
  // PRISM writes the reward of a state's first transition as that of its one action.
  std::erase_if(draft.rewards(), [&](const RewardDraft& reward) {
    if (!is_prisms || !reward.has_steps()) return false;
    if (options.for_figures) {
      options.warn(fmt::format(
          "the reward '{:.200}' is left out, since PRISM's DRN files lack most rewards of "
          "transitions; export the chain as .tra, with its .srew and .trew files",
          reward.name));
    }
    return true;
  });
  return std::move(draft).finish();
}

}  // namespace trawl
