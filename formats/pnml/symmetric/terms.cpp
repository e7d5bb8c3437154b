#include "formats/pnml/symmetric/terms.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl::symmetric {
namespace {

using pugi::xml_node;
using Kind = Sort::Kind;

constexpr std::size_t kAny = SIZE_MAX;

const std::map<std::string_view, std::string_view> kComparisons{
    {"equality", "="},    {"inequality", "<>"},
    {"lessthan", "<"},    {"lessthanorequal", "<="},
    {"greaterthan", ">"}, {"greaterthanorequal", ">="},
    {"lt", "<"},          {"leq", "<="},
    {"gt", ">"},          {"geq", ">="},
    {"ltp", "<"},         {"gtp", ">"}};

const std::map<std::string_view, std::pair<std::string_view, Kind>> kInfixes{
    {"and", {" andalso ", Kind::boolean}}, {"or", {" orelse ", Kind::boolean}},
    {"addition", {" + ", Kind::integer}},  {"subtraction", {" - ", Kind::integer}},
    {"mult", {" * ", Kind::integer}},      {"div", {" div ", Kind::integer}},
    {"mod", {" mod ", Kind::integer}}};

std::vector<xml_node> subterms_of(const XmlFile& xml, xml_node node) {
  std::vector<xml_node> subterms = elements_in(node);
  for (xml_node& child : subterms) {
    if (local_name(child) == "subterm") child = only_element_in(xml, child);
  }
  return subterms;
}

template <class Term>
std::string as_multiset(const Term& term) {
  return term.is_multiset ? term.text : "(1`" + term.text + ')';
}

template <class Items, class Write>
std::string bracketed(const Items& items, std::string_view separator, Write write) {
  std::string text = "(";
  for (const auto& item : items) {
    if (text.size() > 1) text += separator;
    text += std::invoke(write, item);
  }
  return text + ')';
}

}  // namespace

std::string Terms::condition(xml_node node) { return term(node, nullptr).text; }

std::string Terms::multiset(xml_node node, const Sort& sort) {
  return as_multiset(term(node, &sort));
}

Terms::Term Terms::term(xml_node node, const Sort* expected) {
  if (++nesting_ > kMaxNesting) {
    xml_.fail(node, fmt::format("terms and operators are nested more than {} deep", kMaxNesting));
  }
  Term translated = translate(node, expected);
  --nesting_;
  return translated;
}

std::vector<Terms::Term> Terms::operands(xml_node node, std::size_t least, std::size_t most,
                                         const Sort* expected) {
  const std::vector<xml_node> subterms = subterms_of(xml_, node);
  if (subterms.size() < least || subterms.size() > most) {
    xml_.fail(node, fmt::format("it cannot have {} subterms", subterms.size()));
  }
  std::vector<Term> terms;
  terms.reserve(subterms.size());
  for (const xml_node subterm : subterms) terms.push_back(term(subterm, expected));
  return terms;
}

