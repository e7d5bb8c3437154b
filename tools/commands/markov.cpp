#include <fmt/core.h>

#include "engine/logic/dead_repeats.hpp"
#include "engine/markov/last_step_conditions.hpp"
#include "engine/markov/listed_chain.hpp"
#include "engine/markov/measures.hpp"
#include "engine/markov/transient.hpp"
#include "engine/model/guesses.hpp"
#include "formats/io/destination.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/markov/readers.hpp"
#include "formats/markov/writers.hpp"
#include "tools/command.hpp"
#include "tools/estimates.hpp"
#include "tools/formula_options.hpp"
#include "tools/reward_figures.hpp"

namespace trawl {
namespace {

using markov::Chain;
using markov::Figure;

// Such as "125" for 0.01250e3.
std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

// The value of --at.
struct Moment {
  double time = 0;
  std::string text;  // which may have more digits than the number holds
};

Moment moment_in(const std::string& text) {
  const std::optional<double> time = number_of<double>(text);
  if (time && std::isfinite(*time) && *time >= 0) return {*time, text};
  throw InputError(fmt::format("--at: '{}' is not a number of 0 or more", text));
}

class Markov final : public Command {
 public:
  void declare(Options& options) override {
    options.output("-o,--output", path_,
                   "Write the probability of each state, a value a line (.txt)");
    options.add("--probability", conditions_,
                "The probability of a condition, such as 'p + q > 1'; may be repeated");
    options.add("--until", goals_,
                "The probability of reaching a condition, ever or by --at; may be repeated");
    options.add("--reward", reward_texts_,
                "What a run earns, such as 'cost = 2 * Busy + 5 * fired(Repair)'; may be repeated");
    options.add("--visits", visited_,
                "The expected number of steps into a condition's states; may be repeated");
    options.flag("--means", means_,
                 "The mean tokens of each place, value of each variable and share of each state");
    options.parsed(
        "--at", at_, moment_in,
        "Give the figures at this time, or after so many steps, and not in the long run");
    options.input("--weights", weights_path_, "A file of weights or rates, by input or transition");
    options.flag("--discrete", discrete_, "Count steps, also if the model has rates");
    options.flag("--continuous", continuous_, "Read weights as rates");
    options.flag("--restart", restart_, "Let a dead end lead back to the start");
    options.add("--tolerance", tolerance_,
                "The error to stay below (default 1e-9, and 1e-8 above a million states)");
    Options::Named<markov::Method> methods;
    methods.reserve(kMethods.size());
    for (const markov::Method method : kMethods) methods.emplace_back(name_of(method), method);
    options.choice("--method", solver_.method, methods,
                   "How to solve the chain (default automatic)");
    options.standing_only_if([this] { return !at_; }, {"--method"});
    options.standing_only_if([&options] { return !options.on_command_line("--continuous"); },
                             {"--discrete"});
    options.standing_only_if([&options] { return !options.on_command_line("--discrete"); },
                             {"--continuous"});
  }

  // The odds are those of the model's own timing.
  void ask_of_model(LoadOptions& load) const override {
    load.ignore_interface();
    load.for_figures = true;
  }

