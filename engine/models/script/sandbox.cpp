#include "engine/models/script/sandbox.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include <fmt/core.h>

#include "engine/models/script/branches.hpp"
#include "engine/models/script/budget.hpp"
#include "engine/models/script/library.hpp"
#include "engine/models/script/value_text.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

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

// These two stand for a value that is no number by NaN. See kNoteLeft.
duk_ret_t note_left(duk_context* js) {
  budget_of(js).left_operands.push_back(duk_get_number(js, 0));
  return 1;
}

duk_ret_t note_right(duk_context* js) {
  ScriptBudget& budget = budget_of(js);
  if (budget.left_operands.empty()) return 1;
  const double left = budget.left_operands.back(), right = duk_get_number(js, 2);
  budget.left_operands.pop_back();
  const std::uint32_t site = duk_get_uint(js, 0), relation = duk_get_uint(js, 1);
  if (std::isfinite(left - right) && site < budget.comparison_count &&
      relation <= static_cast<int>(Relation::greater))
    note_comparison(site, static_cast<Relation>(relation), left, right, &budget.branches,
                    &budget.readings);
  return 1;
}

}  // namespace

struct Sandbox::Engine {
  Engine()
      : js(duk_create_heap(
            [](void* user, duk_size_t bytes) { return resize_block(user, nullptr, bytes); },
            resize_block, [](void* user, void* block) { resize_block(user, block, 0); }, &budget,
            nullptr)) {
    if (js == nullptr) throw std::bad_alloc();
    for (const auto& [owner, key] :
         {std::pair("Duktape", "enc"), std::pair("Duktape", "dec"),
          std::pair("Object", "prototype"), std::pair("Array", "prototype")}) {
      duk_get_global_string(js, owner);
      duk_get_prop_string(js, -1, key);
      duk_remove(js, -2);
    }
    duk_push_c_function(js, note_branch, 2);
    duk_put_global_string(js, kNoteBranch);
    duk_push_c_function(js, note_left, 1);
    duk_put_global_string(js, kNoteLeft);
    duk_push_c_function(js, note_right, 3);
    duk_put_global_string(js, kNoteRight);
    install_library(js);
    // Variables live in an object of their own, in front of the built-in names.
    duk_push_bare_object(js);
    duk_push_global_object(js);
    duk_set_prototype(js, kWorldSlot);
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
    duk_set_top(js, kKeptSlots);
    if (!cause.empty()) throw InputError(where, cause);
  }

  // Pushes the script's own code, or the declarations of its functions.
  void push_compiled(const Script& script, bool declarations) {
    const duk_uarridx_t index = 2 * script.id + (declarations ? 1 : 0);
    if (duk_get_prop_index(js, kCompiledSlot, index) != 0) return;
    duk_pop(js);
    const std::string_view all = script.code;
    const std::string_view code =
        declarations ? all.substr(script.declarations) : all.substr(0, script.declarations);
    // The declarations of eval code can be deleted again, but in strict mode they would be local.
    const duk_uint_t flags = script.strict && !declarations ? DUK_COMPILE_STRICT : DUK_COMPILE_EVAL;
    duk_compile_lstring(js, flags, code.data(), code.size());
    duk_dup_top(js);
    duk_put_prop_index(js, kCompiledSlot, index);
  }

  // A value's text may name the functions, the constants and the bindings before it.
  void fill_world(const Script& script, std::span<const Binding> bindings) {
    if (script.declarations < script.code.size()) {
      push_compiled(script, true);
      duk_call(js, 0);
    }
    for (const auto& [name, value] : script.constants) bind_value(js, name, value);
    holds_frozen = false;
    for (const Binding& binding : bindings) {
      if (!binding.value.empty()) holds_frozen |= bind_value(js, binding.name, binding.value);
    }
    for (const std::string& name : script.hosts) install_host_name(js, name);
    for (const std::string& name : script.compared_with_event) identify_with_event(script, name);
  }

  std::string copy_of(const Script& script, const std::string& name) {
    duk_get_prop_string(js, kWorldSlot, name.c_str());
    return ValueWriter(js, script).copy(name);
  }

