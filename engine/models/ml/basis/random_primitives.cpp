#include <cmath>
#include <vector>

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/random/uniform_01.hpp>

#include "engine/models/ml/basis/library.hpp"
#include "engine/models/ml/vm/machine.hpp"
#include "engine/models/ml/vm/open_draw.hpp"

// The first argument of each is the name of the library function that draws. Boost's distributions,
// unlike the standard ones, give one sequence with every compiler.
namespace trawl::ml {
namespace {

class RandomBits {
 public:
  using result_type = std::uint64_t;

  RandomBits(Machine& machine, Value draw) : draw_(draw.text()), chance_(machine.draws(draw_)) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() { return chance_.bits(draw_); }

 private:
  std::string_view draw_;
  Chance& chance_;
};

template <class Distribution>
auto sample(Machine& m, Value draw, Distribution distribution) {
  RandomBits bits(m, draw);
  return distribution(bits);
}

// Larger means overflow the samplers.
bool is_parameter(double number) { return number > 0 && number < 1e15; }

Value draw_binomial(Machine& m, const Value* a) {
  const std::int64_t trials = a[1].integer();
  const double p = a[2].real();
  if (p == 0 || p == 1) return Value::of(p == 0 ? 0 : trials);
  if (!is_parameter(static_cast<double>(trials)) || !is_parameter(p) || p > 1) {
    return m.raise(Standard::domain);
  }
  if (trials >= static_cast<std::int64_t>(EveryChance::kMaxOutcomes)) {
    return Value::of(sample(m, a[0], boost::random::binomial_distribution(trials, p)));
  }
  std::vector<double> probabilities;
  const auto n = static_cast<double>(trials);
  double ways = 1;
  for (std::int64_t hits = 0; hits <= trials; ++hits) {
    const auto k = static_cast<double>(hits);
    probabilities.push_back(std::max(ways * std::pow(p, k) * std::pow(1 - p, n - k),
                                     std::numeric_limits<double>::min()));
    ways *= (n - k) / (k + 1);
  }
  m.charge(probabilities.size());
  const std::string_view draw = a[0].text();
  return Value::of(static_cast<std::int64_t>(m.draws(draw).weighted(draw, probabilities)));
}

const Primitive kRandomPrimitives[] = {
    {"below", "string * int -> int",
     [](Machine& m, const Value* a) {
       if (a[1].integer() <= 1) return Value::of(0);
       const std::string_view draw = a[0].text();
       return Value::of(static_cast<std::int64_t>(m.draws(draw).uniform(draw, a[1].integer())));
     },
     kDraws},
    {"binomial", "string * int * real -> int", draw_binomial, kDraws},
    {"fraction", "string -> real",
     [](Machine& m, const Value* a) {
       return m.heap().real(sample(m, a[0], boost::random::uniform_01<>()));
     },
     kDraws},
    {"listsOutcomes", "string -> bool",
     [](Machine& m, const Value* a) {
       return Value::of(m.draws(a[0].text()).lists_outcomes() ? 1 : 0);
     },
     kDraws},
    {"openDraw", "real * real -> real",
     [](Machine& m, const Value* a) {
       if (m.chance == nullptr || !m.chance->lists_outcomes()) refuse_open_draw();
       if (!std::isfinite(a[1].real() - a[0].real())) refuse_open_draw();
       return open_draw(a[0].real(), a[1].real(), m.heap());
     },
     kDraws},
    {"normal", "string -> real",
     [](Machine& m, const Value* a) {
       return m.heap().real(sample(m, a[0], boost::random::normal_distribution<>()));
     },
     kDraws},
    {"gamma", "string * real -> real",
     [](Machine& m, const Value* a) {
       if (!is_parameter(a[1].real())) return m.raise(Standard::domain);
       return m.heap().real(sample(m, a[0], boost::random::gamma_distribution<>(a[1].real())));
     },
     kDraws},
    {"poisson", "string * real -> int",
     [](Machine& m, const Value* a) {
       if (!is_parameter(a[1].real())) return m.raise(Standard::domain);
       return Value::of(
           sample(m, a[0], boost::random::poisson_distribution<std::int64_t>(a[1].real())));
     },
     kDraws},
};

}  // namespace

std::span<const Primitive> random_primitives() { return kRandomPrimitives; }

}  // namespace trawl::ml
