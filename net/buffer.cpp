#include "net/buffer.hpp"

#include <algorithm>

#include "storage/failure.hpp"

namespace forage::net {
namespace {

constexpr std::size_t smallest_capacity = 16 << 10;

std::ptrdiff_t charge(std::size_t capacity) {
  return capacity > Buffer::free_bytes ? static_cast<std::ptrdiff_t>(capacity) : 0;
}

}  // namespace

Buffer::~Buffer() {
  if (allowance_ != nullptr) *allowance_ += charge(capacity_);
}

std::span<char> Buffer::room(std::size_t at_least) {
  if (size() + at_least > capacity_) {
    const std::size_t needed = size() + at_least;
    const std::size_t doubled = std::max({needed, 2 * capacity_, smallest_capacity});
    reallocate(needed <= free_bytes ? std::min(doubled, free_bytes) : doubled);
  } else if (begin_ > 0) {
    std::ranges::copy(bytes(), memory_.get());
    end_ -= std::exchange(begin_, 0);
  }
  return {memory_.get() + end_, capacity_ - end_};
}

void Buffer::append(std::string_view text) {
  std::ranges::copy(text, room(text.size()).data());
  commit(text.size());
}

void Buffer::trim() {
  if (capacity_ > free_bytes && size() < smallest_capacity) reallocate(smallest_capacity);
}

void Buffer::reallocate(std::size_t capacity) {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  auto memory = std::make_unique_for_overwrite<char[]>(capacity);
  const std::ptrdiff_t more = charge(capacity) - charge(capacity_);
  if (allowance_ != nullptr && allowance_->fetch_sub(more) < more && more > 0) {
    *allowance_ += more;
    fail(Code::busy, "the daemon's buffers are full of large messages; try again");
  }
  std::ranges::copy(bytes(), memory.get());
  memory_ = std::move(memory);
  capacity_ = capacity;
  end_ -= std::exchange(begin_, 0);
}

}  // namespace forage::net
