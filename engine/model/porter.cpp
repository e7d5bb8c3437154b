#include "engine/model/porter.hpp"

#include <memory>

namespace trawl {
namespace {

class PlainPorter final : public Porter {
 public:
  PlainPorter(std::size_t words, Word last) : words_(words), last_(last) {}

  Layout layout() const override { return {.words = words_}; }
  bool is_state(StateView state) const override { return state[0] <= last_; }

 private:
  std::size_t words_;
  Word last_;
};

[[noreturn]] void no_such_field() { throw DamagedBytes("it does not fit the model's states"); }

}  // namespace

ModelPtr Porter::repacked(const Layout& /*layout*/) const { no_such_field(); }
bool Porter::spell(std::uint32_t, std::uint32_t, ByteWriter&) { no_such_field(); }
std::uint32_t Porter::read(std::uint32_t, std::string_view) { no_such_field(); }
ModelPtr Porter::roomier_for(std::size_t, std::uint32_t) const { no_such_field(); }

std::unique_ptr<Porter> Model::porter() const {
  return std::make_unique<PlainPorter>(state_words(), ~Word{0});
}

std::unique_ptr<Porter> numbered_states_porter(std::uint64_t bound) {
  return std::make_unique<PlainPorter>(1, bound - 1);
}

}  // namespace trawl
