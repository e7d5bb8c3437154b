#include <algorithm>
#include <memory>

#include "engine/model/random_run.hpp"
#include "engine/model/state_namer.hpp"
#include "engine/model/value_syntax.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "engine/models/coloured/decimal_time.hpp"
#include "engine/models/coloured/net_references.hpp"
#include "engine/models/coloured/run/agenda.hpp"
#include "engine/models/coloured/run/binding_groups.hpp"
#include "engine/models/coloured/run/monitors.hpp"
#include "engine/models/coloured/state_expression.hpp"
#include "engine/models/coloured/step_text.hpp"
#include "engine/models/coloured/token_rules.hpp"
#include "engine/models/ml/fault.hpp"

namespace trawl::coloured {
namespace {

// It compiles the net anew, since monitors and conditions add to the program, which other threads
// may be running. The stamps are absolute also where time is relative, and are shifted when shown.
class ColouredRun final : public RandomRun {
 public:
  ColouredRun(const Core& core, const RunOptions& options)
      : outline_(core.outline),
        net_(core.net.source, settings_to_rebuild(core.net)),
        evaluator_(net_.program),
        binding_(net_.program.variable_count()),
        marking_(net_),
        matcher_(net_, marking_, evaluator_, binding_, [this] { tidy(); }),
        agenda_(net_, marking_, matcher_, evaluator_),
        monitors_(net_, marking_, evaluator_, options, breakpoint_) {
    evaluator_.set_chance(&chance_);
    evaluator_.set_simulator(&monitors_);
    evaluator_.allow_assignments();
    for (const CompiledTransition& transition : net_.transitions) {
      const bool assigns = (effects_of(all_expressions(transition)) & ml::kAssigns) != 0;
      unsettled_.push_back(ml::kDraws | ml::kReadsRun | ml::kAssigns |
                           (assigns || monitors_.any_steers() ? ml::kReadsReference : 0));
    }
  }

  Clock clock() const override { return has_time() ? Clock::time : Clock::steps; }

  void restart(std::uint64_t seed) override try {
    matcher_.clear();
    marking_.clear();
    monitors_.reset();
    last_values_.clear();
    evaluator_.set_assignments({});
    evaluator_.reset();
    evaluator_.set_time(now_ = 0);
    chance_ = ml::SeededChance(seed);
    breakpoint_.reset();
    next_.reset();
    given_.clear();
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      evaluator_.set_instance(net_.source.places[place].instance);
      for (const ml::Term& term : net_.places[place].initial.terms) add_given(place, term, 0);
    }
    put_given();
    given_.clear();
    agenda_.settle(0);
    monitors_.begin();
  } catch (const ml::Fault& fault) {
    evaluator_.blame_last_expression(fault);
  }

  double next_time() override try {
    if (next_) return *next_;
    const double next = agenda_.find_next();
    evaluator_.set_time(model_time());
    return next_.emplace(has_time() || next == kNever ? next : now_ + 1);
  } catch (const ml::Fault& fault) {
    evaluator_.blame_last_expression(fault);
  }

  void pass_to(double time) override {
    if (monitors_.steps_taken() > 0) check_enabling();
    if (breakpoint_) return;
    const bool moves = has_time() && time != now_;
    now_ = time;
    evaluator_.set_time(model_time());
    if (moves && time == next_) check_enabling();
  }

  void take() override try {
    tidy();
    const std::uint32_t id = agenda_.choice().at(fraction_of(chance_.bits({})));
    const CompiledTransition& transition = net_.transitions[id];
    matcher_.draw(id, chance_, demands_);
    evaluator_.set_instance(net_.source.transitions[id].instance);
    evaluate_outputs(transition);
    for (const Demand* demand : demands_) marking_.take(*demand, model_time());
    put_given();
    for (const std::uint32_t place : transition.resets) marking_.remove_ready(place, model_time());
    agenda_.settle(unsettled_[id]);
    next_.reset();
    last_ = id;
    last_values_.clear();
    for (const ml::VariableId variable : transition.variables)
      last_values_.push_back(binding_[variable]);
    monitors_.after_step(id, binding_, model_time());
  } catch (const ml::Fault& fault) {
    evaluator_.blame_last_expression(fault);
  }

