#include "tests/fuzz/readers.hpp"

#include <fmt/format.h>

#include "engine/model/walker.hpp"
#include "engine/models/ml/evaluator.hpp"
#include "engine/models/script/script.hpp"
#include "formats/cnet/cnet_file.hpp"
#include "formats/cpn/own_variables.hpp"
#include "formats/io/files.hpp"
#include "formats/io/text.hpp"
#include "formats/load.hpp"
#include "formats/logic/mcc.hpp"
#include "formats/markov/readers.hpp"
#include "formats/pnml/arithmetic_text.hpp"
#include "formats/suite/requirements_file.hpp"
#include "formats/suite/suite_file.hpp"
#include "tests/support/files.hpp"

namespace trawl::fuzz {
namespace {

namespace fs = std::filesystem;

Vocabulary& sample_names() {
  static const Outline outline{
      .parts = {{"p"},
                {"q", Part::Kind::place, "q_id"},
                {"café"},
                {"Page'Out_Box 1"},
                {"A", Part::Kind::state},
                {"2", Part::Kind::state},
                {"mode", Part::Kind::variable}},
      .transitions = {{"t"}, {"thé"}, {"Page'Send 1"}, {"Page'Send 2"}, {"Alarm_On"}}};
  static Vocabulary names(outline);
  return names;
}

std::string describe(const Formula& formula) {
  std::string text;
  for (const Formula::Node& node : formula.nodes()) {
    text += fmt::format("({} {} {} {} {}", static_cast<int>(node.op), fmt::join(node.operands, ","),
                        fmt::join(node.transitions, ","), node.text, node.sum.constant);
    for (const auto& [factor, quantity] : node.sum.terms) {
      text += fmt::format(" {}*{}", factor, sample_names().outline().parts.at(quantity.part).name);
    }
    text += ')';
  }
  return text;
}

// Runs an inscription with every variable bound to the first value of its colour set.
std::string use_inscription(std::string_view kind, std::string_view text) {
  ml::Program program;
  program.declare(R"(
    colset I = int with 0..3; colset E = with a | b; colset S = string; colset L = list I;
    colset P = product I * E timed; colset R = record n : I * e : E; colset U = union D : I + K;
    var i, j : I; var e : E; var r : R; var u : U;)",
                  {});
  ml::Evaluator evaluator(program);
  std::vector<ml::Value> binding;
  binding.reserve(program.variable_count());
  for (ml::VariableId id = 0; id < program.variable_count(); ++id) {
    binding.push_back(program.variable(id).colours->at(0, evaluator.heap()));
  }
  std::string result;
  if (kind == "guard") {
    for (const ml::Conjunct& conjunct : program.compile_guard(text, {}).conjuncts) {
      result += evaluator.holds(conjunct.test, binding) ? "true " : "false ";
    }
  } else if (kind == "code") {
    if (const auto code = program.compile_code(text, {})) evaluator.run(*code, binding);
  } else if (kind == "delay") {
    const auto delay = program.compile_delay(text, {});
    if (delay) result = fmt::to_string(evaluator.number(*delay, binding));
  } else {
    const ml::ColourSet& colours = program.colour_set(kind, {});
    std::vector<ml::Tokens> tokens;
    evaluator.add_tokens(program.compile_tokens(text, colours, {}), binding, tokens);
    for (const ml::Tokens& equal : tokens) {
      if (!evaluator.contains(colours, equal.value)) continue;
      result += fmt::format("{}`{} ", equal.count, colours.show(equal.value));
    }
  }
  return result;
}

}  // namespace

std::string use_model(const fs::path& path) {
  constexpr std::size_t kSteps = 6;
  Walker walker(load_model(path));
  std::string text;
  for (const Part& part : walker.model()->outline().parts) text += part.name + '\n';
  for (const Transition& each : walker.model()->outline().transitions) text += each.name + '\n';
  for (std::size_t taken = 0; taken < kSteps; ++taken) {
    const Successors& edges = walker.edges();
    text += walker.model()->state_name(walker.state()) + '\n';
    if (edges.size() == 0) break;
    const std::size_t edge = taken % edges.size();
    const Step step = walker.model()->step(edges.labels()[edge]);
    text += fmt::format("{} / {} at {}\n", step.input, step.output, step.rate.value_or(0));
    walker.take(edge);
  }
  return text;
}

