// Each save writes new parts beside the old ones, then replaces the manifest that names them, and
// only then removes the old ones. So the manifest always names a whole checkpoint.

#include "formats/checkpoint/checkpoint_folder.hpp"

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
    // The ranks of a killed launcher take a moment to end. Some cluster file systems have no
    // locks, and fail with another error.
    const auto patience = SaveSchedule::Clock::now() + std::chrono::seconds(5);
    while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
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
    ranks_.together([&] {
      if (!ranks_.leads()) return;
      lock_.emplace(settings_.folder);
      read_manifest();
      remove_leftovers();
    });
    saved_ = from_leader(saved_);
  }

  std::size_t parts() const override { return saved_.parts; }

  void read(std::size_t part, const Records& take) const override {
    read_records(path_of(saved_, part), saved_.name + part, take);
  }

  bool due() const override { return schedule_.due(); }

  void save(const std::function<void(const Records& put)>& write) override {
    const auto start = SaveSchedule::Clock::now();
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
    settings_.on_saved(schedule_.note_save(start));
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

  void read_manifest() {
    if (!fs::exists(settings_.folder / kManifest)) return;
    const auto refuse = [&](const std::string& cause) {
      throw InputError({settings_.folder.string()},
                       fmt::format("the checkpoint {}; name another folder or remove it", cause));
    };
    read_records(settings_.folder / kManifest, 0, [&](std::string_view record) {
      ByteReader in(record);
      if (in.number() != settings_.model_digest) {
        refuse("is of another model, or of another --set, --time or --seed");
      }
      if (const std::string_view work = in.text(); work != settings_.work) {
        refuse(fmt::format("is of '{}', and this run is '{}'", work, settings_.work));
      }
      saved_ = Generation::from(in);
      in.finish();
    });
  }

  void commit(const Generation& next) {
    for (std::size_t part = 0; part < next.parts; ++part) {
      if (fs::exists(path_of(next, part))) continue;
      throw InputError({settings_.folder.string()},
                       fmt::format("rank {} sees another folder by this name than rank 0", part));
    }
    lock_->sync();
    write_records(settings_.folder / kManifest, 0, [&](const Records& put) {
      put(ByteWriter().number(settings_.model_digest).text(settings_.work).bytes + next.bytes());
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
};

}  // namespace

std::unique_ptr<Archive> open_checkpoint_folder(CheckpointSettings settings, Ranks& ranks) {
  return std::make_unique<CheckpointFolder>(std::move(settings), ranks);
}

}  // namespace trawl