  Exit run(Session& session) override {
    const markov::ChainOptions options = resolve();
    const ModelPtr model = session.load_model();
    Vocabulary vocabulary(model->outline());
    const std::vector<Formula> conditions = parse_conditions(conditions_, vocabulary);
    const std::vector<Formula> goals = parse_conditions(goals_, vocabulary);
    rewards_ = read_rewards(reward_texts_, vocabulary);
    visited_states_ = parse_conditions(visited_, vocabulary);
    if (std::ranges::any_of(visited_states_, speaks_of_last_step))
      throw InputError(
          "--visits takes a condition on a state; to count steps, use --reward 'fired(T)'");
    const auto file = path_.empty() ? nullptr : std::make_unique<OutputFile>(path_);
    Job& job = session.job();

    const Chain chain = markov::chain_of(model, options, job);
    if (at_ && !chain.continuous && !chain.kind_is_open) require_exact_steps();
    solver_.tolerance =
        std::isnan(tolerance_) ? markov::default_tolerance(chain.graph.state_count()) : tolerance_;
    const std::optional<Chain> remembering = remembering_chain(chain, conditions, options, job);
    const Chain& asked = remembering ? *remembering : chain;
    std::vector<markov::StateFlags> watched;
    watched.reserve(conditions.size());
    for (const Formula& condition : conditions)
      watched.push_back(lasting_states_where(asked, condition, job));
    const RewardFigures rewards = rewards_on(chain, job);
    const markov::LongRun run = solve(
        chain, remembering ? std::vector<markov::StateFlags>() : watched, rewards.wanted(), job);
    const markov::LongRun further =
        remembering ? solve(asked, watched, {}, job) : markov::LongRun();
    const markov::Estimate& x = remembering ? further.x : run.x;
    Estimates result;
    describe(chain, result);
    markov::Quality quality = run.x.quality;
    if (remembering) quality.include(x.quality);
    Estimates::Figures shares;
    for (std::size_t i = 0; i < watched.size(); ++i) {
      Figure share = probability_of(watched[i], asked, x);
      if (at_) share += correction_for_arrivals(asked, conditions[i], x, at_->time, solver_, job);
      shares.emplace_back(share);
    }
    if (!shares.empty()) result.add("probability", shares, Estimates::names_in(conditions_));
    if (!goals.empty()) {
      const std::optional<Chain> for_goals = remembering_chain(chain, goals, options, job);
      quality.include(
          for_goals ? add_passages(*for_goals, goals, rewards_on(*for_goals, job), result, job)
                    : add_passages(chain, goals, rewards, result, job));
    }
    if (!at_) rewards.add_long_run(run, result);
    if (at_ && !rewards.empty())
      quality.include(rewards.add_moment(at_->time, run.x, solver_, result, job));
    add_classes(chain, run, result);
    add_averages(chain, run.x, result, job);
    result.fact("error", total_error(chain, run.x));
    if (file && quality.converged) {
      write_vector(probabilities(chain, run.x), *file, job);
      file->commit();
    }
    return result.print(quality, session, lack_of_inputs(model->outline()));
  }

 private:
  static constexpr std::array kMethods{markov::Method::automatic, markov::Method::elimination,
                                       markov::Method::gauss_seidel, markov::Method::aggregation};

  markov::ChainOptions resolve() {
    if (discrete_ && continuous_) throw InputError("give --discrete or --continuous, not both");
    if (tolerance_ <= 0 || tolerance_ >= 1)
      throw InputError("--tolerance must lie between 0 and 1");
    if (!path_.empty() && output_extension(path_, ".txt") != ".txt") {
      throw InputError({path_},
                       "a vector is written as .txt; `trawl explore -o` writes the chain as .tra");
    }
    if (at_ && solver_.method != markov::Method::automatic)
      throw InputError("--method solves the long run, and --at always takes uniformisation");
    markov::ChainOptions options{.weights = read_named_numbers(weights_path_), .restart = restart_};
    if (discrete_) options.time = markov::ChainOptions::Time::discrete;
    if (continuous_) options.time = markov::ChainOptions::Time::continuous;
    return options;
  }

  RewardFigures rewards_on(const Chain& chain, Job& job) const {
    return {chain, rewards_, visited_states_, visited_, job};
  }

  markov::LongRun solve(const Chain& chain, const std::vector<markov::StateFlags>& watched,
                        const std::vector<markov::StateWeights>& sums, Job& job) const {
    return at_ ? markov::LongRun{distribution_at(chain, at_->time, solver_, job)}
               : long_run(chain, watched, solver_, job, sums);
  }

  // A periodic chain is somewhere else after a count of steps that was rounded.
  void require_exact_steps() const {
    if (significant_digits(at_->text) == significant_digits(fmt::format("{:.0f}", at_->time)))
      return;
    throw InputError(fmt::format(
        "--at {}: the chain is discrete, so it takes a whole number of steps, up to 2^53",
        at_->text));
  }

