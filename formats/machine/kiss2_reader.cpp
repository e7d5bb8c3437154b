#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>

#include <fmt/core.h>

#include "engine/model/cubes.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/load_machine.hpp"
#include "formats/machine/machine_builder.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {
namespace {

// Merges `other` into `cube` unless they disagree on a bit.
bool merge_cubes(std::string& cube, std::string_view other) {
  if (!cubes_overlap(cube, other)) return false;
  for (std::size_t i = 0; i < cube.size(); ++i) {
    if (cube[i] == '-') cube[i] = other[i];
  }
  return true;
}

class Kiss2Reader {
 public:
  explicit Kiss2Reader(const std::filesystem::path& path) : lines_(path) {}

  Machine read() {
    while (const auto line = lines_.next()) {
      const auto words = words_of(line->substr(0, line->find('#')));
      if (words.empty()) continue;
      words[0].starts_with('.') ? read_directive(words) : read_row(words);
    }
    if (built_.states.size() == 0) lines_.fail("the file has no states");
    if (counts_.contains(".p") && counts_[".p"] != rows_.size()) {
      lines_.fail(
          fmt::format("'.p' promises {} rows, but the file has {}", counts_[".p"], rows_.size()));
    }
    const TextId initial = reset_.empty() ? 0 : built_.states.find(reset_);
    if (initial == kNoText) lines_.fail(fmt::format("the reset state '{}' is in no row", reset_));
    check_size();
    for (const Row& row : rows_) expand(row);
    merge_overlaps();
    Machine machine = built_.finish(initial);
    machine.outputs_are_cubes = std::ranges::any_of(machine.outputs, [](const std::string& output) {
      return output.find(kAnyBit) != output.npos;
    });
    return machine;
  }

 private:
  static constexpr std::uint32_t kAny = ~0U;

  struct Row {
    std::string_view input;
    std::uint32_t source, target;
    std::string_view output;
  };

  void read_directive(const std::vector<std::string_view>& words) {
    const std::string name = lower_case(words[0]);
    const std::string_view value = words.size() == 2 ? words[1] : "";
    if (name == ".i" || name == ".o" || name == ".p" || name == ".s") {
      const auto count = number_of<std::size_t>(value);
      if (!count) lines_.fail(fmt::format("'{}' takes one number", name));
      counts_[name] = *count;
    } else if (name == ".r") {
      if (value.empty()) lines_.fail("'.r' takes one state");
      reset_ = value;
    } else if (std::ranges::count(kLabelling, name) == 0) {
      lines_.fail(fmt::format("the directive '{}' is not supported", words[0]));
    }
  }

  void read_row(std::vector<std::string_view> words) {
    if (!counts_.contains(".i") || !counts_.contains(".o")) {
      lines_.fail("expected '.i' and '.o' before the first row");
    }
    if (counts_[".i"] == 0) words.insert(words.begin(), "");
    if (counts_[".o"] == 0) words.emplace_back();
    if (words.size() != 4) lines_.fail("expected 'input state next-state output'");
    rows_.push_back({cube(words[0], ".i"), state(words[1]), state(words[2]), cube(words[3], ".o")});
  }

  std::string_view cube(std::string_view text, const char* directive) {
    if (text.size() != counts_[directive] || text.find_first_not_of("01-") != text.npos) {
      lines_.fail(fmt::format("'{}' is not {} characters from 0, 1 and -, as '{}' says", text,
                              counts_[directive], directive));
    }
    return text;
  }

  std::uint32_t state(std::string_view name) {
    return name == "*" || name == "-" || name == "ANY" ? kAny : built_.states.intern(name);
  }

  void check_size() const {
    double arcs = 0, inputs = 0;
    for (const Row& row : rows_) {
      const double minterms = std::exp2(std::ranges::count(row.input, '-'));
      arcs += minterms * (row.source == kAny ? built_.states.size() : 1);
      inputs += minterms;
    }
    const auto width = static_cast<double>(rows_[0].input.size());
    MachineBuilder::require_room(
        arcs, std::min(inputs, std::exp2(width)) * (width + 2 * sizeof(std::string)),
        lines_.location().file);
  }

  // A row whose next state is "any" names inputs, but specifies no transition.
  void expand(const Row& row) {
    const bool all = row.source == kAny;
    std::string bits(row.input);
    const std::uint64_t minterms = std::uint64_t{1} << std::ranges::count(bits, '-');
    for (std::uint64_t minterm = 0; minterm < minterms; ++minterm) {
      for (std::uint64_t rest = minterm, i = bits.size(); i-- > 0;) {
        if (row.input[i] != '-') continue;
        bits[i] = rest % 2 == 0 ? '0' : '1';
        rest /= 2;
      }
      const std::uint32_t input = built_.inputs.intern(bits.empty() ? "clock" : bits);
      if (row.target == kAny) continue;
      const std::uint32_t output = built_.outputs.intern(row.output);
      const std::uint32_t end = all ? built_.states.size() : row.source + 1;
      for (std::uint32_t source = all ? 0 : row.source; source < end; ++source) {
        built_.arcs.push_back({source, input, output, row.target});
      }
    }
  }

  // Rows that overlap and agree describe one transition, with the output bits of them all.
  void merge_overlaps() {
    const auto ends = [](const Machine::Arc& arc) {
      return std::tuple(arc.source, arc.input, arc.target);
    };
    std::ranges::stable_sort(built_.arcs, {}, ends);
    std::vector<Machine::Arc> merged;
    for (const Machine::Arc& arc : built_.arcs) {
      if (!merged.empty() && ends(merged.back()) == ends(arc)) {
        std::string output = built_.outputs[merged.back().output];
        if (merge_cubes(output, built_.outputs[arc.output])) {
          merged.back().output = built_.outputs.intern(output);
          continue;
        }
      }
      merged.push_back(arc);
    }
    built_.arcs = std::move(merged);
  }

  static constexpr std::string_view kLabelling[] = {".e",      ".end",        ".ilb",      ".ob",
                                                    ".model",  ".start_kiss", ".end_kiss", ".code",
                                                    ".inputs", ".outputs"};

  LineReader lines_;
  MachineBuilder built_;
  std::map<std::string, std::size_t> counts_;
  std::string_view reset_;
  std::vector<Row> rows_;
};

}  // namespace

Machine read_kiss2(const std::filesystem::path& path, const LoadOptions& options) {
  Machine machine = Kiss2Reader(path).read();
  machine.initial = given_start(machine.states, path.string(), options).value_or(machine.initial);
  return machine;
}

}  // namespace trawl
