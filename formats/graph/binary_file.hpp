#pragma once

// The envelope of a saved graph: a signature, a version, fields, and the XXH3 hash of all that. A
// field is a little-endian 64-bit number, or a block: its length in bytes, the bytes, and zeros up
// to a multiple of 8.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/graph/narrow_array.hpp"
#include "engine/support/bytes.hpp"
#include "formats/io/files.hpp"

namespace trawl {

class BinaryWriter {
 public:
  BinaryWriter(OutputFile& file, std::uint64_t version);
  ~BinaryWriter();

  void number(std::uint64_t value);
  void block(std::string_view bytes);
  template <class T>
  void array(std::span<const T> items) {
    block(bytes_of(items));
  }
  void narrow_array(const NarrowArray& numbers, std::size_t size);
  void finish();

 private:
  struct Checksum;

  void put(std::string_view bytes);

  OutputFile& file_;
  std::unique_ptr<Checksum> checksum_;
};

// Maps the file into memory and checks its hash. Whatever is wrong throws InputError.
class BinaryReader {
 public:
  BinaryReader(const std::filesystem::path& path, std::uint64_t newest_version);

  // Blocks and arrays are views of this.
  const std::shared_ptr<const void>& memory() const { return memory_; }

  std::uint64_t number();
  std::string_view block();
  template <class T>
  std::span<const T> array() {
    const std::string_view bytes = block();
    require(bytes.size() % sizeof(T) == 0, "an array has a broken element");
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  // `size` numbers, which must be below `count`.
  NarrowArray narrow_array(std::size_t size, std::uint64_t count);
  bool at_end() const { return rest_.empty(); }
  void finish() const { require(at_end(), "it goes on after its last field"); }

  void require(bool sound, const char* fault) const;

 private:
  std::string_view take(std::uint64_t bytes);

  std::string name_;
  std::shared_ptr<const void> memory_;
  std::string_view rest_;
};

}  // namespace trawl
