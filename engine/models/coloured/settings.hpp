#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/model/time_mode.hpp"

namespace trawl::coloured {

// How a state is stored. It changes speed and memory, and no result but the order of edges.
enum class Representation {
  automatic,
  pooled,    // a number for each place's multiset
  unfolded,  // a counter for each place and colour, if the net has few enough; otherwise pooled
};

struct Settings {
  // New CPN ML for a `val`, or else for a place's initial marking, by name.
  std::map<std::string, std::string> overrides;
  // Gives the text of a file that the model names, or throws InputError. Any thread may call it.
  std::function<std::string(const std::string& path)> read_file;
  TimeMode time = TimeMode::absolute;
  std::uint64_t seed = 1;  // for draws in declarations and initial markings
  Representation representation = Representation::automatic;
  bool note_branches = false;
  bool controlled = false;  // the model has Controls
  // Lets a variable that nothing binds have any number of values, of which steps list a sample.
  bool allows_open_variables = false;
  std::vector<std::string> sampled_inputs = {};  // as steps spell them
  std::set<std::string> parameters = {};         // the variables that an interface gives values to
  bool narrow_integers = false;                  // int has 31 bits, as in CPN Tools
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  // Told of each file that the model would write. Any thread may call it.
  std::function<void(const std::string& path)> note_written = {};
};

}  // namespace trawl::coloured
