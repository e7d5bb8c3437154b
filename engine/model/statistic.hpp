#pragma once

#include <algorithm>
#include <limits>

namespace trawl {

// What is known of some weighted values. Two of them merge without the loss of digits that a sum of
// squares has (Chan, Golub and LeVeque, "Updating formulae and a pairwise algorithm for computing
// sample variances", 1979).
struct Moments {
  void add(double value) { merge({1, 1, value, 0, value, value}); }
  void merge(const Moments& more) {
    if (weight > 0 && more.weight > 0) {
      const double apart = more.sum * weight - sum * more.weight;
      deviations += apart * apart / (weight * more.weight * (weight + more.weight));
    }
    count += more.count;
    weight += more.weight;
    sum += more.sum;
    deviations += more.deviations;
    least = std::min(least, more.least);
    most = std::max(most, more.most);
  }

  // NaN if nothing has any weight.
  double mean() const { return sum / weight; }

  double count = 0, weight = 0;
  double sum = 0;         // of each value times its weight
  double deviations = 0;  // likewise of the squared distances from the mean
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
};

// The observations of one monitor in one run. Without time each has the weight 1. With time its
// weight is the time until the next one, so nothing counts before the first.
class Statistic {
 public:
  explicit Statistic(bool is_timed = false) : is_timed_(is_timed) {}

  void observe(double value, double now) {
    if (empty()) first_ = value, first_time_ = now;
    if (is_timed_) {
      moments_ = until(now);
      moments_.merge({.count = 1, .least = value, .most = value});
    } else {
      moments_.add(value);
    }
    last_ = value, last_time_ = now;
  }

  Moments until(double now) const {
    Moments all = moments_;
    const double time = now - last_time_;
    if (is_timed_ && !empty()) all.merge({.weight = time, .sum = last_ * time});
    return all;
  }

  // One that begins now. With time, the value that holds now is its first observation.
  Statistic begun_at(double now) const {
    Statistic fresh(is_timed_);
    if (is_timed_ && !empty()) fresh.observe(last_, now);
    return fresh;
  }

  bool is_timed() const { return is_timed_; }
  bool empty() const { return moments_.count == 0; }
  // These are 0 while it is empty.
  double first() const { return first_; }
  double last() const { return last_; }
  double first_time() const { return first_time_; }
  double last_time() const { return last_time_; }

 private:
  bool is_timed_;
  Moments moments_;  // until the last observation
  double first_ = 0, last_ = 0, first_time_ = 0, last_time_ = 0;
};

}  // namespace trawl
