#include "storage/cache/zero_pages.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace forage::storage {
namespace {

/// Below this a mapping of its own would be a waste: a process has only so many.
constexpr std::size_t mapped_bytes = 128 << 10;

}  // namespace

void ReleasePages::operator()(void* pages) const {
  if (bytes < mapped_bytes) {
    std::free(pages);
  } else {
    ::munmap(pages, bytes);
  }
}

std::unique_ptr<void, ReleasePages> zero_pages(std::size_t bytes) {
  void* pages = nullptr;
  if (bytes < mapped_bytes) {
    pages = std::calloc(bytes + 1, 1);
  } else {
    pages = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    // These tables are read at random, and huge pages spare each read a miss in the TLB.
    ::madvise(pages, bytes, MADV_HUGEPAGE);
  }
  if (pages == nullptr || pages == MAP_FAILED) throw std::bad_alloc();
  return {pages, ReleasePages{bytes}};
}

}  // namespace forage::storage
