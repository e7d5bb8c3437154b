#include "engine/models/coloured/run/monitor_code.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::coloured {
namespace {

using MonitorKind = Net::Monitor::Kind;

// One of the functions in a monitor's structure.
struct StatisticFigure {
  enum class Type : std::uint8_t { count, observation, total, real, time };

  const char* name;
  Type type;
  double (*of)(const Statistic& statistic, const Moments& moments);
};

double variance_of(const Statistic& /*statistic*/, const Moments& moments) {
  return moments.weight != 1 ? moments.deviations / (moments.weight - 1) : 0;
}

using FigureType = StatisticFigure::Type;
const StatisticFigure kStatisticFigures[kStatisticFigureCount] = {
    {"count", FigureType::count, [](auto&, auto& all) { return all.count; }},
    {"min", FigureType::observation, [](auto&, auto& all) { return all.least; }},
    {"max", FigureType::observation, [](auto&, auto& all) { return all.most; }},
    {"first", FigureType::observation, [](auto& own, auto&) { return own.first(); }},
    {"last", FigureType::observation, [](auto& own, auto&) { return own.last(); }},
    {"sum", FigureType::total, [](auto&, auto& all) { return all.sum; }},
    {"ss", FigureType::total,
     [](auto&, auto& all) { return all.deviations + all.sum * all.mean(); }},
    {"avrg", FigureType::real, [](auto&, auto& all) { return all.mean(); }},
    {"ssd", FigureType::real, [](auto&, auto& all) { return all.deviations; }},
    {"vari", FigureType::real, variance_of},
    {"std", FigureType::real,
     [](auto& own, auto& all) { return std::sqrt(variance_of(own, all)); }},
    {"starttime", FigureType::time, [](auto& own, auto&) { return own.first_time(); }},
    {"lasttime", FigureType::time, [](auto& own, auto&) { return own.last_time(); }},
    {"interval", FigureType::time, [](auto&, auto& all) { return all.weight; }},
};

// As CPN Tools names a drawn thing in code: each blank becomes `_`, and the name of a page or a
// node ends before the first character that ML does not allow.
std::string name_in_code(std::string_view drawn) {
  std::string name;
  bool is_cut = false;
  for (const char c : drawn) {
    const bool is_blank = std::isspace(static_cast<unsigned char>(c)) != 0;
    const bool is_allowed =
        is_blank || c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
    is_cut = c != '\'' && (is_cut || !is_allowed);
    if (!is_cut) name += is_blank ? '_' : c;
  }
  return name;
}

bool is_identifier(const std::string& name) {
  const std::vector<ml::Lexeme> lexemes = ml::split_lexemes(name);
  return lexemes.size() == 2 && lexemes[0].kind == ml::Lexeme::Kind::name;
}

// In the order of MonitorCode::Function, and then the others.
std::array<const Text*, 6> texts_of(const Net::Monitor& monitor) {
  return {&monitor.init, &monitor.predicate, &monitor.observer,
          &monitor.stop, &monitor.action,    &monitor.auxiliary};
}

// The names in the code, with their structures and as often as they occur.
std::vector<std::string> names_in(const Text& code) {
  std::vector<std::string> names;
  for (ml::Lexeme& lexeme : ml::split_lexemes(code.text)) {
    if (lexeme.kind == ml::Lexeme::Kind::name) names.push_back(std::move(lexeme.text));
  }
  return names;
}

std::string mark_name_of(const Net::Monitor::Place& watched) {
  const std::string_view drawn = without_instance(watched.name);
  return fmt::format("{}{}_mark", name_in_code(drawn),
                     name_in_code(std::string_view(watched.name).substr(drawn.size())));
}

bool has_code(const Net::Monitor& monitor) {
  return monitor.kind >= MonitorKind::breakpoint && monitor.kind <= MonitorKind::file_writer;
}

class MonitorCompiler {
 public:
  explicit MonitorCompiler(CompiledNet& net) : net_(net), monitors_(net.source.monitors) {
    for (const Net::Monitor& monitor : monitors_) {
      for (const Text* code : texts_of(monitor)) {
        for (const std::string& name : names_in(*code))
          mentioned_.insert(name.substr(0, name.find('.')));
      }
    }
  }

  CompiledMonitors compile() {
    CompiledMonitors compiled{.elements = declare_binding_elements()};
    declare_statistics();
    for (const Net::Monitor& monitor : monitors_) {
      MonitorCode& code = compiled.code.emplace_back(MonitorCode{.fault = monitor.fault});
      if (monitor.is_disabled || !has_code(monitor) || !code.fault.empty()) continue;
      try {
        code = code_of(monitor);
      } catch (const InputError& error) {
        code.fault = error.what();
      }
    }
    return compiled;
  }