  // A variable keeps only a copy of what it takes from the event. One that equals the whole event
  // has taken this very event, as ScriptRunner::begin_event() makes sure.
  void identify_with_event(const Script& script, const std::string& name) {
    duk_get_prop_string(js, kWorldSlot, name.c_str());
    if (duk_is_object(js, -1) == 0) return duk_pop(js);
    if (!script.compares_whole_event) {
      refuse_script(js, fmt::format("trawl cannot tell whether '{}' is the same object as a part "
                                    "of _event; compare their fields instead",
                                    name));
    }
    if (copy_of(script, name) != copy_of(script, "_event")) return duk_pop(js);
    duk_put_prop_literal(js, kWorldSlot, "_event");
  }

  // The translation stops an assignment to a read-only name, but other ways lead to its objects.
  std::string read_only_text(const Script& script) {
    std::string text;
    if (!script.changes_objects) return text;
    for (const auto& [name, value] : script.constants) text += copy_of(script, name) + ';';
    return text;
  }

  void evaluate(const Script& script, Result& result) {
    const std::string read_only = read_only_text(script);
    push_compiled(script, false);
    duk_dup(js, kWorldSlot);
    const bool failed = duk_pcall_method(js, 0) != DUK_EXEC_SUCCESS;
    if (failed) {
      result.error = std::string("the script fails: ") + duk_safe_to_string(js, -1);
    } else if (script.use == ScriptUse::condition) {
      result.value = duk_to_boolean(js, -1) != 0 ? "true" : "false";
    } else if (script.use == ScriptUse::name) {
      result.value = duk_to_string(js, -1);
    } else if (script.use == ScriptUse::payload) {
      result.value = ValueWriter(js, script).copy("_event.data");
    }
    if (script.changes_objects && read_only_text(script) != read_only) {
      refuse_script(js,
                    "the script changes an object of a system variable such as _event; change a "
                    "copy instead");
    }
  }

  void collect_variables(const Script& script, Result& result) {
    ValueWriter writer(js, script, holds_frozen);
    for (const auto& [name, value] : script.constants) {
      if (!script.sharing.contains(name)) continue;
      duk_get_prop_string(js, kWorldSlot, name.c_str());
      writer.variable(name);
    }
    result.variables.reserve(script.variables.size());
    for (const Script::Variable& variable : script.variables) {
      const std::string& name = variable.spelling;
      if (duk_get_prop_lstring(js, kWorldSlot, name.data(), name.size()) != 0) {
        result.variables.push_back(writer.variable(name));
      } else {
        result.variables.emplace_back(name == script.declared ? "undefined" : "");
        duk_pop(js);
      }
    }
  }

  void clear_world(const Script& script, std::span<const Binding> bindings) {
    const auto remove = [&](const std::string& name) {
      if (script.strict && script.has_var) {
        duk_push_lstring(js, name.data(), name.size());
        duk_def_prop(js, kWorldSlot, DUK_DEFPROP_SET_CONFIGURABLE | DUK_DEFPROP_FORCE);
      }
      duk_del_prop_lstring(js, kWorldSlot, name.data(), name.size());
    };
    for (const Binding& binding : bindings) remove(binding.name);
    for (const auto& [name, value] : script.constants) remove(name);
    for (const auto* names : {&script.functions, &script.temporaries, &script.hosts}) {
      std::ranges::for_each(*names, remove);
    }
    if (script.inert) return;
    duk_enum(js, kWorldSlot, DUK_ENUM_OWN_PROPERTIES_ONLY | DUK_ENUM_INCLUDE_NONENUMERABLE);
    if (duk_next(js, -1, 0) == 0) return;
    refuse_script(js, fmt::format("the script creates '{}', which no action plainly assigns to",
                                  duk_to_string(js, -1)));
  }

  ScriptBudget budget;
  duk_context* js;
  bool holds_frozen = false;
};

Sandbox::Sandbox(std::uint32_t branches, std::uint32_t comparisons)
    : engine_(std::make_unique<Engine>()) {
  engine_->budget.branch_count = branches;
  engine_->budget.comparison_count = comparisons;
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
    engine_->fill_world(script, bindings);
    engine_->evaluate(script, result);
    if (!script.inert) engine_->collect_variables(script, result);
    engine_->clear_world(script, bindings);
  });
  result.branches = std::exchange(engine_->budget.branches, {});
  result.readings = std::exchange(engine_->budget.readings, {});
  engine_->budget.left_operands.clear();
  return result;
}

}  // namespace trawl
