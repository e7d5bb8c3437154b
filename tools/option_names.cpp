#include "tools/option_names.hpp"

namespace trawl {

std::string_view option_for(Setting setting) {
  switch (setting) {
    case Setting::overrides:
      return "--set";
    case Setting::data:
      return "--data";
    case Setting::readable_folders:
      return "--allow-read";
    case Setting::time_mode:
      return "--time";
    case Setting::net:
      return "--net";
    case Setting::further_files:
      return "--with";
    case Setting::start:
      return "--start";
    case Setting::wide_integers:
      return "--wide-integers";
    case Setting::host:
      return "--host";
    case Setting::constraint:
      return "--constraint";
    case Setting::disable:
      return "--disable";
    case Setting::max_depth:
      return "--max-depth";
    case Setting::horizon:
      return "--horizon";
    case Setting::criterion:
      return "--criterion";
    case Setting::inputs:
      return "--inputs";
    case Setting::outputs:
      return "--outputs";
    case Setting::max_length:
      return "--max-length";
    case Setting::max_steps:
      return "--max-steps";
    case Setting::max_states:
      return "--max-states";
    case Setting::ending:
      return "--end";
    case Setting::extra_states:
      return "--extra-states";
    case Setting::chain:
      return "--chain";
    case Setting::requirements:
      return "--requirements";
    case Setting::outcomes:
      return "--outcome";
    case Setting::simulation:
      return "--simulate";
    case Setting::uses:
      return "--tests";
    case Setting::weights:
      return "--weights";
    case Setting::discrete:
      return "--discrete";
    case Setting::continuous:
      return "--continuous";
    case Setting::all_tests:
      return "--export";
  }
  return {};
}

}  // namespace trawl
