#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/testing/requirements/status.hpp"
#include "formats/logic/trace_view.hpp"

namespace trawl {

// The status, and then why: the premises that are never true, or the counterexample. `within` names
// the restrictions, for an answer that is not exact.
std::string judgement_text(const Judgement& judgement, const TraceView& view,
                           std::string_view within);

// Such as "3 requirements: 2 proved, 1 vacuous".
std::string summary_of(std::span<const Judgement> judgements, std::string_view within);

}  // namespace trawl
