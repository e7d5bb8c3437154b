// A block for each model, with a row for each variant: its label, a bar for its time and one for
// its memory. Each model has its own scales, which start at zero.

#include <algorithm>

#include <fmt/core.h>

#include "formats/comparison/writers.hpp"
#include "formats/io/escape.hpp"

namespace trawl::comparison {
namespace {

constexpr double kMargin = 16, kRowHeight = 22, kBarHeight = 14, kLetterWidth = 7.2;
constexpr double kTimeWidth = 300, kMemoryWidth = 160, kValueWidth = 90;

constexpr std::string_view kStyle =
    "text{font:12px sans-serif;fill:#222;dominant-baseline:central}"
    ".model{font-weight:bold;font-size:14px}.note{fill:#666}.wrong{fill:#b00020;font-weight:bold}"
    ".search{fill:#5b9bd5}.suite{fill:#eda552}.memory{fill:#9db8a0}"
    ".stopped{fill:none;stroke:#666;stroke-dasharray:3 2}path{stroke:#222;fill:none}";

class Plot {
 public:
  explicit Plot(const Comparison& comparison) {
    std::size_t longest = 0;
    for (const ModelRuns& runs : comparison.models)
      for (const Variant& variant : runs.variants)
        longest = std::max(longest, runs.label(variant).size());
    time_x_ = 2 * kMargin + kLetterWidth * longest;
    memory_x_ = time_x_ + kTimeWidth + kValueWidth;
    result_x_ = memory_x_ + kMemoryWidth + kValueWidth;

    add_line(comparison.heading(), "note");
    for (const ModelRuns& runs : comparison.models) add_model(runs);
  }

  std::string svg() const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
        R"(viewBox="0 0 {0:.0f} {1:.0f}"><title>trawl bench</title><style>{2}</style>)"
        R"(<rect width="100%" height="100%" fill="white"/>)"
        "\n{3}</svg>\n",
        width_ + kMargin, y_, kStyle, body_);
  }

 private:
  void add_model(const ModelRuns& runs) {
    double most_seconds = 0;
    std::size_t most_memory = 1;
    for (const Variant& variant : runs.variants) {
      const Summary summary = variant.summary();
      if (!summary.measured()) continue;
      most_seconds = std::max(most_seconds, summary.most_seconds);
      most_memory = std::max(most_memory, summary.peak_memory);
    }
    y_ += kRowHeight / 2;
    add_line(runs.model, "model");
    add_text(time_x_, "time: median, and least to most", "note");
    add_text(memory_x_, "peak memory", "note");
    y_ += kRowHeight;
    for (const Variant& variant : runs.variants) {
      add_text(kMargin, runs.label(variant));
      const Summary summary = variant.summary();
      if (summary.measured()) {
        add_time(summary, kTimeWidth / most_seconds,
                 variant.criterion().empty() ? "search" : "suite");
        add_memory(summary, kMemoryWidth / most_memory);
      }
      add_text(summary.measured() ? result_x_ : time_x_, result_text(summary),
               summary.status == Status::complete ? "note" : "wrong");
      y_ += kRowHeight;
    }
    for (const std::string& sentence : runs.disagreements()) add_line(sentence, "wrong");
  }

  void add_time(const Summary& summary, double scale, const char* style) {
    const double least = time_x_ + summary.least_seconds * scale;
    const double most = time_x_ + summary.most_seconds * scale;
    add_bar(summary, time_x_, summary.seconds * scale, style);
    if (most > least) {
      body_ +=
          fmt::format(R"(<path d="M{0:.1f} {2}v8m0 -4H{1:.1f}m0 -4v8"/>)", least, most, y_ - 4);
    }
    add_value(summary, most, fmt::format("{:.3f} s", summary.seconds));
  }

  void add_memory(const Summary& summary, double scale) {
    const double length = summary.peak_memory * scale;
    add_bar(summary, memory_x_, length, "memory");
    add_value(summary, memory_x_ + length,
              fmt::format("{:.1f} MB", in_megabytes(summary.peak_memory)));
  }

  void add_bar(const Summary& summary, double x, double length, const char* style) {
    body_ += fmt::format(R"(<rect class="{}" x="{:.1f}" y="{}" width="{:.1f}" height="{}"/>)",
                         summary.status == Status::stopped ? "stopped" : style, x,
                         y_ - kBarHeight / 2, std::max(length, 1.0), kBarHeight);
  }

  void add_value(const Summary& summary, double bar_end, const std::string& value) {
    add_text(bar_end + 6, summary.status == Status::stopped ? "> " + value : value);
  }

  void add_line(std::string_view text, const char* style) {
    add_text(kMargin, text, style);
    y_ += kRowHeight;
  }

  void add_text(double x, std::string_view text, std::string_view style = "") {
    const double letter_width = style == "model" ? kLetterWidth * 1.25 : kLetterWidth;
    width_ = std::max(width_, x + letter_width * text.size());
    body_ += fmt::format("<text class=\"{}\" x=\"{:.1f}\" y=\"{}\">{}</text>\n", style, x, y_,
                         xml_escaped(text));
  }

  std::string body_;
  double time_x_ = 0, memory_x_ = 0, result_x_ = 0;
  double y_ = kRowHeight, width_ = 0;
};

}  // namespace

std::string plot_of(const Comparison& comparison) { return Plot(comparison).svg(); }

}  // namespace trawl::comparison
