#pragma once

#include <cstddef>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/logic/trace.hpp"

namespace trawl {

class NameIndex;

// What a reader is shown of the traces of one model, and by which names.
class TraceView {
 public:
  static constexpr std::size_t kUsualWidth = 80;

  // The outline must outlive it. Throws InputError if a pattern in `watch` matches no part.
  explicit TraceView(const Outline& outline, std::span<const std::string> watch = {},
                     std::size_t width = kUsualWidth);

  const Outline& outline() const { return outline_; }
  std::size_t width() const { return width_; }
  bool watches() const { return !watched_.empty(); }

  bool shows(const Trace::Edit& edit) const;
  // Those of the move's `changes` that concern a watched part.
  std::vector<std::string> watched_changes(const Trace::Move& move) const;

  // `Page'Send 1` is `Send`, if a formula could call it so.
  std::string_view part_name(std::string_view name) const;
  std::string_view transition_name(std::string_view name) const;

 private:
  const Outline& outline_;
  std::size_t width_;
  std::set<std::string, std::less<>> watched_;
  mutable std::shared_ptr<const NameIndex> parts_, transitions_;  // made when first needed
};

}  // namespace trawl
