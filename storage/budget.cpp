#include "storage/budget.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace forage::storage {

Budget Budget::for_this_machine() {
  auto bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  const auto obey = [&](const std::filesystem::path& limit_file) {
    // No file, or the word "max" in it, means no limit.
    if (std::uint64_t limit = 0; std::ifstream(limit_file) >> limit) bytes = std::min(bytes, limit);
  };

  obey("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    std::filesystem::path group = "/sys/fs/cgroup";
    obey(group / "memory.max");
    for (const auto& step : std::filesystem::path(line.substr(3)).relative_path()) {
      obey((group /= step) / "memory.max");
    }
  }
  return {.total_bytes = bytes / 4};
}

}  // namespace forage::storage
