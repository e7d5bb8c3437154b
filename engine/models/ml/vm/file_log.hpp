#pragma once

#include <mutex>
#include <set>
#include <string>

namespace trawl::ml {

// A model's writing has no effect, so it must not read what it would have written. This notes the
// paths for all threads, and throws a Fault when one is both written and read.
class FileLog {
 public:
  void note_written(const std::string& path);
  // What a declaration has read, it read before any step could write.
  void note_read(const std::string& path, bool by_step);

 private:
  std::mutex mutex_;
  std::set<std::string> written_, read_by_steps_;
};

}  // namespace trawl::ml
