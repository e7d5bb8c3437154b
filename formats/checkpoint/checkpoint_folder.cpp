// Each save writes new parts beside the old ones, then replaces the manifest that names them, and
// only then removes the old ones. So the manifest always names a whole checkpoint.

#include "formats/checkpoint/checkpoint_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <random>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include "engine/support/bytes.hpp"
#include "formats/checkpoint/record_file.hpp"
#include "formats/checkpoint/save_schedule.hpp"

namespace trawl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifest = "trawl-manifest", kPartPrefix = "trawl-part-";

// The parts of one save. Its random name also seeds their checksums.
struct Generation {
  static constexpr std::uint64_t kMostParts = 1 << 24;

  static Generation from(ByteReader& in) { return {in.number(), in.number_below(kMostParts)}; }
  std::string bytes() const { return ByteWriter().number(name).number(parts).bytes; }
  std::string prefix() const { return fmt::format("{}{:016x}-", kPartPrefix, name); }

  std::uint64_t name = 0, parts = 0;
};

struct Manifest {
  static Manifest from(std::string_view record) {
    ByteReader in(record);
    Manifest read{in.number(), std::string(in.text()), Generation::from(in)};
    if (in.at_end()) return read;  // as in format 1
    read.revision = in.number();
    read.choices = in.text();
    read.code_files = in.text();
    in.finish();
    return read;
  }
  std::string bytes() const {
    return ByteWriter().number(model_digest).text(work).bytes + generation.bytes() +
           ByteWriter().number(revision).text(choices).text(code_files).bytes;
  }

  std::uint64_t model_digest = 0;
  std::string work;
  Generation generation;
  std::uint64_t revision = 0;
  std::string choices, code_files;
};

// The system lifts the lock when the process ends, however it does.
class LockedFolder {
 public:
  explicit LockedFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor_ < 0 || access(folder.c_str(), W_OK) != 0) {
      refuse(folder, error ? error.message() : std::strerror(errno));
    }
    // The ranks of a killed launcher take a moment to end.
    const auto patience = SaveSchedule::Clock::now() + std::chrono::seconds(5);
    while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK && errno != EINTR) {
        refuse(folder, fmt::format("it cannot be locked against other runs ({}); name a folder on "
                                   "a file system that has locks",
                                   std::strerror(errno)));
      }
      if (SaveSchedule::Clock::now() > patience) refuse(folder, "another run is using it");
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
  LockedFolder(const LockedFolder&) = delete;
  LockedFolder& operator=(const LockedFolder&) = delete;
  ~LockedFolder() { close(descriptor_); }

  // Puts the names of its files on the disk.
  void sync() const { fsync(descriptor_); }

 private:
  [[noreturn]] void refuse(const fs::path& folder, const std::string& cause) const {
    if (descriptor_ >= 0) close(descriptor_);
    throw InputError({folder.string()}, "cannot keep checkpoints here: " + cause);
  }

  int descriptor_ = -1;
};

class CheckpointFolder final : public Archive {
 public:
  CheckpointFolder(CheckpointSettings settings, Ranks& ranks)
      : settings_(std::move(settings)), ranks_(ranks), schedule_(settings_.seconds) {
    std::string bytes;
    ranks_.together([&] {
      if (!ranks_.leads()) return;
      lock_.emplace(settings_.folder);
      bytes = read_manifest();
    });
    bytes = ranks_.gather(bytes)[0];
    if (!bytes.empty()) {
      const Manifest saved = Manifest::from(bytes);
      saved_ = saved.generation;
      ranks_.together([&] { require_same_files(saved.code_files); });
      decide_on(saved);
    }
    if (ranks_.leads()) remove_leftovers();
  }

  std::size_t parts() const override { return outdated_ ? 0 : saved_.parts; }
  bool in_doubt() const override { return in_doubt_; }

  void read(std::size_t part, const Records& take) const override {
    read_records(path_of(saved_, part), saved_.name + part, take);
  }

  bool due() const override { return schedule_.due(); }

  void save(const std::function<void(const Records& put)>& write) override {
    const auto start = SaveSchedule::Clock::now();
    gather_files();
    std::random_device random;
    const Generation next = from_leader({std::uint64_t{random()} << 32 | random(), ranks_.size()});
    try {
      ranks_.together(
          [&] { write_records(path_of(next, ranks_.rank()), next.name + ranks_.rank(), write); });
    } catch (const std::exception&) {
      if (ranks_.leads()) remove_leftovers();
      throw;
    }
    ranks_.together([&] {
      if (ranks_.leads()) commit(next);
    });
    saved_ = next;
    outdated_ = in_doubt_ = false;
    settings_.tell(fmt::format("saved a checkpoint in {} ({:.2f} s)", settings_.folder.string(),
                               schedule_.note_save(start)));
  }