Terms::Term Terms::translate(xml_node node, const Sort* expected) {
  const std::string_view tag = local_name(node);
  const auto of_kind = [&](Kind kind, std::string text) {
    return Term{std::move(text), &sorts_.builtin(kind)};
  };
  if (tag == "variable") {
    const Named& variable = sorts_.variable(sorts_.referred_to(node, "refvariable"));
    return {variable.name, variable.sort};
  }
  if (tag == "useroperator") return user_operator(node, expected);
  if (tag == "dotconstant") return of_kind(Kind::dot, "()");
  if (tag == "booleanconstant") {
    return of_kind(Kind::boolean, node.attribute("value").as_bool() ? "true" : "false");
  }
  if (tag == "numberconstant" || tag == "finiteintrangeconstant") {
    const std::string number = integer_text(integer_attribute(xml_, node, "value"));
    if (tag == "numberconstant") return of_kind(Kind::integer, number);
    return {number, &sorts_.sort(only_element_in(xml_, node))};
  }
  if (tag == "tuple") return tuple(node, expected);
  if (tag == "numberof" || tag == "scalarproduct") return multiple(node, expected);
  if (tag == "add" || tag == "subtract") return sum(node, expected);
  if (tag == "all" || tag == "empty") {
    const Sort& sort = sorts_.sort(only_element_in(xml_, node));
    return {tag == "all" ? '(' + sort.name + ".all ())" : "empty", &sort, true};
  }
  if (tag == "successor" || tag == "predecessor") return neighbour(node);
  if (const auto sign = kComparisons.find(tag); sign != kComparisons.end()) {
    return comparison(node, sign->second);
  }
  if (const auto infix = kInfixes.find(tag); infix != kInfixes.end()) {
    const auto& [sign, kind] = infix->second;
    return of_kind(kind, bracketed(operands(node, 1, kAny), sign, &Term::text));
  }
  if (tag == "not") return of_kind(Kind::boolean, "(not " + operands(node, 1, 1)[0].text + ')');
  if (tag == "cardinality") {
    return of_kind(Kind::integer, "(List.length " + as_multiset(operands(node, 1, 1)[0]) + ')');
  }
  if (tag == "partitionelementof") {
    const Sort& parts = sorts_.sort(sorts_.referred_to(node, "refpartition"));
    return {fmt::format("({}'of {})", parts.name, operands(node, 1, 1)[0].text), &parts};
  }
  if (tag != "imply" && tag != "cardinalityof" && tag != "contains") {
    xml_.fail(node, "this operator is not supported");
  }
  const std::vector<Term> two = operands(node, 2, 2);
  if (tag == "imply") {
    return of_kind(Kind::boolean, fmt::format("(not {} orelse {})", two[0].text, two[1].text));
  }
  if (tag == "contains") {
    return of_kind(Kind::boolean, bracketed(two, " >>= ", as_multiset<Term>));
  }
  return of_kind(Kind::integer, fmt::format("(cf ({}, {}))", two[1].text, as_multiset(two[0])));
}

Terms::Term Terms::user_operator(xml_node node, const Sort* expected) {
  const xml_node declaration = sorts_.referred_to(node, "declaration");
  if (local_name(declaration) != "namedoperator") {
    const auto& [name, sort] = sorts_.constant(declaration);
    if (expected == nullptr || expected != sort->partitioned) return {name, sort};
    // Where values of the partitioned sort belong, a part stands for its members.
    return {fmt::format("(List.filter (fn x' => {}'of x' = {}) ({}.all ()))", sort->name, name,
                        expected->name),
            expected, true};
  }
  if (!operators_.contains(declaration)) {
    std::string parameters = "()";
    xml_node body;
    for (const xml_node child : elements_in(declaration)) {
      if (local_name(child) == "def") body = only_element_in(xml_, child);
      if (local_name(child) != "parameter") continue;
      parameters = bracketed(elements_in(child), ", ", [&](xml_node parameter) {
        const auto& [name, sort] = sorts_.variable(parameter);
        return name + " : " + sort->name;
      });
    }
    if (!body) xml_.fail(declaration, "it has no <def>");
    Term function = term(body, nullptr);
    const std::string name = sorts_.identifier(declaration.attribute("name").value());
    sorts_.declare(fmt::format("fun {} {} = {}", name, parameters, function.text), declaration);
    function.text = name;
    operators_[declaration] = function;
  }
  Term call = operators_[declaration];
  call.text =
      fmt::format("({} {})", call.text, bracketed(operands(node, 0, kAny), ", ", &Term::text));
  return call;
}

