#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

// Seeds and readers for trawl's own binary files.
namespace trawl::fuzz {

// Without its checksum.
std::string saved_graph_of(const std::filesystem::path& model);

// A file of a checkpoint, with its checksums.
std::string record_file_of(const std::filesystem::path& model);
std::string use_record_file(const std::filesystem::path& path);

inline constexpr std::array<std::string_view, 3> kResumedModels{
    "data/kanban.pnml", "data/insulin-pump.cpn", "data/microwave.scxml"};

// What lies behind the checksums: a byte that picks one of kResumedModels, then the records of a
// search, each after its length.
std::string checkpoint_of(const std::filesystem::path& model);
std::string use_checkpoint(const std::filesystem::path& path);

}  // namespace trawl::fuzz
