#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "engine/interface/responder.hpp"
#include "engine/support/random.hpp"

// Finds the values of a parameter at which a comparison in the model's code changes its result, in
// the state at hand. It needs no more of the code than the two sides of each comparison, so it sees
// through functions and works in any language (as in Korel, "Automated software test data
// generation", 1990). Two neighbouring values give a slope, which leads straight to the limit of a
// linear comparison. For any other, the limit is closed in on by halving.
namespace trawl {

// Something in a call's arguments that can be turned up and down: a number, or the length of a text
// or of a list. It refers to the operation.
struct Knob {
  double get(const Datum& arguments) const;
  void set(Datum& arguments, double value) const;
  // The least change.
  double notch() const { return domain->kind == Domain::Kind::real ? 0.001 : 1; }

  Datum::json_pointer place;
  const Domain* domain = nullptr;
  bool is_in_free_parameter = true;
};

// Visits each value in the arguments, and each part of one, with its domain.
void for_each_value(const Operation& operation, const Datum& arguments,
                    const std::function<void(const Knob&)>& visit);
// Those that can be turned, in the free parameters.
std::vector<Knob> knobs_of(const Operation& operation, const Datum& arguments);

// The values on both sides of each limit. With `one_only`, those of one comparison, drawn at
// random.
std::vector<double> find_limits(Responder& responder, StateView state, Call call, const Knob& knob,
                                Random* one_only = nullptr);
// What the call reads with the knob at that value. Nothing if that is out of range, or if it makes
// the model's code fail.
CodeReadings readings_at(Responder& responder, StateView state, Call call, const Knob& knob,
                         double value);
// All that a call has read, whichever way it went.
CodeReadings readings_in(const Responses& responses);

}  // namespace trawl
