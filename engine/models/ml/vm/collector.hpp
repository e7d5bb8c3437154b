#pragma once

// Cheney's copying collector ("A nonrecursive list compacting algorithm", 1970), with a list of
// work in place of the scan pointer. It copies what the roots hold of one heap to another, with its
// sharing and its cycles. The old objects are overwritten with their new addresses, so the old heap
// is of no more use. Shared objects stay where they are, since they never point into such a heap.

#include <cstddef>
#include <vector>

#include "engine/models/ml/vm/heap.hpp"

namespace trawl::ml {

class Collector {
 public:
  explicit Collector(Heap& target) : target_(target) {}

  // Each root must be given just once. It may be Value().
  void keep(Value& root);
  std::size_t roots() const { return roots_; }

 private:
  Heap& target_;
  std::vector<Value*> pending_;
  std::size_t roots_ = 0;
};

}  // namespace trawl::ml
