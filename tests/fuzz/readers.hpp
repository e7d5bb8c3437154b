#pragma once

#include <filesystem>
#include <string>

// Each reads a file, uses what it holds as a command would, and describes that in a text.
namespace trawl::fuzz {

std::string use_model(const std::filesystem::path& path);
std::string use_text_net(const std::filesystem::path& path);
std::string use_suite(const std::filesystem::path& path);
std::string use_requirements(const std::filesystem::path& path);
std::string use_contest_formulas(const std::filesystem::path& path);
std::string use_named_numbers(const std::filesystem::path& path);

// The file holds only the phrase.
std::string use_formula(const std::filesystem::path& path);
std::string use_ltl(const std::filesystem::path& path);
std::string use_arithmetic(const std::filesystem::path& path);
std::string use_script(const std::filesystem::path& path);
// "[declarations ;;] expression", or "colour set <- inscription".
std::string use_ml(const std::filesystem::path& path);

}  // namespace trawl::fuzz
