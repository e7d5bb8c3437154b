#pragma once

#include <filesystem>
#include <vector>

#include "engine/markov/chain.hpp"
#include "formats/load_options.hpp"

// All throw InputError.
namespace trawl {

// A stochastic net as the GreatSPN editor saves it.
ModelPtr read_pnpro(const std::filesystem::path& path, const LoadOptions& options);

// PRISM's or Storm's list of transitions, with the .lab and .sta files beside it, if they are
// there.
ModelPtr read_tra(const std::filesystem::path& path, const LoadOptions& options);

ModelPtr read_drn(const std::filesystem::path& path, const LoadOptions& options);

// Lines of a name and a number that is not negative. An empty path gives none.
markov::NamedNumbers read_named_numbers(const std::filesystem::path& path);
// Lines of just a probability, as write_vector() gives them. None if the first line has more.
std::vector<double> read_vector(const std::filesystem::path& path);

}  // namespace trawl
