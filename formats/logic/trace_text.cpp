#include "formats/logic/trace_text.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "engine/model/named_input.hpp"
#include "formats/io/columns.hpp"
#include "formats/logic/state_story.hpp"
#include "formats/logic/value_outline.hpp"

namespace trawl {
namespace {

using Lines = std::vector<std::string>;

std::string wait_text(const Trace::Move& move) {
  return move.wait.value_or(0) == 0 ? "" : " after " + duration_text(*move.wait);
}

std::string overrun_text(const Trace& trace) {
  const auto& [from, last, limit] = *trace.overrun;
  return fmt::format("the deadline, {} after {}, passes {}", limit,
                     from == 0 ? "the start" : fmt::format("step {}", from),
                     last < trace.moves.size() ? fmt::format("before step {}", last + 1)
                     : trace.loop_start        ? "in the loop"
                                               : "in the last state");
}

// Lays out the items that `items_for(room)` gives for values of so many columns. The values shrink
// until the items take no more than `few` lines.
template <class ItemsFor>
Lines shrunk_to(std::size_t few, std::size_t most, std::size_t room, std::size_t widest_value,
                const ItemsFor& items_for) {
  constexpr std::size_t kNarrowestValue = 12;
  for (std::size_t value = widest_value;; value = std::max(value * 2 / 3, kNarrowestValue)) {
    Lines lines = in_lines(items_for(value), room, most);
    if (lines.size() <= few || value <= kNarrowestValue) return lines;
  }
}

class TracePrinter {
 public:
  TracePrinter(const Trace& trace, const TraceView& view)
      : trace_(trace), view_(view), story_(view, trace.start) {}

  std::string print() && {
    const std::size_t size = trace_.moves.size();
    print_state(size == 0 ? "in the initial state: " : "from ", trace_.initial_state, false);
    print_steps();
    if (size != 0) print_state("to ", trace_.moves.back().state, true);
    if (trace_.loop_start) {
      print_note(*trace_.loop_start < size
                     ? fmt::format("and on from step {}, for ever", *trace_.loop_start + 1)
                     : "and there for ever");
    }
    if (trace_.overrun) print_note(overrun_text(trace_));
    if (text_.find(kEllipsis) != text_.npos) print_note("--json gives all that '...' leaves out");
    return std::move(text_);
  }

 private:
  static constexpr std::size_t kStepsAtEachEnd = 100, kStateLines = 3, kStepLines = 6,
                               kWatchedLines = 24, kWidestValue = 48;

  // What is watched is abridged only if it would fill a screen.
  std::size_t lines_for(std::size_t usual) const { return view_.watches() ? kWatchedLines : usual; }
  std::size_t widest_value(std::size_t usual) const {
    return view_.watches() ? kWatchedLines * view_.width() : usual;
  }

  // The first line follows `lead`, and the others `indent`.
  void print_lines(std::string_view lead, std::string_view indent, Lines lines, std::size_t most) {
    if (lines.size() > most) {
      lines.resize(most);
      const std::size_t room = view_.width() - columns_of(indent) - kEllipsis.size() - 1;
      std::string_view last = first_columns(lines.back(), room);
      if (last.size() < lines.back().size()) last = last.substr(0, last.rfind(' '));
      lines.back() = fmt::format("{} {}", last, kEllipsis);
    }
    for (const std::string& line : lines)
      text_.append(&line == lines.data() ? lead : indent).append(line) += '\n';
  }

  void print_note(const std::string& note) {
    print_lines("  ", "  ", in_lines({&note, 1}, view_.width() - 2, kStepLines), kStepLines);
  }

  void print_state(std::string lead, const std::string& name, bool is_last) {
    if (view_.watches() && !trace_.has_edits) return;  // its name does not tell the parts apart
    if (2 * lead.size() > view_.width()) print_note(std::exchange(lead, "  "));
    const std::size_t room = view_.width() - 2 - lead.size(), most = lines_for(kStateLines);
    const auto lay_out = [&](bool only_changed) {
      return shrunk_to(most, most, room, widest_value(2 * room), [&](std::size_t value) {
        Lines items = story_.contents(value, only_changed);
        if (only_changed) items.emplace_back(kEllipsis);
        return items;
      });
    };
    // A machine or a model in C++ may have its own names for states.
    const bool by_name = !view_.watches() && !view_.outline().has_places() &&
                         !has_timers(view_.outline()) && columns_of(name) <= room;
    Lines lines = by_name ? Lines() : lay_out(false);
    if (is_last && lines.size() > most && !story_.contents(0, true).empty()) lines = lay_out(true);
    if (lines.empty() && view_.watches()) lines = {"nothing watched"};
    if (lines.empty()) lines = {name};
    if (lines.size() == 1) lines = in_lines(lines, room, most);
    print_lines("  " + lead, std::string(2 + lead.size(), ' '), lines, most);
  }

