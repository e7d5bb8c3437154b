#pragma once

// A model's standing options: NAME.trawl.toml beside the model NAME.ext, or the file of --setup.
//
// The file's values go through the same declarations as those of the command line, which wins. The
// file serves all commands, so a value that this one has no use for is set aside, provided that
// some command takes it. A file that lies beside the model comes with the model, and is data as the
// model is: it cannot run a program, write a file or have one read outside its folder.

#include <deque>
#include <filesystem>
#include <functional>

#include "tools/options.hpp"

namespace trawl {

// Where the model's own setup file is, or would be.
std::filesystem::path setup_beside(const std::filesystem::path& model);

// Gives the chosen command, which is one of `all`, the values of its setup file, if there is one.
// Throws InputError.
Setup apply_setup(Options& chosen, std::deque<Options>& all, const std::string& model);
// The same, but the values last only while `use` is called.
void try_setup(Options& chosen, std::deque<Options>& all, const std::string& model,
               const std::function<void(const Setup&)>& use);

}  // namespace trawl
