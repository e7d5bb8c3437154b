#pragma once

#include <cstdint>
#include <optional>

#include "formats/pnml/arithmetic_text.hpp"
#include "formats/pnml/net_elements.hpp"

namespace trawl {

// Throws InputError for a label of a place/transition net that the reader would otherwise pass
// over although it may change the behaviour.
void refuse_unknown_labels(const XmlFile& file, const NetElements& elements);

// Whether ProM saved the stochastic net. pm4py writes the same labels, but none on the net.
bool is_from_prom(pugi::xml_node net);
// The priority of a transition of a stochastic net as ProM and pm4py save it, if it is one.
std::optional<std::int64_t> stochastic_priority(const XmlFile& file, pugi::xml_node transition);
// Its weight or rate, unless its delay is of a kind that no Markov chain has.
std::optional<petri::Net::Timing> stochastic_timing(pugi::xml_node transition, bool from_prom,
                                                    const ArithmeticReader& numbers);

}  // namespace trawl
