#pragma once

#include "engine/model/model.hpp"

namespace trawl {

// A model that may be able to do without its clock, as in TimeMode::relative.
class RelativeTime {
 public:
  virtual ~RelativeTime() = default;
  // The model with the same runs, and the same parts but for the last, the clock. Null if there is
  // no clock, or if the model reads it. Its search throws InputError if a step sets a stamp.
  virtual ModelPtr with_relative_time() const = 0;
};

}  // namespace trawl
