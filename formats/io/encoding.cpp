#include "formats/io/encoding.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include <boost/locale/utf.hpp>
#include <fmt/core.h>
#include <iconv.h>

#include "engine/support/memory.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

[[noreturn]] void refuse_at_end_of(std::string_view text, const Location& before,
                                   const std::string& cause) {
  throw InputError({before.file, before.line + line_at(text, text.size())},
                   cause + "; save the file as UTF-8");
}

bool is_utf8(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  if ((std::accumulate(bytes.begin(), bytes.end(), char{0}, std::bit_or<char>()) & 0x80) == 0) {
    return true;
  }
  for (const auto* at = bytes.begin(); at != bytes.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, bytes.end()))) return false;
  }
  return true;
}

std::string converted(std::string bytes, const std::string& encoding, const Location& before) {
  constexpr std::size_t kMostGrowth = 3;
  require_memory(bytes.size() * kMostGrowth);
  std::string text(bytes.size() * kMostGrowth, '\0');
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    refuse_at_end_of("", before, fmt::format("the encoding '{:.40}' is not known", encoding));
  }
  char *in = bytes.data(), *out = text.data();
  std::size_t unread = bytes.size(), room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread != 0) refuse_at_end_of(text, before, "the text is not valid " + encoding);
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

// XML may go without the mark, since it starts with '<'.
bool is_utf16(std::string_view bytes) {
  using namespace std::string_view_literals;
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         bytes.starts_with("<\0"sv) || bytes.starts_with("\0<"sv);
}

std::string decoded(std::string bytes, const Location& before, const std::string& otherwise) {
  if (is_utf16(bytes)) {
    const char* encoding = bytes[0] == '\xFF' || bytes[0] == '<' ? "UTF-16LE" : "UTF-16BE";
    bytes = converted(std::move(bytes), encoding, before);
  }
  if (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  if (const std::size_t zero = bytes.find('\0'); zero != std::string::npos) {
    refuse_at_end_of(std::string_view(bytes).substr(0, zero), before,
                     "the file holds a zero byte, so it is no text");
  }
  if (!is_utf8(bytes)) bytes = converted(std::move(bytes), otherwise, before);
  unify_line_ends(bytes);
  return bytes;
}

}  // namespace trawl
