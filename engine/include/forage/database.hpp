#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "forage/service.hpp"

namespace forage {

enum class Access : std::uint8_t {
  read,    ///< Shared with other readers.
  write,   ///< Held alone; the database must exist.
  create,  ///< Held alone; made if it is missing.
};

/// Told, from one thread at a time, what long work is doing and what share of it is done.
using Progress = std::function<void(std::string_view stage, std::optional<double> share)>;

struct Options {
  Access access = Access::create;
  /// For caches, memtables and buffers together; used only as needed. By default a quarter of the
  /// machine's or the container's memory.
  std::optional<std::uint64_t> memory_bytes{};
  /// False: a write returns before it is on disk, and power loss may take the latest ones.
  bool sync = true;
  unsigned threads = 0;  ///< For work that divides, such as `evaluate`; 0 means every core.
  std::chrono::milliseconds lock_wait{2000};  ///< For another process to let go.
  std::string address{};  ///< Where this process serves, as told to those who find it held.
  Progress progress{};
};

class Engine;

/// A database in a local directory. It closes when destroyed.
class Database final : public Service {
 public:
  static Result<Database> open(const std::filesystem::path& directory, Options options = {});

  /// Makes a database in `directory`, which must not exist or must be empty, from a backup.
  static Result<void> restore(const std::filesystem::path& backup,
                              const std::filesystem::path& directory);

  explicit Database(std::unique_ptr<Engine> engine);
  Database(Database&& other) noexcept;
  Database& operator=(Database&& other) noexcept;
  ~Database() override;

  Result<Answer> run(const Request& request) override;
  Result<Imported> import(const Import& request, RowSource& rows) override;

  /// Applies batches in order under one sync, and answers each. One that is refused changes nothing
  /// and the rest go on; after a failure of the disk, the rest fail too.
  std::vector<Result<Written>> write_each(std::span<const Batch> batches);

  /// The last sequence stored for a source.
  Result<std::optional<std::uint64_t>> sequence(std::string_view source);

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace forage
