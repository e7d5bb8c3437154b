#include "formats/logic/mcc.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "engine/logic/ltl/question.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"

namespace trawl {
namespace {

void allow_only(const XmlFile& xml, pugi::xml_node parent,
                std::initializer_list<std::string_view> tags) {
  for (const pugi::xml_node child : elements_of(parent)) {
    if (std::ranges::count(tags, local_name(child)) == 0) {
      xml.fail(child, fmt::format("this is not supported in <{}>", local_name(parent)));
    }
  }
}

class MccReader {
 public:
  MccReader(const XmlFile& xml, Vocabulary& names) : xml_(xml), names_(names) {}

  Question read(pugi::xml_node property) && {
    const pugi::xml_node top = only_child(only_child(property, "formula"));
    std::string id(trimmed(only_child(property, "id").text().get()));
    // `A X a` reads as both logics, which differ in a dead state. The contest's ids tell which.
    linear_ = is_ltl(top) || (local_name(top) == "all-paths" && id.find("-LTL") != id.npos);
    if (linear_) {
      condition(only_child(top));
      formula_ = ltl_question(formula_);
    } else if (local_name(top) == "place-bound") {
      formula_.add({.op = Formula::Op::bound, .sum = tokens(top)});
    } else {
      condition(top);
    }
    formula_.assume(names_.fairness());
    return {std::move(id), std::move(formula_)};
  }

 private:
  using NodeId = Formula::NodeId;

  pugi::xml_node only_child(pugi::xml_node parent, std::string_view tag = {}) const {
    const std::vector<pugi::xml_node> elements = elements_of(parent, tag);
    if (elements.size() == 1) return elements[0];
    xml_.fail(parent,
              fmt::format("expected one {} in it, but found {}",
                          tag.empty() ? "element" : fmt::format("<{}>", tag), elements.size()));
  }

  std::vector<pugi::xml_node> operands_of(pugi::xml_node node) const {
    std::vector<pugi::xml_node> operands = elements_of(node);
    if (operands.empty()) xml_.fail(node, "it has no operand");
    return operands;
  }

  std::vector<std::uint32_t> listed(pugi::xml_node list, std::string_view tag,
                                    const NameIndex& index) const {
    allow_only(xml_, list, {tag});
    std::vector<std::uint32_t> items;
    for (const pugi::xml_node item : elements_of(list)) {
      try {
        items.push_back(index.find_by_id(trimmed(item.text().get())));
      } catch (const InputError& error) {
        xml_.fail(item, error.what());
      }
    }
    if (items.empty()) xml_.fail(list, "it names nothing");
    return items;
  }

  Sum tokens(pugi::xml_node list) {
    Sum total;
    for (const std::uint32_t part : listed(list, "place", names_.parts())) {
      total.terms.push_back({1, {.part = part}});
    }
    return total;
  }

  Sum integer(pugi::xml_node node) {
    const std::string_view tag = local_name(node);
    if (tag == "tokens-count") return tokens(node);
    Sum total;
    if (tag == "integer-constant") {
      const auto number = number_of<std::int64_t>(trimmed(node.text().get()));
      if (!number) xml_.fail(node, fmt::format("'{}' is not an integer", node.text().get()));
      total.constant = *number;
    } else if (tag == "integer-sum" || tag == "integer-difference") {
      double sign = 1;
      for (const pugi::xml_node term : operands_of(node)) {
        total.add(integer(term), sign);
        if (tag == "integer-difference") sign = -1;
      }
    } else {
      xml_.fail(node, "this is not a supported integer expression");
    }
    return total;
  }

  static bool is_temporal(pugi::xml_node node) {
    const std::string_view tag = local_name(node);
    return tag == "next" || tag == "finally" || tag == "globally" || tag == "until";
  }

  static bool is_quantifier(pugi::xml_node node) {
    return local_name(node) == "all-paths" || local_name(node) == "exists-path";
  }

