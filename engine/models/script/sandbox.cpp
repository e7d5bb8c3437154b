#include "engine/models/script/sandbox.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <new>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "engine/models/script/branches.hpp"
#include "engine/models/script/duktape_config.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

// What the running script has used, and why it must stop. A script can catch an error, but it
// cannot take a refusal back.
struct ScriptBudget {
  std::size_t steps = 0, bytes = 0;
  std::string refusal;
  std::uint32_t branch_count = 0;
  std::vector<std::uint32_t> branches;  // those that it has taken

  bool charge(std::size_t more) {
    steps += more;
    if (steps > Sandbox::kMaxSteps && refusal.empty()) {
      refusal = fmt::format("the script does not end within {} steps", Sandbox::kMaxSteps);
    }
    return !refusal.empty();
  }
};

// Allocation counts as work too, which bounds the loops inside built-in functions.
void* resize_block(void* user, void* block, duk_size_t bytes) {
  constexpr std::size_t kHeader = alignof(std::max_align_t), kBytesPerStep = 64;
  auto& budget = *static_cast<ScriptBudget*>(user);
  void* header = block != nullptr ? static_cast<char*>(block) - kHeader : nullptr;
  const std::size_t old = header != nullptr ? *static_cast<std::size_t*>(header) : 0;
  if (bytes == 0) {
    budget.bytes -= old;
    std::free(header);
    return nullptr;
  }
  if (bytes > old) {
    if (bytes - old > Sandbox::kMaxBytes - budget.bytes && budget.refusal.empty()) {
      budget.refusal = fmt::format("the script needs more than {} MB", Sandbox::kMaxBytes >> 20);
    }
    if (budget.charge(1 + (bytes - old) / kBytesPerStep)) return nullptr;
  }
  void* moved = std::realloc(header, kHeader + bytes);
  if (moved == nullptr) return nullptr;
  *static_cast<std::size_t*>(moved) = bytes;
  budget.bytes += bytes - old;
  return static_cast<char*>(moved) + kHeader;
}

ScriptBudget& budget_of(duk_context* js) {
  duk_memory_functions functions;
  duk_get_memory_functions(js, &functions);
  return *static_cast<ScriptBudget*>(functions.udata);
}

duk_ret_t refuse_script(duk_context* js, const std::string& cause) {
  budget_of(js).refusal = cause;
  return duk_generic_error(js, "refused");
}

// See kNoteBranch.
duk_ret_t note_branch(duk_context* js) {
  ScriptBudget& budget = budget_of(js);
  const std::uint32_t branch = duk_get_uint(js, 0);
  duk_dup(js, 1);
  if (duk_to_boolean(js, -1) != 0 && branch < budget.branch_count) {
    insert_sorted(budget.branches, branch);
  }
  duk_pop(js);
  return 1;
}

duk_ret_t refuse_chance(duk_context* js) {
  return refuse_script(js,
                       "Math.random and Date are not available, because a step must depend on the "
                       "state alone; model the choice as several transitions");
}

// Code that is made in this way does not show in the script's tokens; see hides_names().
duk_ret_t refuse_constructor(duk_context* js) {
  return refuse_script(js,
                       "the constructor of a function hides which variables the script uses; write "
                       "Function instead");
}

// ScriptSet has replaced each In() that stands in the code itself.
duk_ret_t refuse_hidden_in(duk_context* js) {
  return refuse_script(js,
                       "In() must stand in the script itself, with the name of a state in quotes");
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// False if all numbers in a text of JX are short and whole.
bool may_be_misread(std::string_view text) {
  constexpr std::size_t kMostDigits = 9;
  std::size_t digits = 0;
  return std::ranges::any_of(text, [&](char c) {
    if (digits > 0 && (c == '.' || c == 'e')) return true;
    digits = is_digit(c) ? digits + 1 : 0;
    return digits > kMostDigits;
  });
}

// The next number in a text of JX, which is cut off up to there. Strings and keys hold none.
double take_number(std::string_view& text) {
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      quoted = !quoted;
    } else if (!quoted && is_digit(text[at])) {
      const std::size_t start = at > 0 && text[at - 1] == '-' ? at - 1 : at;
      if (start > 0 && std::string_view("[,:").find(text[start - 1]) == text.npos) continue;
      double number = 0;
      const char* end = std::from_chars(text.data() + start, text.data() + text.size(), number).ptr;
      text.remove_prefix(end - text.data());
      return number;
    }
  }
  return 0;
}

