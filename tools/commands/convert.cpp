#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/graph/build.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/timing.hpp"
#include "engine/models/machine/machine.hpp"
#include "engine/testing/counts.hpp"
#include "formats/cnet/cnet_file.hpp"
#include "formats/cpn/cpn_file.hpp"
#include "formats/cpn/cpn_writer.hpp"
#include "formats/cpn/flatten.hpp"
#include "formats/cpn/used_files.hpp"
#include "formats/graph/graph_file.hpp"
#include "formats/graph/minimal_machine.hpp"
#include "formats/io/destination.hpp"
#include "formats/io/text.hpp"
#include "tools/command.hpp"
#include "tools/setup/standing_options.hpp"

namespace trawl {
namespace {

namespace fs = std::filesystem;

// Of the model, beyond what the steps of a DOT file say.
std::vector<std::string> lost_in_dot(const Graph& graph) {
  const Outline& outline = graph.outline();
  const Machine* machine = machine_of(*graph.model());
  const auto has_odds = [](const Step& step) {
    return step.rate || step.weight || step.probability != 1;
  };
  const auto has_tags = [](const Transition& one) { return !one.requirements.empty(); };
  std::vector<std::string> lost;
  const auto lose_if = [&](bool is_lost, const char* what) {
    if (is_lost) lost.emplace_back(what);
  };
  lose_if(machine == nullptr,
          "the structure and the variables, since each reachable state becomes a node");
  lose_if(machine != nullptr && machine->states.size() > graph.state_count(),
          "the states that cannot be reached");
  lose_if(machine != nullptr && !machine->variables.empty(),
          "the states' own outputs, which move to the steps into them");
  lose_if(!outline.proper_ends.empty(), "which states are final");
  lose_if(outline.outputs_are_tokens(), "the tokens that a step produces");
  lose_if(std::ranges::any_of(graph.steps(), has_odds), "the rates and probabilities");
  lose_if(has_timers(outline) || graph.model()->waiting_time(), "the delays");
  lose_if(std::ranges::any_of(outline.transitions, has_tags), "the requirements");
  lose_if(graph.figures().cut > 0, "the steps that the restriction leaves out");
  return lost;
}

class Convert final : public Command {
 public:
  void declare(Options& options) override {
    options.output("-o,--output", path_, "A .cnet or .cpn file for a coloured net, or a .dot file");
    options.require("--output");
    options.flag("--minimise", minimises_, "For .dot: merge the states that no test tells apart");
    options.only_if(
        [this] { return !writes_net(); },
        {"--minimise", "--set", "--time", "--wide-integers", "--start", "--net", "--with", "--host",
         "--data", "--constraint", "--disable", "--max-depth", "--horizon"},
        "is for a .dot file; a net is converted as it is written");
    options.load_for_tests_if(
        [&options] { return extension_of(options.shared().model) == ".cnet"; });
  }

  // With an interface, the machine is the one that a tester sees.
  void ask_of_model(LoadOptions& load) const override {
    load.for_tests |= load.interface != nullptr;
  }

  Exit run(Session& session) override {
    const std::string format = output_extension(path_, ".dot");
    if (!writes_net() && format != ".dot") {
      throw InputError({path_},
                       "a model is converted to .cnet, .cpn or .dot; 'trawl explore -o' "
                       "writes a graph in further formats");
    }
    Json json;
    std::string text = writes_net() ? write_net(session, json) : write_machine(session, json);
    json.update({{"left_out", left_out_}, {"complete", !stopped_}});
    if (!left_out_.empty())
      text += fmt::format("\nnot carried over:\n  {}", fmt::join(left_out_, "\n  "));
    session.print(json, text);
    return stopped_ ? session.stopped(*stopped_) : Exit::done;
  }

 private:
  bool writes_net() const {
    return extension_of(path_) == ".cnet" || extension_of(path_) == ".cpn";
  }