  std::string state_name() override {
    StateNamer namer;
    for (std::uint32_t place = 0; place < net_.places.size(); ++place) {
      for (const Stock& stock : marking_.stocks(place)) add_to_name(stock, namer);
    }
    for (std::uint32_t part = net_.part_of(0); part < outline_.parts.size(); ++part)
      namer.add(outline_.parts[part], 1, text_of_variable(part));
    return std::move(namer).finish();
  }

  Step last_step() override {
    Step step{.transitions = {last_}};
    const auto text_at = [&](std::size_t at) {
      return net_.program.variable(net_.transitions[last_].variables[at])
          .colours->show(last_values_[at]);
    };
    spell_binding(net_, last_, text_at, step);
    normalise_by(given_, ml::compare);
    step.output = spelled_tokens(net_, given_, [&](const LiveMove& flow) {
      return net_.places[flow.place].colours->show(flow.colour);
    });
    return step;
  }

  std::span<const std::uint32_t> last_transitions() override { return {&last_, 1}; }

  Gauge gauge(const Quantity& quantity) override {
    const std::uint32_t part = quantity.part;
    const bool is_place = part < net_.places.size();
    switch (quantity.kind) {
      case Quantity::Kind::tokens:
        return [=, this] { return is_place ? static_cast<double>(marking_.total(part)) : 1; };
      case Quantity::Kind::tokens_of_value: {
        const std::string spelling = plain_spelling(quantity.value);
        if (!is_place)
          return [=, this] { return plain_spelling(text_of_variable(part)) == spelling; };
        return
            [&count = marking_.counter_of(part, spelling)] { return static_cast<double>(count); };
      }
      case Quantity::Kind::number:
        if (part == net_.end_of_references()) return [this] { return now_; };
        return [=, this] { return number_in(text_of_variable(part)).value_or(NAN); };
      default:
        return gauge_of(quantity.value, StateExpression::Use::number);
    }
  }

  Gauge condition(const Formula::Node& atom) override {
    if (atom.op == Formula::Op::predicate)
      return gauge_of(atom.text, StateExpression::Use::condition);
    if (atom.transitions.empty()) {
      throw InputError(
          fmt::format("a simulation does not list the bindings, so it cannot tell whether "
                      "'{:.200}' is enabled; "
                      "name the transition alone, or ask whether the binding has fired",
                      atom.text));
    }
    return [this, named = atom.transitions] {
      next_time();
      return std::ranges::any_of(named,
                                 [&](auto id) { return agenda_.choice().is_most_urgent(id); });
    };
  }

  std::span<const MonitorFindings> monitors() const override { return monitors_.findings(); }
  void end_warm_up() override { monitors_.end_warm_up(model_time()); }
  void finish() override { monitors_.finish(model_time()); }

 private:
  bool has_time() const { return net_.time != TimeMode::ignore; }
  double model_time() const { return has_time() ? now_ : 0; }

  void tidy() {
    if (!evaluator_.is_crowded()) return;
    evaluator_.collect([&](ml::Collector& collector) {
      marking_.keep_values(collector);
      matcher_.keep_values(collector);
      monitors_.keep_values(collector);
      for (ml::Value& value : last_values_) collector.keep(value);
      for (LiveMove& flow : given_) collector.keep(flow.colour);
    });
  }

  void check_enabling() {
    if (!monitors_.mind_enabling()) return;
    const bool is_due = !has_time() || next_time() == now_;
    monitors_.check_enabling([&](auto id) { return is_due && agenda_.choice().is_offered(id); });
  }

