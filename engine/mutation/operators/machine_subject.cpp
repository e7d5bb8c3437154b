#include <algorithm>
#include <utility>

#include "engine/graph/build.hpp"
#include "engine/mutation/operators/kinds.hpp"
#include "engine/mutation/operators/machine_operators.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/texts.hpp"

namespace trawl::mutation {
namespace {

constexpr std::uint32_t kNone = MachineEdit::kNone;

Arrow arrow_for(const Machine::Arc& arc) { return {arc.input, arc.output, arc.target}; }

std::string_view key_of(const StateId& state) { return bytes_of(std::span(&state, 1)); }

MachineEdit edit_of(const IndexedMachine& machine, Change change) {
  return machine_operators()[change.op].edit(machine, change.index);
}

// The reference with a few edits laid over it. The copy that the n-th edit makes is the n-th state
// after the machine's own.
class MachineMutant final : public Mutant {
 public:
  MachineMutant(const IndexedMachine& machine, const Reference& reference)
      : Mutant(reference), machine_(machine) {
    likeness_.assign(reference.size(), Likeness::same);
  }

  void become(Changes changes) override {
    for (const Site& site : sites_) likeness_[site.state] = Likeness::same;
    sites_.clear();
    edits_.clear();
    for (const Change& change : changes) {
      const MachineEdit& edit = edits_.emplace_back(edit_of(machine_, change));
      if (edit.removed != kNone) mark(machine_.arcs[edit.removed]);
      if (edit.added) mark(*edit.added);
      if (edit.omitted == kNone) continue;
      for (const std::uint32_t arc : machine_.entering[edit.omitted]) mark(machine_.arcs[arc]);
      for (const std::uint32_t arc : machine_.leaving[edit.omitted]) mark(machine_.arcs[arc]);
    }
  }

  StateId initial() override { return machine_.initial; }
  const std::vector<Site>* sites() const override { return &sites_; }

  Arrows arrows(StateId state) override {
    return edited(state, kNoText, reference_.arrows(model_of(state)));
  }
  Arrows arrows_for(StateId state, TextId input) override {
    const Arrows original = reference_.arrows(model_of(state), input);
    return unchanged(state) ? original : edited(state, input, original);
  }

  std::string state_name(StateId state) override {
    const std::size_t primes = state < reference_.size() ? 0 : state - reference_.size() + 1;
    return machine_.states[model_of(state)] + std::string(primes, '\'');
  }

  // The arc that one of the state's arrows stands for: itself, or else the one that an edit has
  // changed into it. None if it is inserted, or has got another input.
  std::optional<std::uint32_t> arc_behind(StateId state, const Arrow& arrow) const {
    for (const std::uint32_t arc : machine_.leaving[model_of(state)]) {
      if (arrow_for(machine_.arcs[arc]) == arrow) return arc;
    }
    for (const MachineEdit& edit : edits_) {
      const std::uint32_t arc = state < reference_.size() ? edit.removed : edit.altered;
      if (arc != kNone && edit.added && machine_.arcs[arc].input == arrow.input) return arc;
    }
    return std::nullopt;
  }

 private:
  void mark(const Machine::Arc& arc) {
    const Site site{arc.source, arc.input};
    likeness_[site.state] = Likeness::differs;
    if (sites_.empty() || sites_.back() != site) sites_.push_back(site);
  }

  // The machine's state that this one is, or is a copy of.
  StateId model_of(StateId state) const {
    if (state < reference_.size()) return state;
    return machine_.arcs[edits_[state - reference_.size()].altered].source;
  }

  // `original` are the state's arrows for the input, or for all if that is kNoText.
  Arrows edited(StateId state, TextId input, Arrows original) {
    const auto concerns = [&](const Machine::Arc& arc, StateId source) {
      return arc.source == source && (input == kNoText || arc.input == input);
    };
    const auto find = [&](std::uint32_t arc) {
      return std::ranges::find(scratch_, arrow_for(machine_.arcs[arc]));
    };
    scratch_.clear();
    for (const Arrow& arrow : original) scratch_.push_back(arrow);
    for (StateId copy = reference_.size(); const MachineEdit& edit : edits_) {
      if (edit.removed != kNone && concerns(machine_.arcs[edit.removed], state)) {
        scratch_.erase(find(edit.removed));
      }
      if (edit.added && concerns(*edit.added, state)) {
        const auto place = std::ranges::upper_bound(scratch_, edit.added->input, {}, &Arrow::input);
        const auto added = scratch_.insert(place, arrow_for(*edit.added));
        if (edit.altered != kNone) added->target = copy;
      }
      if (copy++ == state && concerns(machine_.arcs[edit.altered], model_of(state))) {
        find(edit.altered)->output = edit.altered_output;
      }
    }
    for (const MachineEdit& edit : edits_) {
      if (edit.omitted == kNone) continue;
      std::erase_if(scratch_, [&](const Arrow& arrow) {
        return state == edit.omitted || arrow.target == edit.omitted;
      });
    }
    return scratch_;
  }

