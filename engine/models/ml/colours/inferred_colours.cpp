#include "engine/models/ml/colours/inferred_colours.hpp"

#include <algorithm>

namespace trawl::ml {

Type* constructor_argument(const Type& datatype, std::size_t tag, Types& types) {
  Type* argument = datatype.name->constructors[tag].argument;
  if (argument == nullptr || datatype.parts.empty()) return argument;
  Substitution arguments;
  for (std::size_t i = 0; i < datatype.parts.size(); ++i)
    arguments.emplace_back(datatype.name->parameters[i], datatype.parts[i]);
  types.renew_budget();
  return types.substitute(argument, arguments);
}

ColourSet& InferredColours::make(ColourSet::Kind kind) {
  ColourSet& colours = environment_.colour_sets.emplace_back();
  colours.kind = kind;
  return colours;
}

const ColourSet* InferredColours::of(Type* type) {
  datatypes_.clear();
  return infer(type, 0);
}

const ColourSet* InferredColours::of_variable(Type* type) {
  for_variable_ = true;
  const ColourSet* found = of(type);
  if (found == nullptr) return nullptr;
  ColourSet& colours = environment_.colour_sets.emplace_back(*found);
  colours.type = type;
  colours.name = show_type(type);
  return &colours;
}

const ColourSet* InferredColours::tuple(const ColourSet& item, std::size_t length) {
  ColourSet& colours = make(ColourSet::Kind::product);
  for (std::size_t i = 0; i < length; ++i) colours.parts.push_back({"", &item, i});
  return &colours;
}

const ColourSet* InferredColours::infer(Type* of, unsigned depth) {
  using Kind = ColourSet::Kind;
  constexpr unsigned kDeepest = 100;
  const Types& types = environment_.types;
  const Type& type = *resolved(of);
  if (depth == kDeepest) return nullptr;
  if (is_integer(type) || type.name == types.word->name || type.name == types.character->name)
    return &make(Kind::integer);
  if (type.name == types.real->name) return &make(Kind::real);
  if (type.name == types.string->name) return &make(Kind::string);
  const bool is_list = type.name == types.list_name;
  if (for_variable_ && type.name == types.boolean->name) {
    ColourSet& truths = make(Kind::boolean);
    truths.parts = {{"false"}, {"true"}};
    return &truths;
  }
  if (for_variable_ && type.kind == Type::Kind::named && !is_list && type.name->name != "option") {
    const auto declared = std::ranges::find_if(environment_.colour_sets, [&](const ColourSet& one) {
      return one.type != nullptr && resolved(one.type)->name == type.name;
    });
    return declared != environment_.colour_sets.end() ? &*declared : nullptr;
  }
  if (type.kind == Type::Kind::named && !is_list) return datatype(type, depth);
  if (type.kind != Type::Kind::record && !is_list) return nullptr;
  ColourSet& colours = make(is_list              ? Kind::list
                            : type.parts.empty() ? Kind::unit
                            : is_tuple(type)     ? Kind::product
                                                 : Kind::record);
  if (type.parts.empty()) colours.parts.push_back({"()"});
  for (std::size_t i = 0; i < type.parts.size(); ++i) {
    const ColourSet* part = infer(type.parts[i], depth + 1);
    if (part == nullptr) return nullptr;
    colours.parts.push_back({is_list ? "" : type.labels[i], part, i});
  }
  return &colours;
}

const ColourSet* InferredColours::datatype(const Type& type, unsigned depth) {
  Types& types = environment_.types;
  // A timed token bears a mark that its type does not tell.
  if (type.name->constructors.empty() || type.name == types.reference_name ||
      type.name == types.exception_name || type.name == environment_.library_type("timed")->name)
    return nullptr;
  std::vector<const Type*> arguments;
  arguments.reserve(type.parts.size());
  for (Type* part : type.parts) arguments.push_back(resolved(part));
  const ColourSet*& known = datatypes_[{type.name, arguments}];
  if (known != nullptr) return known;
  ColourSet& colours = make(ColourSet::Kind::variant);
  known = &colours;
  for (std::size_t tag = 0; tag < type.name->constructors.size(); ++tag) {
    Type* argument = constructor_argument(type, tag, types);
    const ColourSet* part = argument != nullptr ? infer(argument, depth + 1) : nullptr;
    if (argument != nullptr && part == nullptr) return nullptr;
    colours.parts.push_back({type.name->constructors[tag].name, part});
  }
  return &colours;
}

}  // namespace trawl::ml
