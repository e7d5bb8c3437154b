#include "formats/graph/report_text.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/model/value_syntax.hpp"

namespace trawl {
namespace {

constexpr std::size_t kMostLines = 200, kMostStates = 5, kMostValues = 30, kLongestStateName = 200;

class ReportWriter {
 public:
  ReportWriter(const Outline& outline, const std::vector<PartBounds>& bounds)
      : outline_(outline), bounds_(bounds) {}

  std::string write(const Graph& graph, const Report& report) && {
    write_places("");
    write_unreached(report.unreached_states);
    write_variables("");
    if (report.home_is_known) {
      write_states("Home states", graph, report.home_states);
    } else {
      text_ += "\nHome states: not known within the restriction\n";
    }
    write_states("Dead states", graph, report.dead_states);
    write_transitions("Dead transitions", report.dead_transitions);
    if (report.live_is_known) {
      write_transitions("Live transitions", report.live_transitions);
    } else {
      text_ += "\nLive transitions: not known within the restriction\n";
    }
    write_fairness(report.fairness, graph.figures().cut != 0);
    return std::move(text_);
  }

  std::string write(const PartialReport& report) && {
    text_ += fmt::format(
        "\nPartial report: the bounds are those of the first {} states. Home states, liveness\n"
        "and fairness need the whole graph.\n",
        fmt::group_digits(report.bounded_states));
    write_places(" so far");
    write_variables(" so far");
    text_ += fmt::format("\n{}\n", counted("Dead states so far", report.dead_states, 0));
    for (const auto& [state, name] : report.first_dead)
      text_ += fmt::format("  {}\n", state_line(state, name));
    if (const auto more = report.dead_states - report.first_dead.size(); more != 0)
      text_ += fmt::format("  ... and {} more\n", fmt::group_digits(more));
    write_transitions("Transitions that have not fired so far", report.unfired_transitions);
    return std::move(text_);
  }

  std::string write(const DiagramReport& report) && {
    write_places("");
    if (report.unreached_states) write_unreached(*report.unreached_states);
    write_variables("");
    const auto write_count = [&](const char* title, const std::string& count) {
      text_ += fmt::format("\n{}: {}\n", title,
                           count == "0"                    ? "none"
                           : count == report.census.states ? "all"
                                                           : count);
    };
    if (!report.home_states.empty()) write_count("Home states", report.home_states);
    write_count("Dead states", report.census.deadlocks);
    if (report.dead_transitions) write_transitions("Dead transitions", *report.dead_transitions);
    if (report.live_transitions) write_transitions("Live transitions", *report.live_transitions);
    text_ += "\nComponents and fairness need the graph, and are left out.\n";
    return std::move(text_);
  }

 private:
  void write_unreached(const std::vector<std::uint32_t>& states) {
    if (outline_.has_places() || outline_.state_parts_are_labels) return;
    section(counted("Unreachable states", states.size(), 0), states, kMostLines,
            [&](std::uint32_t part) { return outline_.parts[part].name; });
  }

  // A title, and a line for each of the first items.
  template <class Line>
  void section(const std::string& title, const std::vector<std::uint32_t>& items, std::size_t most,
               const Line& line) {
    text_ += fmt::format("\n{}\n", title);
    for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
      text_ += fmt::format("  {}\n", line(items[i]));
    }
    if (items.size() > most && most != 0) {
      text_ += fmt::format("  ... and {} more\n", fmt::group_digits(items.size() - most));
    }
  }

  static std::string counted(std::string_view title, std::size_t count, std::size_t all) {
    if (count == 0 || count == all)
      return fmt::format("{}: {}", title, count == 0 ? "none" : "all");
    return fmt::format("{}: {}", title, fmt::group_digits(count));
  }

  template <class Test>
  std::vector<std::uint32_t> parts_where(Part::Kind kind, const Test& test) const {
    std::vector<std::uint32_t> parts = parts_of_kind(outline_, kind);
    std::erase_if(parts, [&](std::uint32_t part) { return !test(bounds_[part]); });
    return parts;
  }

  void write_places(const std::string& so_far) {
    const auto places = parts_of_kind(outline_, Part::Kind::place);
    if (places.empty()) return;
    section("Integer bounds" + so_far + "\n     lower    upper", places, kMostLines,
            [&](std::uint32_t part) {
              const auto [lower, upper] = bounds_[part].tokens;
              return fmt::format("{:>8} {:>8}  {}", lower, upper, outline_.parts[part].name);
            });
    const auto coloured = parts_where(Part::Kind::place, has_values);
    if (coloured.empty()) return;
    section("Multiset bounds" + so_far, coloured, kMostLines, [&](std::uint32_t part) {
      return fmt::format("{}\n    lower  {}\n    upper  {}", outline_.parts[part].name,
                         multiset_text(bounds_[part], &TokenRange::lower, kMostValues),
                         multiset_text(bounds_[part], &TokenRange::upper, kMostValues));
    });
  }

