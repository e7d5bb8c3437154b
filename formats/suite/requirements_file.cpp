#include "formats/suite/requirements_file.hpp"

#include "formats/io/text.hpp"
#include "formats/logic/transition_patterns.hpp"

namespace trawl {
namespace {

Requirement parse_requirement(std::string_view line, Vocabulary& vocabulary) {
  const std::size_t colon = line.find(':');
  Requirement requirement{std::string(trimmed(line.substr(0, colon)))};
  std::string_view rest = colon == line.npos ? "" : trimmed(line.substr(colon + 1));
  const std::string kind = lower_case(take_word(rest)), text(rest);
  if (requirement.id.empty() || text.empty() ||
      (kind != "transition" && kind != "state" && kind != "ctl" && kind != "ltl")) {
    throw InputError(
        "expected 'ID: transition PATTERN', 'ID: state CONDITION', 'ID: ctl FORMULA' or 'ID: ltl "
        "FORMULA'");
  }
  if (kind == "transition") {
    requirement.transitions = vocabulary.transitions().matches(text);
    if (requirement.transitions.empty()) {
      requirement.transitions = transitions_matching(vocabulary.outline(), text);
    }
    return requirement;
  }
  Formula& formula = requirement.formulas.emplace_back(
      kind == "ltl" ? parse_ltl(text, vocabulary) : parse_formula(text, vocabulary));
  if (formula.asks_for_bound()) throw InputError("a bound is neither true nor false");
  if (formula[formula.root()].temporal) {
    if (kind == "state")
      throw InputError("a formula about paths goes after 'ctl' or 'ltl', not 'state'");
  } else if (kind == "ltl") {
    formula.on_all_paths(formula.root());  // a bare condition would be taken for a goal to reach
  } else {
    formula.premises.reset();
  }
  return requirement;
}

}  // namespace

std::vector<Requirement> read_requirements(const std::filesystem::path& path,
                                           Vocabulary& vocabulary) {
  std::vector<Requirement> requirements;
  LineReader lines(path);
  while (const auto line = lines.next()) {
    if (line->starts_with('#')) continue;
    try {
      requirements.push_back(parse_requirement(*line, vocabulary));
    } catch (const InputError& error) {
      lines.fail(error.what());
    }
  }
  return requirements;
}

}  // namespace trawl
