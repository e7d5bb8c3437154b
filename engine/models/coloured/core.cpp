#include "engine/models/coloured/core.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/models/coloured/interpreter.hpp"
#include "engine/models/coloured/parameters.hpp"

namespace trawl::coloured {
namespace {

std::vector<std::uint32_t> with_references(const CompiledNet& net,
                                           std::vector<std::uint32_t> places,
                                           const std::vector<std::uint32_t>& references) {
  for (const std::uint32_t reference : references) places.push_back(net.part_of(reference));
  return places;
}

Outline outline_of(const CompiledNet& net) {
  Outline outline{.modules = net.source.modules, .branches = net.program.branches()};
  for (const Net::Place& place : net.source.places)
    outline.parts.push_back(
        {place.name, place.is_variable ? Part::Kind::variable : Part::Kind::place, place.id});
  for (const ml::Reference& reference : net.references.list)
    outline.parts.push_back({reference.name, Part::Kind::variable});
  if (net.time == TimeMode::absolute) outline.parts.push_back({"time", Part::Kind::variable});
  for (const Net::Transition& transition : net.source.transitions) {
    outline.transitions.push_back({.name = transition.name, .id = transition.id});
  }
  for (const Net::Monitor& monitor : net.source.monitors) {
    if (!monitor.is_disabled)
      outline.monitors.push_back({monitor.name, monitor.has_figures(), monitor.steers});
  }
  if (net.settings.note_branches) outline.code = code_map_of(net);
  for (std::size_t id = 0; id < net.transitions.size(); ++id) {
    if (net.transitions[id].plan.open.empty()) continue;
    outline.guesses.push_back(
        {Guess::Kind::data, outline.transitions[id].name, net.transitions[id].required});
  }
  // Any step may move the clock, which bears on all others.
  if (net.time != TimeMode::ignore) return outline;

  std::set<std::uint32_t> read_by_more_urgent;
  for (const auto& members : net.priority_classes) {
    for (const std::uint32_t i : members) {
      std::ranges::set_union(
          with_references(net, net.transitions[i].reads, net.transitions[i].touched),
          read_by_more_urgent, std::back_inserter(outline.transitions[i].reads));
      outline.transitions[i].writes =
          with_references(net, net.transitions[i].writes, net.transitions[i].assigned);
    }
    for (const std::uint32_t i : members) {
      read_by_more_urgent.insert(outline.transitions[i].reads.begin(),
                                 outline.transitions[i].reads.end());
    }
  }
  return outline;
}

void mark_initially(Core& core, Edges edges) {
  Interpreter interpreter(core, edges, core.net.settings.seed);
  MultisetPool::Worker pool(core.pool);
  for (std::uint32_t place = 0; place < core.net.places.size(); ++place) {
    std::vector<Held> multiset;
    for (const TokenMove& flow : interpreter.initial_tokens(place)) {
      add_tokens(multiset, interpreter.arriving(flow, 0), core.tokens);
    }
    core.initial[place] = pool.intern(place, multiset);
  }
  for (std::uint32_t number = 0; number < core.net.references.list.size(); ++number) {
    const auto& [name, colours, initial] = core.net.references.list[number];
    const Held contents{interpreter.tokens().intern(*colours, initial), 1};
    core.initial[core.net.part_of(number)] = pool.intern(core.net.part_of(number), {&contents, 1});
  }
  if (core.clock_slot) {
    const Held clock{interpreter.tokens().stamped(kPlainToken, 0), 1};
    core.initial[*core.clock_slot] = pool.intern(*core.clock_slot, {&clock, 1});
  }
}

}  // namespace

Code ReferenceHistory::add(const std::shared_ptr<ml::Evaluator>& evaluator) {
  const std::scoped_lock lock(mutex_);
  versions_.push_back({evaluator->assignments(), evaluator});
  return versions_.size() - 1;
}

ml::Assignments ReferenceHistory::at(Code code) const {
  const std::scoped_lock lock(mutex_);
  return versions_[code].assignments;
}

std::size_t ReferenceHistory::size() const {
  const std::scoped_lock lock(mutex_);
  return versions_.size();
}

struct Core::Lasting {
  explicit Lasting(CompiledNet compiled) : net(std::move(compiled)) {}

  CompiledNet net;
  Outline outline = outline_of(net);
  TokenTable tokens;
  StepTable steps{net, tokens};
  ReferenceHistory references;
  std::exception_ptr refusal;
  PlainNetCache plain_net;
};

Core::Core(std::shared_ptr<Lasting> lasting)
    : lasting_(std::move(lasting)),
      net(lasting_->net),
      outline(lasting_->outline),
      tokens(lasting_->tokens),
      steps(lasting_->steps),
      references(lasting_->references),
      refusal(lasting_->refusal),
      plain_net(lasting_->plain_net),
      pool(outline.parts.size(), tokens) {
  if (net.time == TimeMode::absolute) clock_slot = net.end_of_references();
  if ((net.effects & ml::kAssigns) != 0) references_slot = outline.parts.size();
  initial.resize(outline.parts.size() + (references_slot ? 1 : 0));
}

Core::Core(CompiledNet compiled) : Core(std::make_shared<Lasting>(std::move(compiled))) {
  try {
    mark_initially(*this, Edges::every);
  } catch (const NotExplorable&) {
    refusal = std::current_exception();
    mark_initially(*this, Edges::sampled);
  }
}

CorePtr Core::renewed() const {
  auto core = std::make_shared<Core>(lasting_);
  core->initial = core->adopt(*this, initial);
  return core;
}

std::vector<Code> Core::adopt(const Core& other, std::vector<Code> codes) {
  if (&other == this) return codes;
  MultisetPool::Worker worker(pool);
  std::vector<Held> room;
  for (std::uint32_t part = 0; part < outline.parts.size(); ++part) {
    codes[part] = worker.intern(part, other.pool.at(part, codes[part], room));
  }
  return codes;
}

void Core::require_explorable(Edges edges) const {
  if (edges == Edges::sampled) return;
  if (refusal) std::rethrow_exception(refusal);
  if (net.uses_drawn_value) {
    throw NotExplorable(*net.uses_drawn_value,
                        "it uses a value that a declaration drew at random, so the net can be "
                        "simulated but not explored");
  }
}

}  // namespace trawl::coloured
