#include "engine/support/setting.hpp"

namespace trawl {
namespace {

std::string_view name_in_library(Setting setting) {
  switch (setting) {
    case Setting::overrides:
      return "LoadOptions::overrides";
    case Setting::data:
      return "LoadOptions::data";
    case Setting::readable_folders:
      return "LoadOptions::readable_folders";
    case Setting::time_mode:
      return "LoadOptions::time";
    case Setting::net:
      return "LoadOptions::net";
    case Setting::further_files:
      return "LoadOptions::further_files";
    case Setting::start:
      return "LoadOptions::start";
    case Setting::wide_integers:
      return "LoadOptions::wide_integers";
    case Setting::host:
      return "LoadOptions::host";
    case Setting::constraint:
      return "Restrictions::constraints";
    case Setting::disable:
      return "Restrictions::disabled";
    case Setting::max_depth:
      return "Restrictions::max_depth";
    case Setting::horizon:
      return "Restrictions::horizon";
    case Setting::criterion:
      return "the criterion";
    case Setting::inputs:
      return "Marks::inputs";
    case Setting::outputs:
      return "Marks::outputs";
    case Setting::max_length:
      return "TestOptions::max_length";
    case Setting::max_steps:
      return "TestOptions::max_steps";
    case Setting::max_states:
      return "JobOptions::max_states";
    case Setting::ending:
      return "TestOptions::ending";
    case Setting::extra_states:
      return "TestOptions::extra_states";
    case Setting::chain:
      return "TestOptions::chain";
    case Setting::requirements:
      return "TestOptions::requirements";
    case Setting::outcomes:
      return "TestOptions::outcome_parts";
    case Setting::simulation:
      return "simulate_tests()";
    case Setting::uses:
      return "TestOptions::uses";
    case Setting::weights:
      return "weights";
    case Setting::discrete:
      return "ChainOptions::Time::discrete";
    case Setting::continuous:
      return "ChainOptions::Time::continuous";
    case Setting::all_tests:
      return "a sink for all tests";
  }
  return {};
}

std::string_view (*current_spelling)(Setting) = name_in_library;

}  // namespace

std::string_view spelled(Setting setting) { return current_spelling(setting); }

void spell_settings_with(std::string_view (*spelling)(Setting)) { current_spelling = spelling; }

}  // namespace trawl