 private:
  fs::path path_of(const Generation& generation, std::size_t part) const {
    return settings_.folder / (generation.prefix() + std::to_string(part));
  }

  Generation from_leader(const Generation& own) const {
    const std::string bytes = ranks_.gather(own.bytes())[0];
    ByteReader in(bytes);
    return Generation::from(in);
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError({settings_.folder.string()},
                     fmt::format("the checkpoint {}; name another folder or remove it", cause));
  }

  // Empty if there is none.
  std::string read_manifest() const {
    std::string bytes;
    if (!fs::exists(settings_.folder / kManifest)) return bytes;
    read_records(settings_.folder / kManifest, 0, [&](std::string_view record) {
      saved_manifest(record);
      bytes = record;
    });
    return bytes;
  }

  // Refuses one of other work.
  Manifest saved_manifest(std::string_view record) const {
    Manifest saved = Manifest::from(record);
    if (saved.model_digest != settings_.model_digest &&
        (saved.revision != 0 || saved.model_digest != settings_.digest_without_code_files)) {
      refuse("is of another model, or of another --set, --data, --time or --seed");
    }
    if (saved.work != settings_.work) {
      refuse(fmt::format("is of '{}', and this run is '{}'", saved.work, settings_.work));
    }
    if (saved.revision > kRevision)
      refuse("is of a later release, which may read models otherwise");
    if (saved.revision != 0 && saved.choices != settings_.choices) {
      refuse("is of another --net, --start, --host, --wide-integers or restriction");
    }
    return saved;
  }

  // Each rank may have its own copy of the files.
  void require_same_files(const std::string& saved) const {
    CodeFiles& files = *settings_.code_files;
    files.merge(saved);
    for (const std::string& name : files.names()) {
      try {
        settings_.read_again(name);
      } catch (const InputError& error) {
        refuse(fmt::format("rests on a file that the model has read ({})", error.what()));
      }
    }
    if (const auto name = files.changed()) {
      refuse(fmt::format("rests on the file '{}', which has changed", *name));
    }
  }

  void decide_on(const Manifest& saved) {
    Corrections corrections = saved.revision < kRevision ? settings_.corrections() : Corrections();
    std::erase_if(corrections, [&](const Correction& c) { return c.revision <= saved.revision; });
    if (saved.model_digest != settings_.model_digest) {
      corrections.push_back({1, "the model now reads files that it did not read then"});
    }
    const auto change = std::ranges::find(corrections, false, &Correction::only_adds_errors);
    const std::string folder = settings_.folder.string();
    if (change != corrections.end()) {
      outdated_ = true;
      return settings_.tell(
          fmt::format("an earlier release saved the checkpoint in {}; starting afresh, because {}",
                      folder, change->reason));
    }
    in_doubt_ = !corrections.empty();
    settings_.tell("resuming from the checkpoint in " + folder +
                   (in_doubt_ ? ", and checking its work, because " + corrections[0].reason : ""));
  }

  // Collective.
  void gather_files() const {
    CodeFiles& files = *settings_.code_files;
    for (const std::string& bytes : ranks_.gather(files.bytes())) files.merge(bytes);
    if (const auto name = files.changed()) {
      throw InputError(fmt::format(
          "the model has read two versions of the file '{}', so no checkpoint is saved", *name));
    }
  }

  void commit(const Generation& next) {
    for (std::size_t part = 0; part < next.parts; ++part) {
      if (fs::exists(path_of(next, part))) continue;
      throw InputError({settings_.folder.string()},
                       fmt::format("rank {} sees another folder by this name than rank 0", part));
    }
    lock_->sync();
    write_records(settings_.folder / kManifest, 0, [&](const Records& put) {
      put(Manifest{settings_.model_digest, settings_.work, next, kRevision, settings_.choices,
                   settings_.code_files->bytes()}
              .bytes());
    });
    lock_->sync();
    saved_ = next;
    remove_leftovers();
  }

  // Earlier parts, and the drafts of a run that was killed. The user's own files stay.
  void remove_leftovers() const {
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator(settings_.folder, ignored)) {
      const std::string name = path.filename().string();
      const bool old_part = name.starts_with(kPartPrefix) && !name.starts_with(saved_.prefix());
      if (old_part || (name.starts_with(kManifest) && name.ends_with(".part"))) {
        fs::remove(path, ignored);
      }
    }
  }

  CheckpointSettings settings_;
  Ranks& ranks_;
  SaveSchedule schedule_;
  std::optional<LockedFolder> lock_;  // the leader's
  Generation saved_;
  bool outdated_ = false;  // its files stay until the next save, but are not read
  bool in_doubt_ = false;
};

}  // namespace

std::unique_ptr<Archive> open_checkpoint_folder(CheckpointSettings settings, Ranks& ranks) {
  return std::make_unique<CheckpointFolder>(std::move(settings), ranks);
}

}  // namespace trawl
