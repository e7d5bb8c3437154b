#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "engine/cluster/archive.hpp"
#include "engine/cluster/ranks.hpp"
#include "engine/mutation/findings.hpp"
#include "engine/mutation/population.hpp"

namespace trawl::mutation {

// The checkpoint of a command that passes over a whole population once or more. Resumed, the
// command makes the same passes in the same order, and each starts with what it had found.
class Journal {
 public:
  // Reads the archive's last checkpoint, which must be of the same passes. Throws InputError.
  Journal(Archive& archive, const Subject& subject, const Population& population,
          const Ranks& ranks);

  Findings& begin_pass();

  bool due() const { return archive_.due(); }
  // Collective.
  void save();

 private:
  Archive& archive_;
  Findings::Bounds bounds_;
  std::string legend_;  // the first record: what the ranks stand for
  bool writes_;         // all processes have the same findings, so one writes them
  std::deque<Findings> passes_;
  std::size_t begun_ = 0;
};

}  // namespace trawl::mutation
