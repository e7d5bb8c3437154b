#include "tools/stepping/listing.hpp"

#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/model/guesses.hpp"
#include "engine/model/named_input.hpp"
#include "engine/model/timing.hpp"
#include "formats/io/columns.hpp"
#include "formats/logic/state_story.hpp"
#include "formats/logic/value_outline.hpp"

namespace trawl::stepping {
namespace {

constexpr std::size_t kMostLines = 12;

std::string label_of(std::string_view input, std::string_view output, const TraceView& view) {
  const std::string_view name = name_in(input), data = input.substr(name.size());
  std::string label(view.outline().inputs_name_transitions() ? view.transition_name(name) : name);
  if (!data.empty()) label += ' ' + abridged(data.substr(1), view.width());
  if (output.empty() || view.outline().outputs_are_tokens()) return label;
  return label + " / " + abridged(output, view.width());
}

std::string wrapped(std::string_view lead, const std::vector<std::string>& items,
                    const TraceView& view) {
  std::vector<std::string> lines = in_lines(items, view.width() - lead.size(), kMostLines);
  if (lines.size() > kMostLines) {
    lines.resize(kMostLines);
    lines.emplace_back("... ('state' shows all)");
  }
  return fmt::format("{}{}\n", lead, fmt::join(lines, '\n' + std::string(lead.size(), ' ')));
}

}  // namespace

std::string position_text(const ChosenPath& path, const TraceView& view) {
  const Trace trace = path.trace(true);
  StateStory story(view, trace.start);
  for (const Trace::Move& move : trace.moves) story.follow(move);
  const std::size_t room = view.width() * 2 / 3;
  std::string text;
  if (!trace.moves.empty()) {
    const Trace::Move& last = trace.moves.back();
    text = fmt::format("step {}: {}{}\n", path.length(), label_of(last.input, last.output, view),
                       story.time_text(last));
    if (const auto changes = story.changes(last, room);
        !changes.empty() && !view.outline().is_flat())
      text += wrapped("  ", changes, view);
  }
  std::vector<std::string> contents = story.contents(room);
  if (contents.empty() || view.outline().is_flat())
    contents = {path.model()->state_name(path.state())};
  return text + wrapped("state: ", contents, view);
}

std::string enabled_text(const ChosenPath& path, const TraceView& view, std::size_t most,
                         std::string_view filter) {
  const std::vector<ChosenPath::Move>& moves = path.enabled();
  std::map<std::string_view, std::size_t> outcomes;
  for (const ChosenPath::Move& move : moves) ++outcomes[move.step.input];
  std::string text;
  std::size_t matching = 0;
  for (std::size_t at = 0; at < moves.size(); ++at) {
    const auto& [step, target] = moves[at];
    if (step.input.find(filter) == std::string::npos || ++matching > most) continue;
    text += fmt::format("{:>4}. {}", at + 1, label_of(step.input, step.output, view));
    if (outcomes[step.input] > 1) {
      text +=
          "  -> " + abridged(view.outline().outputs_are_tokens() ? step.output
                                                                 : path.model()->state_name(target),
                             view.width());
    }
    text += '\n';
  }
  if (matching > most) text += fmt::format("and {} more; 'list' shows all\n", matching - most);
  if (path.cut() > 0) text += fmt::format("the restriction leaves out {} more\n", path.cut());
  if (may_lack_steps(*path.model(), path.state()))
    text += path.model()->input_expander() ? "the values are a sample; type a step to give others\n"
                                           : "the inputs' data is a sample\n";
  if (path.has_drawn()) text += "each random draw shows one outcome\n";
  return !text.empty()   ? text
         : moves.empty() ? "no step is enabled\n"
                         : "no enabled step has that\n";
}

Json position_json(const ChosenPath& path) {
  Json enabled = Json::array();
  for (const auto& [step, target] : path.enabled())
    enabled.push_back({{"input", step.input}, {"output", step.output}});
  return {{"steps", path.length()},
          {"state", path.model()->state_name(path.state())},
          {"enabled", enabled},
          {"cut", path.cut()}};
}

}  // namespace trawl::stepping
