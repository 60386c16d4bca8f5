#include "storage/directory.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <thread>

#include "storage/format/keys.hpp"

namespace forage::storage {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view format_file = "FORMAT";
constexpr std::string_view creating_file = "FORMAT.new";
constexpr std::string_view holder_file = "HOLDER";
constexpr std::string_view backup_file = "BACKUP";
constexpr std::string_view format_prefix = "forage format ";

std::string shown(const fs::path& path) { return quote(path.native()); }

std::optional<std::string> first_line(const fs::path& file) {
  std::string line;
  if (!std::getline(std::ifstream(file), line)) return std::nullopt;
  return line;
}

int open_directory(const fs::path& path) {
  return ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void sync_directory(const fs::path& path) {
  const Descriptor directory(open_directory(path), "cannot open " + shown(path));
  if (::fsync(directory.get()) != 0) fail_with_errno("cannot sync " + shown(path));
}

void write_durably(const fs::path& file, const std::string& line) {
  const std::string action = "cannot write " + shown(file);
  const Descriptor out(::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
                       action);
  if (::dprintf(out.get(), "%s\n", line.c_str()) < 0 || ::fsync(out.get()) != 0) {
    fail_with_errno(action);
  }
  sync_directory(file.parent_path());
}

void make_directory(const fs::path& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) sync_directory(path / "..");
  if (error) fail(Code::io, "cannot make the directory {}: {}", shown(path), error.message());
}

/// The root of a fresh file system counts.
bool is_vacant(const fs::path& path) {
  return std::ranges::all_of(fs::directory_iterator(path), [](const fs::directory_entry& entry) {
    return entry.path().filename() == "lost+found";
  });
}

std::string format_line() { return std::string(format_prefix) + std::to_string(format_version); }

void require_readable_format(const fs::path& file) {
  const std::string line = first_line(file).value_or("");
  std::uint32_t version = 0;
  if (line.starts_with(format_prefix)) {
    std::from_chars(line.data() + format_prefix.size(), line.data() + line.size(), version);
  }
  if (version == 0) fail(Code::corrupt, "{} is damaged or cannot be read", shown(file));
  if (version > format_version) {
    fail(Code::invalid, "{} has format {}, and this Forage reads up to {}; upgrade Forage",
         shown(file.parent_path()), version, format_version);
  }
}

fs::path existing(const fs::path& path, bool create) {
  if (path.empty()) fail(Code::invalid, "the database's path is empty");
  if (fs::exists(path) && !fs::is_directory(path)) {
    fail(Code::invalid, "{} is a file, and a database is a directory", shown(path));
  }
  if (create) make_directory(path);
  if (!fs::exists(path)) {
    fail(Code::not_found, "no database at {}; a write or an import creates one", shown(path));
  }
  return path;
}

}  // namespace

Directory::Directory(const fs::path& path, const Claim& claim)
    : path_(path),
      descriptor_(open_directory(existing(path, claim.create)), "cannot open " + shown(path)),
      exclusive_(claim.exclusive) {
  lock(claim);
  if (fs::exists(path_ / format_file)) {
    require_readable_format(path_ / format_file);
  } else if (fs::exists(path_ / backup_file)) {
    fail(Code::invalid, "{} is a backup; `forage restore` makes a database of it", shown(path_));
  } else if (!claim.create) {
    fail(Code::not_found, "no database in {}; a write or an import creates one", shown(path_));
  } else if (is_vacant(path_) || fs::exists(path_ / creating_file)) {
    write_durably(path_ / creating_file, format_line());
    is_new_ = true;
  } else {
    fail(Code::invalid, "{} holds other files; a new database needs an empty directory",
         shown(path_));
  }

  if (!exclusive_) return;
  // Only a courtesy: a full disk must not keep the database from opening.
  std::ofstream holder(path_ / holder_file);
  holder << "process " << ::getpid();
  if (!claim.address.empty()) holder << ", which serves it; use " << claim.address;
}

Directory::~Directory() {
  std::error_code ignored;
  if (exclusive_) fs::remove(path_ / holder_file, ignored);
}

void Directory::finish_creating() {
  fs::rename(path_ / creating_file, path_ / format_file);
  sync_directory(path_);
  is_new_ = false;
}

void Directory::lock(const Claim& claim) const {
  const auto try_lock = [&](int mode) {
    if (::flock(descriptor_.get(), mode | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) fail_with_errno("cannot lock " + shown(path_));
    return false;
  };
  const auto deadline = std::chrono::steady_clock::now() + claim.wait;
  while (!try_lock(claim.exclusive ? LOCK_EX : LOCK_SH)) {
    if (std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    } else if (claim.exclusive && try_lock(LOCK_SH)) {
      fail(Code::busy, "{} is being read by another process; try again when it ends", shown(path_));
    } else {
      fail(Code::busy, "{} is held by {}", shown(path_),
           first_line(path_ / holder_file).value_or("another process"));
    }
  }
}

void claim_backup_directory(const fs::path& path, std::string_view identity) {
  make_directory(path);
  if (!is_vacant(path) && !first_line(path / backup_file).value_or("").ends_with(identity)) {
    fail(Code::invalid, "{} holds something other than a backup of this database; name a new one",
         shown(path));
  }
  if (is_vacant(path))
    write_durably(path / backup_file, format_line() + " of " + std::string(identity));
}

void require_backup_directory(const fs::path& path) {
  if (!fs::exists(path / backup_file)) fail(Code::not_found, "no backup in {}", shown(path));
  require_readable_format(path / backup_file);
}

}  // namespace forage::storage
