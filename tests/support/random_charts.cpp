#include "tests/support/random_charts.hpp"

#include <array>
#include <random>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace trawl::test {
namespace {

class ChartDraw {
 public:
  ChartDraw(unsigned seed, ChartFeatures features)
      : random_(seed),
        calm_(1 + static_cast<int>(seed % 4)),
        timeless_(features == ChartFeatures::timeless),
        invokes_(timeless_) {}

  std::string text() {
    add_state(0, 0);
    return "<scxml><datamodel><data id='x' expr='0'/><data id='y' expr='0'/><data "
           "id='id'/></datamodel>" +
           written(0) + "<final id='end'/></scxml>";
  }

 private:
  struct Node {
    int parent = 0;
    std::string tag;
    std::vector<int> children;
  };

  int below(std::size_t bound) { return static_cast<int>(random_() % bound); }
  bool one_in(int odds) { return below(odds) == 0; }

  int add_state(int parent, int depth) {
    const int id = static_cast<int>(nodes_.size());
    const bool leaf = depth == 4 || (depth >= 2 && !one_in(5));
    nodes_.push_back({parent, depth == 0 || (!leaf && one_in(5)) ? "parallel" : "state"});
    if (leaf && nodes_[parent].tag == "state" && !nodes_[parent].children.empty()) {
      if (one_in(8)) nodes_[id].tag = one_in(2) ? "final" : "history";
    }
    for (int count = leaf ? 0 : depth < 2 ? 3 + below(2) : 2; count > 0; --count) {
      const int child = add_state(id, depth + 1);
      nodes_[id].children.push_back(child);
    }
    return id;
  }

  std::string action() {
    const char variable = one_in(2) ? 'x' : 'y';
    constexpr std::array kTimeless{0, 0, 1, 4, 5};
    switch (timeless_ ? kTimeless[below(kTimeless.size())] : below(8)) {
      case 5:
        return fmt::format("<log expr='{} ? null.field : 0'/>", variable);
      case 6:
        return fmt::format("<send event='r0' targetexpr='[\"#_internal\", \"#_service\"][{}]'/>",
                           variable);
      case 7:
        return one_in(2)
                   ? "<cancel sendidexpr='id'/><send event='later' idlocation='id' delay='2s'/>"
                   : "<foreach array='[x, 0]' item='y'><raise event='r1'/></foreach>";
      case 0:
        return fmt::format("<assign location='{0}' expr='({0} + 1) % 2'/>", variable);
      case 1:
        return fmt::format("<raise event='r{}'/>", below(2));
      case 2:
        return "<cancel sendid='t'/><send id='t' event='late' delay='1s'/>";
      case 3:
        return "<cancel sendid='t'/>";
      default:
        return fmt::format("<send event='out' namelist='{}'/>", variable);
    }
  }

  std::string transition(int source) {
    const std::vector<int>& siblings = nodes_[nodes_[source].parent].children;
    const int target = one_in(10 * calm_) ? below(nodes_.size()) : siblings[below(siblings.size())];
    const std::string events[] = {"",
                                  "r0",
                                  "r1",
                                  "late",
                                  "shared",
                                  fmt::format("done.state.s{}", source),
                                  "error.execution",
                                  "error.communication",
                                  "done.invoke"};
    const std::string event = one_in(3 * calm_) ? events[below(9)] : fmt::format("e{}", source);
    std::string guard;
    if (event.empty() || one_in(6 * calm_))
      guard = one_in(2) ? "x == 1" : fmt::format("In(\"s{}\")", below(nodes_.size()));
    if (event.starts_with('e') && event.size() < 5 && one_in(20 * calm_)) guard = "[{}][y].field";
    const std::string to = one_in(60 * calm_) ? "end"
                           : one_in(12)       ? ""
                                              : fmt::format("s{}", target);
    const char* type = one_in(2) ? "internal" : "external";
    return fmt::format("<transition event='{}' cond='{}' target='{}' type='{}'>{}</transition>",
                       event, guard, to, type, one_in(5 * calm_) ? action() : "");
  }

  std::string written(int id) {
    const Node& node = nodes_[id];
    if (node.tag == "history")
      return fmt::format("<history id='s{}' type='{}'/>", id, one_in(2) ? "deep" : "shallow");
    std::string inside;
    for (const char* tag : {"onentry", "onexit"}) {
      if (one_in(15 * calm_)) inside += fmt::format("<{0}>{1}</{0}>", tag, action());
    }
    if (node.tag != "final") {
      if (one_in(20) && !std::exchange(invokes_, true)) {
        inside +=
            fmt::format("<invoke id='service' type='x' namelist='x' autoforward='{}'/>", one_in(3));
      }
      for (int count = node.children.empty() ? 1 + below(2) : below(5) / 4; count > 0; --count)
        inside += transition(id);
    }
    for (const int child : node.children) inside += written(child);
    return fmt::format("<{0} id='s{1}'>{2}</{0}>", node.tag, id, inside);
  }

  std::mt19937 random_;
  int calm_;  // how much rarer the features that tie regions together are
  bool timeless_, invokes_;
  std::vector<Node> nodes_;
};

}  // namespace

std::string random_scxml(unsigned seed, ChartFeatures features) {
  return ChartDraw(seed, features).text();
}

std::string regions_scxml(int count, bool cyclic, std::string_view beside) {
  std::string text = "<scxml><parallel id='all'>";
  for (int region = 0; region < count; ++region) {
    text += fmt::format(
        "<state id='r{0}'><state id='a{0}'><transition event='x{0}' target='b{0}'/></state>"
        "<state id='b{0}'><transition event='y{0}' target='c{0}'/></state><state id='c{0}'>",
        region);
    if (cyclic) text += fmt::format("<transition event='z{0}' target='a{0}'/>", region);
    text += "</state></state>";
  }
  return text.append(beside) + "</parallel><state id='off'/></scxml>";
}

}  // namespace trawl::test