  cpn::Document read_net(const fs::path& source, const Session& session) {
    const std::string format = extension_of(source);
    if (format == ".cpn" || format == ".xml")
      return cpn::read_document(source, session.options().load);
    if (format != ".cnet") {
      throw InputError({source.string()},
                       "only a .cpn or .cnet file becomes a net; any model can "
                       "become a .dot file");
    }
    cnet::File file = cnet::parse_cnet(read_text(source, cnet::kMaxBytes), source.string(), true);
    if (file.interface)
      left_out_.emplace_back(
          "the interface: inputs, outputs, replies and what is observed; a setup file can give it");
    return std::move(file.document);
  }

  // The net's code finds its files from the net's own folder. No file there is replaced.
  void copy_used_files(const cpn::Document& document, const Session& session) {
    const auto folder_of = [](const fs::path& file) {
      return fs::weakly_canonical(fs::absolute(file).parent_path());
    };
    const fs::path from = folder_of(session.options().model), to = folder_of(path_);
    if (from == to) return;
    const cpn::UsedFiles used =
        cpn::files_used_by(document, session.options().model, session.options().load);
    for (const fs::path& file : used.files) {
      const fs::path name = file.lexically_relative(from), copy = to / name;
      std::error_code failed;
      if (*name.begin() != ".." && !fs::exists(fs::symlink_status(copy, failed))) {
        fs::create_directories(copy.parent_path(), failed);
        if (fs::copy_file(file, copy, failed))
          session.tell(fmt::format("copied {} beside it, which its code reads", name.string()));
      }
      if (!fs::is_regular_file(copy, failed) || digest_of_file(copy) != digest_of_file(file))
        left_out_.push_back(fmt::format("the file {}, which its code reads", file.string()));
    }
    if (used.may_be_more) left_out_.emplace_back("any file whose name a step computes");
  }

  std::string write_net(Session& session, Json& json) {
    const fs::path source = session.options().model;
    const bool to_text = extension_of(path_) == ".cnet",
               copies = to_text && extension_of(source) == ".cnet";
    OutputFile file(path_);
    const cpn::Document document = read_net(source, session);
    cpn::flatten(document.pages);  // it refuses what no net can be
    if (copies) left_out_.clear();
    left_out_.insert(left_out_.end(), document.left_out.begin(), document.left_out.end());
    copy_used_files(document, session);
    if (const fs::path setup = setup_beside(source);
        fs::exists(setup) && !fs::exists(setup_beside(path_)))
      left_out_.push_back("the options in " + setup.string());

    std::size_t places = 0, transitions = 0;
    for (const cpn::Page& page : document.pages)
      places += page.places.size(), transitions += page.transitions.size();
    json = {{"pages", document.pages.size()}, {"places", places}, {"transitions", transitions}};
    file.write(copies    ? read_text(source)
               : to_text ? cnet::cnet_text(document)
                         : cpn::cpn_text(document, session.job()));
    file.commit();
    return fmt::format("{}, {}, {}", counted(document.pages.size(), "page"),
                       counted(places, "place"), counted(transitions, "transition"));
  }

  std::string write_machine(Session& session, Json& json) {
    GraphFile file(path_);
    const ModelPtr model = session.load_model();
    file.require_fit(*model);
    const Graph whole = build_graph(model, session.job());
    if (minimises_ && whole.figures().cut > 0)
      throw InputError("--minimise must know each step, but the restriction leaves some out");
    const Graph graph = minimises_ ? minimal_machine(whole, session.job()) : whole;
    file.write(graph, session.job());
    left_out_ = lost_in_dot(whole);
    stopped_ = lack_of_inputs(model->outline());
    json = {{"states", graph.state_count()}, {"edges", graph.edge_count()}};
    return fmt::format(
        "{}, {}{}", counted(graph.state_count(), "state"), counted(graph.edge_count(), "edge"),
        minimises_ ? fmt::format(", from {}", counted(whole.state_count(), "state")) : "");
  }

  std::string path_;
  bool minimises_ = false;
  std::vector<std::string> left_out_;
  std::optional<LimitReached> stopped_;
};

const bool kConvertAdded =
    add_command<Convert>("convert", "Write a CPN Tools file as text and back, or a machine as DOT",
                         "trawl convert data/insulin-pump.cpn -o pump.cnet\n"
                         "trawl convert pump.cnet -o pump.cpn\n"
                         "trawl convert data/microwave.scxml --minimise -o microwave.dot");

}  // namespace
}  // namespace trawl
