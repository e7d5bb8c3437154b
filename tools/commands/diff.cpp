#include "engine/diff/diff.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/interface/interface.hpp"
#include "engine/model/timing.hpp"
#include "engine/testing/counts.hpp"
#include "formats/load.hpp"
#include "formats/logic/value_outline.hpp"
#include "tools/suite_options.hpp"
#include "tools/terminal.hpp"

namespace trawl {
namespace {

Json answers_json(const std::vector<diff::Answer>& answers) {
  Json list = Json::array();
  for (const diff::Answer& answer : answers) list.push_back(answer ? Json(*answer) : Json());
  return list;
}

Json difference_json(const diff::Difference& difference) {
  Json trace = Json::array();
  for (const auto& [input, answer] : difference.trace) {
    trace.push_back({{"input", input}});
    answer ? trace.back()["output"] = *answer : trace.back()["refused"] = true;
  }
  return {{"trace", trace},
          {"first", answers_json(difference.first)},
          {"second", answers_json(difference.second)}};
}

std::string answers_text(const std::vector<diff::Answer>& answers,
                         const std::vector<diff::Answer>& others) {
  constexpr std::size_t kMostShown = 4, kWidest = 200;
  std::vector<std::string> words;
  words.reserve(answers.size());
  for (const diff::Answer& answer : answers) {
    words.push_back(!answer            ? "refuses it"
                    : !answer->empty() ? "gives " + abridged(*answer, kWidest)
                    : std::ranges::count(others, diff::Answer()) > 0 ? "takes it"
                                                                     : "gives nothing");
  }
  if (words.size() > kMostShown) {
    words.resize(kMostShown);
    words.push_back(fmt::format("does one of {} other things", answers.size() - kMostShown));
  }
  return words.empty() ? "never answers" : fmt::to_string(fmt::join(words, ", or "));
}

std::string difference_text(const diff::Difference& difference, bool shows_outputs) {
  constexpr std::size_t kStepsAtEachEnd = 20, kWidest = 70;
  const std::size_t size = difference.trace.size();
  std::string text;
  for (std::size_t at = 0; at < size; ++at) {
    const auto& [input, answer] = difference.trace[at];
    if (at >= kStepsAtEachEnd && at + kStepsAtEachEnd < size) {
      if (at == kStepsAtEachEnd)
        text += fmt::format("  ... {} more steps\n", size - (2 * kStepsAtEachEnd));
      continue;
    }
    text +=
        fmt::format("{:>4}. {}", at + 1, input.empty() ? "(the start)" : abridged(input, kWidest));
    if (at + 1 < size && (!answer || (shows_outputs && !answer->empty())))
      text += answer ? " / " + abridged(*answer, kWidest) : " is refused";
    text += '\n';
  }
  return text + fmt::format("      the first {}\n      the second {}\n",
                            answers_text(difference.first, difference.second),
                            answers_text(difference.second, difference.first));
}

class Diff final : public Command {
 public:
  void declare(Options& options) override {
    options.input("SECOND", second_path_, "The model to compare it with, of any kind");
    options.require("SECOND");
    options.flag("--conforms", options_.conforms,
                 "Ask only whether the first does what the second allows");
    options.flag("--common-inputs", options_.common_inputs,
                 "Leave out the inputs that only one of the two has");
    options.parsed_list(
        "--rename", options_.renamed, renaming_of,
        "OLD=NEW: compare an output by another name; OLD may have *; may be repeated");
    marks_.declare(options);
  }

  std::string second_model() const override { return second_path_; }
  void take_second_options(const SharedOptions& shared) override {
    second_options_ = shared;
    second_marks_ = marks_;
  }

