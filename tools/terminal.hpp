#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/support/job.hpp"

namespace trawl {

// Redraws the progress line, if standard error is a terminal and the run is a second old. A file or
// a pipe gets a new line after 10 seconds, then each time that the run's age has doubled, and at
// least every 5 minutes.
void draw_progress(const Progress& progress);

// While it lives, the progress line has a command's own words. Another thread asks for them.
class ProgressWords {
 public:
  explicit ProgressWords(std::function<std::string()> words);
  ProgressWords(const ProgressWords&) = delete;
  ProgressWords& operator=(const ProgressWords&) = delete;
  ~ProgressWords();
};

// Prints text and a line end in place of the progress line. Control characters in a model's names
// are spelled out, so that they cannot steer the terminal.
void print_line(std::FILE* stream, std::string_view text);
// The beginning of a line that print_line() will end. It must have no control characters.
void print_piece(std::FILE* stream, std::string_view text);

// The columns of the terminal to which print_line() writes. None for a file or a pipe.
std::optional<std::size_t> terminal_width(std::FILE* stream);

// Such as "2,546,432".
std::string with_commas(std::uint64_t number);

}  // namespace trawl
