#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "engine/model/model.hpp"
#include "engine/support/job.hpp"
#include "tools/json.hpp"
#include "tools/shared_options.hpp"

namespace trawl {

class CodeFiles;
class Ranks;
class TraceView;

enum class Exit { done = 0, failed = 1, bad_input = 2, incomplete = 3, own_fault = 4 };

// What a command works with: the model, the job and the user's terminal.
class Session {
 public:
  Session(SharedOptions options, Ranks& ranks);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const SharedOptions& options() const { return options_; }
  Job& job() { return *job_; }
  Ranks& ranks() const { return ranks_; }

  // Collective. Says that the setup file was read. Throws InputError unless all ranks have the
  // same.
  void announce_setup() const;
  // Collective.
  ModelPtr load_model() const { return load_model(options_.load); }
  ModelPtr load_model(const LoadOptions& load) const;
  // Of the loaded model's files and of the options that change its meaning.
  std::uint64_t model_digest() const;
  // The same, had the model's code read no file.
  std::uint64_t digest_without_code_files() const;
  // The further options that say which model the file means, as the user gave them.
  std::string model_choices() const;
  // What the model's code has read so far.
  const std::shared_ptr<CodeFiles>& code_files() const { return code_files_; }

  // How the model's traces are shown on that stream. Throws InputError for a faulty --watch.
  TraceView trace_view(const Model& model, std::FILE* stream = stdout) const;

  // Only the leading rank prints. Prints the result: the object with --json, and otherwise the
  // text. An incomplete object waits for what stopped() adds to it.
  void print(const Json& object, const std::string& text);
  // For --json: prints the result's first members, and opens a list that may grow long. Its items
  // are printed as they come, and what print() gets later follows them.
  void begin_list(const Json& first_members, const char* key);
  void print_item(const Json& item);
  // Prints a line on standard error.
  void tell(const std::string& message) const;
  // Says why the work stopped, shows the cycle that pumps an infinite model, and offers options to
  // go on. Unless a result was printed, prints one that is marked incomplete.
  Exit stopped(const LimitReached& limit);
  // For a command that ends without stopped().
  void print_waiting();

 private:
  ModelPtr model_for_trials() const;
  std::uint64_t with_options(std::uint64_t files_digest) const;

  SharedOptions options_;
  Ranks& ranks_;
  mutable std::uint64_t files_digest_ = 0;
  std::shared_ptr<CodeFiles> code_files_;
  mutable std::weak_ptr<const Model> model_;
  bool printed_ = false;
  std::optional<std::uint64_t> listed_;  // the items of a list that is open
  std::unique_ptr<Json> waiting_;
  std::optional<Job> job_;
};

}  // namespace trawl
