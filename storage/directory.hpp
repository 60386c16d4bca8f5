#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

#include "storage/descriptor.hpp"

namespace forage::storage {

/// A database's directory, locked against other processes and of a format that this version reads.
/// All of that is settled before RocksDB touches a file.
class Directory {
 public:
  struct Claim {
    bool exclusive = true;
    bool create = true;
    std::chrono::milliseconds wait{};
    std::string address{};  ///< Told to processes that find the directory held.
  };

  Directory(const std::filesystem::path& path, const Claim& claim);
  ~Directory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// True until finish_creating(), also across a crash: there may be files, but there is no data.
  [[nodiscard]] bool is_new() const { return is_new_; }
  void finish_creating();

 private:
  void lock(const Claim& claim) const;

  std::filesystem::path path_;
  Descriptor descriptor_;
  bool exclusive_;
  bool is_new_ = false;
};

/// Makes `path` a place for backups of the database with this identity, unless it holds anything
/// else.
void claim_backup_directory(const std::filesystem::path& path, std::string_view identity);

/// Fails unless `path` holds a backup in a format that this version reads.
void require_backup_directory(const std::filesystem::path& path);

}  // namespace forage::storage
