#include "formats/page/chart_axes.hpp"

#include <cmath>

namespace trawl::page {

double round_step(double range, double parts) {
  const double power = std::pow(10.0, std::floor(std::log10(range / parts)));
  for (const double step : {power, 2 * power, 5 * power}) {
    if (step * parts >= range) return step;
  }
  return 10 * power;
}

Html coordinate(double position) { return fmt::format("{:.1f}", position); }

Html axis_label(double x, double y, const char* anchor, const Html& text) {
  return html("<text x=\"{}\" y=\"{}\" text-anchor=\"{}\">{}</text>", coordinate(x), coordinate(y),
              anchor, text);
}

Html level_rule(double left, double right, double y, const Html& label) {
  return html("<line x1=\"{0}\" x2=\"{1}\" y1=\"{2}\" y2=\"{2}\"/>{3}", coordinate(left),
              coordinate(right), coordinate(y), axis_label(left - 8, y + 4, "end", label));
}

Html chart_picture(double width, double height, const Html& content) {
  return html("<div class=\"picture chart\"><svg viewBox=\"0 0 {} {}\">{}</svg></div>",
              coordinate(width), coordinate(height), content);
}

}  // namespace trawl::page
