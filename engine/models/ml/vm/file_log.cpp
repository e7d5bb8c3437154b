#include "engine/models/ml/vm/file_log.hpp"

#include <algorithm>
#include <filesystem>

#include "engine/models/ml/fault.hpp"

namespace trawl::ml {
namespace {

std::string comparable_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return '/' + std::filesystem::path(path).lexically_normal().relative_path().string();
}

// An absolute path of the model's author stands for a file that has its tail.
void refuse_if_among(const std::set<std::string>& others, const std::string& path) {
  const std::string own = comparable_path(path);
  const auto may_be_same = [&](const std::string& other) {
    return own.ends_with(other) || other.ends_with(own);
  };
  if (std::ranges::none_of(others, may_be_same)) return;
  throw Fault("the model both writes and reads the file '" + path +
              "', but no file is ever written; keep the data on a place or in a reference");
}

}  // namespace

void FileLog::note_written(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  written_.insert(comparable_path(path));
  refuse_if_among(read_by_steps_, path);
}

void FileLog::note_read(const std::string& path, bool by_step) {
  const std::scoped_lock lock(mutex_);
  if (by_step) read_by_steps_.insert(comparable_path(path));
  refuse_if_among(written_, path);
}

}  // namespace trawl::ml
