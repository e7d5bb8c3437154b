// Each reader on a ring of elements, and on one ten times as long.

#include <filesystem>
#include <string>

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include "formats/io/files.hpp"
#include "formats/load.hpp"
#include "formats/logic/mcc.hpp"
#include "formats/markov/readers.hpp"
#include "formats/suite/requirements_file.hpp"
#include "formats/suite/suite_file.hpp"

namespace trawl {
namespace {

using Path = std::filesystem::path;

struct Sample {
  const char* file;
  void (*read)(const Path&, Vocabulary&);
  // Every second piece is written once for each element, with {0} its number and {1} the next
  // one's. In the others {0} is the number of elements.
  std::vector<std::string_view> pieces;
};

void model(const Path& path, Vocabulary& /*names*/) { load_model(path); }
void suite(const Path& path, Vocabulary& /*names*/) { read_suite(path); }

const Sample kSamples[]{
    {"net.pnml",
     model,
     {"<pnml><net><place id='on'><initialMarking>1</initialMarking></place><transition id='go'/>"
      "<arc source='on' target='go'/><arc source='go' target='p0'/>",
      "<place id='p{0}'/><transition id='t{0}'/>\n"
      "<arc source='p{0}' target='t{0}'/><arc source='t{0}' target='p{1}'/>\n",
      "</net></pnml>"}},
    {"symmetric.pnml",
     model,
     {"<pnml><net type='symmetricnet'>",
      "<place id='p{0}'/><transition id='t{0}'/>\n"
      "<arc source='p{0}' target='t{0}'/><arc source='t{0}' target='p{1}'/>\n",
      "</net></pnml>"}},
    {"net.cpn",
     model,
     {"<workspaceElements><cpnet><globbox><ml>colset I = int; var x : I</ml>",
      "<ml>fun f{0} n = n + {0}</ml>\n", "</globbox><page>",
      "<place id='p{0}'><type><text>I</text></type></place><trans id='t{0}'/>\n"
      "<arc orientation='PtoT'><transend idref='t{0}'/><placeend idref='p{0}'/>"
      "<annot><text>x</text></annot></arc>\n"
      "<arc orientation='TtoP'><transend idref='t{0}'/><placeend idref='p{1}'/>"
      "<annot><text>f{0} x</text></annot></arc>\n",
      "</page></cpnet></workspaceElements>"}},
    {"code.cpn",
     model,
     {"<workspaceElements><cpnet><page/><globbox><ml>",
      "colset C{0} = with a{0} | b{0}; fun f{0} a{0} = [{0}] | f{0} _ = [];\n"
      "structure S{0} = struct val n = f{0} b{0} end;\n",
      "</ml></globbox></cpnet></workspaceElements>"}},
    {"net.pnpro",
     model,
     {"<project><gspn><nodes>",
      "<place name='p{0}' marking='1'/><transition name='t{0}' type='EXP' delay='2 * {0}'/>\n",
      "</nodes><edges>",
      "<arc kind='INPUT' tail='p{0}' head='t{0}'/><arc kind='OUTPUT' tail='t{0}' head='p{1}'/>\n",
      "</edges></gspn></project>"}},
    {"machine.dot", model, {"digraph {{", "s{0} -> s{1} [label=\"i{0} / o\"]\n", "}}"}},
    {"machine.kiss2", model, {".i 2\n.o 1\n", "1- s{0} s{1} 1\n"}},
    {"machine.aut", model, {"des (0, {0}, {0})\n", "({0}, \"i{0} / o\", {1})\n"}},
    {"machine.mfee",
     model,
     {"<MFEE><STATES><STATE NAME='s0' TYPE='inicial'/>", "<STATE NAME='s{0}'/>\n",
      "</STATES><TRANSITIONS>",
      "<TRANSITION SOURCE='s{0}' DESTINATION='s{1}'><INPUT>i{0}</INPUT></TRANSITION>\n",
      "</TRANSITIONS></MFEE>"}},
    {"chart.pcml",
     model,
     {"<PcML><States><Root Name='r' Type='XOR' Default='s0'>",
      "<State Name='s{0}' Type='BASIC'/>\n", "</Root></States><Events>",
      "<Stochastic Name='e{0}' Value='1'/>\n", "</Events><Transitions>",
      "<Transition Source='s{0}' Event='e{0}' Destination='s{1}'/>\n", "</Transitions></PcML>"}},
    {"chart.scxml",
     model,
     {"<scxml><datamodel><data id='n' expr='0'/></datamodel>",
      "<state id='s{0}'><transition event='e{0}' cond='n != {0}' target='s{1}'/></state>\n",
      "</scxml>"}},
    {"walker.json",
     model,
     {R"({{"models": [{{"startElementId": "v0", "actions": ["n = 0"], "vertices": [{{"id": "v"}})",
      R"(, {{"id": "v{0}", "name": "v_{0}"}})", R"(], "edges": [{{"targetVertexId": "v"}})",
      R"(, {{"name": "e_{0}", "sourceVertexId": "v{0}", "targetVertexId": "v{1}", "guard": "n != {0}"}})",
      "]}}]}}"}},
    {"walker.graphml",
     model,
     {"<graphml><graph>",
      "<node id='v{0}'><NodeLabel>v_{0}</NodeLabel></node>\n"
      "<edge source='v{0}' target='v{1}'><EdgeLabel>e_{0}</EdgeLabel></edge>\n",
      "</graph></graphml>"}},
    {"chain.tra", model, {"{0} {0}\n", "{0} {1} {0}.5\n"}},
    {"chain.drn",
     model,
     {"@type: CTMC\n@nr_states\n{0}\n@model\n", "state {0} s{0}\naction 0\n{1} : {0}.5\n"}},
    {"suite.jsonl",
     suite,
     {"", R"({{"name": "t{0}", "steps": [{{"input": "a", "output": "0", "state": "{0}"}}, )"
          R"({{"input": "b", "output": "1", "state": "{1}"}}]}})"
          "\n"}},
    {"suite.txt", suite, {"", "i{0} \"b c\" i{1}\n"}},
    {"suite.csv", suite, {"test,step,input,output,state\n", "t{0},1,a,0,{0}\nt{0},2,b,1,{1}\n"}},
    {"suite.xml",
     suite,
     {"<Test>", "<TestCase><TestValues><Input>i{0}</Input></TestValues></TestCase>\n", "</Test>"}},
    {"suite.gw",
     suite,
     {"", "{{\"currentElementName\": \"e_{0}\"}}\n{{\"currentElementName\": \"v_{1}\"}}\n"}},
    {"model.requirements",
     [](const Path& path, Vocabulary& names) { read_requirements(path, names); },
     {"", "A{0}: transition t{0}\nB{0}: ctl EF (p{0} > p{1} & enabled(t{0}))\n"}},
    {"long.requirements",
     [](const Path& path, Vocabulary& names) { read_requirements(path, names); },
     {"R: state 0", " + p{0}", " > 1", " & p{0}"}},
    {"formulas.xml",
     [](const Path& path, Vocabulary& names) { read_mcc_formulas(path, names); },
     {"<property-set>",
      "<property><id>{0}</id><formula><place-bound><place>p{0}</place></place-bound></formula>"
      "</property>\n",
      "</property-set>"}},
    {"weights.txt",
     [](const Path& path, Vocabulary& /*names*/) { read_named_numbers(path); },
     {"", "t{0} {0}.5\n"}},
};

void write_sample(const Sample& sample, std::int64_t size, const Path& path) {
  OutputFile file(path);
  for (std::size_t at = 0; at < sample.pieces.size(); ++at) {
    for (std::int64_t i = 0; i < (at % 2 == 0 ? 1 : size); ++i) {
      file.write(
          fmt::format(fmt::runtime(sample.pieces[at]), at % 2 == 0 ? size : i, (i + 1) % size));
    }
  }
  file.commit();
}

void time_reader(benchmark::State& state, const Sample& sample) {
  const Path path =
      std::filesystem::temp_directory_path() / fmt::format("{}-{}", getpid(), sample.file);
  write_sample(sample, state.range(), path);
  Outline outline;
  for (std::int64_t i = 0; i < state.range(); ++i) {
    outline.parts.push_back({fmt::format("p{}", i)});
    outline.transitions.push_back({fmt::format("t{}", i)});
  }
  while (state.KeepRunning()) {
    Vocabulary names(outline);
    sample.read(path, names);
  }
  state.SetBytesProcessed(state.iterations() * std::filesystem::file_size(path));
  std::filesystem::remove(path);
}

const bool kRegistered = [] {
  for (const Sample& sample : kSamples) {
    benchmark::RegisterBenchmark(sample.file, time_reader, sample)
        ->Arg(10'000)
        ->Arg(100'000)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace trawl
