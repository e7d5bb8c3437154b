#pragma once

#include "engine/symbolic/net_question.hpp"

namespace trawl::equation {

// The work that one attempt may do, and has done. A step that cannot be split may overdraw it.
struct Allowance {
  Work limit = 0, spent = 0;

  bool is_spent() const { return spent >= limit; }
  Work left() const { return is_spent() ? 0 : limit - spent; }
};

}  // namespace trawl::equation
