#pragma once

#include "formats/page/html.hpp"

// What the page's charts have in common.
namespace trawl::page {

// The least of 1, 2, 5, 10, 20 and so on, or of 0.5, 0.2, 0.1 and so on, that divides the range
// into at most so many parts. The range must be positive.
double round_step(double range, double parts);

Html coordinate(double position);
Html axis_label(double x, double y, const char* anchor, const Html& text);
// A line across the chart, with its label on the left.
Html level_rule(double left, double right, double y, const Html& label);
Html chart_picture(double width, double height, const Html& content);

}  // namespace trawl::page
