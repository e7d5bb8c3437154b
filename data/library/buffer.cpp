// A buffer that a server empties while it works. The program counts the states, writes tests that
// take every edge, and solves the Markov chain.

#include <iostream>

#include <trawl/trawl.hpp>

struct Buffer {
  int jobs = 0;
  int broken = 0;
};

void list_steps(const Buffer& now, trawl::NextSteps<Buffer>& next) {
  if (now.jobs < 3) next.add("arrive", {now.jobs + 1, now.broken}, {.output = "ok", .rate = 2});
  if (now.jobs == 3) next.add("arrive", now, {.output = "full", .rate = 2});
  if (now.jobs > 0 && now.broken == 0) next.add("serve", {now.jobs - 1, 0}, {.rate = 3});
  if (now.broken == 0) next.add("fail", {now.jobs, 1}, {.rate = 0.1});
  if (now.broken == 1) next.add("repair", {now.jobs, 0}, {.rate = 0.9});
}

int main() try {
  const trawl::ModelPtr model = trawl::make_model<Buffer>({
      .variables = {{"jobs", &Buffer::jobs}, {"broken", &Buffer::broken}},
      .transitions = {"arrive", "serve", "fail", "repair"},
      .steps = list_steps,
  });
  trawl::Job job;
  const trawl::Graph graph = trawl::build_graph(model, job);
  std::cout << graph.state_count() << " states, " << graph.edge_count() << " edges\n";

  const auto file = trawl::open_suite("buffer.jsonl");
  std::cout << trawl::generate_tests(graph, "edges", {}, file.get(), job).steps << " test steps\n";
  file->commit();

  const auto chain = trawl::markov::chain_of(graph, {}, job);
  const auto run = trawl::markov::long_run(chain, {}, {}, job);
  const auto means = trawl::markov::means(chain, run.x, job);
  std::cout << "broken " << means[1]->value << " of the time\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
