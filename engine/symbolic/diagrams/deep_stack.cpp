#include "engine/symbolic/diagrams/deep_stack.hpp"

#include <exception>

#include <pthread.h>

namespace trawl::diagrams {

void with_deep_stack(std::size_t levels, const Job& job, const std::function<void()>& work) {
  // Enough for a build with sanitizers. Only the pages that are touched take memory.
  constexpr std::size_t kBytesPerLevel = 4096;
  constexpr std::size_t kOnAnyStack = std::size_t{1} << 20;
  std::exception_ptr thrown;
  std::function<void()> guarded = [&] {
    try {
      const WorkingFor working(job);
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
  };
  if (levels * kBytesPerLevel <= kOnAnyStack) {
    guarded();
  } else {
    const auto start = [](void* function) -> void* {
      (*static_cast<std::function<void()>*>(function))();
      return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (levels * kBytesPerLevel) + (4 * kOnAnyStack));
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, start, &guarded);
    pthread_attr_destroy(&attributes);
    if (error != 0) throw no_more_memory();
    pthread_join(thread, nullptr);
  }
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace trawl::diagrams
