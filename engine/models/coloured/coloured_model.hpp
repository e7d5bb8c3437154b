#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/models/coloured/core.hpp"

namespace trawl::coloured {

// What is the same however a coloured net's states are stored.
class ColouredModel : public virtual Model {
 public:
  explicit ColouredModel(CorePtr core) : core_(std::move(core)) {}

  const Outline& outline() const override { return core_->outline; }
  std::string value_text(ValueId value) const override { return core_->tokens.text(value); }
  CutOff cut_off() const override { return cut_off_in(core_->net); }
  std::string why_disabled(StateView state, std::uint32_t transition) const override;
  // A guard in which a place's name stands for its multiset.
  StatePredicate predicate(std::string_view text) const override;
  StateNumber number(std::string_view text) const override;
  std::optional<std::vector<std::uint32_t>> parts_read_by(std::string_view text) const override {
    std::vector<std::uint32_t> read, counted;
    add_reads(text, read, counted);
    return read;
  }
  std::unique_ptr<Abstraction> abstraction(const Interest& asked) const override;
  std::unique_ptr<RandomRun> run(const RunOptions& options) const override;

  const CorePtr& core() const { return core_; }

 private:
  // Appends the parts that a condition or a number reads, and the places on which it may count the
  // tokens.
  void add_reads(std::string_view text, std::vector<std::uint32_t>& read,
                 std::vector<std::uint32_t>& counted) const;

  CorePtr core_;
};

}  // namespace trawl::coloured
