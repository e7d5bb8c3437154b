// GraphWalker's offline output: one JSON object a line, for each vertex and edge in turn. AltWalker
// saves the same walk as one JSON list, under other keys.

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "formats/io/text.hpp"
#include "formats/suite/formats.hpp"
#include "formats/suite/stored_marks.hpp"
#include "formats/suite/walker_lines.hpp"

namespace trawl {
namespace {

struct WalkKeys {
  const char *name, *id;
};
constexpr WalkKeys kGraphWalkerKeys{"currentElementName", "currentElementID"};
constexpr WalkKeys kAltWalkerKeys{"name", "id"};

bool has_marks(const std::optional<Marks>& marks) { return marks && !marks->empty(); }

// The format has no reset, so the first line of each test carries a further key, "test", and the
// test's marks.
class GraphWalkerSuiteWriter final : public TextSuiteWriter {
 public:
  GraphWalkerSuiteWriter(const std::filesystem::path& path, SuiteOrigin origin, bool as_list)
      : TextSuiteWriter(path),
        origin_(std::move(origin)),
        marks_(stored_marks(origin_.marks)),
        as_list_(as_list) {
    // With marks a step is no single edge.
    if (origin_.walker_project && !has_marks(origin_.marks)) walk_.emplace(*origin_.walker_project);
    if (as_list) put('[');
  }

 private:
  void write_test_start() override {
    named_ = false;
    if (walk_) return walk_->begin();
    if (!origin_.start_vertex.empty()) put_line({origin_.start_vertex});
  }
  void write_step(const TestStep& step) override {
    if (step.refused) throw InputError("GraphWalker's format cannot hold a refused step");
    if (walk_) return walk_->add(step);
    put_line({std::string(step.input)});
    put_line({std::string((origin_.walker_project ? step.output : step.state).value_or(""))});
  }
  void write_test_end() override {
    if (walk_) walk_->finish([this](const WalkerLine& line) { put_line(line); });
  }
  void write_suite_end() override {
    if (as_list_) put("\n]\n");
  }

  void put_line(const WalkerLine& line) {
    const WalkKeys keys = as_list_ ? kAltWalkerKeys : kGraphWalkerKeys;
    if (as_list_) put(std::exchange(begun_, true) ? ",\n" : "\n");
    put("{\"", keys.name, "\": ");
    append_json_string(out_, line.name);
    put_member("modelName", line.model);
    put_member(keys.id, line.id);
    put_member("edge", line.input);
    if (!std::exchange(named_, true)) {
      put(R"(, "test": )");
      append_json_string(out_, test_name_);
      if (!marks_.empty()) put(R"(, "marks": )", marks_);
      put_member("within", origin_.restrictions);
    }
    put(as_list_ ? "}" : "}\n");
  }
  void put_member(std::string_view key, std::string_view text) {
    if (text.empty()) return;
    put(", \"", key, "\": ");
    append_json_string(out_, text);
  }

  SuiteOrigin origin_;
  std::string marks_;
  std::optional<WalkMaker> walk_;
  bool as_list_, named_ = false, begun_ = false;
};

// Gathers the lines of each test, and sends the test when it is whole.
class WalkReader {
 public:
  WalkReader(TestSink& sink, const SuiteOrigin& origin) : sink_(sink), origin_(origin) {}

  void add(const nlohmann::json& object, const Location& where) {
    const auto text = [&](const char* key) {
      const auto value = object.find(key);
      return value != object.end() && value->is_string() ? std::optional(value->get<std::string>())
                                                         : std::nullopt;
    };
    const WalkKeys keys =
        object.contains(kGraphWalkerKeys.name) ? kGraphWalkerKeys : kAltWalkerKeys;
    // AltWalker may leave out the name of an element that has none.
    if (!text(keys.name) && !(text(kAltWalkerKeys.id) && text("modelName")))
      throw InputError(where, R"(expected {"currentElementName": "..."})");
    if (const auto test = text("test")) {
      finish();
      name_ = *test;
      skips_jumps_ = !text("modelName");
      marked_ = false;
    }
    if (origin_.has_models && !origin_.walker_project && !skips_jumps_) {
      throw InputError(where,
                       "a saved graph lacks the vertices that GraphWalker's walk visits; give the "
                       "project's own files as the model");
    }
    if (const auto marks = object.find("marks"); marks != object.end()) {
      read_marks_object(*marks, where, sink_);
      marked_ = std::ranges::any_of(*marks, [](const auto& list) { return !list.empty(); });
    }
    if (const auto within = object.find("within"); within != object.end() && within->is_string())
      sink_.note_restrictions(within->get<std::string>());
    lines_.push_back({text(keys.name).value_or(""), text("edge").value_or(""),
                      text("modelName").value_or(""), text(keys.id).value_or("")});
  }

  void finish() {
    if (lines_.empty()) return;
    begin_test();
    if (origin_.walker_project && !marked_) {
      send_walk(*origin_.walker_project, std::move(lines_), skips_jumps_, sink_, [this] {
        sink_.end_test();
        begin_test();
      });
    } else {
      // A test ends at a vertex, so one with an odd number of lines also starts at one.
      send_line_pairs(std::span(lines_).subspan(lines_.size() % 2),
                      origin_.walker_project != nullptr, sink_);
    }
    sink_.end_test();
    lines_.clear();
  }

 private:
  void begin_test() {
    ++tests_;
    sink_.begin_test(std::exchange(name_, std::nullopt).value_or(default_test_name(tests_)));
  }

  TestSink& sink_;
  const SuiteOrigin& origin_;
  std::optional<std::string> name_;
  std::vector<WalkerLine> lines_;
  std::size_t tests_ = 0;
  bool skips_jumps_ = false;  // as a test does that has trawl's key "test", but names no models
  bool marked_ = false;
};

}  // namespace

WriterPtr open_graphwalker_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  return std::make_unique<GraphWalkerSuiteWriter>(path, origin, false);
}

WriterPtr open_altwalker_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  return std::make_unique<GraphWalkerSuiteWriter>(path, origin, true);
}

// Either form is read under either extension, since both tools only print their walks.
void read_graphwalker_suite(const std::filesystem::path& path, TestSink& sink,
                            const SuiteOrigin& origin) {
  WalkReader reader(sink, origin);
  LineReader lines(path);
  auto line = lines.next();
  if (line && trimmed(*line).starts_with('[')) {
    const Location where = lines.location();
    std::string text;
    for (; line; line = lines.next()) text += *line;
    const auto list = nlohmann::json::parse(text, nullptr, false);
    if (!list.is_array()) throw InputError(where, "AltWalker's list of steps is not valid JSON");
    for (const nlohmann::json& object : list) reader.add(object, where);
  }
  for (; line; line = lines.next())
    reader.add(nlohmann::json::parse(*line, nullptr, false), lines.location());
  reader.finish();
}

}  // namespace trawl
