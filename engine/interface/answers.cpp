#include "engine/interface/answers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace trawl {
namespace {

std::string shown(const Datum* value) {
  constexpr std::size_t kLongest = 300;
  if (value == nullptr) return "none";
  const std::string text = datum_text(*value);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

// A system need not round as the model does.
bool is_same_scalar(const Datum& modelled, const Datum& given) {
  if (modelled.is_number_float() && given.is_number()) {
    const auto number = modelled.get<double>();
    return std::abs(number - given.get<double>()) <= 1e-9 * std::abs(number);
  }
  return modelled == given;
}

std::optional<Mismatch> difference_in(const Datum& modelled, const Datum* given) {
  const auto within = [](std::optional<Mismatch> inner, const std::string& step) {
    if (inner) inner->field.insert(0, step);
    return inner;
  };
  if (given != nullptr && modelled.is_object() && given->is_object()) {
    for (auto member = modelled.begin(); member != modelled.end(); ++member) {
      const auto other = given->find(member.key());
      auto inner = difference_in(*member, other == given->end() ? nullptr : &*other);
      if (inner) return within(std::move(inner), '.' + member.key());
    }
    return std::nullopt;
  }
  if (given != nullptr && modelled.is_array() && given->is_array() &&
      modelled.size() == given->size()) {
    for (std::size_t at = 0; at < modelled.size(); ++at) {
      if (auto inner = difference_in(modelled[at], &(*given)[at]))
        return within(std::move(inner), fmt::format("[{}]", at));
    }
    return std::nullopt;
  }
  if (given != nullptr ? is_same_scalar(modelled, *given) : modelled.is_null()) return std::nullopt;
  return Mismatch{"", shown(given), shown(&modelled)};
}

}  // namespace

std::string answer_text(const Datum& answer) { return answer.empty() ? "" : datum_text(answer); }

Datum answer_in(std::string_view text) {
  if (text.empty()) return Datum::object();
  Datum answer = Datum::parse(text, nullptr, false);
  return answer.is_object() ? std::move(answer) : Datum(Datum::value_t::discarded);
}

const Datum& events_of(const Datum& answer) {
  static const Datum kNone = Datum::array();
  const auto events = answer.find("events");
  return events == answer.end() ? kNone : *events;
}

bool explains(const Datum& modelled, const Datum& given) {
  return !difference_in(modelled, &given);
}

std::string first_other_event(const Datum& modelled, const Datum& given) {
  const Datum &own = events_of(modelled), &other = events_of(given);
  const auto [one, two] =
      std::mismatch(own.begin(), own.end(), other.begin(), other.end(), explains);
  const Datum* event = own.size() >= other.size() && one != own.end() ? &*one
                       : two != other.end()                           ? &*two
                                                                      : nullptr;
  return event != nullptr && event->contains("event") ? datum_text((*event)["event"]) : "";
}

std::optional<Mismatch> difference(const Datum& modelled, const Datum& given) {
  for (const std::string key : {"output", "events", "state"}) {
    const auto own = modelled.find(key), other = given.find(key);
    std::optional<Mismatch> found;
    if (key == "state" && given.contains(kPartialAnswer) && own != modelled.end() &&
        other != given.end() && other->is_object()) {
      Datum whole = *own;
      whole.update(*other);
      found = difference_in(*own, &whole);
    } else if (key == "events") {
      found = difference_in(events_of(modelled), &events_of(given));
    } else if (own != modelled.end() && (other != given.end() || !given.contains(kPartialAnswer))) {
      found = difference_in(*own, other == given.end() ? nullptr : &*other);
    }
    if (!found) continue;
    found->field.insert(0, key);
    return found;
  }
  return std::nullopt;
}

}  // namespace trawl