  void evaluate_outputs(const CompiledTransition& transition) {
    given_.clear();
    if (transition.code) evaluator_.run(*transition.code, binding_);
    const double delay = transition.delay ? evaluator_.number(*transition.delay, binding_) : 0;
    for (const auto& [place, term] : transition.outputs) {
      const std::size_t first = given_.size();
      add_given(place, term, delay);
      refuse_stamps_if_relative(net_, term, std::span<const LiveMove>(given_).subspan(first));
    }
  }

  void add_given(std::uint32_t place, const ml::Term& term, double delay) {
    evaluated_.clear();
    evaluator_.add_tokens(term, binding_, evaluated_);
    for (const ml::Tokens& tokens : evaluated_) {
      require_member(*net_.places[place].colours, tokens.value, term, evaluator_);
      given_.push_back(given_move(net_, place, term, tokens, tokens.value, delay));
    }
  }

  void put_given() {
    for (const LiveMove& flow : given_) {
      double stamp = flow.time + (flow.stamped ? 0 : model_time());
      if (net_.time == TimeMode::relative) stamp = std::max(as_decimal(stamp, stamp), now_);
      require_exact_stamp(net_, flow.place, stamp);
      marking_.add(flow.place, flow.colour, flow.count, stamp + 0.0);  // which turns -0 into 0
    }
  }

  void add_to_name(const Stock& stock, StateNamer& namer) const {
    if (stock.count == 0) return;
    const Part& part = outline_.parts[stock.place];
    const std::string colour = net_.places[stock.place].colours->show(stock.colour);
    if (stock.stamps.empty()) return namer.add(part, stock.count, colour);
    Stamps shown;
    for (const auto& [stamp, count] : stock.stamps) {
      const bool shifts = net_.time == TimeMode::relative;
      shown[shifts ? std::max(0.0, as_decimal(stamp - now_, stamp)) : stamp] += count;
    }
    for (const auto& [stamp, count] : shown)
      namer.add(part, count, colour + '@' + time_text(stamp));
  }

  // Of a reference, the clock, or a place with one token.
  std::string text_of_variable(std::uint32_t part) {
    if (part == net_.end_of_references()) return time_text(now_);
    if (part < net_.places.size()) {
      const ml::Value token = marking_.only_token(part);
      return token ? net_.places[part].colours->show(token) : "";
    }
    const std::size_t number = part - net_.part_of(0);
    const std::vector<ml::Value>& stored = evaluator_.references();
    const ml::Reference& reference = net_.references.list[number];
    return reference.colours->show(number < stored.size() && stored[number] ? stored[number]
                                                                            : reference.initial);
  }

  Gauge gauge_of(std::string_view text, StateExpression::Use use) {
    const auto expression = std::make_shared<StateExpression>(net_, net_.program, text, use);
    if ((expression->effects() & ml::kReadsReference) != 0) monitors_.expect_reads_of_references();
    return [this, expression] {
      return expression->value(evaluator_, [&](std::uint32_t place) {
        return marking_.list_of(place, false, evaluator_.heap());
      });
    };
  }

  const Outline& outline_;
  CompiledNet net_;
  ml::Evaluator evaluator_;
  ml::SeededChance chance_{0};
  std::vector<ml::Value> binding_;
  LiveMarking marking_;
  Matcher matcher_;
  Agenda agenda_;
  Monitors monitors_;
  std::vector<ml::Effects> unsettled_;  // by transition: those whose results its step can change
  std::optional<double> next_;

  // Of the last step.
  std::uint32_t last_ = 0;
  std::vector<ml::Value> last_values_;
  std::vector<const Demand*> demands_;
  std::vector<ml::Tokens> evaluated_;
  std::vector<LiveMove> given_;
};

}  // namespace

std::unique_ptr<RandomRun> ColouredModel::run(const RunOptions& options) const {
  // Open variables have only a sample of their values, and a tester's waiting has its own rule.
  if (core_->net.has_open_variables() || core_->net.source.waiting) return nullptr;
  return std::make_unique<ColouredRun>(*core_, options);
}

}  // namespace trawl::coloured