  const IndexedMachine& machine_;
  std::vector<MachineEdit> edits_;
  std::vector<Site> sites_;
  std::vector<Arrow> scratch_;
};

class MachineSubject final : public Subject {
 public:
  explicit MachineSubject(Machine source) : machine_(std::move(source)) {
    for (const MachineOperator& row : machine_operators()) {
      operators_.push_back({row.name, row.count(machine_)});
    }
    // The machine's texts are distinct, so they keep their numbers.
    for (const std::string& input : machine_.inputs) reference_.inputs.intern(input);
    for (const std::string& output : machine_.outputs) reference_.outputs.intern(output);
    if (machine_.outputs_are_cubes) reference_.cubes = machine_.outputs;
    reference_.initial = machine_.initial;
    reference_.start_output = machine_.start_output;
    for (StateId state = 0; state < machine_.states.size(); ++state) {
      reference_.expand(reference_.state_of(key_of(state)), [&] {
        for (const auto arc : machine_.leaving[state])
          reference_.add(arrow_for(machine_.arcs[arc]));
      });
    }
    reference_.tabulate(machine_.inputs.size());
  }

  // The arcs, then the states, then each state's inputs.
  std::uint64_t element(Change change) const override {
    const MachineEdit edit = edit_of(machine_, change);
    if (edit.removed != kNone) return edit.removed;
    if (!edit.added) return machine_.arcs.size() + edit.omitted;
    return machine_.arcs.size() + machine_.states.size() * (1 + edit.added->input) +
           edit.added->source;
  }

  Description describe(Change change) const override {
    return {machine_.text_of(edit_of(machine_, change))};
  }
  std::string state_name(StateId state) override { return machine_.states[state]; }
  bool outputs_are_cubes() const override { return machine_.outputs_are_cubes; }

  std::unique_ptr<Mutant> mutant() const override {
    return std::make_unique<MachineMutant>(machine_, reference_);
  }

  // An omitted state stays, without arcs.
  ModelPtr build(Changes changes) const override {
    Machine built{machine_.states, machine_.inputs, machine_.outputs, machine_.arcs};
    built.initial = machine_.initial;
    built.outputs_are_cubes = machine_.outputs_are_cubes;
    std::vector<std::uint32_t> gone{kNone};
    for (std::string primes; const Change& change : changes) {
      const MachineEdit edit = edit_of(machine_, change);
      primes += '\'';
      gone.push_back(edit.omitted);
      if (edit.removed != kNone) built.arcs[edit.removed].source = kNone;
      if (!edit.added) continue;
      built.arcs.push_back(*edit.added);
      if (edit.altered == kNone) continue;
      const std::uint32_t copy = built.arcs.back().target = built.states.size();
      built.states.push_back(machine_.states[edit.added->target] + primes);
      for (const std::uint32_t arc : machine_.leaving[edit.added->target]) {
        built.arcs.emplace_back(machine_.arcs[arc]).source = copy;
        if (arc == edit.altered) built.arcs.back().output = edit.altered_output;
      }
    }
    std::erase_if(built.arcs, [&](const Machine::Arc& arc) {
      return std::ranges::count(gone, arc.source) + std::ranges::count(gone, arc.target) > 0;
    });
    return make_model(std::move(built));
  }

  const IndexedMachine& machine() const { return machine_; }

