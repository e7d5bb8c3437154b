#include "engine/interface/value_draws.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace trawl {
namespace {

// A full list loses a random one of its later half, so that the first ones stay.
template <class Item>
void keep_among(std::vector<Item>& kept, const Item& item, std::size_t most, Random& random) {
  if (std::find(kept.begin(), kept.end(), item) != kept.end()) return;
  if (kept.size() < most) return kept.push_back(item);
  kept[most / 2 + random.below(most - most / 2)] = item;
}

}  // namespace

void ValueDraws::learn(double number) {
  constexpr std::size_t kMostNumbers = 48;
  keep_among(numbers_, number, kMostNumbers, random_);
}

// By custom the limit stands on the right.
void ValueDraws::learn(const CodeReadings& readings) {
  for (const CodeReading& one : readings) {
    if (one.kind == CodeReading::Kind::comparison) learn(one.right);
  }
}

void ValueDraws::remember(const Datum& value) {
  constexpr std::size_t kMostTold = 16;
  if (!value.is_structured()) return keep_among(told_, value, kMostTold, random_);
  for (const Datum& part : value) remember(part);
}

void ValueDraws::begin_test() {
  used_.clear();
  told_.clear();
}

std::optional<double> ValueDraws::known_number() {
  if (numbers_.empty()) return std::nullopt;
  const double number = numbers_[random_.below(numbers_.size())];
  return number + static_cast<double>(random_.below(3)) - 1;
}

// Without bounds it keeps to `usual`, since the model's own arithmetic may overflow.
double ValueDraws::number(const Domain& domain, double usual) {
  const double base = std::clamp(0.0, domain.low, domain.high);
  const double low = domain.is_bounded ? domain.low : std::max(domain.low, base - usual);
  const double high = domain.is_bounded ? domain.high : std::min(domain.high, base + usual);
  const double kind = random_.fraction(), share = random_.fraction();
  double drawn = low + share * (high - low + (domain.kind == Domain::Kind::real ? 0 : 1));
  if (kind < 0.1 && domain.is_bounded) {
    drawn = std::array{low, low + 1, high - 1, high}[random_.below(4)];
  } else if (kind < 0.3) {
    const double known = known_number().value_or(base);
    if (known >= domain.low && known <= domain.high) return known;
  } else if (kind < 0.8) {
    // Each order of magnitude is as likely.
    const bool is_negative = low < base && (high == base || chance(0.2));
    drawn = base + (is_negative ? -1 : 1) *
                       (std::pow(2 + (is_negative ? base - low : high - base), share) - 1);
  }
  return std::clamp(
      domain.kind == Domain::Kind::real ? std::round(drawn * 1000) / 1000 : std::floor(drawn), low,
      high);
}

Datum ValueDraws::fresh(const Domain& domain) {
  using Kind = Domain::Kind;
  constexpr double kUsualNumber = 10'000, kUsualLength = 8;
  const auto length = [&] { return static_cast<std::size_t>(number(domain, kUsualLength)); };
  Datum made = domain.kind == Kind::record ? Datum::object() : Datum::array();
  switch (domain.kind) {
    case Kind::integer:
      return static_cast<std::int64_t>(number(domain, kUsualNumber));
    case Kind::real:
      return number(domain, kUsualNumber);
    case Kind::text: {
      if (!domain.values.empty() && chance(0.3)) {
        const Datum& word = domain.values[random_.below(domain.values.size())];
        if (domain.contains(word)) return word;
      }
      const bool is_plain = chance(0.8);
      const char first = is_plain ? std::clamp('a', domain.first, domain.last) : domain.first;
      const char last = is_plain ? std::clamp('z', first, domain.last) : domain.last;
      std::string text(length(), first);
      for (char& letter : text) letter = static_cast<char>(first + random_.below(last - first + 1));
      return text;
    }
    case Kind::list:
      for (std::size_t left = length(); left > 0; --left) made.push_back(value(domain.parts[0]));
      return made;
    case Kind::tuple:
    case Kind::record:
      for (const Domain& part : domain.parts)
        (made.is_array() ? made[made.size()] : made[part.name]) = value(part);
      return made;
    default: {
      const std::size_t at = random_.below(domain.values.size() + domain.parts.size());
      if (at < domain.values.size()) return domain.values[at];
      const Domain& part = domain.parts[at - domain.values.size()];
      return Datum::object({{part.name, value(part)}});
    }
  }
}

// A text is mostly a name or a key, which tests little unless it comes again.
Datum ValueDraws::value(const Domain& domain) {
  constexpr std::size_t kMostUsed = 4;
  const bool is_text = domain.kind == Domain::Kind::text;
  if (!is_text && domain.kind != Domain::Kind::integer) return fresh(domain);
  std::vector<Datum>& used = used_[domain.name];
  const std::vector<Datum>& pool = !told_.empty() && chance(0.5) ? told_ : used;
  if (!pool.empty() && chance(&pool == &told_ ? 0.6 : is_text ? 0.8 : 0.1)) {
    const Datum& again = pool[random_.below(pool.size())];
    if (domain.contains(again) || (!is_text && !domain.is_bounded && again.is_number_integer()))
      return again;
  }
  Datum made = fresh(domain);
  keep_among(used, made, kMostUsed, random_);
  return made;
}

Datum ValueDraws::arguments(const Operation& operation, bool all) {
  Datum drawn;
  for (const Operation::Parameter& parameter : operation.parameters) {
    if (all || parameter.is_free) drawn[parameter.domain.name] = value(parameter.domain);
  }
  return drawn;
}

}  // namespace trawl
