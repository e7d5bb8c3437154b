#pragma once

// Where the type and the target of a <send> lead, by 6.2 and appendix C of the recommendation.

#include <optional>
#include <string>
#include <string_view>

#include "engine/models/chart/statechart.hpp"

namespace trawl {

inline constexpr std::string_view kScxmlProcessor =
    "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";
// The chart's `_sessionid`, its own address, and the `origin` of an input.
inline constexpr std::string_view kSessionId = "trawl", kOwnAddress = "#_scxml_trawl",
                                  kHostAddress = "#_host";
inline constexpr std::string_view kExecutionError = "error.execution",
                                  kCommunicationError = "error.communication";

struct Addressee {
  // Route::addressed for an invoked service, which must be running. None for a rejected address.
  std::optional<Statechart::Send::Route> route;
  std::string_view error;  // the event that a rejected address raises
  std::string cause;       // and what to tell the user
};

Addressee addressee_of(const Statechart& chart, std::string_view type, std::string_view target);

// Whether the type of an <invoke> stands for another chart.
bool is_chart_type(std::string_view type);
inline constexpr const char* kChildChartRefusal =
    "an invoked child chart is not supported; draw it as a region of a <parallel>, or give the "
    "<invoke> another type to treat it as a service";

}  // namespace trawl