// With multisets among its components, it is their product.
Terms::Term Terms::tuple(xml_node node, const Sort* expected) {
  const std::vector<xml_node> subterms = subterms_of(xml_, node);
  if (subterms.size() == 1) return term(subterms.front(), expected);
  const bool fits = expected != nullptr && expected->components.size() == subterms.size();
  std::vector<Term> components;
  std::string before, after;
  for (std::size_t i = 0; i < subterms.size(); ++i) {
    Term& component =
        components.emplace_back(term(subterms[i], fits ? expected->components[i] : nullptr));
    if (!component.is_multiset) continue;
    before += fmt::format("(List.concat (List.map (fn x'{} => ", i);
    after = fmt::format(") {})){}", component.text, after);
    component.text = fmt::format("x'{}", i);
  }
  const std::string text = bracketed(components, ", ", &Term::text);
  if (before.empty()) return {text, expected};
  return {fmt::format("{}[{}]{}", before, text, after), expected, true};
}

Terms::Term Terms::multiple(xml_node node, const Sort* expected) {
  std::vector<Term> terms = operands(node, 1, kAny, expected);
  // Some editors leave out a count of one, or give one count to several terms.
  const std::string count = terms.size() > 1 ? terms.front().text : "1";
  if (terms.size() > 1) terms.erase(terms.begin());
  // Copies of a computed count would double the text at each level of nesting.
  if (terms.size() > 1 && !number_of<std::uint64_t>(count)) {
    return {fmt::format("({} ** {})", count, bracketed(terms, " ++ ", as_multiset<Term>)),
            terms.front().sort, true};
  }
  const auto times = [&](const Term& term) {
    if (term.is_multiset && count == "1") return term.text;
    return count + (term.is_multiset ? " ** " : "`") + term.text;
  };
  return {bracketed(terms, " ++ ", times), terms.front().sort, true};
}

Terms::Term Terms::sum(xml_node node, const Sort* expected) {
  std::vector<Term> terms = operands(node, 1, kAny, expected);
  const Sort* const sort = terms.front().sort;
  if (local_name(node) == "add" || terms.size() == 1) {
    return {bracketed(terms, " ++ ", as_multiset<Term>), sort, true};
  }
  // Unlike CPN ML's, this difference stops at zero.
  const std::string minuend = as_multiset(terms.front());
  terms.erase(terms.begin());
  return {fmt::format("(List.foldl (fn (x', rest') => rm x' rest') {} {})", minuend,
                      bracketed(terms, " ++ ", as_multiset<Term>)),
          sort, true};
}

Terms::Term Terms::neighbour(xml_node node) {
  const auto [text, sort, is_multiset] = operands(node, 1, 1)[0];
  if (is_multiset || sort == nullptr ||
      (sort->kind != Kind::range && sort->kind != Kind::enumeration)) {
    xml_.fail(node, "its subterm must be a value of an enumeration or a range");
  }
  const bool named = sort->kind == Kind::enumeration;
  const std::string position =
      fmt::format("(({0}{1} - {2} {3} 1) mod ({4} - {2} + 1) + {2})",
                  named ? sort->name + ".ord " : "", text, integer_text(sort->low),
                  local_name(node) == "successor" ? '+' : '-', integer_text(sort->high));
  return {named ? fmt::format("({}.col {})", sort->name, position) : position, sort};
}

Terms::Term Terms::comparison(xml_node node, std::string_view sign) {
  std::vector<Term> two = operands(node, 2, 2);
  const Sort* const truth = &sorts_.builtin(Kind::boolean);
  const bool orders = sign != "=" && sign != "<>";
  if (!orders && (two[0].is_multiset || two[1].is_multiset)) {
    return {bracketed(two, sign == "=" ? " == " : " <><> ", as_multiset<Term>), truth};
  }
  for (std::size_t side = 0; side < 2; ++side) {
    const Sort* const parts = two[1 - side].sort;
    if (parts == nullptr || parts->partitioned == nullptr || parts->partitioned != two[side].sort)
      continue;
    two[side] = {fmt::format("({}'of {})", parts->name, two[side].text), parts};
  }
  const auto rank = [&](const Term& term) {
    const bool named = orders && term.sort != nullptr && term.sort->kind == Kind::enumeration;
    return named ? term.sort->name + ".ord " + term.text : term.text;
  };
  return {bracketed(two, fmt::format(" {} ", sign), rank), truth};
}

}  // namespace trawl::symmetric
