#pragma once

// A checkpoint records the revision of meaning under which its work was done. A change to what a
// model means, or to how work on it is judged, raises kRevision and reports a Correction for the
// models that it can bear on. A checkpoint of any other model goes on as before.

#include <cstdint>
#include <string>
#include <vector>

namespace trawl {

// Checkpoints of format 1 have revision 0.
inline constexpr std::uint64_t kRevision = 3;

struct Correction {
  std::uint64_t revision = 0;  // the first that has it
  std::string reason;          // completes "starting afresh, because ..."
  // It changes no step, but makes some an error. A search can then expand its saved states again,
  // and go on if none fails.
  bool only_adds_errors = false;
};

using Corrections = std::vector<Correction>;

}  // namespace trawl
