#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace trawl::online {

struct Answer {
  enum class Kind {
    output,
    refusal,
    fault,    // the way to the system broke, or carried no answer
    timeout,  // a fault that is costly to meet again
  };
  Kind kind = Kind::output;
  std::optional<std::string> text;  // the output, if there is one; otherwise the cause
  // In the answer to a reset: the system tells the inputs of different models apart.
  bool heeds_models = false;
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
};

}  // namespace trawl::online
