#include "engine/interface/limits.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace trawl {
namespace {

using DomainKind = Domain::Kind;

void visit_parts(const Knob& whole, const Datum& value,
                 const std::function<void(const Knob&)>& visit) {
  const Domain& domain = *whole.domain;
  visit(whole);
  if (!value.is_structured() || domain.kind == DomainKind::choice) return;
  std::size_t index = 0;
  for (auto item = value.begin(); item != value.end(); ++item, ++index) {
    const Domain* part = value.is_object()                 ? domain.part(item.key())
                         : domain.kind == DomainKind::list ? domain.parts.data()
                         : index < domain.parts.size()     ? &domain.parts[index]
                                                           : nullptr;
    if (part == nullptr) continue;
    visit_parts({value.is_object() ? whole.place / item.key() : whole.place / index, part,
                 whole.is_in_free_parameter},
                *item, visit);
  }
}

// It counts in notches, so that reals and whole numbers are alike.
class LimitFinder {
 public:
  LimitFinder(Responder& responder, StateView state, Call call, const Knob& knob)
      : responder_(responder),
        state_(state),
        call_(std::move(call)),
        knob_(knob),
        low_(std::ceil(knob.domain->low / knob.notch())),
        high_(std::floor(knob.domain->high / knob.notch())) {}

  std::vector<double> find(Random* one_only) {
    const double start = std::round(knob_.get(call_.arguments) / knob_.notch());
    probe(start);
    probe(start < high_ ? start + 1 : start - 1);
    if (one_only != nullptr) {
      std::vector<std::uint32_t> moving = sites_;
      std::erase_if(moving, [&](std::uint32_t site) { return !slope_of(points_of(site)); });
      if (moving.empty()) moving = sites_;
      if (!moving.empty()) close_in(moving[one_only->below(moving.size())]);
    }
    for (std::size_t at = 0; one_only == nullptr && at < sites_.size(); ++at) close_in(sites_[at]);
    std::vector<double> values(limits_.begin(), limits_.end());
    for (double& value : values) value /= std::round(1 / knob_.notch());
    return values;
  }

 private:
  struct Point {
    double at, gap;  // the left side less the right
    int side() const { return gap < 0 ? -1 : gap > 0 ? 1 : 0; }
  };

  // Returns whether the value is new.
  bool probe(double at) {
    at = std::clamp(at, low_, high_);
    const auto [point, is_new] = gaps_.try_emplace(at);
    if (!is_new) return false;
    for (const CodeReading& one :
         readings_at(responder_, state_, call_, knob_, at / std::round(1 / knob_.notch()))) {
      if (one.kind != CodeReading::Kind::comparison) continue;
      const double gap = one.left - one.right;
      double& nearest = point->second.try_emplace(one.site, gap).first->second;
      if (std::abs(gap) < std::abs(nearest)) nearest = gap;
      if (std::ranges::count(sites_, one.site) == 0) sites_.push_back(one.site);
    }
    return true;
  }

  std::vector<Point> points_of(std::uint32_t site) const {
    std::vector<Point> points;
    for (const auto& [at, gaps] : gaps_) {
      if (const auto gap = gaps.find(site); gap != gaps.end()) points.push_back({at, gap->second});
    }
    return points;
  }

  // Two points with different gaps, the nearest to the limit first.
  static std::optional<std::pair<Point, Point>> slope_of(std::vector<Point> points) {
    std::ranges::stable_sort(points, {}, [](Point point) { return std::abs(point.gap); });
    const auto other =
        std::ranges::find_if(points, [&](Point point) { return point.gap != points[0].gap; });
    return other == points.end() ? std::nullopt : std::optional(std::pair(points[0], *other));
  }

  static double crossing(Point a, Point b) {
    return std::round(a.at - a.gap * (b.at - a.at) / (b.gap - a.gap));
  }

