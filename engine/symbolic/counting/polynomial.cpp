#include "engine/symbolic/counting/polynomial.hpp"

#include <algorithm>

namespace trawl::counting {
namespace {

std::size_t terms_needed(std::size_t terms, petri::Tokens most) {
  return std::min<petri::Tokens>(terms - 1, most) + 1;
}

}  // namespace

// By Vandermonde's identity, C(m + n, n) is the sum of C(n, k) * C(m, k).
Polynomial Polynomial::of_places(std::size_t places, petri::Tokens most) {
  Polynomial ways;
  ways.terms_.emplace_back(1);
  for (std::size_t k = 1; k < terms_needed(places, most); ++k) {
    ways.terms_.push_back(BigCount(ways.terms_.back() * (places - k) / k));
  }
  return ways;
}

BigCount Polynomial::at(petri::Tokens tokens) const {
  if (tokens < start_) return 0;
  const petri::Tokens free = tokens - start_;
  BigCount sum = terms_[0];
  BigCount binomial = 1;
  for (std::size_t k = 1; k < terms_needed(terms_.size(), free); ++k) {
    binomial *= free - k + 1;
    binomial /= k;
    sum += terms_[k] * binomial;
  }
  return sum;
}

// The sum over i of C(i, a) * C(m - i, b) is C(m, a + b) + C(m, a + b + 1).
Polynomial Polynomial::convolved(const Polynomial& other, petri::Tokens most) const {
  Polynomial ways;
  ways.start_ = start_ + other.start_;
  ways.terms_.resize(terms_needed(terms_.size() + other.terms_.size(), most));
  for (std::size_t a = 0; a < terms_.size(); ++a) {
    WorkingFor::check();
    for (std::size_t b = 0; b < other.terms_.size() && a + b < ways.terms_.size(); ++b) {
      ways.terms_[a + b] += terms_[a] * other.terms_[b];
    }
  }
  for (std::size_t k = ways.terms_.size(); k-- > 1;) ways.terms_[k] += ways.terms_[k - 1];
  return ways;
}

// Newton's terms are the repeated differences of the first values.
Polynomial Polynomial::times(const Polynomial& other, petri::Tokens surplus,
                             petri::Tokens most) const {
  Polynomial ways;
  ways.start_ = std::max(start_, other.start_ - std::min(other.start_, surplus));
  const std::size_t count = terms_needed(terms_.size() + other.terms_.size() - 1, most);
  for (petri::Tokens tokens = ways.start_; ways.terms_.size() < count; ++tokens) {
    WorkingFor::check();
    ways.terms_.emplace_back(at(tokens) * other.at(tokens + surplus));
  }
  for (std::size_t done = 1; done < count; ++done) {
    for (std::size_t k = count; k-- > done;) ways.terms_[k] -= ways.terms_[k - 1];
  }
  return ways;
}

}  // namespace trawl::counting
