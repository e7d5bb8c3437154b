#include "engine/testing/code/candidate_inputs.hpp"

#include <set>

#include "engine/interface/limits.hpp"

namespace trawl {
namespace {

// Which way each comparison and condition has gone.
std::string pattern_of(const CodeReadings& readings) {
  std::set<std::string> ways;
  for (const CodeReading& one : readings) {
    const int way = one.kind == CodeReading::Kind::comparison
                        ? (one.left > one.right) - (one.left < one.right)
                        : static_cast<int>(one.truth);
    ways.insert(
        std::to_string(one.kind == CodeReading::Kind::comparison ? one.site : ~ways.size()) +
        static_cast<char>('b' + way));
  }
  std::string pattern;
  for (const std::string& way : ways) pattern += way;
  return pattern;
}

}  // namespace

void CandidateInputs::list_up_to(std::size_t combinations) {
  combinations_.clear();
  for (const Operation& operation : responder_.operations()) {
    Domain all;
    for (const Operation::Parameter& parameter : operation.parameters) {
      if (parameter.is_free) all.parts.push_back(parameter.domain);
    }
    if (!all.list(combinations, combinations_.emplace_back())) combinations_.back().clear();
  }
}

bool CandidateInputs::visit_all(StateView state, const Visit& visit) {
  bool has_all = true;
  const auto visit_call = [&](const Call& call) {
    for (const std::string& input : responder_.inputs_for(state, call)) draws_.learn(visit(input));
  };
  for (const Call& call : responder_.listed_calls(state)) {
    if (responder_.operations()[call.operation].is_wait) visit_call(call);
  }
  for (std::uint32_t id = 0; id < combinations_.size(); ++id) {
    const Operation& operation = responder_.operations()[id];
    if (!responder_.may_take(state, id)) {
      visit(responder_.spell({id}));
      continue;
    }
    has_all = has_all && !combinations_[id].empty() && !responder_.makes_up_values();
    if (operation.is_wait) continue;
    for (const Datum& arguments : combinations_[id]) visit_call({id, arguments});
    if (combinations_[id].empty()) vary(state, id, visit);
  }
  return has_all;
}

void CandidateInputs::vary(StateView state, std::uint32_t operation, const Visit& visit) {
  constexpr std::size_t kMostSeeds = 24;
  const Operation& own = responder_.operations()[operation];
  std::vector<Datum> seeds;
  std::set<std::string> inputs, patterns;
  const auto consider = [&](const Datum& arguments) {
    for (const std::string& input : responder_.inputs_for(state, {operation, arguments})) {
      if (!inputs.insert(input).second) continue;
      const CodeReadings& readings = visit(input);
      draws_.learn(readings);
      const std::optional<Call> call = responder_.read(input);
      if (call && seeds.size() < kMostSeeds && patterns.insert(pattern_of(readings)).second)
        seeds.push_back(responder_.with_free_arguments(*call).arguments);
    }
  };
  Datum simplest;
  for (const Operation::Parameter& parameter : own.parameters) {
    if (parameter.is_free) simplest[parameter.domain.name] = parameter.domain.simplest();
  }
  consider(simplest);
  if (!responder_.lists_too_many(own)) consider({});
  consider(draws_.arguments(own));
  for (std::size_t at = 0; at < seeds.size(); ++at) {  // NOLINT(modernize-loop-convert): it grows
    for (const Datum& arguments : variants(state, {operation, seeds[at]})) consider(arguments);
  }
}

std::vector<Datum> CandidateInputs::variants(StateView state, const Call& call) {
  constexpr std::size_t kMostChoices = 32, kKnownNumbers = 2;
  const Operation& operation = responder_.operations()[call.operation];
  std::vector<Datum> changed;
  for (const Knob& knob : knobs_of(operation, call.arguments)) {
    std::vector<double> values = find_limits(responder_, state, call, knob);
    const Domain& domain = *knob.domain;
    if (domain.kind <= Domain::Kind::real) {
      if (domain.is_bounded) values.insert(values.end(), {domain.low, domain.high});
      for (std::size_t count = 0; count < kKnownNumbers; ++count)
        values.push_back(draws_.known_number().value_or(1));
    }
    for (const double value : values) {
      if (value >= domain.low && value <= domain.high)
        knob.set(changed.emplace_back(call.arguments), value);
    }
  }
  for_each_value(operation, call.arguments, [&](const Knob& value) {
    const Domain& domain = *value.domain;
    std::vector<Datum> others = domain.values;
    if (others.size() > kMostChoices) others.assign(1, draws_.value(domain));
    if (domain.kind == Domain::Kind::variant) {
      for (const Domain& part : domain.parts)
        others.push_back(Datum::object({{part.name, part.simplest()}}));
    }
    for (Datum& other : others) {
      if (domain.contains(other))
        changed.emplace_back(call.arguments)[value.place] = std::move(other);
    }
  });
  return changed;
}

}  // namespace trawl
