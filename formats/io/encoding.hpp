#pragma once

#include <string>
#include <string_view>

#include "engine/support/error.hpp"

namespace trawl {

// What Windows editors call ANSI. It holds all the letters of ISO-8859-1.
inline constexpr const char* kWesternEncoding = "WINDOWS-1252";

bool is_utf16(std::string_view bytes);

// The bytes as UTF-8, with no byte-order mark and with "\n" for every line end. Those that are
// neither UTF-8 nor UTF-16 are in the encoding `otherwise`. They follow the line `before.line` of
// their file. Throws InputError, also for a zero.
std::string decoded(std::string bytes, const Location& before,
                    const std::string& otherwise = kWesternEncoding);

}  // namespace trawl