// Gives what the sandbox needs. The built-in objects are frozen, or they could hide state.
constexpr const char* kSandboxSetUp = R"js((function (refuse, refuseConstructor) {
  var world = globalThis, tools = [Duktape.enc, Duktape.dec, Object.prototype, Array.prototype];
  world.throw$ = function (error) { throw error; };
  world.own$ = world.items$ = function (value) { return value; };
  Date = Math.random = refuse;
  Function.prototype.constructor = refuseConstructor;
  Object.defineProperty(refuse, 'now', {value: refuse});
  ['Duktape', 'performance', 'Proxy', 'Reflect', 'globalThis'].forEach(function (name) {
    delete world[name];
  });
  Object.getOwnPropertyNames(world).forEach(function (name) {
    Object.freeze(world[name]);
    if (typeof world[name] === 'function') Object.freeze(world[name].prototype);
  });
  return tools;
}))js";

}  // namespace

bool charge_instructions(void* budget) {
  constexpr std::size_t kBetweenInterrupts = 256 * 1024;
  return static_cast<ScriptBudget*>(budget)->charge(kBetweenInterrupts);
}

bool charge_native_step(void* budget) { return static_cast<ScriptBudget*>(budget)->charge(1); }

struct Sandbox::Engine {
  // What stays at the bottom of Duktape's stack.
  enum : duk_idx_t {
    kEncode,
    kDecode,
    kObjectPrototype,
    kArrayPrototype,
    kWorld,
    kCompiled,
    kKept
  };
  static constexpr int kMaxNesting = 100;