std::string use_text_net(const fs::path& path) {
  const std::string walked = use_model(path);
  load_model(path, {.for_tests = true, .seeks_samples = false});
  // Whatever is written as text must be read again.
  cpn::Document document = cnet::parse_cnet(read_text(path), path.string()).document;
  cpn::declare_own_variables(document);
  try {
    cnet::parse_cnet(cnet::cnet_text(document), "");
  } catch (const InputError& error) {
    throw InternalError(error.what());
  }
  return walked;
}

std::string use_suite(const fs::path& path) {
  const Suite suite = read_suite(path);
  std::string text;
  for (std::size_t test = 0; test < suite.size(); ++test) {
    text += suite.name(test) + ':';
    for (const SuiteStep& held : suite.test(test)) {
      const TestStep step = suite.texts_of(held);
      text += fmt::format(" {}{}/{}>{}", step.refused ? "!" : "", step.input,
                          step.output.value_or("*"), step.state.value_or("*"));
    }
    text += '\n';
  }
  return text;
}

std::string use_requirements(const fs::path& path) {
  std::string text;
  for (const Requirement& requirement : read_requirements(path, sample_names())) {
    text += fmt::format("{}: {}", requirement.id, fmt::join(requirement.transitions, " "));
    for (const Formula& formula : requirement.formulas) text += describe(formula);
  }
  return text;
}

std::string use_contest_formulas(const fs::path& path) {
  std::string text;
  for (const Question& question : read_mcc_formulas(path, sample_names())) {
    text += question.name + describe(question.formula);
  }
  return text;
}

std::string use_named_numbers(const fs::path& path) {
  std::string text;
  for (const auto& [name, number] : read_named_numbers(path)) {
    text += fmt::format("{}={}\n", name, number);
  }
  return text;
}

std::string use_formula(const fs::path& path) {
  return describe(parse_formula(read_file(path), sample_names()));
}

std::string use_ltl(const fs::path& path) {
  return describe(parse_ltl(read_file(path), sample_names()));
}

std::string use_arithmetic(const fs::path& path) {
  static const XmlFile file(test::source_file("data/repair.pnpro"));
  const std::string text = read_file(path);
  ArithmeticReader reader(file, {{.name = "P"}, {.name = "Out box"}});
  reader.define("half", "1 / 2");
  reader.define("unset", "");
  reader.define("itself", text);
  petri::Net::Transition transition;
  reader.time(text, {}, transition);
  if (!transition.why_no_odds.empty()) throw InputError({path.string()}, transition.why_no_odds);
  const petri::Arithmetic& amount = transition.timing->amount;
  return amount.is_constant() ? fmt::to_string(amount.constant()) : "depends on the marking";
}

std::string use_script(const fs::path& path) {
  const std::string text = read_file(path);
  Texts states;
  states.intern("idle");
  const ScriptSet scripts({{"n = 0; global.all = []; function twice(x) { return 2 * x; }"},
                           {text, ScriptUse::action},
                           {text, ScriptUse::condition, {}, 1}},
                          {"One", "Two"}, states);
  return fmt::format("{} {}", fmt::join(scripts.variables().list(), " "), scripts[1].code);
}

std::string use_ml(const fs::path& path) {
  const std::string bytes = read_file(path);
  const std::string_view text = bytes;
  if (const std::size_t arrow = text.find(" <- "); arrow != text.npos) {
    return use_inscription(text.substr(0, arrow), text.substr(arrow + 4));
  }
  const std::size_t split = text.find(";;");
  const std::size_t start = split == text.npos ? 0 : split + 2;
  ml::Program program;
  program.declare(text.substr(0, start), {});
  return program.evaluate_to_text(text.substr(start));
}

}  // namespace trawl::fuzz
