#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/model/duration.hpp"

namespace trawl::online {

struct Answer {
  enum class Kind {
    output,
    refusal,
    assertion,  // one of the adapter's own has failed
    fault,      // the way to the system broke, or carried no answer
    timeout,    // a fault that is costly to meet again
  };
  Kind kind = Kind::output;
  std::optional<std::string> text;  // the output, if there is one; otherwise the cause
  // In the answer to a reset: the system tells the inputs of different models apart.
  bool heeds_models = false;
  std::string version = {};    // likewise: what the system says that it is
  std::string variables = {};  // a JSON object with those that it sets, or empty
  Duration lag = 0;            // System::lag() when it came
};

// The system under test, for one thread. After a fault or a timeout, reset() starts it anew. Any
// call may throw LimitReached.
class System {
 public:
  virtual ~System() = default;

  virtual Answer reset() = 0;
  // These alternate. They are apart so that the model can work while the system does.
  virtual void send(std::string_view input) = 0;
  // Takes the place of send() for an input of one of Outline::models.
  virtual void send_to(std::string_view /*model*/, std::string_view input) { send(input); }
  virtual Answer receive() = 0;
  // What a Briefing says about the next input.
  virtual void brief(std::string_view /*members*/) {}

  // The rest is for an interface. This waits for a further event, and adds it to the last answer.
  // Returns false if there is silence instead.
  virtual bool listen(Answer& /*answer*/) { return false; }
  // On a real clock: by how much the time that has passed exceeds the waits. It counts from the
  // last reset or forget_lag().
  virtual Duration lag() { return 0; }
  virtual void forget_lag() {}
};

}  // namespace trawl::online
