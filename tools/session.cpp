#include "tools/session.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <functional>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <oneapi/tbb/info.h>
#include <xxhash.h>

#include "engine/search/cluster/ranks.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/free_memory.hpp"
#include "formats/checkpoint/code_files.hpp"
#include "formats/io/files.hpp"
#include "formats/load.hpp"
#include "tools/terminal.hpp"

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

ModelPtr Session::load_model() const {
  const FilesRead files;
  ModelPtr model = trawl::load_model(options_.model, options_.load);
  files_digest_ = files.digest;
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

void Session::print(const Json& object, const std::string& text) {
  printed_ = true;
  if (!ranks_.leads()) return;
  print_line(stdout,
             options_.json ? object.dump(-1, ' ', true, Json::error_handler_t::replace) : text);
}

void Session::tell(const std::string& message) const {
  if (ranks_.leads()) print_line(stderr, "trawl: " + message);
}

Exit Session::stopped(const LimitReached& limit) {
  if (!printed_) print({{"complete", false}, {"stopped", limit.what()}}, "incomplete");
  tell(std::string("stopped: ") + limit.what());
  return Exit::incomplete;
}

}  // namespace trawl
