#include "engine/testing/conformance/input_names.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/model/named_input.hpp"
#include "engine/model/short_names.hpp"
#include "engine/model/value_syntax.hpp"

namespace trawl {
namespace {

// Both are better the higher they are, and 0 where the texts do not fit.
int fit_of_name(std::string_view written, std::string_view name, NameMatch match) {
  if (written == name) return 3;
  const std::optional<ShortNames> full = short_names_of(name);
  if (!full) return 0;
  if (written == full->without_instance || written == full->without_page || written == full->own)
    return 2;
  const std::optional<ShortNames> old = short_names_of(written);
  if (match == NameMatch::shortened || !old || old->own != full->own) return 0;
  return old->without_page == full->without_page ? 2 : 1;
}

struct Values {
  explicit Values(std::string_view input) {
    const std::string_view data = input.substr(name_in(input).size());
    if (data.size() < 3 || !data.ends_with('}')) return;
    for (const std::string_view item : outer_pieces_of(data.substr(2, data.size() - 3))) {
      const std::size_t sign = std::min(item.find_first_of("=:"), item.size() - 1);
      const std::string value = plain_spelling(item.substr(sign + 1));
      named.emplace(plain_spelling(item.substr(0, sign)), value);
      bare.insert(value);
    }
  }

  std::set<std::pair<std::string, std::string>> named;
  std::multiset<std::string> bare;
};

int fit_of_values(const Values& written, const Values& own, NameMatch match) {
  if (std::ranges::includes(own.named, written.named))
    return own.named.size() == written.named.size() ? 4 : 3;
  if (match == NameMatch::shortened) return 0;
  // A variable that has kept its name must keep its value.
  std::size_t kept = 0;
  for (const auto& [variable, value] : written.named) {
    const auto same = own.named.lower_bound({variable, ""});
    if (same == own.named.end() || same->first != variable) continue;
    if (same->second != value) return 0;
    ++kept;
  }
  return own.bare == written.bare ? 2 : kept == own.named.size() ? 1 : 0;
}

}  // namespace

std::vector<std::size_t> steps_meant_by(std::string_view text, std::span<const std::string> steps,
                                        NameMatch match) {
  const auto exact = std::ranges::find(steps, text);
  const Values written(text);
  std::vector<std::size_t> best;
  std::pair<int, int> best_fit(1, 1);
  for (std::size_t at = 0; at < steps.size(); ++at) {
    if (exact != steps.end()) {
      if (steps[at] == text) best.push_back(at);
      continue;
    }
    const int name = fit_of_name(name_in(text), name_in(steps[at]), match);
    const std::pair fit(name, name > 0 ? fit_of_values(written, Values(steps[at]), match) : 0);
    if (fit.second == 0 || fit < best_fit) continue;
    if (std::exchange(best_fit, fit) != fit) best.clear();
    best.push_back(at);
  }
  return best;
}

}  // namespace trawl