  // Returns whether it has tried a further value.
  bool narrow(const std::vector<Point>& points, bool halves) {
    for (std::size_t at = 1; at < points.size(); ++at) {
      const Point a = points[at - 1], b = points[at];
      if (a.side() == b.side() || b.at - a.at <= 1) continue;
      if (probe(std::clamp(halves ? std::floor((a.at + b.at) / 2) : crossing(a, b), a.at + 1,
                           b.at - 1)))
        return true;
    }
    const auto slope = slope_of(points);
    if (!slope) return halves ? false : probe(low_) || probe(high_);
    if (points.front().side() == 0 && probe(points.front().at - 1)) return true;
    if (points.back().side() == 0 && probe(points.back().at + 1)) return true;
    if (points.front().side() != points.back().side()) return false;
    const double guess = crossing(slope->first, slope->second);
    return probe(guess) || probe(guess + (slope->first.at < slope->second.at ? -1 : 1));
  }

  void close_in(std::uint32_t site) {
    constexpr int kStraight = 5, kMostProbes = 80;
    for (int probes = 0;
         probes < kMostProbes && narrow(points_of(site), probes >= kStraight && probes % 2 == 1);)
      ++probes;
    const std::vector<Point> points = points_of(site);
    for (std::size_t at = 1; at < points.size(); ++at) {
      if (points[at - 1].side() != points[at].side() && points[at].at - points[at - 1].at <= 1)
        limits_.insert({points[at - 1].at, points[at].at});
    }
  }

  Responder& responder_;
  StateView state_;
  Call call_;
  const Knob& knob_;
  double low_, high_;
  std::map<double, std::map<std::uint32_t, double>> gaps_;  // by value and comparison
  std::vector<std::uint32_t> sites_;                        // in the order in which they were met
  std::set<double> limits_;
};

}  // namespace

double Knob::get(const Datum& arguments) const {
  const Datum& value = arguments[place];
  if (value.is_number()) return value.get<double>();
  return static_cast<double>(value.is_string() ? value.get_ref<const std::string&>().size()
                                               : value.size());
}

void Knob::set(Datum& arguments, double value) const {
  Datum& own = arguments[place];
  const auto length = static_cast<std::size_t>(std::max(value, 0.0));
  if (domain->kind == DomainKind::text) {
    own.get_ref<std::string&>().resize(length, std::clamp('a', domain->first, domain->last));
  } else if (domain->kind == DomainKind::list) {
    own.get_ref<Datum::array_t&>().resize(
        length, own.empty() ? domain->parts[0].simplest() : Datum(own.back()));
  } else {
    own = domain->kind == DomainKind::real ? Datum(value) : Datum(static_cast<std::int64_t>(value));
  }
}

void for_each_value(const Operation& operation, const Datum& arguments,
                    const std::function<void(const Knob&)>& visit) {
  for (const Operation::Parameter& parameter : operation.parameters) {
    const auto value = arguments.find(parameter.domain.name);
    if (value != arguments.end())
      visit_parts(
          {Datum::json_pointer() / parameter.domain.name, &parameter.domain, parameter.is_free},
          *value, visit);
  }
}

std::vector<Knob> knobs_of(const Operation& operation, const Datum& arguments) {
  std::vector<Knob> knobs;
  for_each_value(operation, arguments, [&](const Knob& knob) {
    const Datum& value = arguments[knob.place];
    const DomainKind kind = knob.domain->kind;
    const bool turns =
        kind == DomainKind::text ? value.is_string()
        : kind == DomainKind::list
            ? value.is_array()
            : (kind == DomainKind::integer || kind == DomainKind::real) && value.is_number();
    if (turns && knob.is_in_free_parameter) knobs.push_back(knob);
  });
  return knobs;
}

std::vector<double> find_limits(Responder& responder, StateView state, Call call, const Knob& knob,
                                Random* one_only) {
  return LimitFinder(responder, state, std::move(call), knob).find(one_only);
}

CodeReadings readings_at(Responder& responder, StateView state, Call call, const Knob& knob,
                         double value) try {
  if (value < knob.domain->low || value > knob.domain->high) return {};
  knob.set(call.arguments, value);
  return readings_in(responder.respond(state, call, Responder::Detail::readings));
} catch (const InputError&) {
  return {};
}

CodeReadings readings_in(const Responses& responses) {
  CodeReadings all = responses.list.empty() ? responses.inspection.readings : CodeReadings();
  for (const Response& response : responses.list)
    all.insert(all.end(), response.readings.begin(), response.readings.end());
  return all;
}

}  // namespace trawl
