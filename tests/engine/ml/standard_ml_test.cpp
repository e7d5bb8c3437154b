#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/ml/library.hpp"
#include "engine/ml/program.hpp"
#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace trawl::ml {
namespace {

struct Case {
  std::string declarations, expression, result;
};

// A line of the file is: [declarations ;;] expression ==> result.
std::vector<Case> written_cases() {
  std::vector<Case> cases;
  std::ifstream file(test::source_file("tests/engine/ml/standard_ml.cases"));
  for (std::string line; std::getline(file, line);) {
    const std::size_t split = line.find(";;");
    const std::size_t start = split == std::string::npos ? 0 : split + 2;
    const std::size_t arrow = line.rfind(" ==> ");
    cases.push_back(
        {line.substr(0, start), line.substr(start, arrow - start), line.substr(arrow + 5)});
  }
  return cases;
}

std::string our_result(const Case& each) {
  Program program;
  program.declare(each.declarations, {});
  try {
    return program.evaluate_to_text(each.expression);
  } catch (const InputError&) {
    return "rejected";
  }
}

std::vector<std::string> results_of_poly_ml(const std::vector<Case>& cases) {
  const test::Scratch folder;
  std::string script = "PolyML.print_depth 0;\n";
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string path =
        folder.write(std::to_string(i),
                     fmt::format(R"({} val () = print ("\n=> " ^ PolyML.makestring ({}) ^ "\n");)",
                                 cases[i].declarations, cases[i].expression));
    script += fmt::format(R"(use "{}" handle _ => print "\n=> rejected\n";)", path) + '\n';
  }
  std::istringstream out(
      test::Process({"poly", "--script", folder.write("all", script)}).wait().out);
  std::vector<std::string> results;
  for (std::string line; std::getline(out, line);) {
    if (line.starts_with("=> ")) results.push_back(line.substr(3));
  }
  return results;
}

// Well-typed programs that mix closures, patterns, exceptions, references and tail calls.
class RandomPrograms {
 public:
  std::string next() {
    return "let val r = ref 0 exception E of int datatype t = A | B of int * int in ((" +
           number(5, 0) + ") handle E n => n | Div => ~1 | Match => ~2 | Overflow => ~3, !r) end";
  }

 private:
  // N is a number, T a test, L a list; 1 and 2 are numbers that see that many new variables, X and
  // Y.
  std::string expand(const std::vector<std::string>& forms, int depth, int variables) {
    std::string text = "(";
    for (const char each : forms[random_() % forms.size()]) {
      switch (each) {
        case 'N':
          text += number(depth - 1, variables);
          break;
        case '1':
          text += number(depth - 1, variables + 1);
          break;
        case '2':
          text += number(depth - 1, variables + 2);
          break;
        case 'T':
          text += expand(depth > 1 ? tests_ : comparisons_, depth - 1, variables);
          break;
        case 'L':
          text += expand(lists_, depth - 1, variables);
          break;
        case 'X':
          text += "v" + std::to_string(variables);
          break;
        case 'Y':
          text += "v" + std::to_string(variables + 1);
          break;
        default:
          text += each;
      }
    }
    return text + ")";
  }

  std::string number(int depth, int variables) {
    if (depth > 0 && random_() % 8 != 0) return expand(numbers_, depth, variables);
    if (variables > 0 && random_() % 3 != 0) return "v" + std::to_string(random_() % variables);
    return (random_() % 4 == 0 ? "~" : "") + std::to_string(1 + random_() % 9);
  }

