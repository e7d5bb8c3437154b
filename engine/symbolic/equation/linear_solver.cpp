#include "engine/symbolic/equation/linear_solver.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include <dlfcn.h>
#include <z3.h>

#include "engine/support/memory.hpp"

namespace trawl::equation {
namespace {

// clang-format off
#define TRAWL_Z3_FUNCTIONS(F) \
  F(mk_config) F(del_config) F(mk_context_rc) F(del_context) F(update_param_value) F(interrupt) \
  F(set_error_handler) F(get_error_code) F(get_error_msg) F(inc_ref) F(dec_ref) \
  F(mk_params) F(params_inc_ref) F(params_dec_ref) F(params_set_bool) F(params_set_uint) \
  F(mk_string_symbol) F(mk_int_symbol) F(mk_int_sort) F(mk_real_sort) F(mk_bool_sort) \
  F(mk_const) F(mk_int64) F(mk_add) F(mk_mul) F(mk_le) F(mk_ge) F(mk_and) F(mk_or) F(mk_implies) \
  F(mk_simple_solver) F(solver_inc_ref) F(solver_dec_ref) F(solver_set_params) F(solver_assert) \
  F(solver_check_assumptions) F(solver_get_model) F(solver_get_statistics) \
  F(model_inc_ref) F(model_dec_ref) F(model_get_const_interp) F(get_app_decl) \
  F(get_numeral_double) F(stats_inc_ref) F(stats_dec_ref) F(stats_size) F(stats_get_key) \
  F(stats_is_uint) F(stats_get_uint_value) F(stats_get_double_value)
// clang-format on

struct Z3Library {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TRAWL_DECLARE(name) decltype(&Z3_##name) name = nullptr;
  TRAWL_Z3_FUNCTIONS(TRAWL_DECLARE)
#undef TRAWL_DECLARE
  bool complete = false;
};

Z3Library open_z3() {
  Z3Library library;
  void* handle = nullptr;
  for (const char* name : {"libz3.so.4", "libz3.so"}) {
    if (handle == nullptr) handle = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  }
  if (handle == nullptr) return library;
  library.complete = true;
#define TRAWL_FIND(name)                                                               \
  library.name = reinterpret_cast<decltype(library.name)>(dlsym(handle, "Z3_" #name)); \
  library.complete = library.complete && library.name != nullptr;
  TRAWL_Z3_FUNCTIONS(TRAWL_FIND)
#undef TRAWL_FIND
  return library;
}
#undef TRAWL_Z3_FUNCTIONS

const Z3Library& z3() {
  static const Z3Library library = open_z3();
  return library;
}

// Z3 allocates on its own, so it is stopped while this much of the job's memory is still free.
constexpr std::size_t kSolverReserve = std::size_t{48} << 20;

constexpr Work kWorkPerSolver = 1'000'000, kWorkPerCheck = 100'000, kWorkPerTerm = 2'000;
constexpr Work kWorkPerValue = 2'000, kWorkPerStep = 100;

}  // namespace

SolverContext open_solver_context() {
  require_memory(2 * kSolverReserve);
  if (!z3().complete) return nullptr;
  Z3_config config = z3().mk_config();
  Z3_context context = z3().mk_context_rc(config);
  z3().del_config(config);
  if (context == nullptr) throw no_more_memory();
  z3().set_error_handler(context, nullptr);
  return {context, z3().del_context};
}

struct LinearSolver::State {
  State(Z3_context shared, Allowance& given, const Job& employer)
      : context(shared), allowance(given), job(employer) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (model != nullptr) z3().model_dec_ref(context, model);
    if (solver != nullptr) z3().solver_dec_ref(context, solver);
    for (Term term : terms) z3().dec_ref(context, term);
  }

  void throw_if_failed() const {
    const Z3_error_code code = z3().get_error_code(context);
    if (code == Z3_OK) return;
    const std::string message = z3().get_error_msg(context, code);
    if (code == Z3_MEMOUT_FAIL || message.find("memory") != std::string::npos)
      throw no_more_memory();
    throw InternalError("Z3: " + message);
  }

  Term keep(Term term) {
    throw_if_failed();
    terms.push_back(term);
    z3().inc_ref(context, term);
    allowance.spent += kWorkPerTerm;
    job.check();
    if (terms.size() % 4096 == 0) require_memory(kSolverReserve);
    return term;
  }
  Term number(std::int64_t value) { return keep(z3().mk_int64(context, value, sort)); }
  Term constant(Z3_sort of) {
    return keep(z3().mk_const(context, z3().mk_int_symbol(context, names++), of));
  }

  // It counts on through the life of the context, and may wrap around.
  std::uint32_t steps() const {
    Z3_stats stats = z3().solver_get_statistics(context, solver);
    throw_if_failed();
    z3().stats_inc_ref(context, stats);
    std::uint64_t count = 0;
    for (unsigned i = 0; i < z3().stats_size(context, stats); ++i) {
      if (z3().stats_get_key(context, stats, i) != std::string_view("rlimit count")) continue;
      count = z3().stats_is_uint(context, stats, i)
                  ? z3().stats_get_uint_value(context, stats, i)
                  : static_cast<std::uint64_t>(z3().stats_get_double_value(context, stats, i));
    }
    z3().stats_dec_ref(context, stats);
    return static_cast<std::uint32_t>(count);
  }

  // Z3 cannot call back, so another thread interrupts it when the job stops or memory runs low.
  Z3_lbool check(std::span<const Term> assumed) const {
    std::exception_ptr stop;
    std::jthread watcher([&](const std::stop_token& done) {
      const WorkingFor working(job);
      std::mutex mutex;
      std::condition_variable_any wake;
      std::unique_lock lock(mutex);
      while (!wake.wait_for(lock, done, std::chrono::milliseconds(4),
                            [&] { return done.stop_requested(); })) {
        try {
          job.check();
          require_memory(kSolverReserve);
        } catch (...) {
          stop = std::current_exception();
        }
        if (stop) z3().interrupt(context);
      }
    });
    const Z3_lbool result =
        z3().solver_check_assumptions(context, solver, assumed.size(), assumed.data());
    watcher = {};
    if (stop) std::rethrow_exception(stop);
    return result;
  }

  Z3_context context;
  Allowance& allowance;
  const Job& job;
  Z3_sort sort = nullptr;
  Z3_solver solver = nullptr;
  Z3_model model = nullptr;
  std::vector<Term> terms;
  int names = 0;
};

LinearSolver::LinearSolver(const SolverContext& context, Numbers numbers, Allowance& allowance,
                           const Job& job)
    : state_(std::make_unique<State>(context.get(), allowance, job)) {
  Z3_context c = context.get();
  allowance.spent += kWorkPerSolver;
  state_->sort = numbers == Numbers::reals ? z3().mk_real_sort(c) : z3().mk_int_sort(c);
  state_->keep(reinterpret_cast<Term>(state_->sort));
  state_->solver = z3().mk_simple_solver(c);
  state_->throw_if_failed();
  z3().solver_inc_ref(c, state_->solver);

  Z3_params params = z3().mk_params(c);
  state_->throw_if_failed();
  z3().params_inc_ref(c, params);
  // Z3 would otherwise take over the handler of SIGINT.
  z3().params_set_bool(c, params, z3().mk_string_symbol(c, "ctrl_c"), false);
  // The older simplex counts the size of each pivot as steps, so that they follow the time.
  z3().params_set_uint(c, params, z3().mk_string_symbol(c, "arith.solver"), 2);
  z3().solver_set_params(c, state_->solver, params);
  state_->throw_if_failed();
  z3().params_dec_ref(c, params);
}

LinearSolver::~LinearSolver() = default;

LinearSolver::Term LinearSolver::variable() { return state_->constant(state_->sort); }

LinearSolver::Term LinearSolver::sum(std::span<const Multiple> terms) {
  if (terms.empty()) return state_->number(0);
  std::vector<Term> products;
  for (const auto& [factor, term] : terms) {
    const Term pair[] = {state_->number(factor), term};
    products.push_back(factor == 1 ? term : state_->keep(z3().mk_mul(state_->context, 2, pair)));
  }
  if (products.size() == 1) return products[0];
  return state_->keep(z3().mk_add(state_->context, products.size(), products.data()));
}

LinearSolver::Term LinearSolver::at_most(Term term, std::int64_t limit) {
  return state_->keep(z3().mk_le(state_->context, term, state_->number(limit)));
}

LinearSolver::Term LinearSolver::at_least(Term term, std::int64_t limit) {
  return state_->keep(z3().mk_ge(state_->context, term, state_->number(limit)));
}

LinearSolver::Term LinearSolver::all_of(std::span<const Term> conditions) {
  return state_->keep(z3().mk_and(state_->context, conditions.size(), conditions.data()));
}

LinearSolver::Term LinearSolver::any_of(std::span<const Term> conditions) {
  return state_->keep(z3().mk_or(state_->context, conditions.size(), conditions.data()));
}

void LinearSolver::require(Term condition) {
  z3().solver_assert(state_->context, state_->solver, condition);
  state_->throw_if_failed();
}

std::optional<bool> LinearSolver::solve(Term assumed) {
  State& s = *state_;
  std::vector<Term> switches;
  if (assumed != nullptr) {
    switches.push_back(s.constant(z3().mk_bool_sort(s.context)));
    require(s.keep(z3().mk_implies(s.context, switches[0], assumed)));
  }
  s.allowance.spent += kWorkPerCheck;
  const Work steps =
      std::min<Work>(s.allowance.left() / kWorkPerStep, std::numeric_limits<std::int32_t>::max());
  if (steps == 0) return std::nullopt;

  const std::uint32_t before = s.steps();
  z3().update_param_value(s.context, "rlimit", std::to_string(steps).c_str());
  const Z3_lbool result = s.check(switches);
  const std::uint32_t taken = s.steps() - before;
  s.allowance.spent += Work{taken} * kWorkPerStep;
  // An answer that comes after the limit may rest on a simplex that was broken off.
  if (result == Z3_L_UNDEF || taken >= steps) return std::nullopt;
  if (result == Z3_L_FALSE) return false;

  if (s.model != nullptr) z3().model_dec_ref(s.context, s.model);
  s.model = z3().solver_get_model(s.context, s.solver);
  s.throw_if_failed();
  z3().model_inc_ref(s.context, s.model);
  return true;
}

double LinearSolver::value(Term variable) {
  State& s = *state_;
  s.allowance.spent += kWorkPerValue;
  Term found = z3().model_get_const_interp(
      s.context, s.model, z3().get_app_decl(s.context, reinterpret_cast<Z3_app>(variable)));
  return found == nullptr ? 0 : z3().get_numeral_double(s.context, found);
}

}  // namespace trawl::equation
