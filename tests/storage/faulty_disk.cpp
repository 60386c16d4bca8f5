#include "tests/storage/faulty_disk.hpp"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include "storage/mix.hpp"

namespace forage::test {

namespace fs = std::filesystem;
using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

class FaultyDisk::FileSystem : public rocksdb::FileSystemWrapper {
 public:
  struct Durability {
    std::uint64_t synced_bytes = 0;
    bool is_listed = false;
  };

  FileSystem() : FileSystemWrapper(Default()) {}
  [[nodiscard]] const char* Name() const override { return "FaultyDisk"; }

  IOStatus NewWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    return change([&] {
      files[key(name)] = {};
      return watch(target()->NewWritableFile(name, options, file, debug), name, *file);
    });
  }

  IOStatus ReopenWritableFile(const std::string& name, const rocksdb::FileOptions& options,
                              std::unique_ptr<rocksdb::FSWritableFile>* file,
                              IODebugContext* debug) override {
    return watch(target()->ReopenWritableFile(name, options, file, debug), name, *file);
  }

  // So that a log of RocksDB's own would meet the faults too.
  IOStatus NewLogger(const std::string& name, const IOOptions& options,
                     std::shared_ptr<rocksdb::Logger>* logger, IODebugContext* debug) override {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): the wrapper's would go straight to the disk
    return rocksdb::FileSystem::NewLogger(name, options, logger, debug);
  }

  IOStatus NewDirectory(const std::string& name, const IOOptions& /*options*/,
                        std::unique_ptr<rocksdb::FSDirectory>* directory,
                        IODebugContext* /*debug*/) override {
    *directory = std::make_unique<Directory>(*this, key(name));
    return {};
  }

  // Renaming and deleting are taken to be durable at once.
  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions& options,
                      IODebugContext* debug) override {
    return change([&] {
      files.erase(key(to));
      if (auto file = files.extract(key(from))) files[key(to)] = {file.mapped().synced_bytes, true};
      return target()->RenameFile(from, to, options, debug);
    });
  }

  IOStatus DeleteFile(const std::string& name, const IOOptions& options,
                      IODebugContext* debug) override {
    return change([&] { return target()->DeleteFile(name, options, debug); });
  }

  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions& options,
                    IODebugContext* debug) override {
    return change([&] {
      files[key(to)] = {.synced_bytes = files[key(from)].synced_bytes};
      return target()->LinkFile(from, to, options, debug);
    });
  }

  IOStatus GetFreeSpace(const std::string& /*path*/, const IOOptions& /*options*/,
                        std::uint64_t* bytes, IODebugContext* /*debug*/) override {
    const std::scoped_lock lock(mutex);
    *bytes = has_struck && fault == Fault::full ? 0 : std::uint64_t{1} << 40;
    return {};
  }

  std::mutex mutex;
  std::map<fs::path, Durability> files;
  std::optional<Fault> fault;
  unsigned countdown = 0;
  bool has_struck = false;

 private:
  class File : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    File(FileSystem& disk, fs::path path, std::unique_ptr<rocksdb::FSWritableFile> real)
        : FSWritableFileOwnerWrapper(std::move(real)), disk_(disk), path_(std::move(path)) {}

    IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                    IODebugContext* debug) override {
      return disk_.change([&] { return target()->Append(data, options, debug); },
                          /*needs_room=*/true);
    }
    IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                    const rocksdb::DataVerificationInfo& /*info*/, IODebugContext* debug) override {
      return Append(data, options, debug);
    }
    IOStatus Sync(const IOOptions& options, IODebugContext* debug) override {
      return disk_.change([&] {
        auto& synced = disk_.files[path_].synced_bytes;
        synced = std::max(synced, target()->GetFileSize(options, debug));
        return IOStatus();
      });
    }
    IOStatus Fsync(const IOOptions& options, IODebugContext* debug) override {
      return Sync(options, debug);
    }

   private:
    FileSystem& disk_;
    fs::path path_;
  };

  class Directory : public rocksdb::FSDirectory {
   public:
    Directory(FileSystem& disk, fs::path path) : disk_(disk), path_(std::move(path)) {}

    IOStatus Fsync(const IOOptions& /*options*/, IODebugContext* /*debug*/) override {
      return disk_.change([&] {
        for (auto& [path, file] : disk_.files) file.is_listed |= path.parent_path() == path_;
        return IOStatus();
      });
    }
    IOStatus Close(const IOOptions& /*options*/, IODebugContext* /*debug*/) override { return {}; }

   private:
    FileSystem& disk_;
    fs::path path_;
  };

  static fs::path key(const std::string& name) { return fs::path(name).lexically_normal(); }

  IOStatus watch(IOStatus opened, const std::string& name,
                 std::unique_ptr<rocksdb::FSWritableFile>& file) {
    if (opened.ok()) file = std::make_unique<File>(*this, key(name), std::move(file));
    return opened;
  }

  IOStatus change(const std::function<IOStatus()>& operation, bool needs_room = false) {
    const std::scoped_lock lock(mutex);
    if (!fault || (fault == Fault::full && !needs_room)) return operation();
    if (countdown > 0) {
      --countdown;
      return operation();
    }
    has_struck = true;
    if (fault == Fault::full) return IOStatus::NoSpace("injected");
    if (fault == Fault::one_off) fault.reset();
    return IOStatus::IOError("injected");
  }
};

namespace {

/// RocksDB sleeps for a second after each error in the background.
class SleeplessEnvironment : public rocksdb::EnvWrapper {
 public:
  explicit SleeplessEnvironment(const std::shared_ptr<rocksdb::FileSystem>& files)
      : EnvWrapper(rocksdb::NewCompositeEnv(files)) {
    file_system_ = files;
  }
  void SleepForMicroseconds(int microseconds) override {
    target()->SleepForMicroseconds(std::min(microseconds, 1000));
  }
};

}  // namespace

FaultyDisk::FaultyDisk()
    : files_(std::make_shared<FileSystem>()),
      environment_(std::make_unique<SleeplessEnvironment>(files_)) {}

FaultyDisk::~FaultyDisk() = default;

void FaultyDisk::fail_after(unsigned operations, Fault fault) {
  const std::scoped_lock lock(files_->mutex);
  files_->fault = fault;
  files_->countdown = operations;
}

bool FaultyDisk::has_struck() const {
  const std::scoped_lock lock(files_->mutex);
  return files_->has_struck;
}

void FaultyDisk::mend() {
  const std::scoped_lock lock(files_->mutex);
  files_->fault.reset();
  files_->has_struck = false;
}

void FaultyDisk::lose_power(std::uint64_t seed) {
  for (const auto& [path, file] : std::exchange(files_->files, {})) {
    if (!file.is_listed) fs::remove(path);
    if (!fs::exists(path)) continue;
    const std::uint64_t unsynced = fs::file_size(path) - file.synced_bytes;
    fs::resize_file(path, file.synced_bytes + (seed % 2 == 0 ? 0 : mix(seed) % (unsynced + 1)));
  }
}

}  // namespace forage::test
