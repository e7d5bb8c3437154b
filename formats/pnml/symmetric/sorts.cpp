#include "formats/pnml/symmetric/sorts.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/core.h>

#include "formats/io/text.hpp"

namespace trawl::symmetric {
namespace {

using pugi::xml_node;
using Kind = Sort::Kind;

// Keywords, infixes and constructors, and the names that the translation itself uses.
constexpr std::string_view kReserved =
    "abstype and andalso as case datatype do else end eqtype exception fn fun functor handle if in "
    "include infix infixr let local nonfix of op open orelse raise rec sharing sig signature "
    "struct "
    "structure then type val where while with withtype colset color var globref use timed declare "
    "by all unit bool int intinf real time string list product record union index subset ms div "
    "mod "
    "o before true false nil ref SOME NONE LESS EQUAL GREATER not empty size cf rm List";

std::string_view display_name(xml_node node) {
  return attribute_of(node, "name", attribute_of(node, "id"));
}

// The first number, if the constants are called by consecutive ones.
std::optional<std::int32_t> first_of_run(const std::vector<xml_node>& constants) {
  const auto first = number_of<std::int32_t>(display_name(constants.front()));
  for (std::int64_t i = 0; first && i < std::ssize(constants); ++i) {
    if (display_name(constants[i]) != std::to_string(*first + i)) return std::nullopt;
  }
  return first;
}

std::string range_text(const Sort& sort) {
  return fmt::format("int with {} .. {}", integer_text(sort.low), integer_text(sort.high));
}

}  // namespace

std::vector<xml_node> elements_in(xml_node parent) {
  std::vector<xml_node> elements = elements_of(parent);
  std::erase_if(elements, [](xml_node child) {
    return local_name(child) == "graphics" || local_name(child) == "toolspecific";
  });
  return elements;
}

xml_node only_element_in(const XmlFile& xml, xml_node parent) {
  const std::vector<xml_node> elements = elements_in(parent);
  if (elements.size() != 1) xml.fail(parent, "it must hold exactly one element");
  return elements.front();
}

std::int64_t integer_attribute(const XmlFile& xml, xml_node node, const char* name) {
  const auto number = number_of<std::int64_t>(attribute_of(node, name));
  if (!number) xml.fail(node, fmt::format("its '{}' is not an integer", name));
  return *number;
}

std::string integer_text(std::int64_t number) {
  std::string text = std::to_string(number);
  if (number < 0) text.front() = '~';
  return text;
}

Sorts::Sorts(const XmlFile& xml, xml_node net) : xml_(xml) {
  for (const std::string_view word : words_of(kReserved)) identifiers_.emplace(word);
  for (std::vector<std::pair<xml_node, bool>> pending{{net, false}}; !pending.empty();) {
    const auto [node, declared] = pending.back();
    pending.pop_back();
    const std::string_view tag = local_name(node);
    if (const auto id = node.attribute("id");
        declared && id && !by_id_.emplace(id.value(), node).second) {
      xml.fail(node, "another declaration has the same id");
    }
    if (!declared && node != net && tag != "page" && tag != "declaration") continue;
    for (const xml_node child : elements_in(node)) {
      pending.emplace_back(child, declared || tag == "declaration");
    }
  }
}

xml_node Sorts::referred_to(xml_node user, const char* attribute) const {
  const std::string_view id = user.attribute(attribute).value();
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) xml_.fail(user, fmt::format("'{}' is not declared", id));
  return found->second;
}

