#include "engine/models/coloured/pumping.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace trawl::coloured {
namespace {

bool lists(const std::vector<std::uint32_t>& items, std::uint32_t item) {
  return std::ranges::find(items, item) != items.end();
}

// The token that an inscription gives, without its delay, blanks or outer brackets, and with the
// variable as `$`: "1`(n + 1) @+ 5" is "$+1".
std::string outline_of_token(std::string_view text, std::string_view variable) {
  const auto in_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '\'';
  };
  text = text.substr(0, text.find("@+"));
  std::string shape;
  while (!text.empty()) {
    const std::size_t length = std::ranges::find_if_not(text, in_name) - text.begin();
    const std::string_view word = text.substr(0, std::max<std::size_t>(length, 1));
    if (std::isspace(static_cast<unsigned char>(word[0])) == 0)
      shape += word == variable ? "$" : word;
    text.remove_prefix(word.size());
  }
  if (shape.starts_with("1`")) shape.erase(0, 2);
  if (shape.starts_with('(') && shape.ends_with(')')) shape = shape.substr(1, shape.size() - 2);
  return shape;
}

// Such as `n`, `n + 1`, `n - 2`, `x :: l` or `l ^^ [x]`.
bool only_adds_to(std::string_view inscription, std::string_view variable) {
  constexpr std::size_t kMostDigits = 4;  // so that an overflow lies far beyond any search
  const std::string token = outline_of_token(inscription, variable);
  const std::string_view shape = token;
  const auto is_small = [](std::string_view digits) {
    return digits.size() <= kMostDigits && digits.find_first_not_of("0123456789") == digits.npos;
  };
  if (std::ranges::count(shape, '$') != 1) return false;
  if (shape.starts_with("$+") || shape.starts_with("$-")) return is_small(shape.substr(2));
  if (shape.ends_with("+$")) return is_small(shape.substr(0, shape.size() - 2));
  if (shape.ends_with("::$")) {
    // Without a blank, no `if` or function can stand before the element.
    const std::string_view element = inscription.substr(0, inscription.find("::"));
    const std::size_t first = element.find_first_not_of(' '), last = element.find_last_not_of(' ');
    return element.substr(first, last - first).find_first_of(" \t\r\n(") == element.npos &&
           shape.find("::") == shape.size() - 3;
  }
  return shape == "$" || (shape.starts_with("$^^[") && shape.find(']') == shape.size() - 1);
}

class PumpJudge {
 public:
  PumpJudge(const Core& core, const Packing& packing)
      : core_(core), net_(core.net), packing_(packing), readers_(net_.places.size()) {
    for (const auto& members : net_.priority_classes) {
      for (const std::uint32_t transition : members) {
        for (const std::uint32_t place : net_.transitions[transition].reads)
          readers_[place].push_back(transition);
      }
    }
  }

