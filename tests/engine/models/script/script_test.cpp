#include "engine/models/script/script.hpp"

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/models/script/runner.hpp"
#include "engine/models/script/values.hpp"
#include "engine/support/error.hpp"
#include "engine/support/texts.hpp"

namespace trawl {
namespace {

ScriptDialect chart_dialect() { return {true, {{"_name", "\"m\""}, {"_io", "{a:{b:1}}"}}}; }

// Runs the scripts between the bars ` | ` one after another, each from the state that the last has
// left. `assign ` or `data ` in front gives one its role, and `event ` brings the same event anew.
// Gives "error; " for each script that fails, and then the variables; or else the refusal.
std::string outcome(std::string_view scripts, const ScriptDialect& dialect = chart_dialect()) try {
  std::vector<ScriptSource> sources;
  std::vector<bool> new_event;
  for (std::size_t at = 0, end = 0; end != scripts.npos; at = end + 3) {
    end = scripts.find(" | ", at);
    std::string text(scripts.substr(at, end - at));
    const auto marked = [&](std::string_view mark) {
      return text.starts_with(mark) && (text.erase(0, mark.size()), true);
    };
    new_event.push_back(marked("event "));
    const ScriptRole role = marked("assign ") ? ScriptRole::assignment
                            : marked("data ") ? ScriptRole::declaration
                                              : ScriptRole::code;
    sources.push_back({.text = text, .role = role});
  }
  const Texts states;
  const ScriptSet set(sources, {}, states, {}, dialect);
  Values values(set.variables());
  Values::Worker worker(values);
  ScriptRunner runner(set, worker);
  std::vector<ValueId> variables(set.variables().size());
  ValueId event = kUnset;
  std::string result;
  for (ScriptId id = 0; id < sources.size(); ++id) {
    if (new_event[id]) runner.begin_event(variables, event = worker.intern("{data:{x:1}}"));
    if (runner.run(set[id], {variables, {}, event}).error != kUnset) result += "error; ";
  }
  for (std::size_t id = 0; id < variables.size(); ++id) {
    if (variables[id] == kUnset) continue;
    result.append(set.variables()[id]).append("=").append(worker[variables[id]]).append(" ");
  }
  return result.substr(0, result.size() - 1);
} catch (const InputError& error) {
  return std::string("refused: ") + error.what();
}

using ScriptCases = std::initializer_list<std::pair<const char*, const char*>>;

void expect_outcomes(ScriptCases cases) {
  for (const auto& [scripts, expected] : cases) EXPECT_EQ(outcome(scripts), expected) << scripts;
}

void expect_refused(ScriptCases cases) {
  for (const auto& [scripts, cause] : cases) {
    EXPECT_THAT(outcome(scripts),
                testing::AllOf(testing::StartsWith("refused"), testing::HasSubstr(cause)))
        << scripts;
  }
}

TEST(Script, WhatIsWrongInEveryJavaScriptFailsInAChartAndIsRefusedElsewhere) {
  for (const char* text :
       {"return", "x = 1 +", "x = 'a' 'b'", "x = (1", "x = 1)", "x = 'a", "'a' = 1", "x = 1 and 2",
        "x = 5s", "break", "x = 1 /* a", "x = -2 ** 2"}) {
    EXPECT_EQ(outcome(text), "error;") << text;
    EXPECT_THAT(outcome(text, {}), testing::StartsWith("refused: SyntaxError")) << text;
    EXPECT_EQ(syntax_errors({{text}, {text}, {"x = 1"}}, chart_dialect()).size(), 1U) << text;
  }
  EXPECT_THAT(syntax_errors({{"function () { return 1; }()", ScriptUse::condition}}, {}),
              testing::IsEmpty());
}

TEST(Script, SystemVariablesAreReadOnlyAndLocationsMustExist) {
  expect_outcomes({
      {"x = _event", "x=undefined"},
      {"event _name = 1 | _event.data.x++ | delete _io.a | x = [_name, _event.data.x, _io.a.b]",
       R"(error; error; error; x=["m",1,1])"},
      {"assign x = 1", "error;"},
      {"data x = undefined | assign x = 1 | assign x.y = 2", "error; x=1"},
      {"data x = return | data y = missing", "error; error; x=undefined y=undefined"},
      {"a = _io | b = _io | x = a == b", "a=_io b=_io x=true"},
      {"event a = _event | x = a == _event", "a={data:{x:1}} x=true"},
      {"event a = _event.data | a.x++ | x = _event.data.x", "a={x:2} x=1"},
  });
  expect_refused({
      {"event a = _event.data; a.x++", "changes an object of a system variable"},
      {"event a = _event | event x = a == _event", "an equal event before it"},
      {"event a = _event.data | x = a == _event.data", "the same object as a part of _event"},
  });
}

TEST(Script, NewerSyntaxMeansWhatItDoesToday) {
  expect_outcomes({
      {"i = 0; s = 0 | for (let i = 0; i < 3; i++) s += i", "i=0 s=3"},
      {"let a = 1; { let a = 2; b = {a} } | a++", "a=2 b={a:2}"},
      {"r = []; for (let i = 0; i < 2; i++) { let k; if (!i) k = 7; [1].forEach(x => r.push(k, x + "
       "i)) }",
       "r=[7,1,undefined,2]"},
      {"const f = (x, y,) => x * y | x = f(2, 3,)", "x=6"},
      {"x = (function () { return [1].map(k => k + this.n) }).call({n: 2})", "x=[3]"},
      {"x = `a${1 + `b${2}`}\\`\"\n`", R"(x="a1b2`\"\n")"},
      {"s = ''; for (const c of 'abc') { if (c == 'b') continue; s += c }", R"(s="ac")"},
      {"try { throw 1 } catch { x = 2 ** 3 }", "x=8"},
      {"x\u00A0= 1\u2028y\u3000= true?.5:1", "x=1 y=0.5"},
      {"'use strict'; var x = 1; function f() { y = 1 } | f()", "error; x=1"},
      {"x = [1e23, 9007199254740993]", "x=[1e+23,9007199254740992]"},
  });
}

TEST(Script, OtherNewerSyntaxIsRefusedByName) {
  expect_refused({
      {"x = a?.b", "optional chaining"},
      {"x = a ?? b", "'?\?'"},
      {"x ||= 1", "logical assignment"},
      {"class A {}", "classes"},
      {"var [a] = [1]", "destructuring"},
      {"({a} = {a: 1})", "destructuring"},
      {"x = [...y]", "spread"},
      {"function f(a = 1) {}", "default values"},
      {"f = async () => 1", "async"},
      {"function* f() {}", "generators"},
      {"x = f`a`", "tagged templates"},
      {"x = /a/u", "flags 'u'"},
      {"x = /(?<n>a)/", "named groups"},
      {"x = 1n", "BigInt"},
      {"const c = 1 | c = 2", "the constant 'c'"},
      {"{ const c = 1; c++ }", "the constant 'c'"},
      {"{ x = y; let y = 1 }", "before its 'let'"},
      {"r = []; for (let i = 0; i < 2; i++) r.push(() => i)", "a 'let' or 'const' of a loop"},
      {"function f(a) { return a + a++ }", "uses 'a' and then changes it"},
  });
}

TEST(Script, TheLibraryGivesWhatItDoesToday) {
  expect_outcomes({
      {"x = [[NaN].includes(NaN), [1, 2].includes(1, 1), [1, 2].find(k => k > 1), [1].findIndex(k "
       "=> 0)]",
       "x=[true,false,2,-1]"},
      {"x = [Array(3).fill(0, 1), Array.from({length: 2}, (k, i) => i), [1, 2].splice()]",
       "x=[[,0,0],[0,1],[]]"},
      {"x = ['a'.padStart(4, 'xy'), ' a '.trimEnd(), 'a.b'.replaceAll('.', '$&$&')]",
       R"(x=["xyxa"," a","a..b"])"},
      {"x = [Object.values({a: 1}), Object.entries({a: 1})]", R"(x=[[1],[["a",1]]])"},
      {"x = [21, 11, 22, 12, 23, 13, 14].sort((a, b) => (a > 20) - (b > 20)); y = [2, , undefined, "
       "10].sort()",
       "x=[11,12,13,14,21,22,23] y=[10,2,undefined,,]"},
      {"console.log(x = 1); console.warn(); print(2)", "x=1"},
      {"o = {}; o.constructor = 1; o['toString'] = 2 | x = o.constructor",
       "o={constructor:1,toString:2} x=1"},
      {"Set = 1; var Map = 2 | x = Set + Map", "Set=1 Map=2 x=3"},
      {"if (!Array.prototype.includes) Array.prototype.includes = 0; x = 1", "x=1"},
      {"x = missing | y = typeof missing | JSON.parse('{')", R"(error; error; y="undefined")"},
  });
}

TEST(Script, AGapCannotBeCaughtOrTestedFor) {
  expect_refused({
      {"try { new Map() } catch (e) {}", "JavaScript's Map"},
      {"x = typeof Promise", "JavaScript's Promise"},
      {"x = []['a' + 't']", "Array.prototype.at"},
      {"try { Date.parse('') } catch (e) {}", "Date are not available"},
      {"try { eval('let x') } catch (e) {}", "newer JavaScript"},
      {"try { RegExp('a', 'y') } catch (e) {}", "newer JavaScript"},
      {"try { host.beep() } catch (e) {}", "'host' belongs to the host"},
      {"if (typeof setTimeout == 'function') setTimeout()", "'setTimeout' belongs to the host"},
      {"Array.prototype.last = 1", "changes a built-in"},
      {"var p = String.prototype; p.x = 1", "changes a built-in"},
      {"try { Object.assign(Math, {x: 1}) } catch (e) {}", "changes a built-in"},
  });
}

TEST(Script, AStateKeepsAllThatAScriptCanSee) {
  expect_outcomes({
      {"o = {b: 1, 2: 1, a: 1, 'a b': -0} | o[1] = 1 / o['a b']",
       R"(o={"1":-Infinity,"2":1,b:1,a:1,"a b":-0})"},
      {"a = [1, , 3, , ] | x = [1 in a, a.length]", "a=[1,,3,,] x=[false,4]"},
      {"m = 'ab'.match(/b/) | x = m.index", R"(m=["b"]{index:1,input:"ab"} x=1)"},
      {"o = Object.freeze({a: Object.freeze([1])}) | o.a = 2",
       "o=Object.freeze({a:Object.freeze([1])})"},
      {"function P() { this.x = 1 } | p = new P() | p.x++; x = p instanceof P",
       "p=new P{x:2} x=true"},
      {"a = {n: 1} | b = a | b.n++ | x = a === b", "a={n:2} b=a x=true"},
      {"a = b = [] | a.push(1) | a = 0 | b.push(2)", "a=0 b=[1,2]"},
      {"l = [{n: 1}, {n: 2}] | z = l[1] | l.shift() | z.n = 5", "l=[{n:5}] z=l[0]"},
      {"l = [{n: 1}]; function at(k, i) { return k[i] } | z = at(l, 0) | z.n++",
       "l=[{n:2}] z=l[0]"},
      {"l = [{n: 1}] | for (const k of l) z = k | z.n++", "l=[{n:2}] z=l[0]"},
      {"o = {l: []}; o.self = o | o.self.l.push(1)", "o={l:[1],self:o}"},
      {"o = {n: 0, up() { this.n++ }} | o.up()", "o={n:1,up:function$0_0}"},
      {"f = function () { return 1 } | x = f() | f = function () { return 2 } | x += f()",
       "f=function$1_0 x=3"},
  });
  expect_refused({
      {"o = {get x() { return 1 }}", "a getter"},
      {"o = Object.seal({x: 1})", "fixed property"},
      {"function P() {} P.prototype.m = 1", "the prototype of the function 'P'"},
      {"function f() {} | f.count = 1", "the function 'f'"},
      {"function f() {} | f = 1", "defined twice, or assigned to"},
      {"f = (function (n) { return function () { return n } })(1)", "holds a function"},
      {"a = [] | b = eval('a')", "also held elsewhere"},
  });
}

TEST(Script, BranchesOfTranslatedCodeAreNamedAsTheyWereWritten) {
  const Texts states;
  const ScriptSet set({{"for (const k of [1, 2]) if (k > 1) x = [k].map(j => j < 0 ? 0 : j)"}}, {},
                      states, {Noting::code});
  Values values(set.variables());
  Values::Worker worker(values);
  ScriptRunner runner(set, worker);
  std::vector<ValueId> variables(1);
  std::vector<std::string> taken;
  for (const Word branch : runner.run(set[0], {variables}).branches) {
    if (branch < kAtLimit) taken.push_back(set.branches()[branch]);
  }
  EXPECT_THAT(taken,
              testing::ElementsAre("'if (k > 1)': then", "'if (k > 1)': else", "'j < 0 ?': else"));
  EXPECT_EQ(worker[variables[0]], "[2]");
}

TEST(Script, VariablesThatOnlyPassNumbersStayApart) {
  const Texts states;
  const ScriptSet set({{"o = {n: 0, l: [1]}; l = [2]; a = 0; b = 0"},
                       {"a = o.n; b = l[0]; o.l.push(a)"},
                       {"a = b"}},
                      {}, states);
  EXPECT_EQ(set[2].variables.size(), 2U);
  EXPECT_THAT(set[1].sharing, testing::IsEmpty());
}

}  // namespace
}  // namespace trawl
