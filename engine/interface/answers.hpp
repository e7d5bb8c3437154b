#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/model/datum.hpp"

// Through an interface, an answer is an object with any of these members: "output", the reply;
// "events", a list of objects with an "event" and any "data"; and "state", the observed fields.
namespace trawl {

// In what a system gave: only the members that it has are known, as in a log.
inline constexpr const char* kPartialAnswer = "partial";

// An empty answer has no text. Text that is no object gives a discarded value.
std::string answer_text(const Datum& answer);
Datum answer_in(std::string_view text);

struct Mismatch {
  std::string field;  // such as "state.rate"
  std::string given, modelled;
};
// The first field in which the system's answer is not the model's. The system may tell more than
// the interface observes, but it must give just the model's events, in their order.
std::optional<Mismatch> difference(const Datum& modelled, const Datum& given);
// The same for one value.
bool explains(const Datum& modelled, const Datum& given);
// The name of the first event that the two answers do not share.
std::string first_other_event(const Datum& modelled, const Datum& given);
// Of an answer.
const Datum& events_of(const Datum& answer);

}  // namespace trawl