  std::vector<std::uint32_t> pumped(const Cycle& cycle) {
    before_ = packing_.unpack(cycle.from.data());
    after_ = packing_.unpack(cycle.to.data());
    for (std::uint32_t slot = net_.places.size(); slot < before_.size(); ++slot) {
      if (slot != core_.clock_slot && before_[slot] != after_[slot]) return {};
    }
    const bool clock_moved = clock(before_) != clock(after_);
    if (clock_moved && (net_.effects & ml::kReadsTime) != 0) return {};
    time_passes_ = clock_moved || net_.time == TimeMode::relative;
    fired_.clear();
    for (const StepId id : cycle.steps) {
      const auto [transition, sets_stamp] = facts_of(id);
      if (clock_moved && sets_stamp) return {};
      fired_.insert(transition);
    }

    std::vector<std::uint32_t> parts;
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      const bool ages = clock_moved && net_.places[place].timed && !readers_[place].empty();
      if (before_[place] == after_[place] && !ages) continue;
      const Tokens before = tokens_on(place, before_), after = tokens_on(place, after_);
      if (before == after && !readers_[place].empty()) continue;
      if (!piles_up(place, before, after) && !counts(place, before, after)) return {};
      parts.push_back(place);
    }
    if (clock_moved) parts.push_back(*core_.clock_slot);
    return parts;
  }

 private:
  // The copies of each colour, by how long they are still to wait.
  using Tokens = std::map<std::pair<TokenId, double>, std::uint64_t>;
  struct StepFacts {
    std::uint32_t transition;
    bool sets_stamp;
  };

  StepFacts facts_of(StepId id) {
    if (const auto known = steps_.find(id); known != steps_.end()) return known->second;
    const Step step = core_.steps[id];
    bool sets_stamp = false;
    for (std::size_t at = 0; (at = step.output.find('@', at)) != std::string::npos;)
      sets_stamp |= step.output[++at] != '+';
    return steps_[id] = {step.transitions.front(), sets_stamp};
  }

  double clock(const std::vector<Code>& codes) {
    if (!core_.clock_slot) return 0;
    const std::uint32_t slot = *core_.clock_slot;
    return core_.tokens[core_.pool.at(slot, codes[slot], room_).front().token].stamp;
  }

  // Of a place that nothing reads, only the number of tokens matters.
  Tokens tokens_on(std::uint32_t place, const std::vector<Code>& codes) {
    if (readers_[place].empty()) return {{{}, core_.pool.counts(place, codes[place]).total}};
    const double now = clock(codes);
    Tokens tokens;
    for (const auto& [id, count] : core_.pool.at(place, codes[place], room_)) {
      const Token& token = core_.tokens[id];
      tokens[net_.places[place].timed ? std::pair(token.colour, std::max(token.stamp - now, 0.0))
                                      : std::pair(id, 0.0)] += count;
    }
    return tokens;
  }

  bool cycle_empties(std::uint32_t place) const {
    return std::ranges::any_of(fired_, [&](std::uint32_t id) {
      const CompiledTransition& transition = net_.transitions[id];
      return lists(transition.inhibitors, place) || lists(transition.timed_inhibitors, place) ||
             lists(transition.resets, place);
    });
  }

  // Whether the transition could keep a step of the cycle from firing, by taking from the place.
  bool is_rival(std::uint32_t id, std::uint32_t place) const {
    const CompiledTransition& rival = net_.transitions[id];
    if (std::ranges::count(rival.inputs, place, &ArcTerm::place) == 0) return false;
    return time_passes_ || std::ranges::any_of(fired_, [&](std::uint32_t fired) {
             return rival.priority < net_.transitions[fired].priority;
           });
  }

  bool piles_up(std::uint32_t place, const Tokens& before, const Tokens& after) const {
    const auto stays = [&](const Tokens::value_type& held) {
      const auto later = after.find(held.first);
      return later != after.end() && later->second >= held.second;
    };
    return std::ranges::all_of(before, stays) && !cycle_empties(place) &&
           std::ranges::none_of(readers_[place], [&](auto id) { return is_rival(id, place); });
  }

  bool counts(std::uint32_t place, const Tokens& before, const Tokens& after) const {
    const auto is_one = [](const Tokens& all) {
      return all.size() == 1 && all.begin()->second == 1;
    };
    if (!is_one(before) || !is_one(after) || net_.places[place].colours->restricted ||
        before.begin()->first.second != after.begin()->first.second || cycle_empties(place))
      return false;
    return std::ranges::all_of(fired_, [&](auto id) { return only_counts(id, place); }) &&
           std::ranges::none_of(readers_[place], [&](auto id) {
             return is_rival(id, place) && !blind_variable(net_.transitions[id], place);
           });
  }

  // The variable that takes the place's token, if any value of it enables the transition alike.
  std::optional<ml::VariableId> blind_variable(const CompiledTransition& transition,
                                               std::uint32_t place) const {
    if (std::ranges::count(transition.inputs, place, &ArcTerm::place) != 1) return std::nullopt;
    const auto& pattern =
        std::ranges::find(transition.inputs, place, &ArcTerm::place)->term.pattern;
    if (!pattern || pattern->root.kind != ml::Pattern::Node::Kind::variable ||
        pattern->is_layered() || pattern->root.must_be_in != nullptr)
      return std::nullopt;
    const ml::VariableId variable = pattern->root.variable;
    const auto looks = [&](const ArcTerm& input) {
      return lists(input.term.variables, variable) &&
             (input.place != place || !input.term.delays.empty());
    };
    if (lists(transition.guard.variables, variable) ||
        std::ranges::any_of(transition.inputs, looks))
      return std::nullopt;
    return variable;
  }

  // Whether the transition leaves the place alone, or only adds to its token. It may copy the
  // token to places that nothing reads.
  bool only_counts(std::uint32_t id, std::uint32_t place) const {
    const CompiledTransition& transition = net_.transitions[id];
    const auto given = std::ranges::count(transition.outputs, place, &ArcTerm::place);
    if (given == 0 && !lists(transition.reads, place)) return true;
    const std::optional<ml::VariableId> variable = blind_variable(transition, place);
    if (!variable || given != 1 || (transition.code && lists(transition.code->inputs, *variable)) ||
        (transition.delay && lists(transition.delay->variables, *variable)))
      return false;
    for (const ArcTerm& output : transition.outputs) {
      const auto reads = [&](const ml::Expression& delay) {
        return lists(delay.variables, *variable);
      };
      if (std::ranges::any_of(output.term.delays, reads)) return false;
      if (output.place == place || !lists(output.term.variables, *variable)) continue;
      if (!readers_[output.place].empty() || net_.places[output.place].colours->restricted ||
          !output.term.pattern || !output.term.pattern->exact)
        return false;
    }
    return std::ranges::all_of(net_.source.transitions[id].arcs, [&](const Net::Arc& arc) {
      return arc.place != place || arc.kind == Net::Arc::Kind::input ||
             only_adds_to(arc.inscription.text, net_.program.variable(*variable).name);
    });
  }

  const Core& core_;
  const CompiledNet& net_;
  const Packing& packing_;
  std::vector<std::vector<std::uint32_t>> readers_;  // by place
  std::unordered_map<StepId, StepFacts> steps_;
  std::vector<Held> room_;

  // Of the cycle that is being judged:
  std::vector<Code> before_, after_;
  std::set<std::uint32_t> fired_;
  bool time_passes_ = false;
};

}  // namespace

PumpTest make_pump_test(const Core& core, const Packing& packing) {
  return [judge = std::make_shared<PumpJudge>(core, packing)](const Cycle& cycle) {
    return judge->pumped(cycle);
  };
}

}  // namespace trawl::coloured
