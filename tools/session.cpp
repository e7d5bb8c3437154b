#include "tools/session.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <new>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <oneapi/tbb/info.h>
#include <xxhash.h>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/models/coloured/waiting_tester.hpp"
#include "engine/search/cluster/ranks.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/free_memory.hpp"
#include "formats/checkpoint/code_files.hpp"
#include "formats/io/files.hpp"
#include "formats/load.hpp"
#include "formats/logic/trace_text.hpp"
#include "tools/remedies.hpp"
#include "tools/terminal.hpp"
#include "tools/traces.hpp"

namespace trawl {
namespace {

std::atomic<bool> interrupted{false};

// The first signal stops the work cleanly. The second ends the process, but for a rank, which may
// get one from the scheduler and one from the launcher. They pass SIGUSR1 on without killing.
void catch_interrupts(bool alone) {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = (alone ? SA_RESETHAND : 0) | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);
  // A file past the size limit should fail as on a full disk, with a message.
  action.sa_handler = [](int) {};
  action.sa_flags = SA_RESTART;
  sigaction(SIGXFSZ, &action, nullptr);
}

// By default the ranks on one machine divide its cores and its memory.
void share_machine(JobOptions& job, unsigned ranks) {
  if (job.threads == 0) {
    const unsigned allowed = tbb::info::default_concurrency();
    job.threads = std::clamp(std::thread::hardware_concurrency() / ranks, 1U, allowed);
  }
  if (job.max_memory == 0) job.max_memory = usable_memory(ranks);
}

Json pump_json(const Pump& pump, const TraceView& view) {
  Json json{{"parts", Json::array()}};
  for (const Rise& rise : pump.rises) json["parts"].push_back(view.outline().parts[rise.part].name);
  add_trace(pump.trace, view, json);
  return json;
}

Json remedies_json(const std::vector<Remedy>& remedies) {
  Json list = Json::array();
  for (const auto& [options, trial] : remedies) {
    const bool counted = trial && !trial->stopped;
    list.push_back({{"options", options}, {"states", counted ? Json(trial->states) : Json()}});
  }
  return list;
}

// The size is a comment, so that the whole line can be pasted.
std::string remedies_text(const std::vector<Remedy>& remedies) {
  std::string text = remedies.size() == 1 ? "to go on, add:" : "to go on, add one of these:";
  constexpr std::size_t kWidest = 60;
  std::size_t width = 0;
  for (const Remedy& remedy : remedies) {
    if (remedy.options.size() <= kWidest) width = std::max(width, remedy.options.size());
  }
  for (const auto& [options, trial] : remedies) {
    text += fmt::format("\n  {:<{}}", options, trial ? width : 0);
    if (!trial) continue;
    text += fmt::format("  # {}{} state{}", trial->stopped ? "at least " : "",
                        with_commas(trial->states), trial->states == 1 ? "" : "s");
  }
  return text;
}

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

Session::Session(SharedOptions options, Ranks& ranks)
    : options_(std::move(options)), ranks_(ranks), code_files_(std::make_shared<CodeFiles>()) {
  catch_interrupts(ranks.size() == 1);
  if (ranks.neighbours() > 1) share_machine(options_.job, ranks.neighbours());
  options_.job.interrupt = &interrupted;
  if (ranks.leads()) options_.job.on_progress = draw_progress;
  options_.load.seed = options_.job.seed;
  options_.load.warn = [this](const std::string& message) { tell("warning: " + message); };
  options_.load.on_code_read = std::bind_front(&CodeFiles::note, code_files_);
  job_.emplace(options_.job);
}

Session::~Session() = default;

void Session::announce_setup() const {
  const Setup& setup = options_.setup;
  const std::vector<std::string> texts = ranks_.gather(setup.text);
  const auto other = std::ranges::find_if(texts, [&](auto& text) { return text != texts[0]; });
  if (other != texts.end()) {
    throw InputError(
        fmt::format("rank {} has read another setup file than rank 0", other - texts.begin()));
  }
  if (setup.path.empty()) return;
  tell(fmt::format("reading the options in {}{}{}", setup.path,
                   setup.unused.empty() ? "" : "; not used here: ", fmt::join(setup.unused, ", ")));
}

ModelPtr Session::load_model(const LoadOptions& load) const {
  const FilesRead files;
  ModelPtr model = trawl::load_model(options_.model, load);
  files_digest_ = files.digest;
  model_ = model;
  if (!options_.watch.empty()) trace_view(*model);  // a mistyped name must not wait for the search
  if (coloured::has_waiting_tester(*uncut(model)))
    tell(
        "the interface names a clock, so time may pass while an input is enabled; 'wait' is one "
        "unit of it");
  if (ranks_.size() == 1) return model;
  const auto digests = ranks_.gather(std::to_string(model_digest()) + model_choices());
  const auto other = std::ranges::find_if(digests, [&](const auto& d) { return d != digests[0]; });
  if (other == digests.end()) return model;
  throw InputError({options_.model}, fmt::format("rank {} has read another model than rank 0",
                                                 other - digests.begin()));
}

// A saved graph is mapped rather than read.
std::uint64_t Session::model_digest() const {
  return with_options(files_digest_ != 0 ? files_digest_ : digest_of_file(options_.model));
}

std::uint64_t Session::digest_without_code_files() const {
  if (code_files_->names().empty()) return model_digest();
  const FilesRead files;
  read_file(options_.model);
  return with_options(files.digest);
}

std::uint64_t Session::with_options(std::uint64_t files_digest) const {
  ByteWriter all;
  all.number(files_digest);
  all.number(static_cast<int>(options_.load.time)).number(options_.load.seed);
  for (const auto& [name, value] : options_.load.overrides) all.text(name).text(value);
  for (const auto& [event, values] : options_.load.data) all.text("--data " + event).text(values);
  if (options_.load.interface) all.text(options_.setup.text);
  return XXH3_64bits(all.bytes.data(), all.bytes.size());
}

std::string Session::model_choices() const {
  const LoadOptions& load = options_.load;
  std::string host;
  for (const std::string& name : load.host) host += " --host " + name;
  return host + (load.net.empty() ? "" : " --net " + load.net) +
         (load.start.empty() ? "" : " --start " + load.start) +
         (load.wide_integers ? " --wide-integers" : "") +
         (load.restrictions.empty() ? "" : " " + load.restrictions.text());
}

TraceView Session::trace_view(const Model& model, std::FILE* stream) const try {
  return TraceView(model.outline(), options_.watch,
                   terminal_width(stream).value_or(TraceView::kUsualWidth));
} catch (const InputError& error) {
  throw InputError(fmt::format("--watch: {}", error.what()));
}

void Session::print(const Json& object, const std::string& text) {
  printed_ = true;
  if (!ranks_.leads()) return;
  if (!options_.json) return print_line(stdout, text);
  if (waiting_) print_waiting();
  waiting_ = std::make_unique<Json>(object);
  if (!object.contains("complete") || object["complete"] != false) print_waiting();
}

void Session::begin_list(const Json& first_members, const char* key) {
  std::string text = one_line(first_members);
  text.back() = ',';
  print_piece(stdout, fmt::format("{}\"{}\":[", text, key));
  listed_ = 0;
}

void Session::print_item(const Json& item) {
  print_piece(stdout, (listed_.value()++ == 0 ? "" : ",") + one_line(item));
}

void Session::print_waiting() {
  if (listed_) {
    print_line(stdout, "]," + one_line(waiting_ ? *waiting_ : Json{{"complete", false}}).substr(1));
  } else if (waiting_) {
    print_line(stdout, one_line(*waiting_));
  }
  listed_.reset();
  waiting_.reset();
}

void Session::tell(const std::string& message) const {
  if (ranks_.leads()) print_line(stderr, "trawl: " + message);
}

// Null if the file cannot be read a second time, as a pipe cannot.
ModelPtr Session::model_for_trials() const try {
  if (ModelPtr loaded = model_.lock()) return loaded;
  if (!std::filesystem::is_regular_file(options_.model)) return nullptr;
  LoadOptions quiet = options_.load;
  quiet.warn = [](const std::string&) {};
  return trawl::load_model(options_.model, quiet);
} catch (const InputError&) {
  return nullptr;
}

Exit Session::stopped(const LimitReached& limit) {
  if (!printed_) print({{"complete", false}, {"stopped", limit.what()}}, "incomplete");
  tell(std::string("stopped: ") + limit.what());
  if (!ranks_.leads()) return Exit::incomplete;
  try {
    const ModelPtr model = limit.search ? model_for_trials() : nullptr;
    const std::optional<Pump> pump = model ? pump_behind(limit, model, *job_) : std::nullopt;
    if (pump) {
      const TraceView view = trace_view(*model, stderr);
      print_line(stderr, trace_text(pump->trace, view));
      if (waiting_) (*waiting_)["pump"] = pump_json(*pump, view);
    }
    const std::vector<Remedy> remedies = remedies_for(limit, model, pump, options_);
    if (!remedies.empty()) tell(remedies_text(remedies));
    if (!remedies.empty() && waiting_) (*waiting_)["remedies"] = remedies_json(remedies);
  } catch (const LimitReached&) {  // there is no memory left for advice
  } catch (const std::bad_alloc&) {
  } catch (const InputError&) {  // the model's code fails beyond the states of the search
  }
  print_waiting();
  return Exit::incomplete;
}

}  // namespace trawl
