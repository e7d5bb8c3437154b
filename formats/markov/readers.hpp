#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "engine/markov/chain.hpp"
#include "formats/load_options.hpp"

// All throw InputError.
namespace trawl {

// A stochastic net as the GreatSPN editor saves it.
ModelPtr read_pnpro(const std::filesystem::path& path, const LoadOptions& options);

struct RewardFiles {
  std::optional<std::filesystem::path> of_states, of_steps;
};
// The .srew and .trew files that belong to a .tra file.
std::vector<RewardFiles> reward_files_of(const std::filesystem::path& chain);

// PRISM's or Storm's list of transitions, with those and the .lab and .sta files beside it.
ModelPtr read_tra(const std::filesystem::path& path, const LoadOptions& options);

ModelPtr read_drn(const std::filesystem::path& path, const LoadOptions& options);

// Lines of a name and a number that is not negative. An empty path gives none.
markov::NamedNumbers read_named_numbers(const std::filesystem::path& path);
// Lines of just a probability, as write_vector() gives them. None if the first line has more.
std::vector<double> read_vector(const std::filesystem::path& path);

}  // namespace trawl