 private:
  std::vector<BindingElement> declare_binding_elements() {
    std::set<std::string_view> watched;
    for (const Net::Monitor& monitor : monitors_) {
      for (const std::uint32_t transition : monitor.transitions)
        watched.insert(without_instance(net_.source.transitions[transition].name));
    }
    std::vector<BindingElement> elements(net_.transitions.size());
    std::map<std::string, std::uint32_t> firsts;  // by constructor: its first transition
    std::string datatype = "datatype CPN'BindElem = CPN'Other";
    for (std::uint32_t id = 0; id < elements.size(); ++id) {
      const std::string_view drawn = without_instance(net_.source.transitions[id].name);
      const std::string name = name_in_code(drawn);
      if (!is_identifier(name) || (!watched.contains(drawn) && !mentioned_.contains(name)))
        continue;
      const auto [first, is_new] = firsts.emplace(name, id);
      if (is_new) {
        elements[id] = {static_cast<std::uint32_t>(firsts.size()), variables_of(id)};
        datatype += fmt::format(" | {} of int * {}", name, record_of(elements[id].variables));
      } else if (without_instance(net_.source.transitions[first->second].name) == drawn) {
        elements[id] = {elements[first->second].tag, variables_of(id)};
      }
    }
    net_.program.declare(datatype, {});
    return elements;
  }

  std::vector<ml::VariableId> variables_of(std::uint32_t id) const {
    const CompiledTransition& transition = net_.transitions[id];
    std::vector<ml::VariableId> variables = transition.variables;
    if (transition.code) std::ranges::copy(transition.code->outputs, std::back_inserter(variables));
    std::ranges::sort(variables, {}, [&](auto each) { return net_.program.variable(each).name; });
    return variables;
  }

  std::string record_of(const std::vector<ml::VariableId>& variables) {
    std::vector<std::string> fields;
    for (const ml::VariableId id : variables) {
      const ml::Variable& variable = net_.program.variable(id);
      fields.push_back(variable.name + " : " + net_.program.type_name_for(*variable.colours));
    }
    return fields.empty() ? "unit" : fmt::format("{{{}}}", fmt::join(fields, ", "));
  }

  // The type of a collector's observations shows only when its observer compiles, which may need
  // the statistics of other monitors. So all start as whole numbers, until they prove to be reals.
  void declare_statistics() {
    std::vector<std::size_t> whole;
    for (std::size_t number = 0; number < monitors_.size(); ++number) {
      if (!monitors_[number].has_figures()) continue;
      if (!mentioned_.contains(name_in_code(monitors_[number].name))) continue;
      declare_statistics_of(number, false);
      if (has_code(monitors_[number])) whole.push_back(number);
    }
    const auto proves_real = [&](std::size_t number) {
      try {
        code_of(monitors_[number], "(fn CPN'x : real => CPN'x)");
      } catch (const InputError&) {
        return false;
      }
      declare_statistics_of(number, true);
      return true;
    };
    while (std::erase_if(whole, proves_real) > 0) {
    }
  }

  void declare_statistics_of(std::size_t number, bool observes_reals) {
    const bool sums_reals =
        observes_reals || (weighs_by_time(monitors_[number], net_) && net_.source.real_time);
    std::string text = "structure " + name_in_code(monitors_[number].name) + " = struct";
    for (std::size_t at = 0; const auto& [name, type, of] : kStatisticFigures) {
      std::string value = fmt::format("CPN'statistic ({}, {})", number, at++);
      if (type == FigureType::time) {
        value = fmt::format("CPN'toTime ({})", value);
      } else if (type == FigureType::count) {
        value = fmt::format("CPN'resize (CPN'whole ({})) : int", value);
      } else if (type == FigureType::total ? !sums_reals
                                           : type == FigureType::observation && !observes_reals) {
        value = fmt::format("CPN'whole (Real.realRound ({}))", value);
      }
      text += fmt::format(" fun {} () = {}", name, value);
    }
    net_.program.declare(text + " end", {});
  }

  // The marks come in the order in which the code names them.
  static std::vector<Net::Monitor::Place> places_in_order(const Net::Monitor& monitor) {
    std::vector<Net::Monitor::Place> places = monitor.places;
    for (const Text* code : texts_of(monitor)) {
      const std::vector<std::string> names = names_in(*code);
      const auto mention = [&](auto& place) {
        return std::ranges::find(names, mark_name_of(place));
      };
      if (std::ranges::count(places, names.end(), mention) > 0) continue;
      std::ranges::stable_sort(places, {}, mention);
      break;
    }
    return places;
  }

