#include "engine/diff/wording.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fnmatch.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/interfaced_model.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/named_input.hpp"
#include "engine/model/short_names.hpp"

namespace trawl::diff {
namespace {

// Empty if the model does not say.
std::vector<std::string> names_of_inputs(const ModelPtr& model) {
  const Outline& outline = model->outline();
  std::vector<std::string> names = outline.inputs;
  for (const Transition& transition : outline.transitions) {
    if (outline.inputs_name_transitions()) names.push_back(transition.name);
  }
  const ModelPtr whole = uncut(model);
  if (!interface_of(*whole)) return names;
  const std::unique_ptr<Responder> responder = responder_for(whole, {});
  for (const Operation& operation : responder->operations()) names.push_back(operation.name);
  return names;
}

// Each name with the shortest form that no other shares, or else with itself.
template <class Items>
auto short_forms(const Items& items, bool shortens) {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& item : items) {
    if (const auto forms = short_names_of(item.name))
      ++counts[forms->own], ++counts[forms->without_instance];
  }
  std::map<std::string, std::string, std::less<>> shorter;
  for (const auto& item : items) {
    const auto forms = shortens ? short_names_of(item.name) : std::nullopt;
    shorter[item.name] = forms && counts[forms->own] == 1                ? forms->own
                         : forms && counts[forms->without_instance] == 1 ? forms->without_instance
                                                                         : item.name;
  }
  return shorter;
}

// An answer that has just a reply, or just events, as a machine or a chart would give it.
std::string plain_answer(std::string_view text) {
  const auto plain = [](const Datum& value) {
    return value.is_string() ? value.get<std::string>() : datum_text(value);
  };
  const Datum answer = answer_in(text);
  if (!answer.is_object() || answer.size() != 1) return std::string(text);
  if (answer.contains("output")) return plain(answer["output"]);
  const auto is_event = [](const Datum& one) { return one.contains("event"); };
  if (!answer.contains("events") || !std::ranges::all_of(answer["events"], is_event))
    return std::string(text);
  std::vector<std::string> events;
  for (const Datum& event : events_of(answer))
    events.push_back(plain(event["event"]) +
                     (event.contains("data") ? ' ' + plain(event["data"]) : ""));
  return fmt::to_string(fmt::join(events, ", "));
}

}  // namespace

Wording::Wording(const Compared& own, const Compared& other, const DiffOptions& options)
    : options_(options), is_marked_(own.roles.marked()) {
  const Outline &outline = own.model->outline(), &others = other.model->outline();
  has_tokens_ = outline.outputs_are_tokens() && !is_marked_;
  compares_tokens_ = others.outputs_are_tokens() && !other.roles.marked();
  unwraps_answers_ = !has_tokens_ && outline.is_interfaced != others.is_interfaced;
  has_data_ =
      outline.inputs_name_transitions() || outline.inputs_carry_data || outline.is_interfaced;
  if (outline.has_places()) {
    std::set<std::string> known;
    for (const std::string& input : names_of_inputs(other.model)) known.emplace(name_in(input));
    const auto is_known = [&](const Transition& one) { return known.contains(one.name); };
    const bool shortens = std::ranges::none_of(outline.transitions, is_known);
    transitions_ = short_forms(outline.transitions, shortens);
    places_ = short_forms(outline.parts, shortens);
  }
  for (const std::string& name :
       options.common_inputs ? names_of_inputs(own.model) : std::vector<std::string>())
    inputs_.insert(input(has_data_ ? name_in(name) : name));
}

std::string Wording::input(std::string_view text) const {
  const std::string_view name = name_in(text);
  const auto found = transitions_.find(name);
  return found != transitions_.end() ? found->second + std::string(text.substr(name.size()))
                                     : std::string(text);
}

bool Wording::may_take(std::string_view input) const {
  return inputs_.empty() || inputs_.contains(has_data_ ? name_in(input) : input);
}

// The order of a file's places does not count.
std::string Wording::tokens(std::string_view text) const {
  std::vector<std::string> items;
  for (const std::string_view item : outer_pieces_of(text)) {
    const std::string_view place = item.substr(0, item.find('='));
    const auto found = places_.find(place);
    items.emplace_back(found != places_.end() ? found->second : place) += item.substr(place.size());
  }
  std::ranges::sort(items);
  return fmt::to_string(fmt::join(items, ", "));
}

std::string Wording::output(std::string_view text, std::set<std::string>& used) const {
  std::string said = is_marked_         ? input(text)
                     : unwraps_answers_ ? plain_answer(text)
                     : !has_tokens_     ? std::string(text)
                     : compares_tokens_ ? tokens(text)
                                        : "";
  for (const auto& [pattern, name] : options_.renamed) {
    if (pattern != said && (pattern.find('*') == pattern.npos ||
                            fnmatch(pattern.c_str(), said.c_str(), FNM_NOESCAPE) != 0))
      continue;
    used.insert(pattern);
    return name;
  }
  return said;
}

}  // namespace trawl::diff