  // One <all-paths> at the top, and below it something that CTL would not have.
  static bool is_ltl(pugi::xml_node top) {
    const std::vector<pugi::xml_node> below = elements_of(top);
    return local_name(top) == "all-paths" && below.size() == 1 && !top.find_node(is_quantifier) &&
           (!is_temporal(below[0]) || below[0].find_node(is_temporal));
  }

  NodeId path(Paths paths, pugi::xml_node node) {
    const std::string_view tag = local_name(node);
    if (tag == "next") return formula_.next(paths, condition(only_child(node)));
    if (tag == "finally") return formula_.finally(paths, condition(only_child(node)));
    if (tag == "globally") return formula_.globally(paths, condition(only_child(node)));
    if (tag != "until") refuse_mixture(node);
    allow_only(xml_, node, {"before", "reach"});
    const NodeId before = condition(only_child(only_child(node, "before")));
    return formula_.until(paths, before, condition(only_child(only_child(node, "reach"))));
  }

  [[noreturn]] void refuse_mixture(pugi::xml_node node) const {
    xml_.fail(node,
              "this is neither CTL, where each path quantifier goes with one temporal operator, "
              "nor LTL, which has one <all-paths> at the top");
  }

  NodeId condition(pugi::xml_node node) {
    static const std::map<std::string_view, Relation> relations{
        {"integer-lt", Relation::less},     {"integer-le", Relation::at_most},
        {"integer-eq", Relation::equal},    {"integer-ne", Relation::unequal},
        {"integer-ge", Relation::at_least}, {"integer-gt", Relation::greater}};
    const std::string_view tag = local_name(node);
    const std::vector<pugi::xml_node> children = elements_of(node);
    if (linear_ && is_quantifier(node)) refuse_mixture(node);
    if (tag == "all-paths") return path(Paths::all, only_child(node));
    if (tag == "exists-path") return path(Paths::some, only_child(node));
    if (tag == "negation") return formula_.negation(condition(only_child(node)));
    if (tag == "true" || tag == "false" || tag == "deadlock") allow_only(xml_, node, {});
    if (tag == "true" || tag == "false") return formula_.constant(tag == "true");
    if (tag == "deadlock") return formula_.add({Formula::Op::deadlock});
    if (tag == "is-fireable") {
      return formula_.add({.op = Formula::Op::enabled,
                           .transitions = listed(node, "transition", names_.transitions())});
    }
    if (tag == "conjunction" || tag == "disjunction") {
      std::vector<NodeId> operands;
      std::ranges::transform(operands_of(node), std::back_inserter(operands),
                             [&](pugi::xml_node child) { return condition(child); });
      return tag == "conjunction" ? formula_.all_of(operands) : formula_.any_of(operands);
    }
    if (const auto relation = relations.find(tag); relation != relations.end()) {
      if (children.size() != 2) xml_.fail(node, "a comparison needs two operands");
      const Sum left = integer(children[0]);
      return formula_.compare(left, relation->second, integer(children[1]));
    }
    if (is_temporal(node) && linear_) return path(Paths::one, node);
    if (is_temporal(node)) refuse_mixture(node);
    xml_.fail(node, "this is not a supported operator");
  }

  const XmlFile& xml_;
  Vocabulary& names_;
  Formula formula_;
  bool linear_ = false;
};

}  // namespace

std::vector<Question> read_mcc_formulas(const std::filesystem::path& path, Vocabulary& vocabulary) {
  const XmlFile xml(path);
  std::vector<Question> questions;
  for (const pugi::xml_node property : elements_of(xml.root(), "property")) {
    questions.push_back(MccReader(xml, vocabulary).read(property));
  }
  if (questions.empty()) xml.fail(xml.root(), "expected a <property-set> with a <property> in it");
  allow_only(xml, xml.root(), {"property"});
  return questions;
}

}  // namespace trawl
