#pragma once

#include <cstdint>
#include <memory>

namespace rocksdb {
class Env;
}

namespace forage::test {

/// The real file system, made to fail on cue and to forget what was never synced.
class FaultyDisk {
 public:
  enum class Fault : std::uint8_t {
    dead,     ///< Every operation fails from then on.
    full,     ///< Appending fails until mend().
    one_off,  ///< One operation fails.
  };

  FaultyDisk();
  ~FaultyDisk();

  [[nodiscard]] rocksdb::Env* environment() const { return environment_.get(); }

  /// `fault` strikes after this many more operations that change the disk.
  void fail_after(unsigned operations, Fault fault);
  [[nodiscard]] bool has_struck() const;
  void mend();

  /// With the database closed. A file whose directory was not synced is gone, and any other keeps
  /// its synced bytes and a part of the rest that `seed` chooses.
  void lose_power(std::uint64_t seed);

 private:
  class FileSystem;
  std::shared_ptr<FileSystem> files_;
  std::unique_ptr<rocksdb::Env> environment_;
};

}  // namespace forage::test
