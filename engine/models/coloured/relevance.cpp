#include "engine/models/coloured/relevance.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

namespace trawl::coloured {
namespace {

// Goes backwards through one transition: from what is read of its outputs to its inputs.
class BackwardFlow {
 public:
  BackwardFlow(const CompiledNet& net, const CompiledTransition& transition, Relevance& relevance)
      : net_(net), transition_(transition), relevance_(relevance) {}

  // Returns whether it has found more to be read.
  bool run() {
    for (const ArcTerm& output : transition_.outputs) follow_output(output);
    if (transition_.delay) read(*transition_.delay);
    if (const auto& code = transition_.code) {
      const auto is_read = [&](ml::VariableId id) { return reads(id); };
      if (assigns(code->action) || std::ranges::any_of(code->outputs, is_read)) read(code->action);
    }
    std::map<ml::VariableId, int> matches;
    for (const ArcTerm& input : transition_.inputs) read_all_but_matches(input, matches);
    for (const auto& [id, count] : matches) {
      if (count > 1) read_.emplace(id, kWhole);
    }
    follow_guard();
    for (const ArcTerm& input : transition_.inputs) follow_input(input);
    return grown_;
  }

 private:
  static constexpr std::size_t kWhole = std::numeric_limits<std::size_t>::max();
  using Node = ml::Pattern::Node;

  // Whether it can assign a reference that is read.
  bool assigns(const ml::Expression& code) const {
    if (net_.references.assigns_others && (code.effects & ml::kAssigns) != 0) return true;
    return std::ranges::any_of(net_.use_of(code).assigned,
                               [&](auto id) -> bool { return relevance_.references[id]; });
  }
  // Whether it matches any value of the set, and just names it.
  static bool only_names(const Node& node, const ml::ColourSet* colours) {
    return node.kind == Node::Kind::variable && node.fields.empty() &&
           (node.must_be_in == nullptr || node.must_be_in == colours);
  }

  bool reads(ml::VariableId id) const {
    const auto first = read_.lower_bound({id, 0});
    return first != read_.end() && first->first == id;
  }
  void read(const ml::Variables& variables, bool reads_time) {
    for (const ml::VariableId id : variables) read_.emplace(id, kWhole);
    if (reads_time) grown_ |= !std::exchange(relevance_.clock, true);
  }
  void read(const ml::Expression& code) {
    read(code.variables, (code.effects & ml::kReadsTime) != 0);
    read_references(code);
  }
  void read_references(const ml::Expression& code) {
    const auto note = [&](std::uint32_t id) {
      grown_ |= !relevance_.references[id];
      relevance_.references[id] = true;
    };
    const ml::ReferenceUse& use = net_.use_of(code);
    std::ranges::for_each(use.read, note);
    for (const auto& [from, to] : use.feeds) {
      if (relevance_.references[to]) note(from);
    }
  }
  void read_count_and_delays(const ml::Term& term) {
    if (term.count) read(*term.count);
    for (const ml::Expression& delay : term.delays) read(delay);
  }
  void mark(std::uint32_t place, std::size_t field) {
    grown_ |= !relevance_.fields[place][field];
    relevance_.fields[place][field] = true;
  }

  // The variable that is the whole token, if there is one.
  const Node* whole_variable(const ArcTerm& arc) const {
    const auto& pattern = arc.term.pattern;
    return pattern && only_names(pattern->root, net_.places[arc.place].colours) ? &pattern->root
                                                                                : nullptr;
  }
  bool is_written_by_field(const ArcTerm& arc) const {
    return relevance_.fields[arc.place].size() > 1 && !arc.term.fields.empty();
  }
  // The variable that is one field of an input's token, if there is one.
  const Node* field_variable(const ArcTerm& arc, std::size_t field) const {
    if (!arc.term.pattern || !is_written_by_field(arc) || arc.term.pattern->is_layered())
      return nullptr;
    const Node& node = arc.term.pattern->root.fields[field];
    return only_names(node, fields_of(*net_.places[arc.place].colours)[field]) ? &node : nullptr;
  }

  void follow_output(const ArcTerm& output) {
    const ml::Term& term = output.term;
    const bool has_effect =
        assigns(term.value) || (term.count && assigns(*term.count)) ||
        std::ranges::any_of(term.delays, [&](const auto& delay) { return assigns(delay); });
    if (!relevance_.places[output.place] && !has_effect) return;
    read_count_and_delays(term);
    if (term.shape != ml::Term::Shape::token || has_effect) return read(term.value);
    const std::vector<bool>& fields = relevance_.fields[output.place];
    for (std::size_t field = 0; field < fields.size(); ++field) {
      if (!fields[field]) continue;
      if (const Node* whole = whole_variable(output)) {
        read_.emplace(whole->variable, fields.size() > 1 ? field : kWhole);
      } else if (is_written_by_field(output)) {
        read(term.fields[field].variables, term.fields[field].reads_time);
        read_references(term.value);
      } else {
        read(term.value);
      }
    }
  }