  const std::vector<std::string> numbers_{
      "N + N",
      "N - N",
      "N * N",
      "N div N",
      "N mod N",
      "if T then N else N",
      "let val X = N in 1 end",
      "let val (X, Y) = (N, N) in 2 end",
      "(fn X => 1) N",
      "(fn {b = X, a = Y} => 2) {b = N, a = N}",
      "let fun f X Y = 2 in f N N end",
      "let val p = (N, N) fun f (X, Y) = 2 in f p + f (N, N) end",
      "let fun f (0, X) = X | f (n, X) = g (n - 3, 1) and g p = f p in f (6, N) end",
      "case L of [] => N | [X] => 1 | X :: Y :: _ => 2",
      "case (N, N) of (3, X) => 1 | (X, Y) => 2",
      "case if T then A else B (N, N) of B (X, Y) => 2 | A => N",
      "foldl (fn (X, Y) => 2) N L",
      "N handle E X => 1",
      "if T then raise E N else N",
      "r := !r + N; N",
      "!r",
      "#b {c = N, b = N}"};
  const std::vector<std::string> comparisons_{"N < N", "N >= N", "N = N", "N <> N"};
  const std::vector<std::string> tests_{
      "N <= N", "N > N", "T andalso T",        "T orelse T",      "not T",
      "L = L",  "T = T", "if T then T else T", "(N, N) <> (N, N)"};
  const std::vector<std::string> lists_{"[N]", "[N, N, N]", "N :: []", "map (fn X => 1) [N, N]"};
  std::mt19937 random_{1};
};

TEST(StandardMl, GivesTheWrittenResults) {
  const std::vector<Case> cases = written_cases();
  ASSERT_GT(cases.size(), 100);
  for (const Case& each : cases) EXPECT_EQ(our_result(each), each.result) << each.expression;
}

TEST(StandardMl, AgreesWithPolyMl) {
  if (test::Process({"sh", "-c", "command -v poly"}).wait().exit != 0) GTEST_SKIP() << "no poly";
  std::vector<Case> cases = written_cases();
  const std::size_t written = cases.size();
  for (RandomPrograms programs; cases.size() < written + 400;)
    cases.push_back({"", programs.next()});
  const std::vector<std::string> results = results_of_poly_ml(cases);
  ASSERT_EQ(results.size(), cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(our_result(cases[i]), results[i]) << cases[i].expression;
    EXPECT_TRUE(i < written || results[i] != "rejected") << cases[i].expression;
  }
}

TEST(StandardMl, NoHandlerTurnsALargeIntegerIntoAWrongValue) {
  for (const std::string large :
       {"4611686018427387903 + 1", "~4611686018427387904 - 1", "4611686018427387903 * 2",
        "~4611686018427387904 div ~1", "abs ~4611686018427387904", "IntInf.pow (2, 100)",
        "IntInf.<< (1, 0w62)", "valOf (IntInf.fromString \"4611686018427387904\")",
        "Real.toLargeInt IEEEReal.TO_ZERO 1E30", "RealToIntInf 20 1.0", "maketime \"1E30\""}) {
    try {
      ADD_FAILURE() << large << " gives "
                    << Program().evaluate_to_text("(" + large + ") handle _ => 0");
    } catch (const InputError& error) {
      EXPECT_STREQ(error.what(), "an integer overflows the limit of 63 bits") << large;
    }
  }
  EXPECT_EQ(Program().evaluate_to_text(
                "(ModelTime.fromInt 9007199254740993, maketime \"9007199254740993\")"),
            "(9007199254740993, 9007199254740993)");
}

// Each part is compiled alone, which also finds a cycle among them.
TEST(StandardMl, EveryPartOfTheLibraryCompiles) {
  std::istringstream lines(std::string(kBasisLibrary) + std::string(kNetLibrary));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string keyword;
    std::string name;
    if (line.starts_with(' ') || !(words >> keyword >> name) || keyword == "functor") continue;
    if (name == "op") words >> name;
    const std::string use =
        keyword == "structure" ? "let open " + name + " in () end" : "ignore (op " + name + " )";
    for (const bool real_time : {false, true}) {
      EXPECT_EQ(Program({.real_time = real_time}).evaluate_to_text(use), "()");
    }
  }
}

}  // namespace
}  // namespace trawl::ml
