#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/support/error.hpp"

namespace trawl::ml {

struct Syntax;

// Numbers and names the branches and comparisons of the user's code as it is compiled.
class Branches {
 public:
  // While it lives, the code that is compiled comes from this text; or with no arguments, from the
  // library, whose branches do not count.
  class Reading {
   public:
    explicit Reading(Branches& branches, std::string_view text = {},
                     const Location* where = nullptr)
        : branches_(branches),
          outer_(std::exchange(branches.reading_, this)),
          text_(text),
          where_(where) {}
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading() { branches_.reading_ = outer_; }

   private:
    friend class Branches;

    Branches& branches_;
    Reading* outer_;
    std::string_view text_;
    const Location* where_;
    // An inscription may be compiled more than once, to find its type.
    std::map<std::pair<std::size_t, std::string_view>, std::uint32_t> numbers_;
  };

  bool in_users_code() const { return reading_ != nullptr && reading_->where_ != nullptr; }
  // Of the branch that starts there. `kind` must be a literal.
  std::uint32_t number(std::size_t offset, std::string_view kind);
  const std::vector<std::string>& names() const { return names_; }
  // The same for the application of a comparison's sign.
  std::uint32_t comparison(const Syntax& application, Relation relation);
  // None unless comparison() has numbered it.
  std::optional<std::uint32_t> known_comparison(const Syntax& application) const;
  const std::vector<CodeMap::Comparison>& comparisons() const { return comparisons_; }
  // Where that is in the present text, with a few of its words.
  std::string name_at(std::size_t offset, std::string_view kind) const;

  // The strings that the code mentions, sorted.
  void add_word(const std::string& word);
  const std::vector<std::string>& words() const { return words_; }

 private:
  Reading* reading_ = nullptr;
  std::vector<std::string> names_, words_;
  std::vector<CodeMap::Comparison> comparisons_;
};

}  // namespace trawl::ml