  static void require(const Net::Monitor& monitor, const Text& code, const char* role) {
    if (code.is_blank()) throw InputError(monitor.where, fmt::format("its {} is blank", role));
  }

  // `as_real` is the function that takes an observation.
  MonitorCode code_of(const Net::Monitor& monitor, std::string_view as_real = "CPN'real") {
    require(monitor, monitor.predicate, "predicate");
    if (monitor.kind != MonitorKind::breakpoint) require(monitor, monitor.observer, "observer");
    if (monitor.kind == MonitorKind::user_defined) require(monitor, monitor.action, "action");
    MonitorCode code;
    std::vector<std::string> types;
    for (const Net::Monitor::Place& watched : places_in_order(monitor)) {
      const ml::ColourSet& colours = *net_.places[watched.place].colours;
      types.push_back(net_.program.type_name_for(colours) + (colours.timed ? " tms" : " ms"));
      code.places.push_back(watched.place);
      // A mark that stands only among the parameters need not be made.
      for (std::size_t function = 0; function < code.reads.size(); ++function) {
        const std::vector<std::string> names = names_in(*texts_of(monitor)[function]);
        code.reads[function].push_back(std::ranges::count(names, mark_name_of(watched)) != 1);
      }
    }
    const auto tuple_type = [&] {
      return types.empty() ? "unit" : fmt::format("{}", fmt::join(types, " * "));
    };
    const std::string of_state = tuple_type();
    if (!monitor.transitions.empty()) types.insert(types.begin(), "CPN'BindElem");
    const std::string of_step = tuple_type();

    const bool collects = monitor.kind == MonitorKind::collector;
    const auto at_end = [&](const Text& text, const char* name) {
      std::string body = fmt::format("({} CPN'x; [])", name);
      if (collects)
        body =
            fmt::format("(case {} CPN'x of SOME CPN'y => [{} CPN'y] | NONE => [])", name, as_real);
      if (text.is_blank() || monitor.kind == MonitorKind::breakpoint) body = "[]";
      return fmt::format("(fn (CPN'x : {}) => {})", of_state, body);
    };
    // The function that is dropped only tests the observer's type.
    std::string observer =
        fmt::format("((fn (CPN'x : {}) => {} (obs CPN'x)); obs)", of_step, collects ? as_real : "");
    if (monitor.kind == MonitorKind::breakpoint) observer = "()";
    if (monitor.kind == MonitorKind::user_defined)
      observer = fmt::format("(fn (CPN'x : {}) => action (obs CPN'x))", of_step);

    Text whole = declarations_of(monitor);
    whole.text +=
        fmt::format("in ({}, pred : {} -> bool, {}, {}) end", at_end(monitor.init, "init"), of_step,
                    observer, at_end(monitor.stop, "stop"));
    code.functions = net_.program.compile_closed(whole.text, whole.where);
    return code;
  }

  // The start of a `let`. Each of the user's functions sees those before it.
  static Text declarations_of(const Net::Monitor& monitor) {
    Text all{"let\n", monitor.where};
    for (const Text* code : {&monitor.auxiliary, &monitor.init, &monitor.predicate,
                             &monitor.observer, &monitor.stop, &monitor.action}) {
      if (code->is_blank()) continue;
      std::vector<Location::Piece> pieces = code->where.pieces;
      if (pieces.empty()) pieces.push_back({0, code->text.size(), code->where.line, 1});
      for (const auto& [begin, end, line, column] : pieces)
        all.where.pieces.push_back({all.text.size() + begin, all.text.size() + end, line, column});
      all.text += code->text + "\n;\n";
    }
    return all;
  }

  CompiledNet& net_;
  const std::vector<Net::Monitor>& monitors_;
  std::set<std::string> mentioned_;  // of a name with a structure, the structure
};

}  // namespace

CompiledMonitors compile_monitors(CompiledNet& net) {
  if (net.source.monitors.empty()) return {};
  return MonitorCompiler(net).compile();
}

std::string_view without_instance(std::string_view name) { return name.substr(0, name.rfind(' ')); }

bool weighs_by_time(const Net::Monitor& monitor, const CompiledNet& net) {
  if (monitor.kind == MonitorKind::collector) return monitor.is_timed;
  return net.time != TimeMode::ignore && monitor.kind != MonitorKind::occurrences;
}

double figure_of(const Statistic& statistic, std::size_t figure, double now) {
  const double value = std::span(kStatisticFigures)[figure].of(statistic, statistic.until(now));
  return std::isfinite(value) ? value : 0;  // as there is no observation yet
}

}  // namespace trawl::coloured
