#include "tools/terminal.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "formats/io/file_claims.hpp"

namespace trawl {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr double kLongestPause = 300;  // in seconds, between two lines of a log

std::mutex terminal_mutex;
bool progress_drawn = false;
double next_drawing = 1, next_log_line = 10;  // seconds into the run
std::function<std::string()> own_words;

}  // namespace

void draw_progress(const Progress& progress) {
  const std::scoped_lock lock(terminal_mutex);
  if (progress.seconds < next_drawing) return;
  const bool logs = isatty(STDERR_FILENO) == 0;
  if (logs && progress.seconds < next_log_line) return;
  next_drawing = progress.seconds + 0.2;
  next_log_line = progress.seconds + std::min(progress.seconds, kLongestPause);
  progress_drawn = !logs;
  const std::string work = own_words ? own_words()
                           : progress.unit.empty()
                               ? "working"
                               : fmt::format("{} {}", with_commas(progress.done), progress.unit);
  fmt::print(stderr, "{}{}, {:.0f} s, {} MB{}", logs ? "trawl: " : kEraseLine, work,
             progress.seconds, with_commas(progress.memory >> 20), logs ? "\n" : "");
}

ProgressWords::ProgressWords(std::function<std::string()> words) {
  const std::scoped_lock lock(terminal_mutex);
  own_words = std::move(words);
}

ProgressWords::~ProgressWords() {
  const std::scoped_lock lock(terminal_mutex);
  own_words = nullptr;
}

void print_piece(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), standard_output_is_claimed() ? stderr : stream);
}

void print_line(std::FILE* stream, std::string_view text) {
  if (standard_output_is_claimed()) stream = stderr;
  std::string line;
  for (const char c : text) {
    const bool control = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
    if (control) {
      line += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      line += c;
    }
  }
  if (!line.ends_with('\n')) line += '\n';
  const std::scoped_lock lock(terminal_mutex);
  if (progress_drawn) fmt::print(stderr, "{}", kEraseLine);
  progress_drawn = false;
  next_drawing += 0.2;
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fflush(stream);
}

std::optional<std::size_t> terminal_width(std::FILE* stream) {
  winsize size{};
  const int file = fileno(standard_output_is_claimed() ? stderr : stream);
  if (ioctl(file, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

std::string with_commas(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

}  // namespace trawl
