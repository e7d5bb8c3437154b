#include "engine/diff/product.hpp"

#include <algorithm>

#include "engine/interface/interfaced_model.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/named_input.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/memory.hpp"

namespace trawl::diff {
namespace {

// Takes those with this input, or output, off the front.
Ways take_ways(Ways& ways, TextId Way::*member, TextId value) {
  std::size_t count = 0;
  while (count < ways.size() && ways[count].*member == value) ++count;
  return std::exchange(ways, ways.subspan(count)).first(count);
}

// Then a system may not take what the model does not.
bool states_refusals(const ModelPtr& model) {
  const auto interface = interface_of(*uncut(model));
  return interface && interface->refusal == Interface::Refusal::error;
}

}  // namespace

Product::Product(const Compared& first, const Compared& second, std::array<const Graph*, 2> graphs,
                 const DiffOptions& options, Job& job)
    : options_(options),
      job_(job),
      first_(first, second, graphs[0], options, shared_, job),
      second_(second, first, graphs[1], options, shared_, job),
      is_marked_(first_.marked()),
      hurries_(first.roles.marked() && second.roles.marked()),
      has_cubes_(options.conforms && !is_marked_ && second.model->outline().outputs_are_cubes),
      refusals_count_(!options.conforms || states_refusals(second.model)) {
  const std::string ours = first_.start_output(), theirs = second_.start_output();
  if (ours != theirs) {
    found_ = {.list = {{{{"", ours}}, {ours}, {theirs}}}, .count = 1};
  } else {
    add({first_.initial(), second_.initial(), 0, kNoText, kNoText});
  }
}

void Product::add(const Pair& pair) {
  constexpr BeliefId kNone = ~BeliefId{0};
  const int phase = rests(pair) ? 1 : 0;
  std::vector<BeliefId>& partners = partners_[phase];
  if (pair.first >= partners.size()) partners.resize((std::size_t{pair.first} * 3 / 2) + 1, kNone);
  if (partners[pair.first] == pair.second) return;
  if (partners[pair.first] == kNone) {
    partners[pair.first] = pair.second;
  } else {
    const Word key = pair_key(pair.first, pair.second);
    if (further_pairs_[phase].find(key) != WordMap::kAbsent) return;
    further_pairs_[phase].set(key, 0);
  }
  if (pairs_.size() == pairs_.capacity() && pairs_.size() * sizeof(Pair) > Pages::kHuge)
    require_memory(2 * pairs_.size() * sizeof(Pair));
  pairs_.push_back(pair);
}

bool Product::search(std::uint64_t most_pairs) {
  constexpr std::uint32_t kBetweenChecks = 1024, kMostPairs = 1U << 31;
  for (; next_ < std::min<std::uint64_t>(pairs_.size(), most_pairs); ++next_) {
    job_.check();
    job_.check_states(next_ + 1);
    if (next_ == kMostPairs) throw LimitReached(Limit::size, "there are over 2^31 pairs of states");
    if (next_ % kBetweenChecks == 0) job_.show_progress("pairs", next_);
    compare(Pair(pairs_[next_]));
  }
  return next_ == pairs_.size();
}

void Product::compare(const Pair& pair) {
  first_.enter(pair.first);
  second_.enter(pair.second);
  if (first_.leaves_open(kNoText) || second_.leaves_open(kNoText)) return;
  first_.try_also(second_.ways());
  second_.try_also(first_.ways());
  first_.try_also(second_.ways());
  const bool resting = rests(pair);
  Ways ours = first_.ways(), theirs = second_.ways();
  const auto next_input = [](Ways ways) { return ways.empty() ? kNoText : ways[0].input; };
  for (TextId input = 0; (input = std::min(next_input(ours), next_input(theirs))) != kNoText;) {
    const Ways own = take_ways(ours, &Way::input, input),
               other = take_ways(theirs, &Way::input, input);
    if ((resting || hurries_) && !is_left_out(input)) compare(input, own, other, resting);
  }
  if (!resting) compare(kNoText, ours, theirs, false);
}

bool Product::is_left_out(TextId input) {
  if (first_.leaves_open(input) || second_.leaves_open(input)) return true;
  if (!options_.common_inputs) return false;
  if (input >= left_out_.size()) left_out_.resize(input + 1);
  std::optional<bool>& known = left_out_[input];
  const std::string& text = shared_.texts[input];
  if (!known) known = !first_.wording().may_take(text) || !second_.wording().may_take(text);
  return *known;
}

void Product::list_reactions(Side& side, TextId input, Ways ways, bool resting, Reactions& out) {
  out.clear();
  for (Ways rest = ways; !rest.empty();) {
    const TextId output = rest[0].output;
    out.push_back({output, take_ways(rest, &Way::output, output)});
  }
  // A busy model may yet come to take the input, so it refuses only what none of its states has.
  const std::optional<BeliefId> other = input == kNoText          ? side.after_silence()
                                        : resting || ways.empty() ? side.after_refusal(ways)
                                                                  : std::nullopt;
  if (other) out.push_back({input == kNoText ? kSilence : kRefusal, {}, *other});
}

// Where the second goes if it reacts as the first does. None if it cannot.
std::optional<BeliefId> Product::target_of_match(const Reaction& own) {
  if (has_cubes_ && !own.ways.empty()) {
    std::vector<Way> allowing;
    for (const Reaction& other : theirs_) {
      if (!other.ways.empty() &&
          cube_allows(shared_.texts[other.output], shared_.texts[own.output]))
        allowing.insert(allowing.end(), other.ways.begin(), other.ways.end());
    }
    return allowing.empty() ? std::nullopt : std::optional(second_.after(allowing));
  }
  const auto same = std::ranges::find(theirs_, own.output, &Reaction::output);
  if (same == theirs_.end()) return std::nullopt;
  return same->ways.empty() ? same->target : second_.after(same->ways);
}

void Product::compare(TextId input, Ways first, Ways second, bool resting) {
  // Nearly all steps of two similar models are like this.
  if (!is_marked_ && first.size() == 1 && second.size() == 1 &&
      first[0].output == second[0].output && first_.is_single() && second_.is_single())
    return add({first_.after(first), second_.after(second), next_, input, first[0].output});
  const bool is_unspecified =
      input != kNoText &&
      ((second.empty() && !refusals_count_) || (options_.conforms && !resting && first.empty()));
  if (is_unspecified) return;
  list_reactions(first_, input, first, resting, ours_);
  list_reactions(second_, input, second, resting, theirs_);
  std::optional<TextId> unmatched;
  for (const Reaction& own : ours_) {
    if (const std::optional<BeliefId> other = target_of_match(own)) {
      add({own.ways.empty() ? own.target : first_.after(own.ways), *other, next_, input,
           own.output});
    } else if (!unmatched) {
      unmatched = own.output;
    }
  }
  for (const Reaction& other : theirs_) {
    if (!unmatched && !options_.conforms &&
        std::ranges::count(ours_, other.output, &Reaction::output) == 0)
      unmatched = other.output;
  }
  if (unmatched) note_difference(input, *unmatched, first, second);
}

void Product::add_to_trace(TextId input, TextId output,
                           std::vector<Difference::Exchange>& trace) const {
  if (input != kNoText) trace.push_back({shared_.texts[input], ""});
  if (output == kRefusal) trace.back().answer.reset();
  if (output >= kSilence) return;
  if (trace.empty()) trace.push_back({"", ""});
  Roles::append_output(trace.back().answer.value(), shared_.texts[output]);
}

void Product::note_difference(TextId input, TextId output, Ways first, Ways second) {
  const std::vector<std::uint32_t> ours = first_.transitions_of(first),
                                   theirs = second_.transitions_of(second);
  ByteWriter kind;
  kind.text(input != kNoText ? name_in(shared_.texts[input]) : "");
  kind.array(std::span(ours)).array(std::span(theirs));
  if (const std::size_t known = kinds_.size(); kinds_.intern(kind.bytes) < known) return;
  if (++found_.count > Differences::kMostListed) return;

  std::vector<std::uint32_t> path;
  for (std::uint32_t at = next_; at != 0; at = pairs_[at].parent) path.push_back(at);
  std::vector<Difference::Exchange> before;
  for (auto at = path.rbegin(); at != path.rend(); ++at)
    add_to_trace(pairs_[*at].input, pairs_[*at].output, before);
  const auto ending_with = [&](TextId last) {
    std::vector<Difference::Exchange> trace = before;
    add_to_trace(input, last, trace);
    if (trace.empty()) trace.push_back({"", ""});
    return trace;
  };
  Difference& difference = found_.list.emplace_back(Difference{ending_with(output)});
  for (const Reaction& one : ours_)
    difference.first.push_back(ending_with(one.output).back().answer);
  for (const Reaction& one : theirs_)
    difference.second.push_back(ending_with(one.output).back().answer);
}

Differences Product::result() const {
  Differences all = found_;
  all.pairs = next_;
  std::ranges::stable_sort(all.list, {}, [](const Difference& one) { return one.trace.size(); });
  for (const auto& [pattern, name] : options_.renamed) {
    if (!shared_.used_renamings.contains(pattern)) all.unused_renamings.push_back(pattern);
  }
  return all;
}

}  // namespace trawl::diff
