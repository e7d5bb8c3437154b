#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "engine/simulation/estimates.hpp"

// What a simulation has found, as JSON, CSV and text.
namespace trawl::simulation {

// As the keys of JSON.
const char* name_of(RunEnd ending);
const char* name_of(Measure::Kind kind);

// Adds the estimates of goals, rewards and monitors, and the names of the other monitors.
void add_figures(const Summary& summary, nlohmann::ordered_json& object);
// A row for each estimate. Unless they are empty, further rows say why the work has stopped, and
// within which restrictions it was done.
std::string figures_csv(const Summary& summary, std::string_view stopped, std::string_view within);
// Each line follows a line end, so it is empty if there is nothing to tell.
std::string figures_text(const Summary& summary);

// Such as "probability of reaching down", and "0.25 ± 0.03".
std::string title_of(const Measure& measure, const Summary& summary);
std::string interval_text(const Estimate& estimate);
// To six digits, and "-" for NaN.
std::string number_text(double number);
// Such as "18 at the end of the time, 2 in a deadlock".
std::string endings_text(const Summary& summary);

}  // namespace trawl::simulation