  Engine()
      : js(duk_create_heap(
            [](void* user, duk_size_t bytes) { return resize_block(user, nullptr, bytes); },
            resize_block, [](void* user, void* block) { resize_block(user, block, 0); }, &budget,
            nullptr)) {
    if (js == nullptr) throw std::bad_alloc();
    duk_push_c_function(js, note_branch, 2);
    duk_put_global_string(js, kNoteBranch);
    duk_eval_string(js, kSandboxSetUp);
    duk_push_c_function(js, refuse_chance, 0);
    duk_push_c_function(js, refuse_constructor, 0);
    duk_call(js, 2);
    duk_push_c_function(js, refuse_hidden_in, 0);
    duk_put_global_string(js, "In");
    for (duk_idx_t tool = kEncode; tool < kWorld; ++tool) duk_get_prop_index(js, 0, tool);
    duk_remove(js, 0);
    // Variables live in an object of their own, in front of the built-in names.
    duk_push_bare_object(js);
    duk_push_global_object(js);
    duk_set_prototype(js, kWorld);
    duk_dup_top(js);
    duk_set_global_object(js);
    duk_push_bare_object(js);
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { duk_destroy_heap(js); }

  // Gives the work a fresh budget, and turns what goes wrong in it into an InputError.
  template <class Work>
  void protect(const Location& where, Work work) {
    budget.steps = 0;
    const auto call = [](duk_context* /*js*/, void* pointer) -> duk_ret_t {
      (*static_cast<Work*>(pointer))();
      return 0;
    };
    const bool failed = duk_safe_call(js, call, &work, 0, 1) != DUK_EXEC_SUCCESS;
    std::string cause = std::exchange(budget.refusal, {});
    budget.steps = 0;
    if (failed && cause.empty()) cause = duk_safe_to_string(js, -1);
    duk_set_top(js, kKept);
    if (!cause.empty()) throw InputError(where, cause);
  }

  // Pushes the script's own code, or the declarations of its functions.
  void push_compiled(const Script& script, bool declarations) {
    const duk_uarridx_t index = 2 * script.id + (declarations ? 1 : 0);
    if (duk_get_prop_index(js, kCompiled, index) != 0) return;
    duk_pop(js);
    const std::string_view all = script.code;
    const std::string_view code =
        declarations ? all.substr(script.declarations) : all.substr(0, script.declarations);
    // The declarations of eval code can be deleted again, but in strict mode they would be local.
    const duk_uint_t flags = script.strict && !declarations ? DUK_COMPILE_STRICT : DUK_COMPILE_EVAL;
    duk_compile_lstring(js, flags, code.data(), code.size());
    duk_dup_top(js);
    duk_put_prop_index(js, kCompiled, index);
  }

  void bind(const std::string& name, std::string_view value) {
    if (value.empty()) return;
    push_value(value);
    duk_put_prop_string(js, kWorld, name.c_str());
  }

  // Here and in pop_text(), whole numbers and booleans take a short cut. Zero may have a sign.
  void push_value(std::string_view text) {
    int whole = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (error == std::errc() && end == text.data() + text.size() && text != "-0") {
      return duk_push_int(js, whole);
    }
    if (text == "true" || text == "false") return duk_push_boolean(js, text == "true" ? 1 : 0);
    duk_dup(js, kDecode);
    duk_push_literal(js, "jx");
    duk_push_lstring(js, text.data(), text.size());
    duk_call(js, 2);
    if (may_be_misread(text)) reread_numbers(text);
  }

  // Duktape misreads the last bit of some numbers, which would let a variable drift between steps.
  // The numbers in the top value come in the order of those in its text.
  void reread_numbers(std::string_view& text) {
    if (std::isfinite(duk_get_number(js, -1))) {
      duk_pop(js);
      return duk_push_number(js, take_number(text));
    }
    if (duk_is_object(js, -1) == 0) return;
    duk_require_stack(js, 4);
    duk_enum(js, -1, DUK_ENUM_OWN_PROPERTIES_ONLY);
    for (; duk_next(js, -1, 1) != 0; duk_put_prop(js, -4)) reread_numbers(text);
    duk_pop(js);
  }

  // Text keeps neither code nor the identity of objects, so the top value must have no need of
  // them.
  void require_plain_data(std::string_view owner, int depth) {
    const auto refuse = [&](const char* what) {
      refuse_script(js, fmt::format("'{}' {}", owner, what));
    };
    if (duk_is_function(js, -1) != 0) {
      refuse("holds a function; declare it at the top level of a script instead");
    }
    if (duk_is_object(js, -1) == 0) return;
    if (!objects.insert(duk_get_heapptr(js, -1)).second) {
      refuse("holds an object that is also held elsewhere; store a copy instead");
    }
    if (depth > kMaxNesting) refuse("is nested too deeply");
    duk_require_stack(js, 4);
    duk_get_prototype(js, -1);
    if (duk_samevalue(js, -1, kObjectPrototype) == 0 &&
        duk_samevalue(js, -1, kArrayPrototype) == 0) {
      refuse("holds an object that is neither a plain object nor an array");
    }
    duk_pop(js);
    duk_enum(js, -1, DUK_ENUM_OWN_PROPERTIES_ONLY);
    for (; duk_next(js, -1, 1) != 0; duk_pop_2(js)) require_plain_data(owner, depth + 1);
    duk_pop(js);
  }

  std::string pop_text(std::string_view owner) {
    const double number = duk_get_number(js, -1);
    const int whole = duk_get_int(js, -1);
    if (number == whole && (whole != 0 || !std::signbit(number))) {
      duk_pop(js);
      return std::to_string(whole);
    }
    if (duk_is_boolean(js, -1) != 0) {
      const bool truth = duk_get_boolean(js, -1) != 0;
      duk_pop(js);
      return truth ? "true" : "false";
    }
    require_plain_data(owner, 0);
    duk_dup(js, kEncode);
    duk_push_literal(js, "jx");
    duk_pull(js, -3);
    duk_call(js, 2);
    std::string text = duk_to_string(js, -1);
    duk_pop(js);
    return text;
  }

  void evaluate(const Script& script, Result& result) {
    if (script.declarations < script.code.size()) {
      push_compiled(script, true);
      duk_call(js, 0);
    }
    push_compiled(script, false);
    duk_dup(js, kWorld);
    if (duk_pcall_method(js, 0) != DUK_EXEC_SUCCESS) {
      result.error = std::string("the script fails: ") + duk_safe_to_string(js, -1);
    } else if (script.use == ScriptUse::condition) {
      result.value = duk_to_boolean(js, -1) != 0 ? "true" : "false";
    } else if (script.use == ScriptUse::name) {
      result.value = duk_to_string(js, -1);
    } else if (script.use == ScriptUse::payload) {
      result.value = pop_text("_event.data");
    }
    objects.clear();
  }

  void collect_variables(const Script& script, Result& result) {
    for (const Script::Variable& variable : script.variables) {
      const bool defined = duk_get_prop_string(js, kWorld, variable.spelling.c_str()) != 0;
      const char* absent = variable.spelling == script.declared ? "undefined" : "";
      result.variables.push_back(defined ? pop_text(variable.spelling) : absent);
      if (!defined) duk_pop(js);
    }
    objects.clear();
  }

  void clear_world(const Script& script, std::span<const Binding> bindings) {
    const auto remove = [&](const std::string& name) {
      if (script.strict && !script.inert) {
        duk_push_lstring(js, name.data(), name.size());
        duk_def_prop(js, kWorld, DUK_DEFPROP_SET_CONFIGURABLE | DUK_DEFPROP_FORCE);
      }
      duk_del_prop_string(js, kWorld, name.c_str());
    };
    for (const Binding& binding : bindings) remove(binding.name);
    for (const auto& [name, value] : script.constants) remove(name);
    std::ranges::for_each(script.functions, remove);
    std::ranges::for_each(script.temporaries, remove);
    if (script.inert) return;
    duk_enum(js, kWorld, DUK_ENUM_OWN_PROPERTIES_ONLY | DUK_ENUM_INCLUDE_NONENUMERABLE);
    if (duk_next(js, -1, 0) == 0) return;
    refuse_script(js, fmt::format("the script creates '{}', which no action plainly assigns to",
                                  duk_to_string(js, -1)));
  }

  ScriptBudget budget;
  duk_context* js;
  std::unordered_set<const void*> objects;
};

Sandbox::Sandbox(std::uint32_t branches) : engine_(std::make_unique<Engine>()) {
  engine_->budget.branch_count = branches;
}
Sandbox::~Sandbox() = default;

void Sandbox::compile(const Script& script) {
  engine_->protect(script.where, [&] {
    engine_->push_compiled(script, false);
    if (script.declarations < script.code.size()) engine_->push_compiled(script, true);
  });
}

Sandbox::Result Sandbox::run(const Script& script, std::span<const Binding> bindings) {
  Result result;
  engine_->protect(script.where, [&] {
    for (const auto& [name, value] : script.constants) engine_->bind(name, value);
    for (const Binding& binding : bindings) engine_->bind(binding.name, binding.value);
    engine_->evaluate(script, result);
    if (!script.inert) engine_->collect_variables(script, result);
    engine_->clear_world(script, bindings);
  });
  result.branches = std::exchange(engine_->budget.branches, {});
  return result;
}

}  // namespace trawl
