#include "formats/cpn/own_variables.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/cpn/code_text.hpp"

namespace trawl::cpn {
namespace {

using coloured::Net;

// Constructors, and what an inscription uses without declaring it.
std::set<std::string> names_with_other_meaning(Document& document) {
  std::set<std::string> names;
  for (const coloured::Text& declaration : document.declarations) {
    const std::vector<ml::Lexeme> words = ml::split_lexemes(declaration.text);
    if (words[0].is_any({"colset", "datatype"}) && !(words.size() > 3 && words[3].is("record")))
      names.merge(names_in(declaration.text));
  }
  for (Page& page : document.pages) {
    for (const Page::Place& drawn : page.places) names.merge(names_in(drawn.place.initial.text));
    for (Net::Transition& transition : page.transitions) {
      std::set<std::string> used;
      for_each_inscription(transition,
                           [&](const std::string& text) { used.merge(names_in(text)); });
      for (const Net::Variable& own : transition.variables) used.erase(own.name);
      names.merge(used);
    }
  }
  return names;
}

}  // namespace

void declare_own_variables(Document& document) {
  const std::set<std::string> taken = names_with_other_meaning(document);
  std::map<std::string, std::string> sets;  // by the variables that are declared here
  for (Page& page : document.pages) {
    for (Net::Transition& transition : page.transitions) {
      for (const auto& [name, colours, example] : std::exchange(transition.variables, {})) {
        std::string chosen = name;
        const auto is_free = [&, &colours = colours] {
          return !taken.contains(chosen) &&
                 (!sets.contains(chosen) || sets[chosen] == colours.text);
        };
        for (int number = 2; !is_free(); ++number) chosen = fmt::format("{}'{}", name, number);
        if (sets.emplace(chosen, colours.text).second)
          document.declarations.push_back({fmt::format("var {} : {};", chosen, colours.text)});
        if (chosen == name) continue;
        for_each_inscription(transition, [&, &name = name](std::string& text) {
          text = renamed(text, name, chosen);
        });
      }
    }
  }
}

}  // namespace trawl::cpn
