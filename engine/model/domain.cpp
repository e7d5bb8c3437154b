#include "engine/model/domain.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace trawl {

std::string datum_text(const Datum& value) {
  return value.dump(-1, ' ', false, Datum::error_handler_t::replace);
}

Datum Domain::simplest() const { return nth(0); }

Datum Domain::nth(std::int64_t number) const {
  const double from_zero = std::min(std::clamp(0.0, low, high) + static_cast<double>(number), high);
  Datum value = kind == Kind::record ? Datum::object() : Datum::array();
  switch (kind) {
    case Kind::integer:
      return static_cast<std::int64_t>(from_zero);
    case Kind::real:
      return from_zero;
    case Kind::text: {
      const char least = std::clamp('a', first, last), most = std::clamp('z', first, last);
      std::string text;
      for (; number > 0; number = (number - 1) / (most - least + 1)) {
        text += static_cast<char>(least + (number - 1) % (most - least + 1));
        if (static_cast<double>(text.size()) >= high) break;
      }
      text.resize(std::max(text.size(), static_cast<std::size_t>(low)), least);
      return text;
    }
    case Kind::list:
      while (static_cast<double>(value.size()) < std::max(low, number > 0 ? 1.0 : 0))
        value.push_back(parts[0].nth(number));
      return value;
    case Kind::tuple:
      for (const Domain& one : parts) value.push_back(one.nth(number));
      return value;
    case Kind::record:
      for (const Domain& one : parts) value[one.name] = one.nth(number);
      return value;
    default:
      if (number < std::ssize(values) || parts.empty()) return values[number % values.size()];
      return Datum::object({{parts[0].name, parts[0].nth(number)}});
  }
}

const Domain* Domain::part(const std::string& wanted) const {
  const auto found = std::ranges::find(parts, wanted, &Domain::name);
  return found == parts.end() ? nullptr : &*found;
}

bool Domain::contains(const Datum& value) const {
  const auto is_within = [&](auto number) {
    return static_cast<double>(number) >= low && static_cast<double>(number) <= high;
  };
  const auto has_members = [&] {
    for (auto member = value.begin(); member != value.end(); ++member) {
      const Domain* own = part(member.key());
      if (own == nullptr || !own->contains(*member)) return false;
    }
    return true;
  };
  switch (kind) {
    case Kind::integer:
    case Kind::real:
      return value.is_number() && is_within(value.get<double>()) &&
             (kind == Kind::real || value.get<double>() == std::floor(value.get<double>()));
    case Kind::text:
      return value.is_string() && is_within(value.get_ref<const std::string&>().size());
    case Kind::list:
      return value.is_array() && is_within(value.size()) &&
             std::all_of(value.begin(), value.end(),
                         [&](auto& item) { return parts[0].contains(item); });
    case Kind::tuple:
      return value.is_array() && std::equal(parts.begin(), parts.end(), value.begin(), value.end(),
                                            std::mem_fn(&Domain::contains));
    case Kind::record:
      return value.is_object() && value.size() == parts.size() && has_members();
    default:
      return std::find(values.begin(), values.end(), value) != values.end() ||
             (kind == Kind::variant && value.is_object() && value.size() == 1 && has_members());
  }
}

bool Domain::list(std::size_t most, std::vector<Datum>& out) const {
  if (kind == Kind::real || kind == Kind::text || kind == Kind::list) return false;
  if (kind == Kind::integer) {
    if (high - low >= static_cast<double>(most)) return false;
    for (auto number = static_cast<std::int64_t>(low); static_cast<double>(number) <= high;
         ++number)
      out.emplace_back(number);
    return true;
  }
  const bool multiplies = kind == Kind::tuple || kind == Kind::record;
  std::vector<Datum> all = values;
  if (multiplies) all.push_back(kind == Kind::tuple ? Datum::array() : Datum::object());
  for (const Domain& one : parts) {
    std::vector<Datum> own;
    if (!one.list(most, own) || (multiplies && own.size() * all.size() > most)) return false;
    const std::vector<Datum> before = multiplies ? std::exchange(all, {}) : std::vector<Datum>(1);
    for (const Datum& start : before) {
      for (const Datum& value : own) {
        Datum& longer = all.emplace_back(start);
        (kind == Kind::tuple ? longer[longer.size()] : longer[one.name]) = value;
      }
    }
  }
  out.insert(out.end(), all.begin(), all.end());
  return all.size() <= most;
}

std::vector<Datum> with_listed(const std::vector<Datum>& objects, const Domain& domain) {
  std::vector<Datum> values, longer;
  if (!domain.list(std::max(Domain::kMostListed, domain.values.size()), values)) {
    values.assign(1, domain.simplest());
    for (const double end : {domain.low, domain.high}) {
      if (!domain.is_bounded || domain.kind > Domain::Kind::real || values[0] == end) continue;
      values.push_back(domain.kind == Domain::Kind::real ? Datum(end)
                                                         : Datum(static_cast<std::int64_t>(end)));
    }
  }
  for (const Datum& object : objects) {
    for (const Datum& value : values) longer.emplace_back(object)[domain.name] = value;
  }
  return longer;
}

std::vector<Datum> members_of(const std::vector<Datum>& objects, const std::string& key) {
  std::vector<Datum> members;
  for (const Datum& one : objects) {
    if (one.contains(key) && std::find(members.begin(), members.end(), one[key]) == members.end())
      members.push_back(one[key]);
  }
  return members;
}

Domain domain_like(const std::vector<Datum>& examples) {
  constexpr double kLargest = 1e9, kLongest = 10'000;
  Domain numbers{Domain::Kind::integer}, texts{Domain::Kind::text, 0, kLongest}, record;
  for (const Datum& one : examples) {
    if (one.is_string()) texts.values.push_back(one);
    if (one.is_number_float()) numbers.kind = Domain::Kind::real;
    if (one.is_number())
      numbers.high =
          std::clamp(2 * std::abs(one.get<double>()), std::max(kLargest, numbers.high), 0x1p53);
    for (auto member = one.begin(); one.is_object() && member != one.end(); ++member) {
      if (record.part(member.key()) == nullptr)
        record.parts.emplace_back(domain_like(members_of(examples, member.key()))).name =
            member.key();
    }
  }
  numbers.low = -numbers.high;
  numbers.is_bounded = texts.is_bounded = false;
  if (!record.parts.empty()) return record;
  if (numbers.high > 0) return numbers;
  return texts.values.empty() ? Domain{Domain::Kind::choice, 0, 0, examples} : texts;
}

}  // namespace trawl
