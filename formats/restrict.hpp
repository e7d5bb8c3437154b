#pragma once

#include "engine/model/model.hpp"
#include "engine/model/restrictions.hpp"

namespace trawl {

// The model without the steps that the restrictions leave out, or the model itself if there are
// none. Throws InputError.
ModelPtr restricted(ModelPtr model, const Restrictions& restrictions);

}  // namespace trawl
