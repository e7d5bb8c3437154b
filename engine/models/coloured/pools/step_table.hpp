#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "engine/models/coloured/compiled_net.hpp"
#include "engine/models/coloured/pools/multiset.hpp"

namespace trawl::coloured {

// Gives each label of an edge an id, and writes it out only on request. For all threads.
class StepTable {
 public:
  StepTable(const CompiledNet& net, const TokenTable& tokens) : net_(net), tokens_(tokens) {}

  Step operator[](StepId id) const;
  // The step without its texts. `values` gets those that Worker::intern() was given.
  Step bare(StepId id, std::vector<TokenId>& values) const;
  // `values` follows the transition's variables.
  void spell_input(std::uint32_t transition, std::span<const TokenId> values, Step& step) const;

  // One thread's handle.
  class Worker {
   public:
    explicit Worker(StepTable& table)
        : interner_(table.ids_), notes_branches_(table.net_.settings.note_branches) {}

    // `binding` follows the transition's variables, and then Outcome::results.
    StepId intern(std::uint32_t transition, std::span<const TokenId> binding, TokenMoves given,
                  double probability, std::span<const std::uint32_t> branches);

   private:
    ByteInterner::Worker interner_;
    bool notes_branches_;
    std::string key_;
  };

 private:
  // Leaves the flows in the key.
  Step take_bare(std::string_view& key, std::vector<TokenId>& values) const;

  const CompiledNet& net_;
  const TokenTable& tokens_;
  ByteInterner ids_;
};

}  // namespace trawl::coloured
