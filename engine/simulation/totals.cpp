#include "engine/simulation/totals.hpp"

#include <cmath>

namespace trawl::simulation {

void Totals::add(const Experiment& experiment, std::optional<RunEnd> ending) {
  ++runs;
  if (ending) ++endings[static_cast<std::size_t>(*ending)];
  if (const auto& name = experiment.run().breakpoint(); name && ending) ++breakpoints[*name];
  std::size_t measure = 0;
  experiment.read([&](double value) {
    if (measure == moments.size()) moments.emplace_back();
    if (!std::isnan(value)) moments[measure].add(value);
    ++measure;
  });
  for (std::size_t monitor = 0; monitor < experiment.model().outline().monitors.size(); ++monitor) {
    if (const std::string& why = experiment.why_not_run(monitor); !why.empty())
      why_not_run.emplace(monitor, why);
  }
}

void Totals::merge(const Totals& more) {
  runs += more.runs;
  moments.resize(std::max(moments.size(), more.moments.size()));
  for (std::size_t at = 0; at < more.moments.size(); ++at) moments[at].merge(more.moments[at]);
  for (std::size_t at = 0; at < kRunEnds; ++at) endings[at] += more.endings[at];
  for (const auto& [name, stopped] : more.breakpoints) breakpoints[name] += stopped;
  why_not_run.insert(more.why_not_run.begin(), more.why_not_run.end());
}

void Totals::write(ByteWriter& bytes) const {
  bytes.number(runs).array(std::span(moments));
  for (const std::uint64_t count : endings) bytes.number(count);
  bytes.number(breakpoints.size());
  for (const auto& [name, stopped] : breakpoints) bytes.text(name).number(stopped);
  bytes.number(why_not_run.size());
  for (const auto& [monitor, why] : why_not_run) bytes.number(monitor).text(why);
}

Totals Totals::read(ByteReader& bytes) {
  Totals totals{.runs = bytes.number()};
  bytes.array(totals.moments);
  for (std::uint64_t& count : totals.endings) count = bytes.number();
  for (std::uint64_t left = bytes.number(); left > 0; --left) {
    const std::string name(bytes.text());
    totals.breakpoints[name] = bytes.number();
  }
  for (std::uint64_t left = bytes.number(); left > 0; --left) {
    const std::size_t monitor = bytes.number();
    totals.why_not_run[monitor] = bytes.text();
  }
  return totals;
}

}  // namespace trawl::simulation
