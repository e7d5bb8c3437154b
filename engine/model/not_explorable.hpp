#pragma once

#include "engine/support/error.hpp"

namespace trawl {

// The model's code is sound, but its result is no function of the state: it changes a declared
// reference or makes a draw that cannot be listed. It can still be run with Edges::sampled.
class NotExplorable : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace trawl