std::string Sorts::identifier(std::string_view wanted) {
  std::string stem(wanted);
  std::ranges::replace_if(
      stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (std::isalpha(static_cast<unsigned char>(stem[0])) == 0) stem.insert(0, "c");
  std::string name = stem;
  for (std::size_t n = identifiers_.size(); !identifiers_.insert(name).second; ++n) {
    name = name == stem ? fmt::format("{}_", stem) : fmt::format("{}_{}", stem, n);
  }
  return name;
}

void Sorts::declare(std::string text, xml_node source) {
  declarations_.push_back({std::move(text), xml_.locate(source)});
}

const Sort& Sorts::add(Sort sort, std::string_view name, const std::string& body, xml_node source) {
  // The suffix keeps the users' own names free for their constants and variables.
  sort.name = identifier(fmt::format("{}_sort", name));
  declare(fmt::format("colset {} = {}{}", sort.name, body, sort.finite ? " declare all" : ""),
          source);
  return sorts_.emplace_back(std::move(sort));
}

const Sort& Sorts::builtin(Kind kind) {
  const Sort*& sort = builtins_[kind];
  const char* const type = kind == Kind::dot ? "unit" : kind == Kind::boolean ? "bool" : "int";
  if (sort == nullptr) sort = &add({.kind = kind, .finite = kind != Kind::integer}, type, type, {});
  return *sort;
}

const Sort& Sorts::sort(xml_node node) {
  if (local_name(node) == "usersort") node = referred_to(node, "declaration");
  if (const auto known = by_node_.find(node); known != by_node_.end()) return *known->second;
  if (++nesting_ > kMaxNesting) {
    xml_.fail(node,
              fmt::format(
                  "this sort is defined in terms of itself, or sorts are nested more than {} deep",
                  kMaxNesting));
  }
  const Sort& defined = local_name(node) == "namedsort"
                            ? define(only_element_in(xml_, node), display_name(node))
                            : define(node, "unnamed");
  --nesting_;
  return *(by_node_[node] = &defined);
}

const Sort& Sorts::define(xml_node node, std::string_view name) {
  const std::string_view tag = local_name(node);
  if (tag == "usersort") return sort(node);
  if (tag == "dot") return builtin(Kind::dot);
  if (tag == "bool") return builtin(Kind::boolean);
  if (tag == "integer") return builtin(Kind::integer);
  if (tag == "natural" || tag == "positive") {
    const Sort bounded{Kind::integer, {}, tag == "natural" ? 0 : 1, (std::int64_t{1} << 62) - 1, {},
                       false};
    return add(bounded, tag, range_text(bounded), node);
  }
  if (tag == "finiteintrange") {
    const Sort range{Kind::range,
                     {},
                     integer_attribute(xml_, node, "start"),
                     integer_attribute(xml_, node, "end")};
    return add(range, name, range_text(range), node);
  }
  if (tag == "cyclicenumeration" || tag == "finiteenumeration") {
    return enumeration(node, "feconstant", name);
  }
  if (tag == "partition") return partition(node);
  if (tag != "productsort") xml_.fail(node, "this sort is not supported");

  Sort product{Kind::product};
  std::string body;
  for (const xml_node child : elements_in(node)) {
    const Sort& component = sort(child);
    body += (body.empty() ? "product " : " * ") + component.name;
    product.components.push_back(&component);
    product.finite = product.finite && component.finite;
  }
  if (product.components.empty()) return builtin(Kind::dot);
  return product.components.size() == 1 ? *product.components.front()
                                        : add(product, name, body, node);
}

const Sort& Sorts::enumeration(xml_node node, const char* member, std::string_view name) {
  std::vector<xml_node> constants = elements_in(node);
  std::erase_if(constants, [&](xml_node child) { return local_name(child) != member; });
  if (constants.empty()) xml_.fail(node, fmt::format("it has no <{}>", member));
  const auto first = first_of_run(constants);
  const Sort sort{first ? Kind::range : Kind::enumeration,
                  {},
                  first.value_or(0),
                  first.value_or(0) + std::ssize(constants) - 1};
  std::string body;
  for (std::int64_t i = 0; i < std::ssize(constants); ++i) {
    std::string& constant = names_[constants[i]].name;
    constant = first ? integer_text(*first + i) : identifier(display_name(constants[i]));
    body += (i == 0 ? "with " : " | ") + constant;
  }
  const Sort& added = add(sort, name, first ? range_text(sort) : body, node);
  for (const xml_node constant : constants) names_[constant].sort = &added;
  return added;
}

// Also declares NAME'of, which gives the part that a value is in.
const Sort& Sorts::partition(xml_node node) {
  const std::vector<xml_node> children = elements_in(node);
  const auto is_part = [](xml_node child) { return local_name(child) == "partitionelement"; };
  const auto base = std::ranges::find_if_not(children, is_part);
  if (base == children.end()) xml_.fail(node, "it names no sort");
  const Sort& partitioned = sort(*base);
  std::string cases;
  const Sort& parts = enumeration(node, "partitionelement", display_name(node));
  sorts_.back().partitioned = &partitioned;
  for (const xml_node part : children) {
    if (!is_part(part)) continue;
    for (const xml_node member : elements_in(part)) {
      cases += fmt::format("{}{} => {}", cases.empty() ? "" : " | ",
                           local_name(member) == "useroperator"
                               ? constant(referred_to(member, "declaration")).name
                               : integer_text(integer_attribute(xml_, member, "value")),
                           names_[part].name);
    }
  }
  declare(fmt::format("val {}'of = fn {}", parts.name, cases), node);
  return parts;
}

const Named& Sorts::constant(xml_node declaration) {
  const xml_node owner = declaration.parent();
  if (local_name(declaration) == "feconstant" || local_name(declaration) == "partitionelement") {
    sort(local_name(owner.parent()) == "namedsort" ? owner.parent() : owner);
  }
  const auto found = names_.find(declaration);
  if (found == names_.end() || local_name(declaration) == "variabledecl") {
    xml_.fail(declaration, "it is used as a constant, but is none");
  }
  return found->second;
}

const Named& Sorts::variable(xml_node declaration) {
  if (local_name(declaration) != "variabledecl") {
    xml_.fail(declaration, "it is used as a variable, but is none");
  }
  if (!names_.contains(declaration)) {
    const Sort& values = sort(only_element_in(xml_, declaration));
    const Named& named = names_[declaration] = {identifier(display_name(declaration)), &values};
    declare(fmt::format("var {} : {}", named.name, values.name), declaration);
  }
  return names_[declaration];
}

}  // namespace trawl::symmetric
