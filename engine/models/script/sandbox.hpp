#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/script/script.hpp"

namespace trawl {

// One thread's JavaScript engine. A script sees only what it is given, leaves nothing behind, and
// has a bounded number of steps and bytes. Values travel as text; see value_text.hpp.
class Sandbox {
 public:
  static constexpr std::size_t kMaxSteps = 10'000'000;
  static constexpr std::size_t kMaxBytes = std::size_t{64} << 20;

  struct Binding {
    std::string name;
    std::string_view value;  // empty while the name is not defined
  };

  struct Result {
    std::string value;  // "true" or "false" for a condition, the bare string for a name
    std::string error;  // what the script threw, if it did
    std::vector<std::string> variables;   // the script's afterwards, unless it is inert
    std::vector<std::uint32_t> branches;  // those that it noted, sorted
    CodeReadings readings;
  };

  // Scripts may note so many branches and comparisons.
  explicit Sandbox(std::uint32_t branches = 0, std::uint32_t comparisons = 0);
  ~Sandbox();

  // Throws InputError for a fault of syntax.
  void compile(const Script& script);
  // Throws InputError if the script passes a limit or does what a state cannot record.
  Result run(const Script& script, std::span<const Binding> bindings);

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace trawl
