#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/guesses.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "engine/search/simulation.hpp"
#include "tools/command.hpp"
#include "tools/suite_options.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

void warn_of_breakpoints(const Model& model, Session& session) {
  const auto* const net = dynamic_cast<const coloured::ColouredModel*>(&model);
  if (net == nullptr) return;
  for (const std::string& name : net->core()->net.source.breakpoints) {
    session.options().load.warn(fmt::format(
        "the breakpoint '{}' is not checked, so this run may go on where CPN Tools would stop",
        name));
  }
}

class Simulate final : public Command {
 public:
  void declare(Options& options) override {
    options.add("--steps", steps_, "Stop after this many steps");
    options.flag("--last", last_only_, "Print only the last state");
  }

  // The odds are those of the model's own timing.
  void ask_of_model(LoadOptions& load) const override { load.ignore_interface(); }

  Exit run(Session& session) override {
    Simulation simulation(session.load_model(), session.job().seed());
    const ModelPtr whole = whole_of(simulation.model());
    warn_of_breakpoints(whole ? *whole : simulation.model(), session);
    as_json_ = session.options().json;
    initial_ = simulation.state_name();
    if (!last_only_ && !as_json_) print_line(stdout, "    " + initial_);
    try {
      while (taken_ < steps_) {
        session.job().check();
        const std::optional<StepId> step = simulation.advance();
        if (!step && !simulation.is_cut() && may_lack_steps(simulation.model(), simulation.state()))
          throw rests_on_guess(simulation.model().outline(), "whether the run can go on");
        if (!step) break;
        session.job().show_progress("steps", ++taken_);
        if (!last_only_) record(simulation.model().step(*step), simulation.state_name());
      }
    } catch (const LimitReached& limit) {
      finish(session, simulation, false);
      return session.stopped(limit);
    }
    finish(session, simulation, true);
    return Exit::done;
  }

 private:
  void record(const Step& step, const std::string& state) {
    if (as_json_) {
      trace_.push_back({{"input", step.input}, {"output", step.output}, {"state", state}});
      return;
    }
    const char* const slash = step.output.empty() ? "" : " / ";
    print_line(stdout, fmt::format("{:<3} {}{}{}", taken_, step.input, slash, step.output));
    print_line(stdout, "    " + state);
  }

  void finish(Session& session, Simulation& simulation, bool complete) {
    const bool dead = complete && taken_ < steps_ && simulation.is_dead();
    const std::string state = simulation.state_name();
    Json result{{"initial", initial_},
                {"steps", taken_},
                {"state", state},
                {"deadlock", dead},
                {"complete", complete}};
    if (!last_only_) result["trace"] = std::move(trace_);
    const bool cut = complete && taken_ < steps_ && simulation.is_cut();
    std::string text = fmt::format("{}{} after {} step{}", last_only_ ? state + '\n' : "",
                                   dead  ? "deadlock"
                                   : cut ? "all further steps are cut"
                                         : "stopped",
                                   with_commas(taken_), taken_ == 1 ? "" : "s");
    add_restrictions(simulation.model().outline(), nullptr, "the steps are chosen", result, text);
    session.print(result, text);
  }

  std::uint64_t steps_ = 100, taken_ = 0;
  bool last_only_ = false, as_json_ = false;
  std::string initial_;
  std::vector<Json> trace_;
};

const bool kSimulateAdded =
    add_command<Simulate>("simulate", "Take random steps, and print them with the states reached",
                          "trawl simulate data/insulin-pump.cpn --steps 20 --seed 7");

}  // namespace
}  // namespace trawl
