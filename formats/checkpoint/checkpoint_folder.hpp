#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "engine/cluster/archive.hpp"
#include "engine/cluster/ranks.hpp"

namespace trawl {

struct CheckpointSettings {
  std::filesystem::path folder;  // which all ranks see; it is made if it is missing
  // A checkpoint is refused unless both are as they were when it was saved.
  std::uint64_t model_digest = 0;
  std::string work;  // in the user's terms, such as "explore --search bfs"
  // Between saves. By default it is a minute, or more where saving would take over a twentieth.
  double seconds = 0;
  std::function<void(double seconds)> on_saved = [](double) {};
};

// Collective. Holds the folder against other runs for as long as it lives. Throws InputError.
std::unique_ptr<Archive> open_checkpoint_folder(CheckpointSettings settings, Ranks& ranks);

}  // namespace trawl
