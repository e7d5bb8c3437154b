#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace trawl {

// What became of a test, on a model, a mutant or a real system.
enum class Verdict {
  success,
  unknown,       // the test has no step
  inconclusive,  // the test could not go on, through no fault of the system
  // The rest are failures.
  invalid_event,            // the test gives an input that the model does not allow
  non_deterministic_event,  // without marks: the step does not pick one of its input's edges
  wrong_output,
  wrong_time,        // the model allows the step, but not after the wait that the test gives
  refused,           // the system refuses an input that the model must take
  not_refused,       // the input of a refused step is taken
  violation,         // the model allows the run, but a requirement forbids it
  assertion_failed,  // in the adapter
  adapter_fault,
  timeout,
};

inline bool is_failure(Verdict verdict) { return verdict > Verdict::inconclusive; }

// Such as "INVALID_EVENT".
inline std::string_view verdict_name(Verdict verdict) {
  constexpr std::array kNames{"SUCCESS",
                              "UNKNOWN",
                              "INCONCLUSIVE",
                              "INVALID_EVENT",
                              "NON_DETERMINISTIC_EVENT",
                              "WRONG_OUTPUT",
                              "WRONG_TIME",
                              "REFUSED",
                              "NOT_REFUSED",
                              "VIOLATION",
                              "ASSERTION_FAILED",
                              "ADAPTER_FAULT",
                              "TIMEOUT"};
  return kNames[static_cast<std::size_t>(verdict)];
}

}  // namespace trawl
