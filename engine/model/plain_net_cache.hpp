#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "engine/model/plain_net.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// Keeps a plain net that is dear to make, or the fact that there is none, for all threads.
class PlainNetCache {
 public:
  // If a limit stops `make`, the next call tries again.
  template <class Make>
  std::shared_ptr<const PlainNet> get(Job& job, const Make& make) {
    const std::scoped_lock lock(mutex_);
    const WorkingFor working(job);
    if (!net_) net_ = make();
    return *net_;
  }

 private:
  std::mutex mutex_;
  std::optional<std::shared_ptr<const PlainNet>> net_;
};

}  // namespace trawl