  // A binding of many variables mostly repeats the fields of a record.
  std::string label_of(const Trace::Move& move) const {
    constexpr std::size_t kWidestBinding = 48, kMostVariables = 6;
    const std::string_view input = move.input;
    const std::size_t gap = name_in(input).size();
    const std::string time = wait_text(move) + story_.time_text(move);
    std::string label(input.substr(0, gap));
    if (view_.outline().inputs_name_transitions())
      label = std::string(view_.transition_name(label));
    if (gap == input.size()) return label + time;
    const std::string_view data = input.substr(gap + 1);
    const std::optional<Compound> binding = compound_of(data);
    const std::size_t left = step_room() - std::min(step_room(), columns_of(label + time) + 1);
    const bool is_crowded =
        binding && binding->items.size() > kMostVariables && data.size() > kWidestBinding;
    return fmt::format("{} {}{}", label,
                       abridged(data, is_crowded ? 0 : std::min(left, kWidestBinding)), time);
  }

  Lines changes_of(std::size_t step, std::size_t value) const {
    const Trace::Move& move = trace_.moves[step];
    Lines items = trace_.has_edits  ? story_.changes(move, value)
                  : view_.watches() ? view_.watched_changes(move)
                                    : move.changes;
    if (view_.watches()) return items;
    if (items.empty() && move.edits.empty()) {
      const std::string& before = step == 0 ? trace_.initial_state : trace_.moves[step - 1].state;
      if (move.state != before) items.push_back("to " + move.state);
    }
    if (!move.output.empty() && !view_.outline().outputs_are_tokens())
      items.push_back("output " + abridged(move.output, value));
    if (items.empty()) items.emplace_back("no change");
    return items;
  }

  // The changes stand in a column beside the label, or below it if that takes fewer lines.
  void print_step(std::size_t step) {
    const std::string margin = trace_.loop_start && step >= *trace_.loop_start ? "  |" : "   ";
    const std::string lead = fmt::format("{}{:>{}}. ", margin, step + 1, digits_);
    const auto indent = [&](std::size_t more) {
      return fmt::format("{:<{}}", margin, lead.size() + more);
    };
    const std::size_t room = step_room(), most = lines_for(kStepLines);
    const std::string label = label_of(trace_.moves[step]);
    Lines changes;
    const Lines below =
        shrunk_to(most / 2, most, room - 2, widest_value(kWidestValue),
                  [&](std::size_t value) { return changes = changes_of(step, value); });
    const Lines labels = label.empty() ? Lines{""} : in_lines({&label, 1}, room, 2);
    const auto fits_beside = [&](const std::string& change) {
      return column_ + columns_of(change) < room;
    };
    if (columns_of(label) + 2 <= column_ && !changes.empty() &&
        std::ranges::all_of(changes, fits_beside)) {
      const Lines beside = in_lines(changes, room - column_, most);
      if (beside.size() <= std::min(below.size() + 1, most)) {
        const std::string gap(column_ - columns_of(labels[0]), ' ');
        return print_lines(lead + labels[0] + gap, indent(column_), beside, most);
      }
    }
    print_lines(lead, indent(0), labels, 2);
    print_lines(indent(2), indent(2), below, most);
  }

  // What a step's number leaves of a line.
  std::size_t step_room() const { return view_.width() - digits_ - 5; }

  void print_steps() {
    const std::size_t size = trace_.moves.size();
    const auto is_shown = [&](std::size_t step) {
      return step < kStepsAtEachEnd || step + kStepsAtEachEnd >= size;
    };
    digits_ = std::max(digits_, fmt::formatted_size("{}", size));
    for (std::size_t step = 0; step < size; ++step) {
      const std::size_t needed = is_shown(step) ? columns_of(label_of(trace_.moves[step])) + 2 : 0;
      if (needed <= step_room() / 2) column_ = std::max(column_, needed);
    }
    for (std::size_t step = 0; step < size; ++step) {
      story_.follow(trace_.moves[step]);
      if (step == kStepsAtEachEnd && !is_shown(step))
        print_note(fmt::format("{} {} more steps", kEllipsis, size - 2 * kStepsAtEachEnd));
      if (!is_shown(step)) continue;
      if (step == trace_.loop_start) print_note("loop:");
      print_step(step);
    }
  }

  const Trace& trace_;
  const TraceView& view_;
  StateStory story_;
  std::size_t digits_ = 3;  // of a step's number
  std::size_t column_ = 0;  // from a label to the changes beside it
  std::string text_;
};

}  // namespace

std::string move_text(const Trace::Move& move) { return move.input + wait_text(move); }

std::string trace_text(const Trace& trace, const TraceView& view) {
  return TracePrinter(trace, view).print();
}

}  // namespace trawl
