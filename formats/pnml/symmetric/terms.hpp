#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "formats/pnml/symmetric/sorts.hpp"

namespace trawl::symmetric {

// Writes PNML's terms as CPN ML.
class Terms {
 public:
  Terms(const XmlFile& xml, Sorts& sorts) : xml_(xml), sorts_(sorts) {}

  std::string condition(pugi::xml_node node);
  // A sum at the top stays one, so that its summands can be patterns.
  std::string multiset(pugi::xml_node node, const Sort& sort);

 private:
  static constexpr std::size_t kMaxNesting = 500;

  // One value, or a multiset of them.
  struct Term {
    std::string text;
    const Sort* sort = nullptr;
    bool is_multiset = false;
  };

  // `expected` is the sort of the place or component, where one is known.
  Term term(pugi::xml_node node, const Sort* expected);
  Term translate(pugi::xml_node node, const Sort* expected);
  Term user_operator(pugi::xml_node node, const Sort* expected);
  Term tuple(pugi::xml_node node, const Sort* expected);
  Term multiple(pugi::xml_node node, const Sort* expected);
  Term sum(pugi::xml_node node, const Sort* expected);
  Term neighbour(pugi::xml_node node);
  Term comparison(pugi::xml_node node, std::string_view sign);
  std::vector<Term> operands(pugi::xml_node node, std::size_t least, std::size_t most,
                             const Sort* expected = nullptr);

  const XmlFile& xml_;
  Sorts& sorts_;
  std::map<pugi::xml_node, Term> operators_;  // the named ones, as functions
  std::size_t nesting_ = 0;
};

}  // namespace trawl::symmetric
