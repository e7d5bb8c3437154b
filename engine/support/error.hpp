#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

// Where in the user's input something is. Parts that are not known stay empty.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::string element;  // such as "place 'Buffer'"
  std::size_t column = 0;

  // Code may be put together from pieces of a file. Each says where its bytes come from.
  struct Piece {
    std::size_t begin, end, line, column;
  };
  std::vector<Piece> pieces = {};

  // The first piece that ends after this byte of the code, or else the last. There must be one.
  const Piece& piece_at(std::size_t offset) const;
  // The place of that byte. Without pieces it is the place of the whole code.
  Location of_byte(std::string_view code, std::size_t offset) const;
};

// A fault in what the user gave. It reads "file:line:column: element: cause".
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  InputError(const Location& where, const std::string& cause);
};

// A fault in trawl itself: one of its invariants does not hold.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// `guess`: the answer would rest on a guess about the model's inputs.
enum class Limit { states, memory, time, interrupt, unbounded, size, guess };

struct SearchStop;

// The work is sound but cannot be finished. The text completes "stopped: ...".
class LimitReached : public std::runtime_error {
 public:
  LimitReached(Limit limit, const std::string& cause) : std::runtime_error(cause), limit_(limit) {}
  Limit limit() const { return limit_; }

  // Set if the limit has stopped a search of the states: see engine/search/growth_watch.hpp.
  std::shared_ptr<const SearchStop> search;

 private:
  Limit limit_;
};

// What std::bad_alloc, or a refused mapping, means to the user.
LimitReached no_more_memory();

}  // namespace trawl
