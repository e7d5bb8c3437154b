#include "engine/models/chart/addresses.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/support/setting.hpp"

namespace trawl {
namespace {

Addressee rejected(std::string_view error, std::string_view what, std::string_view name) {
  return {std::nullopt, error,
          fmt::format("SCXML knows no {} '{}', so the send raises {}; it was an output until now, "
                      "and is one with {} '{}'",
                      what, name, error, spelled(Setting::host), name)};
}

bool names_a_service(const Statechart& chart, std::string_view target) {
  return std::ranges::any_of(chart.invocations, [&](const Statechart::Invocation& invocation) {
    return invocation.id_location ? target.starts_with("#_" + invocation.id_location->stem)
                                  : target == "#_" + invocation.id;
  });
}

}  // namespace

Addressee addressee_of(const Statechart& chart, std::string_view type, std::string_view target) {
  using Route = Statechart::Send::Route;
  if (names_a_service(chart, target)) return {Route::addressed};
  if (chart.host.contains(type) || chart.host.contains(target)) return {Route::outside};
  if (type == "basichttp" || type.ends_with("#BasicHTTPEventProcessor")) {
    if (!target.empty()) return {Route::outside};
    return {std::nullopt, kCommunicationError,
            fmt::format("a send by HTTP without a target raises {}", kCommunicationError)};
  }
  if (!type.empty() && type != "scxml" && !type.ends_with("#SCXMLEventProcessor")) {
    return rejected(kExecutionError, "type", type);
  }
  if (target.empty() || target == kOwnAddress) return {Route::self};
  if (target == "#_internal") return {Route::internal};
  // A chart that addresses its parent is meant to have one, and the parent is then its world.
  if (target == "#_parent" || target == kHostAddress) return {Route::outside};
  return rejected(target.starts_with("#_") ? kCommunicationError : kExecutionError, "target",
                  target);
}

bool is_chart_type(std::string_view type) {
  if (type.ends_with('/')) type.remove_suffix(1);
  return type == "scxml" || type.ends_with("www.w3.org/TR/scxml");
}

}  // namespace trawl