  void read_all_but_matches(const ArcTerm& input, std::map<ml::VariableId, int>& matches) {
    const ml::Term& term = input.term;
    read_count_and_delays(term);
    read_references(term.value);
    if (const Node* whole = whole_variable(input)) {
      ++matches[whole->variable];
      return;
    }
    for (std::size_t field = 0; field < relevance_.fields[input.place].size(); ++field) {
      if (const Node* node = field_variable(input, field)) {
        ++matches[node->variable];
        continue;
      }
      mark(input.place, field);
      const bool apart =
          is_written_by_field(input) && !(term.pattern && term.pattern->is_layered());
      read(apart ? term.fields[field].variables : term.variables,
           (term.value.effects & ml::kReadsTime) != 0);
    }
  }

  // An equation that only gives a variable its value, such as `m = n + 1`, decides nothing.
  void follow_guard() {
    const std::vector<ml::Conjunct>& conjuncts = transition_.guard.conjuncts;
    std::vector<const ml::Conjunct::Equation*> definitions;
    std::vector<bool> defines(conjuncts.size());
    for (const BindingPlan::Action& action : transition_.plan.stages.back()) {
      if (action.kind != BindingPlan::Action::Kind::solve) continue;
      const ml::Conjunct::Equation& equation = conjuncts[action.index].equations[action.detail];
      if (!only_names(equation.pattern.root, nullptr) || assigns(equation.source)) continue;
      definitions.push_back(&equation);
      defines[action.index] = true;
    }
    for (std::size_t i = 0; i < conjuncts.size(); ++i) {
      if (!defines[i]) read(conjuncts[i].test);
    }
    std::ranges::reverse(definitions);
    for (const ml::Conjunct::Equation* equation : definitions) {
      if (reads(equation->pattern.root.variable)) read(equation->source);
    }
  }

  void follow_input(const ArcTerm& input) {
    const std::size_t fields = relevance_.fields[input.place].size();
    const Node* whole = whole_variable(input);
    for (std::size_t field = 0; field < fields; ++field) {
      const Node* node = whole != nullptr ? whole : field_variable(input, field);
      if (node == nullptr) continue;
      const bool by_field = whole != nullptr && fields > 1;
      if (by_field
              ? read_.contains({node->variable, field}) || read_.contains({node->variable, kWhole})
              : reads(node->variable)) {
        mark(input.place, field);
      }
    }
  }

  const CompiledNet& net_;
  const CompiledTransition& transition_;
  Relevance& relevance_;
  std::set<std::pair<ml::VariableId, std::size_t>> read_;  // variables, each with a field
  bool grown_ = false;
};

}  // namespace

std::vector<const ml::ColourSet*> fields_of(const ml::ColourSet& colours) {
  using enum ml::ColourSet::Kind;
  if ((colours.kind != product && colours.kind != record) || colours.parts.size() < 2)
    return {&colours};
  std::vector<const ml::ColourSet*> fields(colours.parts.size());
  for (const ml::ColourSet::Part& part : colours.parts) fields[part.position] = part.colours;
  return fields;
}

Relevance relevance_to(const Interest& interest, const CompiledNet& net,
                       const std::vector<bool>& matters) {
  Relevance relevance{.places = std::vector<bool>(net.places.size())};
  relevance.references.resize(net.references.list.size());
  for (const CompiledPlace& place : net.places)
    relevance.fields.emplace_back(fields_of(*place.colours).size());
  for (const auto* parts : {&interest.counted, &interest.valued}) {
    for (const std::uint32_t part : *parts) {
      if (part >= net.end_of_references()) {
        relevance.clock = true;
        continue;
      }
      if (part >= net.places.size()) {
        relevance.references[part - net.places.size()] = true;
        continue;
      }
      relevance.places[part] = true;
      if (parts == &interest.valued || net.source.places[part].is_variable)
        relevance.fields[part].assign(relevance.fields[part].size(), true);
    }
  }
  for (std::uint32_t id = 0; id < matters.size(); ++id) {
    if (!matters[id]) continue;
    for (const std::uint32_t place : net.transitions[id].reads) relevance.places[place] = true;
  }
  for (bool grown = true; std::exchange(grown, false);) {
    for (std::uint32_t id = 0; id < matters.size(); ++id) {
      if (matters[id]) grown |= BackwardFlow(net, net.transitions[id], relevance).run();
    }
  }
  return relevance;
}

}  // namespace trawl::coloured
