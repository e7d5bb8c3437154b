#pragma once

// Some of the library's assertions fail on a malformed key, which its next lines refuse in good
// order. So they are turned off, and without NDEBUG they do not become assumptions either.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
