#include "tools/stepping/dialogue.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/testing/conformance/input_names.hpp"
#include "engine/testing/conformance/refusal_cause.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/trace_text.hpp"
#include "formats/logic/transition_patterns.hpp"
#include "tools/stepping/listing.hpp"
#include "tools/traces.hpp"

namespace trawl::stepping {
namespace {

constexpr const char* kStepHelp =
    "NUMBER or NAME  take that step; put a name in quotes if it is also a number or a word below\n"
    "back [N]        take back one step, or N\n"
    "restart         go back to the initial state\n"
    "why NAME        say why that transition or input is not enabled\n"
    "list [TEXT]     list all enabled steps, or those that have the text\n"
    "state           show the whole state\n"
    "path            show the steps so far\n"
    "save FILE       write them as a test\n"
    "q               end";

}  // namespace

void Dialogue::follow(const std::vector<std::uint32_t>& choices) {
  for (const std::uint32_t choice : choices) path_.take(path_.enabled().at(choice));
  if (!choices.empty() && !session_.options().json) show_path();
}

void Dialogue::show_position() {
  constexpr std::size_t kMostListed = 30;
  session_.print(position_json(),
                 session_.options().json
                     ? ""
                     : position_text(path_, view_) + enabled_text(path_, view_, kMostListed));
}

void Dialogue::obey(std::string_view line) {
  std::string_view rest = line;
  const std::string word = lower_case(take_word(rest));
  if (const auto number = number_of<std::size_t>(line);
      number && *number - 1 < path_.enabled().size())
    return take(path_.enabled()[*number - 1]);
  if (std::ranges::count(inputs(), line) > 0) return take_named(line);
  if (word == "back") return go_back(rest.empty() ? 1 : number_of<std::size_t>(rest));
  if (word == "restart") return go_back(path_.length());
  if (word == "why") return explain(unquoted(rest));
  if (word == "save") return save(std::string(unquoted(rest)));
  if (word == "path") return show_path();
  if (word == "state") return say("state", path_.model()->state_name(path_.state()));
  if (word == "help" || word == "?") return say("help", kStepHelp);
  if (word != "list") return take_named(unquoted(line));
  session_.print(position_json(), enabled_text(path_, view_, SIZE_MAX, rest));
}

void Dialogue::save(const std::string& file) {
  if (file.empty()) throw InputError("say where, as in 'save test.jsonl'");
  if (path_.length() == 0) throw InputError("no step has been taken, so there is no test");
  const auto writer = open_suite(file, origin_of(loaded_, marking_, session_));
  path_.send("t1", marking_.roles, *writer);
  writer->commit();
  session_.tell(fmt::format("wrote the test to {}", file));
  if (!session_.options().load.for_tests &&
      (session_.options().load.interface || extension_of(session_.options().model) == ".cnet"))
    session_.tell("it has the model's own steps, which are no commands of an interface");
}

Json Dialogue::position_json() const {
  return session_.options().json ? stepping::position_json(path_) : Json();
}

void Dialogue::say(const char* key, const std::string& text) {
  session_.print({{key, text}}, text);
}

std::vector<std::string> Dialogue::inputs() const {
  std::vector<std::string> all;
  all.reserve(path_.enabled().size());
  for (const ChosenPath::Move& move : path_.enabled()) all.push_back(move.step.input);
  return all;
}

void Dialogue::take(const ChosenPath::Move& move) {
  path_.take(move);
  show_position();
}

void Dialogue::take_named(std::string_view name) {
  const std::vector<std::string> possible = inputs();
  std::vector<std::size_t> meant = steps_meant_by(name, possible);
  if (meant.size() == 1) return take(path_.enabled()[meant[0]]);
  if (!meant.empty()) {
    for (std::size_t& number : meant) ++number;
    throw InputError(fmt::format("'{}' can mean the steps {:.200}; give the number", name,
                                 fmt::to_string(fmt::join(meant, ", "))));
  }
  if (const auto others = path_.unlisted(name); !others.empty()) {
    if (others.size() > 1)
      session_.tell(fmt::format("it has {} outcomes; this is the first", others.size()));
    return take(others[0]);
  }
  if (number_of<std::size_t>(name)) throw InputError(fmt::format("there is no step {}", name));
  throw InputError(cause_for(name) + "; 'help' lists what else you can type");
}

void Dialogue::go_back(std::optional<std::size_t> steps) {
  if (!steps) throw InputError("'back' takes a number of steps");
  path_.go_back(*steps);
  show_position();
}

std::string Dialogue::cause_for(std::string_view input) const {
  const std::string cause = refusal_cause(path_.model(), path_.state(), input, inputs());
  return fmt::format("'{}' is not enabled{}{}", input, cause.empty() ? "" : ": ", cause);
}

// A name stands for the transitions that it matches, and else for those that mention it, as a
// machine's transitions do their inputs.
std::vector<std::uint32_t> Dialogue::transitions_called(const std::string& name) const try {
  return transitions_matching(view_.outline(), name);
} catch (const InputError&) {
  std::vector<std::uint32_t> found;
  const std::vector<Transition>& all = view_.outline().transitions;
  for (std::uint32_t id = 0; id < all.size() && !view_.outline().has_places(); ++id) {
    const auto has = [&](const char* end) {
      return all[id].name.find(" -" + name + end) != std::string::npos;
    };
    if (has("->") || has("/")) found.push_back(id);
  }
  return found;
}

std::string Dialogue::cause_for(std::uint32_t transition) const {
  const std::vector<ChosenPath::Move>& moves = path_.enabled();
  const auto firing = std::ranges::find_if(moves, [&](const ChosenPath::Move& move) {
    return std::ranges::count(move.step.transitions, transition) > 0;
  });
  const std::string_view name = view_.transition_name(view_.outline().transitions[transition].name);
  if (firing != moves.end())
    return fmt::format("'{}' fires in step {}", name, firing - moves.begin() + 1);
  const std::string cause = path_.model()->why_disabled(path_.state(), transition);
  return fmt::format("'{}' is not enabled: {}", name,
                     !cause.empty() ? cause
                     : path_.cut() > 0
                         ? "the restriction leaves it out, or another step comes first"
                         : "another step comes first");
}

void Dialogue::explain(std::string_view name) {
  constexpr std::size_t kMostCauses = 20;
  if (name.empty()) throw InputError("say which, as in 'why Send'");
  const std::vector<std::uint32_t> named = transitions_called(std::string(name));
  if (named.empty()) {
    const bool is_enabled =
        !steps_meant_by(name, inputs()).empty() || !path_.unlisted(name).empty();
    return say("why", is_enabled ? fmt::format("'{}' is enabled", name) : cause_for(name));
  }
  std::string text;
  for (std::size_t at = 0; at < std::min(named.size(), kMostCauses); ++at)
    text += (at == 0 ? "" : "\n") + cause_for(named[at]);
  if (named.size() > kMostCauses) text += fmt::format("\nand {} more", named.size() - kMostCauses);
  say("why", text);
}

void Dialogue::show_path() {
  const Trace trace = path_.trace();
  Json json;
  add_trace(trace, view_, json);
  json.erase("shortest");
  session_.print(json, trace_text(trace, view_));
}

}  // namespace trawl::stepping
