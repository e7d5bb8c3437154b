#include "engine/graph/build.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/model/guesses.hpp"
#include "engine/models/machine/machine.hpp"
#include "engine/search/census.hpp"
#include "engine/search/cluster/ranks.hpp"
#include "formats/graph/graph_file.hpp"
#include "formats/machine/unreachable.hpp"
#include "tools/checkpoint_options.hpp"
#include "tools/command.hpp"
#include "tools/sizes.hpp"

namespace trawl {
namespace {

class Explore final : public Command {
 public:
  void declare(Options& options) override {
    options.choice("--search", order_,
                   {{"bfs", SearchOrder::breadth_first}, {"dfs", SearchOrder::depth_first}},
                   "Breadth first (default) or depth first");
    options.output("-o,--output", graph_path_, "Save the graph: .trawl, .aut, .dot, .svg or .tra");
    options.choice("--store", store_, {{"tree", StoreKind::tree}, {"flat", StoreKind::flat}},
                   "Keep long states as trees of shared parts (default) or whole");
    options.choice("--commuting", skip_commuting_, {{"skip", true}, {"follow", false}},
                   "Only count an edge whose target another order reaches (default), or follow it");
    options.declare_engine();
    options.declare_watch();
    checkpoint_.declare(options);
    options.standing_only_if([this] { return graph_path_.empty(); }, {"--checkpoint"});
  }

  bool distributes() const override { return true; }

  Exit run(Session& session) override {
    const bool in_one_go = session.ranks().size() == 1 && !checkpoint_.wanted();
    if (!graph_path_.empty() && !in_one_go) {
      throw InputError(
          "-o does not run distributed or with --checkpoint: a graph is built in one go");
    }
    const bool must_list =
        !in_one_go || !graph_path_.empty() || order_ || store_ || skip_commuting_;
    const bool symbolic = session.options().job.engine == Engine::symbolic;
    if (must_list && symbolic) {
      throw InputError(
          "--engine symbolic lists no states, so it does not run distributed or with --search, "
          "--store, --commuting, --checkpoint or -o");
    }
    const ModelPtr model = session.load_model();
    const bool explored = dynamic_cast<const ExploredModel*>(model.get()) != nullptr;
    const bool from_graph = in_one_go && !symbolic && (explored || !graph_path_.empty());
    if (from_graph && (!breadth_first() || store_ == StoreKind::flat || skip_commuting_ == false)) {
      session.tell(std::string("--search, --store and --commuting have no effect ") +
                   (explored ? "on a model that lists its states"
                             : "with -o: a graph is always built in the same way"));
    }
    std::optional<Exploration> listed;
    if (from_graph || must_list) listed = from_graph ? build(model, session) : list(model, session);
    Census found = listed ? Census(*listed) : take_census(coarsest(model, session), session.job());

    if (!found.stopped && model->has_guesses()) found.stopped = lack_of_inputs(model->outline());
    if (!found.stopped && !found.symbolic) warn_of_unvisited(*model, session.options().load.warn);
    if (found.depth_missed)
      session.tell(std::string("the depth is not known: ") + found.depth_missed->what());
    // A machine's outline names every arc, which takes longer than the search.
    const bool with_tokens = machine_of(*model) == nullptr && model->outline().has_places();
    Figures figures = sizes_of(found, with_tokens, breadth_first());
    if (!found.symbolic) figures.json["method"] = "explicit search";
    figures.name_restrictions(*model);
    if (session.ranks().size() > 1 && listed && !listed->states_by_rank.empty()) {
      figures.json["states_by_rank"] = listed->states_by_rank;
      figures.json["bytes_sent"] = listed->bytes_sent;
    }
    session.print(figures.json, figures.text);
    return found.stopped ? session.stopped(*found.stopped) : Exit::done;
  }

 private:
  bool breadth_first() const { return order_ != SearchOrder::depth_first; }

  static ModelPtr coarsest(const ModelPtr& model, Session& session) {
    const ModelPtr coarser = model->with_fewest_zones(session.job());
    return coarser ? coarser : model;
  }

  Exploration list(const ModelPtr& model, Session& session) const {
    const ModelPtr searched = coarsest(model, session);
    const auto archive = checkpoint_.open(
        session, *model, breadth_first() ? "explore --search bfs" : "explore --search dfs",
        CheckpointOptions::Saved::states);
    SearchOptions options;
    options.order = order_.value_or(options.order);
    options.store = store_.value_or(options.store);
    options.skip_commuting = skip_commuting_.value_or(options.skip_commuting);
    options.ranks = &session.ranks();
    options.archive = archive.get();
    return explore(searched, session.job(), options);
  }

  // A graph is always numbered breadth first, whatever the order.
  Exploration build(const ModelPtr& model, Session& session) const {
    Job& job = session.job();
    std::optional<GraphFile> file;
    if (!graph_path_.empty()) file.emplace(graph_path_).require_fit(*model);
    return use_graph(model, job, [&](const Graph& graph) {
      if (!file) return;
      file->write(graph, job);
      if (const auto* chain = markov::listed_chain_of(*model); chain && !chain->rewards.empty())
        session.options().load.warn("a saved graph does not keep the chain's rewards");
      if (graph.figures().cut == 0 || file->keeps_cuts()) return;
      session.options().load.warn(
          "this format cannot say which steps were left out, so a state that has only such steps "
          "looks dead in it; a .trawl file keeps them");
    });
  }

  std::optional<SearchOrder> order_;
  std::optional<StoreKind> store_;
  std::optional<bool> skip_commuting_;
  std::string graph_path_;
  CheckpointOptions checkpoint_;
};

const bool kExploreAdded =
    add_command<Explore>("explore", "Count a model's reachable states",
                         "trawl explore data/kanban.pnml\n"
                         "trawl explore data/insulin-pump.cpn --set hours=4 --checkpoint progress");

}  // namespace
}  // namespace trawl
