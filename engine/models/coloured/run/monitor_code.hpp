#pragma once

// Compiles the functions of a net's monitors, with what CPN Tools declares for them: the datatype
// of binding elements, such as `Server'Start (1, {job = j})`, and for each monitor with figures a
// structure of statistics, as in `Queue_Delay.count ()`.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/statistic.hpp"
#include "engine/models/coloured/compiled_net.hpp"

namespace trawl::coloured {

struct MonitorCode {
  enum Function : std::uint8_t { kInit, kPredicate, kObserver, kStop };

  // Its value is a tuple of the four. Each takes the marks of the places, and the middle two before
  // them a binding element if any transition is watched. The outer two give a list of observations.
  std::optional<ml::Expression> functions;  // none for a standard monitor
  std::vector<std::uint32_t> places;
  std::array<std::vector<bool>, 4> reads;  // by function and place: whether it looks at the mark
  std::string fault;                       // why it does not compile
};

// How a step becomes a binding element.
struct BindingElement {
  std::uint32_t tag = 0;                  // 0 if no monitor's code can tell the transition
  std::vector<ml::VariableId> variables;  // the fields of its record
};

struct CompiledMonitors {
  std::vector<MonitorCode> code;         // by monitor
  std::vector<BindingElement> elements;  // by transition
};

// Adds to the net's program.
CompiledMonitors compile_monitors(CompiledNet& net);

// The name that all instances of a transition share.
std::string_view without_instance(std::string_view name);
bool weighs_by_time(const Net::Monitor& monitor, const CompiledNet& net);
// For Simulator::statistic().
inline constexpr std::size_t kStatisticFigureCount = 14;
double figure_of(const Statistic& statistic, std::size_t figure, double now);

}  // namespace trawl::coloured
