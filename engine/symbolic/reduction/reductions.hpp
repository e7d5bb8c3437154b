#pragma once

// Structural reductions, after Berthelot (1986) and Thierry-Mieg (2020). Each keeps the best values
// that the goals' places can have together and, if the draft asks for it, their values in the dead
// markings. Each makes one pass over the net, and says whether it has changed anything.

#include <array>

#include "engine/symbolic/reduction/net_draft.hpp"

namespace trawl::reduction {

// Rules that help neither a goal nor a rule that does.
bool drop_irrelevant_rules(NetDraft& draft);
// Rules that do what another does, which is enabled whenever they are.
bool drop_dominated_rules(NetDraft& draft);
// Places whose tests always hold.
bool drop_idle_places(NetDraft& draft);
// Places that change just as another does.
bool drop_parallel_places(NetDraft& draft);
// Places that always have enough tokens when the other inputs of their rules do, by a flow.
bool drop_implied_places(NetDraft& draft);
// Post-agglomeration: rules that need only one place fire as soon as it is filled.
bool fire_consumers_at_once(NetDraft& draft);
// Pre-agglomeration: rules that fill only one place wait until their token is needed.
bool delay_producers(NetDraft& draft);

using Reduction = bool (*)(NetDraft&);
inline constexpr std::array kReductions{
    drop_irrelevant_rules,  drop_idle_places, drop_parallel_places, drop_dominated_rules,
    fire_consumers_at_once, delay_producers,  drop_implied_places};

}  // namespace trawl::reduction
