#include "storage/cache/cached.hpp"

#include <linux/mman.h>
#include <sys/mman.h>

#include <array>

namespace forage::storage {
namespace {

constexpr std::uintptr_t huge_page_bytes = 2 << 20;

/// Whether this is the moment at which a stretch of the heap has proved to be the cache's. Threads
/// may lose one another's counts, which only moves the moment.
bool becomes_crowded(std::uintptr_t stretch) {
  constexpr std::uint64_t crowd = 64;
  static std::array<std::atomic<std::uint64_t>, 1 << 14> tallies;  // A stretch, and its objects.
  auto& tally = tallies[stretch % tallies.size()];
  const std::uint64_t old = tally.load(std::memory_order_relaxed);
  const std::uint64_t objects = old >> 8 == stretch ? old & 0xFF : 0;
  if (objects < crowd) tally.store(stretch << 8 | (objects + 1), std::memory_order_relaxed);
  return objects + 1 == crowd;
}

}  // namespace

// A walk reads cached rows at random, and on small pages a third of its time goes to misses in the
// TLB. An arena of huge pages would keep what eviction frees, so the rows stay on the heap, and the
// kernel is asked to join its pages: those just behind, since this stretch may not all exist yet.
void* Cached::operator new(std::size_t size) {
  void* memory = ::operator new(size);
  const std::uintptr_t stretch = std::bit_cast<std::uintptr_t>(memory) / huge_page_bytes;
  if (becomes_crowded(stretch)) {
    ::madvise(std::bit_cast<void*>((stretch - 1) * huge_page_bytes), huge_page_bytes,
              MADV_COLLAPSE);
  }
  return memory;
}

}  // namespace forage::storage
