#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace trawl::ml {

// What code may ask of the simulation that runs it. These throw Fault.
class Simulator {
 public:
  virtual ~Simulator() = default;

  virtual std::int64_t steps_taken() const = 0;
  // Ends the run after the present step.
  virtual void stop(const std::string& reason) = 0;
  // Serves CPN'statistic, whose two numbers mean what the simulator has declared them to.
  virtual double statistic(std::size_t monitor, std::size_t figure) const = 0;
};

}  // namespace trawl::ml
