#pragma once

// JavaScript's values as the text that a state keeps.
//
// Plain data is written in Duktape's JX: JSON with bare keys, `undefined`, `NaN` and `Infinity`.
// Five more forms keep what JX would lose, so that two values have one text only if no script can
// tell them apart. What none of the forms can keep is refused.
//
//   [1,,3]                an array with holes
//   ["a"]{index:0}        an array with other properties
//   Object.freeze({a:1})  a frozen object
//   new Point{x:1}        an object that one of the model's functions has made
//   items[0].next         a function, or an object that has been written before, by its path

#include <string>
#include <string_view>
#include <unordered_map>

#include "engine/models/script/duktape_config.hpp"
#include "engine/models/script/script.hpp"

namespace trawl {

// What stays at the bottom of a sandbox's stack.
enum SandboxSlot : duk_idx_t {
  kEncodeSlot,  // Duktape.enc
  kDecodeSlot,  // Duktape.dec
  kObjectPrototypeSlot,
  kArrayPrototypeSlot,
  kWorldSlot,  // the global object, which holds the variables
  kCompiledSlot,
  kKeptSlots
};

// Makes the value a global variable. The variables that its paths start with must be there.
// Says whether the value holds a frozen object.
bool bind_value(duk_context* js, const std::string& name, std::string_view text);

// Writes the values that one run of a script leaves.
class ValueWriter {
 public:
  ValueWriter(duk_context* js, const Script& script, bool was_given_frozen = false)
      : js_(js), script_(script), checks_shapes_(was_given_frozen || script.shapes_objects) {}

  // Each pops the top value. Variables must come in the order in which they are bound.
  std::string variable(const std::string& name);
  // As plain data that shares nothing, like that of an event.
  std::string copy(std::string_view name);

 private:
  struct Written {
    std::string path;
    std::string_view variable;
  };

  std::string pop_text(std::string_view name, bool as_copy);
  void write(int depth);
  void write_string(duk_idx_t at);
  void write_object(int depth);
  void write_properties(bool array, int depth);
  void write_property(int depth);
  bool is_frozen();
  const std::string* function_with(const char* property);
  void require_shared(std::string_view other) const;
  void refuse(std::string_view what) const;

  duk_context* js_;
  const Script& script_;
  bool checks_shapes_;
  std::string_view name_;
  bool as_copy_ = false;
  std::string text_, path_;
  std::unordered_map<const void*, Written> written_;
};

}  // namespace trawl
