#pragma once

// Reads <invoke>. The service itself is the host's, so the chart only meets its events.

#include <cstdint>

#include "engine/models/chart/statechart.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/scxml_content.hpp"
#include "formats/machine/scxml_expressions.hpp"

namespace trawl {

// Adds the invocation to the state, without its <finalize>. Throws InputError for a child chart.
void declare_invocation(const XmlFile& xml, pugi::xml_node node, std::uint32_t state,
                        Statechart& chart, ScxmlExpressions& expressions);

Statechart::Block read_finalize(const XmlFile& xml, pugi::xml_node invoke, ScxmlContent& content,
                                ScxmlExpressions& expressions);

// Adds the inputs by which each service ends or fails.
void add_service_inputs(Statechart& chart);

// Once the ordinary inputs are chosen: drops those that only a service sends. Any other may come
// from a service too, so it gains a copy "EVENT@ID" where the chart can tell the difference.
void finish_service_inputs(Statechart& chart);

}  // namespace trawl
