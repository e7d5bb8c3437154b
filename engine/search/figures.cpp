#include "engine/search/figures.hpp"

#include <algorithm>

namespace trawl {

void add_figures(Exploration& sum, const Exploration& part) {
  sum.states += part.states;
  sum.edges += part.edges;
  sum.deadlocks += part.deadlocks;
  sum.cut += part.cut;
  sum.lookups += part.lookups;
  sum.bytes_sent += part.bytes_sent;
  sum.tokens.in_place = std::max(sum.tokens.in_place, part.tokens.in_place);
  sum.tokens.per_marking = std::max(sum.tokens.per_marking, part.tokens.per_marking);
}

void write_figures(ByteWriter& out, const Exploration& figures) {
  out.number(figures.states).number(figures.edges).number(figures.deadlocks).number(figures.depth);
  out.number(figures.lookups).number(figures.tokens.in_place);
  out.number(static_cast<Word>(figures.tokens.per_marking));
  out.number(static_cast<Word>(figures.tokens.per_marking >> 64));
}

Exploration read_figures(ByteReader& in) {
  Exploration figures{in.number(), in.number(), in.number(), in.number(), in.number()};
  figures.tokens = {in.number(), in.number()};
  figures.tokens.per_marking |= DoubleWord{in.number()} << 64;
  return figures;
}

}  // namespace trawl
