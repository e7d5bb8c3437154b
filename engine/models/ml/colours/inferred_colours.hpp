#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "engine/models/ml/types/environment.hpp"

namespace trawl::ml {

// Makes colour sets for ML types that have none declared. They serve to show and store values.
class InferredColours {
 public:
  explicit InferredColours(Environment& environment) : environment_(environment) {}

  // Null if its values can hold a function, an exception, a reference, an array or a vector.
  const ColourSet* of(Type* type);
  // The same for a variable of the net, which has no datatype but the declared colour sets and
  // options.
  const ColourSet* of_variable(Type* type);
  const ColourSet* tuple(const ColourSet& item, std::size_t length);

 private:
  const ColourSet* infer(Type* of, unsigned depth);
  const ColourSet* datatype(const Type& type, unsigned depth);
  ColourSet& make(ColourSet::Kind kind);

  Environment& environment_;
  bool for_variable_ = false;
  // A datatype can hold itself, so those that are being made are known by their arguments.
  std::map<std::pair<const TypeName*, std::vector<const Type*>>, const ColourSet*> datatypes_;
};

// The type of a constructor's argument in this instance of its datatype. Null if it takes none.
Type* constructor_argument(const Type& datatype, std::size_t tag, Types& types);

}  // namespace trawl::ml
