#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include <sys/types.h>

namespace trawl {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int number() const { return number_; }  // -1 once closed
  void close();

 private:
  int number_ = -1;
};

// A shell command in a process group of its own, with pipes to its three streams that never block.
// All that it starts ends with this object, or with this process, however that ends.
class Child {
 public:
  // Throws InputError.
  explicit Child(const std::string& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Such as "exited with status 1", if it has ended or does so in time.
  std::optional<std::string> ending(std::chrono::milliseconds patience = {});

  Descriptor input, output, errors;

 private:
  void end_group();

  Descriptor lifeline_;
  pid_t keeper_ = 0, shell_ = 0;
  std::optional<int> status_;
};

}  // namespace trawl