  Exit run(Session& session) override {
    if (!second_options_.setup.path.empty() &&
        second_options_.setup.path != session.options().setup.path)
      session.tell("reading the second model's options in " + second_options_.setup.path);
    LoadOptions second_load = second_options_.load;
    second_load.seed = session.options().load.seed;
    second_load.warn = session.options().load.warn;
    diff::Compared first{session.load_model()}, second{load_model(second_path_, second_load)};
    first.roles = roles_of(marks_, *first.model, *second.model, session);
    second.roles = roles_of(second_marks_, *second.model, *first.model, session);
    diff::Differences found = diff::compare(first, second, options_, session.job());
    if (found.only_delays_are_open && has_timers(first.model->outline()) && !first.roles.marked()) {
      diff::Differences timed =
          diff::compare({with_clock(session.options().model, session.options().load)},
                        {with_clock(second_path_, second_load)}, options_, session.job());
      if (timed.count > 0) found = std::move(timed);
    }
    for (const std::string& pattern : found.unused_renamings)
      session.options().load.warn(
          fmt::format("--rename: no output that was compared is '{}'", pattern));
    return report(found, *first.model, *second.model, session);
  }

 private:
  static std::pair<std::string, std::string> renaming_of(const std::string& text) {
    const std::size_t sign = text.rfind('=');
    if (sign == text.npos) throw InputError(fmt::format("--rename '{}' is not OLD=NEW", text));
    return {text.substr(0, sign), text.substr(sign + 1)};
  }

  // Beside a net, typed marks are the net's alone.
  static Roles roles_of(const MarkOptions& marks, const Model& own, const Model& other,
                        const Session& session) {
    if (marks.are_typed() && other.outline().has_places() && !own.outline().has_places())
      return Roles(own.outline().own_roles);
    return marks.resolve(own.outline(), session).roles;
  }

  static ModelPtr with_clock(const std::string& path, LoadOptions load) {
    load.interface = std::make_shared<Interface>(Interface{.clock = Interface::Clock()});
    load.warn = LoadOptions().warn;
    return load_model(path, load);
  }

  Exit report(const diff::Differences& found, const Model& first, const Model& second,
              Session& session) const {
    constexpr std::size_t kMostShown = 10;
    // A search that has gone far enough by its own measure has still answered the question.
    const bool is_cut_short =
        found.stopped && (found.count == 0 || (found.stopped->limit() != Limit::size &&
                                               found.stopped->limit() != Limit::guess));
    Json json{{"differences", Json::array()}};
    std::string text;
    for (std::size_t at = 0; at < found.list.size(); ++at) {
      if (session.options().json) json["differences"].push_back(difference_json(found.list[at]));
      if (at >= kMostShown) continue;
      text += fmt::format("difference {}:\n{}", at + 1,
                          difference_text(found.list[at], !first.outline().outputs_are_tokens() ||
                                                              marks_.are_typed()));
    }
    json.update({{"count", found.count},
                 {options_.conforms ? "conforms" : "same", found.count > 0 ? Json(false)
                                                           : found.stopped ? Json()
                                                                           : Json(true)},
                 {"pairs", found.pairs},
                 {"all_found", !found.stopped},
                 {"complete", !is_cut_short}});
    if (found.count > 0) {
      text += fmt::format(
          "{}{}{}{}", options_.conforms ? "the first does not conform to the second: " : "",
          found.stopped ? "at least " : "", counted(found.count, "difference"),
          found.count > kMostShown ? fmt::format(", of which --json lists {}", found.list.size())
                                   : "");
    } else {
      text += found.stopped       ? "no difference so far"
              : options_.conforms ? "the first conforms to the second"
                                  : "no test tells them apart";
    }
    text += fmt::format(" ({} of states compared)", counted(found.pairs, "pair"));
    add_restrictions((first.is_restricted() ? first : second).outline(), nullptr,
                     "they are compared", json, text);
    if (is_cut_short) json["stopped"] = found.stopped->what();
    session.print(json, text);
    if (is_cut_short) return session.stopped(*found.stopped);
    return found.count > 0 ? Exit::failed : Exit::done;
  }

  std::string second_path_;
  diff::DiffOptions options_;
  MarkOptions marks_, second_marks_;
  SharedOptions second_options_;
};

const bool kDiffAdded =
    add_command<Diff>("diff", "Find the shortest tests that tell two models apart",
                      "trawl convert data/turnstile.dot --minimise -o small.dot\n"
                      "trawl diff small.dot data/turnstile.dot");

}  // namespace
}  // namespace trawl