 private:
  IndexedMachine machine_;
};

// The same mutants with marks. An arc keeps its role as long as it keeps its input. With a new
// input, it has the strongest role that the original gives to that input.
class MarkedMachineSubject final : public LazySubject {
 public:
  MarkedMachineSubject(Machine machine, std::vector<Role> by_arc, const Roles& roles, Job& job)
      : LazySubject(job, roles),
        plain_(std::move(machine)),
        by_arc_(std::move(by_arc)),
        by_input_(plain_.machine().inputs.size()) {
    operators_ = plain_.operators();
    for (std::size_t arc = 0; arc < by_arc_.size(); ++arc) {
      Role& strongest = by_input_[plain_.machine().arcs[arc].input];
      strongest = std::max(strongest, by_arc_[arc]);
    }
    explore_original(std::make_unique<MarkedDynamics>(*this));
  }

  std::uint64_t element(Change change) const override { return plain_.element(change); }
  Description describe(Change change) const override { return plain_.describe(change); }
  ModelPtr build(Changes changes) const override { return plain_.build(changes); }

 private:
  class MarkedDynamics final : public Dynamics {
   public:
    explicit MarkedDynamics(const MarkedMachineSubject& subject)
        : subject_(subject), mutant_(subject.plain_.machine(), subject.plain_.reference()) {}

    std::string become(Changes changes) override {
      mutant_.become(changes);
      return std::string(key_of(mutant_.initial()));
    }
    void expand(StateId /*id*/, std::string_view key, LazyGraph& graph) override {
      const Reference& reference = subject_.reference();
      for (const Arrow& arrow : mutant_.arrows(state_in(key))) {
        const std::optional<std::uint32_t> arc = mutant_.arc_behind(state_in(key), arrow);
        const Arrow seen = marked_arrow(
            arc ? subject_.by_arc_[*arc] : subject_.by_input_[arrow.input],
            subject_.plain_.machine().inputs[arrow.input], reference.inputs, reference.outputs);
        graph.add(seen.input, seen.output, key_of(arrow.target));
      }
    }
    bool may_differ(StateId /*id*/, std::string_view key) override {
      return !mutant_.unchanged(state_in(key));
    }
    std::string name(std::string_view key) override { return mutant_.state_name(state_in(key)); }

   private:
    static StateId state_in(std::string_view key) {
      StateId state = 0;
      key.copy(reinterpret_cast<char*>(&state), sizeof state);
      return state;
    }

    const MarkedMachineSubject& subject_;
    MachineMutant mutant_;
  };

  std::unique_ptr<Dynamics> dynamics() const override {
    return std::make_unique<MarkedDynamics>(*this);
  }

  MachineSubject plain_;
  std::vector<Role> by_arc_, by_input_;
};

Machine flattened(const Graph& graph) {
  Machine machine;
  Texts inputs, outputs;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> labels;
  for (const Step& step : graph.steps()) {
    labels.emplace_back(inputs.intern(step.input), outputs.intern(step.output));
  }
  for (StateId state = 0; state < graph.state_count(); ++state) {
    machine.states.push_back(graph.state_name(state));
    for (const EdgeId edge : graph.edges(state)) {
      const auto [input, output] = labels[graph.label(edge)];
      machine.arcs.push_back({state, input, output, graph.target(edge)});
    }
  }
  machine.start_output = graph.outline().start.output;
  machine.inputs = inputs.list();
  machine.outputs = outputs.list();
  machine.outputs_are_cubes = graph.outline().outputs_are_cubes;
  return machine;
}

}  // namespace

std::unique_ptr<LazySubject> marked_machine_subject(const ModelPtr& model, const Roles& roles,
                                                    Job& job) {
  if (!roles.marked()) return nullptr;
  std::vector<Role> by_arc;
  if (const Machine* machine = machine_of(*model)) {
    for (std::uint32_t arc = 0; arc < machine->arcs.size(); ++arc) by_arc.push_back(roles.of(arc));
    return std::make_unique<MarkedMachineSubject>(*machine, std::move(by_arc), roles, job);
  }
  const Graph graph = build_graph(model, job);
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    by_arc.push_back(roles.of(graph.step_of(edge)));
  return std::make_unique<MarkedMachineSubject>(flattened(graph), std::move(by_arc), roles, job);
}

std::unique_ptr<Subject> machine_subject(const ModelPtr& model, Job& job) {
  const Machine* machine = machine_of(*model);
  return std::make_unique<MachineSubject>(machine != nullptr ? *machine
                                                             : flattened(build_graph(model, job)));
}

}  // namespace trawl::mutation