  static bool has_values(const PartBounds& bounds) { return !bounds.values.empty(); }

  void write_variables(const std::string& so_far) {
    const auto variables = parts_where(Part::Kind::variable, has_values);
    if (variables.empty()) return;
    section("Values of variables" + so_far, variables, kMostLines, [&](std::uint32_t part) {
      return fmt::format("{}: {}", outline_.parts[part].name,
                         values_text(bounds_[part], kMostValues));
    });
  }

  std::string state_line(StateId state, std::string name) const {
    if (outline_.has_named_states()) return name;
    if (const std::size_t cut = name.find(',', kLongestStateName); cut != name.npos) {
      name.replace(cut, name.npos, ", ...");
    }
    return fmt::format("{}: {}", state, name);
  }

  void write_states(std::string_view title, const Graph& graph,
                    const std::vector<StateId>& states) {
    const std::size_t most = states.size() == graph.state_count() ? 0 : kMostStates;
    section(counted(title, states.size(), graph.state_count()), states, most,
            [&](StateId state) { return state_line(state, graph.state_name(state)); });
  }

  void write_transitions(std::string_view title, const std::vector<std::uint32_t>& transitions) {
    const std::size_t all = outline_.transitions.size();
    section(counted(title, transitions.size(), all), transitions,
            transitions.size() == all ? 0 : kMostLines,
            [&](std::uint32_t transition) { return outline_.transitions[transition].name; });
  }

  void write_fairness(const std::vector<Fairness>& fairness, bool has_cuts) {
    if (fairness.empty()) {
      text_ += has_cuts ? "\nFairness: no loop lies within the restriction\n"
                        : "\nFairness: no run is infinite\n";
      return;
    }
    std::array<std::vector<std::uint32_t>, 4> graded;
    for (std::uint32_t transition = 0; transition < fairness.size(); ++transition) {
      graded.at(static_cast<std::size_t>(fairness[transition])).push_back(transition);
    }
    write_transitions("Impartial transitions", graded[3]);
    write_transitions("Fair transitions", graded[2]);
    write_transitions("Just transitions", graded[1]);
    write_transitions("Transitions with no fairness", graded[0]);
  }

  const Outline& outline_;
  const std::vector<PartBounds>& bounds_;
  std::string text_;
};

}  // namespace

std::string multiset_text(const PartBounds& bounds, std::uint64_t TokenRange::*side,
                          std::size_t most, std::string_view plus) {
  std::string text;
  std::size_t count = 0;
  for (const PartBounds::Value& value : bounds.values) {
    if (value.tokens.*side == 0 || ++count > most) continue;
    text += fmt::format("{}{}`{}", count == 1 ? "" : plus, value.tokens.*side,
                        with_rounded_reals(value.text));
  }
  if (count > most) text += fmt::format(" ... and {} more", count - most);
  return count == 0 ? "empty" : text;
}

std::string values_text(const PartBounds& bounds, std::size_t most) {
  const std::vector<PartBounds::Value>& values = bounds.values;
  if (values.size() > most) {
    return fmt::format("{} ... {} ({} values)", values[0].text, values.back().text, values.size());
  }
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) text += (i == 0 ? "" : ", ") + values[i].text;
  return text;
}

std::vector<std::uint32_t> parts_of_kind(const Outline& outline, Part::Kind kind) {
  std::vector<std::uint32_t> parts;
  for (std::uint32_t part = 0; part < outline.parts.size(); ++part) {
    if (outline.parts[part].kind == kind) parts.push_back(part);
  }
  return parts;
}

std::vector<std::uint32_t> unreachable_states(const Model& model, const Report& report) {
  if (model.outline().state_parts_are_labels) return {};
  return report.unreached_states;
}

std::string_view name_of(Fairness fairness) {
  constexpr std::array<std::string_view, 4> kNames{"none", "just", "fair", "impartial"};
  return kNames.at(static_cast<std::size_t>(fairness));
}

std::string report_text(const Graph& graph, const Report& report) {
  return ReportWriter(graph.outline(), report.bounds).write(graph, report);
}

std::string report_text(const Outline& outline, const PartialReport& report) {
  return ReportWriter(outline, report.bounds).write(report);
}

std::string report_text(const Outline& outline, const DiagramReport& report) {
  return report.bounds ? ReportWriter(outline, *report.bounds).write(report) : "";
}

}  // namespace trawl
