#pragma once

#include <span>

#include "engine/model/formula.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {

// Nodes that write the same bytes mean the same, fairness aside. A checkpoint is known by them, so
// those of a safety question must never change.
inline void write_node(const Formula::Node& node, ByteWriter& out) {
  out.number(static_cast<int>(node.op)).array(std::span(node.operands));
  out.array(std::span(node.transitions)).text(node.text);
  if (node.op == Formula::Op::entered) out.number(node.part);
  out.real(node.sum.constant).number(node.sum.terms.size());
  for (const auto& [factor, quantity] : node.sum.terms) {
    out.real(factor).number(static_cast<int>(quantity.kind));
    out.number(quantity.part).text(quantity.value);
  }
  if (node.deadline) out.real(*node.deadline);
}

}  // namespace trawl