  void describe(const Chain& chain, Estimates& result) const {
    result.fact("states", std::uint64_t{chain.graph.state_count() - chain.vanishing});
    if (chain.vanishing > 0) result.fact("vanishing_states", std::uint64_t{chain.vanishing});
    result.fact("time", chain.continuous ? "continuous" : "discrete");
    result.fact("weights", chain.basis);
    if (at_) result.fact("at", at_->time);
    const bool may_have_delays = markov::listed_chain_of(*chain.model) == nullptr;
    if (continuous_ && may_have_delays)
      result.remark("Time comes from the rates alone: any other delay of the model counts 0.");
    if (chain.continuous) return;
    if (may_have_delays) result.remark("Each step counts 1, whatever delay the model gives it.");
    result.retitle("time", "kind of chain");
    result.retitle("at", "after steps");
    result.retitle("time_to_reach", "steps to reach");
    result.retitle("time_to_absorption", "steps to absorption");
    result.retitle("reward", "reward in a step");
    result.retitle("throughput", "throughput in a step");
  }

  markov::Quality add_passages(const Chain& chain, const std::vector<Formula>& goals,
                               const RewardFigures& rewards, Estimates& result, Job& job) const {
    markov::Quality quality;
    Estimates::Figures chances, times;
    for (const Formula& goal : goals) {
      const markov::StateFlags states = goal_states_of(chain, goal, job);
      if (at_) {
        const markov::TimelyPassage passage = passage_by(chain, states, at_->time, solver_, job);
        chances.emplace_back(passage.probability);
        quality.include(passage.quality);
        continue;
      }
      const markov::Passage passage = passage_to(chain, states, solver_, job, rewards.wanted());
      rewards.add_passage(goals_[times.size()], passage, states, result);
      chances.emplace_back(passage.probability);
      times.push_back(passage.time);
      quality.include(passage.x.quality);
    }
    result.add("probability_to_reach", chances, Estimates::names_in(goals_));
    if (!at_) result.add("time_to_reach", times, Estimates::names_in(goals_));
    return quality;
  }

  static void add_classes(const Chain& chain, const markov::LongRun& run, Estimates& result) {
    constexpr std::size_t kMostNamed = 10'000;
    if (run.classes.empty() || run.classes[0].states == chain.graph.state_count()) return;
    Estimates::Figures chances(std::min(kMostNamed, run.classes.size()));
    for (std::size_t i = 0; i < chances.size(); ++i) chances[i] = run.classes[i].probability;
    result.add("absorption", chances,
               [&](std::size_t i) { return chain.state_name(run.classes[i].first_state); });
    if (!chain.start_is_open) result.add("time_to_absorption", run.time_to_settle);
    result.fact("closed_classes", run.classes.size());
  }

  void add_averages(const Chain& chain, const markov::Estimate& x, Estimates& result,
                    Job& job) const {
    const Outline& outline = chain.model->outline();
    // At one instant, the firings of immediate transitions are not known.
    if (!at_ || chain.vanishing == 0) {
      const std::vector<Figure> rates = throughputs(chain, x, job);
      result.add("throughput", {rates.begin(), rates.end()},
                 [&](std::size_t i) { return outline.transitions[i].name; });
    }
    if (!means_) return;
    Estimates::Figures amounts = means(chain, x, job);
    std::vector<std::string> names;
    for (std::size_t i = 0; i < amounts.size(); ++i) {
      if (amounts[i]) names.push_back(outline.parts[i].name);
    }
    std::erase(amounts, std::nullopt);
    result.add("mean", amounts, Estimates::names_in(names));
  }

  std::string path_, weights_path_;
  std::vector<std::string> conditions_, goals_, reward_texts_, visited_;
  std::vector<Reward> rewards_;
  std::vector<Formula> visited_states_;
  bool discrete_ = false, continuous_ = false, restart_ = false, means_ = false;
  double tolerance_ = NAN;
  std::optional<Moment> at_;
  markov::SolverOptions solver_;
};

const bool kMarkovAdded = add_command<Markov>(
    "markov", "Solve the model's Markov chain: probabilities, expected times and rewards",
    "trawl markov data/repair.pnpro --probability 'Working == 0'");

}  // namespace
}  // namespace trawl
