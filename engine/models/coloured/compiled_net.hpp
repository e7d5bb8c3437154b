#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/models/coloured/binding_plan.hpp"
#include "engine/models/coloured/net.hpp"
#include "engine/models/coloured/settings.hpp"
#include "engine/models/ml/program.hpp"
#include "engine/models/ml/vm/heap.hpp"

namespace trawl::coloured {

struct CompiledPlace {
  const ml::ColourSet* colours = nullptr;
  bool timed = false;  // its tokens have stamps in this run
  ml::Inscription initial;
};

struct CompiledTransition {
  static constexpr std::int64_t kNormalPriority = 1000;

  std::vector<ArcTerm> inputs, outputs;
  std::vector<std::uint32_t> inhibitors, timed_inhibitors;  // places without stamps, and with them
  std::vector<std::uint32_t> resets;
  std::vector<std::uint32_t> required;  // places that must not be empty
  std::vector<std::uint32_t> reads, writes;
  ml::Guard guard;
  std::optional<ml::CodeSegment> code;
  std::optional<ml::Expression> delay;
  std::int64_t priority = kNormalPriority;  // lower is more urgent
  std::vector<ml::VariableId> variables;    // by name; not the outputs of the code segment
  BindingPlan plan;
  ml::Effects enabling_effects = 0;  // of the guard and the input arcs

  // The stored references that it may touch and those that it may assign, by number and sorted.
  std::vector<std::uint32_t> touched, assigned;
  bool enabling_touches = false;
  // By output, and last for the delay: the references that it may assign, because none of the
  // others touches them. Empty if it touches none.
  std::vector<std::vector<std::uint32_t>> own_references;
  std::vector<ml::Expression> ignored_delays;
  // The values that its open variables take in turn. Each entry follows `variables`, and has no
  // value for the others.
  std::vector<std::vector<ml::Value>> samples;
};

// A net with its inscriptions compiled. Places and transitions keep their numbers.
struct CompiledNet {
  CompiledNet(Net description, Settings chosen);

  // Adds a transition that is in no priority class, and so fires only where it is asked for by its
  // number. Throws InputError, and then leaves the net as it was.
  std::uint32_t add_spare(Net::Transition transition);

  // The references are the parts that follow the places.
  std::uint32_t part_of(std::uint32_t reference) const { return places.size() + reference; }
  std::uint32_t end_of_references() const { return part_of(references.list.size()); }
  bool has_open_variables() const;
  const ml::ReferenceUse& use_of(const ml::Expression& expression) const;

  Net source;
  Settings settings;
  ml::Program program;
  std::shared_ptr<ml::Heap> sampled_values = std::make_shared<ml::Heap>(SIZE_MAX, /*shared=*/true);
  std::vector<CompiledPlace> places;
  std::vector<CompiledTransition> transitions;
  // The transitions of each priority, most urgent first.
  std::vector<std::vector<std::uint32_t>> priority_classes;
  TimeMode time = TimeMode::ignore;  // also for a net that has no timed place
  ml::Effects effects = 0;           // of all transitions
  // The first inscription that uses a value which a declaration drew at random.
  std::optional<Location> uses_drawn_value;
  ml::StoredReferences references;
  std::map<std::int64_t, ml::ReferenceUse> reference_uses;  // by the bits of a function
};

// Runs the net's declarations in a new program.
ml::Program declare(const Net& net, const Settings& settings);

// For another copy of `net.source`, which has the user's markings already and gave its warnings.
Settings settings_to_rebuild(const CompiledNet& net);
// Follows the arcs from the places that have an initial marking, and ignores all colours.
CutOff cut_off_in(const CompiledNet& net);

// The places that have this name or alias.
std::vector<std::uint32_t> places_called(const Net& net, std::string_view name);

}  // namespace trawl::coloured
