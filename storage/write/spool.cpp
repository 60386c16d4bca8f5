#include "storage/write/spool.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>

namespace forage::storage {

void Spool::spill() {
  constexpr std::string_view action = "cannot write a scratch file beside the database";
  if (!file_) {
    std::string name = *directory_ / "spool-XXXXXX";
    file_ = std::make_unique<Descriptor>(::mkostemp(name.data(), O_CLOEXEC), action);
    std::filesystem::remove(name);
  }
  for (std::string_view rest = tail_; !rest.empty();) {
    const ssize_t written = ::write(file_->get(), rest.data(), rest.size());
    if (written < 0) fail_with_errno(action);
    rest.remove_prefix(written);
  }
  file_bytes_ += tail_.size();
  tail_.clear();
}

void Spool::read(std::uint64_t offset, std::span<char> out) const {
  while (!out.empty() && offset < file_bytes_) {
    const ssize_t got = ::pread(file_->get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (got <= 0) fail_with_errno("cannot read a scratch file beside the database");
    offset += got;
    out = out.subspan(got);
  }
  if (!out.empty()) tail_.copy(out.data(), out.size(), offset - file_bytes_);
}

void Spool::Reader::refill(std::size_t count) {
  buffer_.erase(0, std::exchange(taken_, 0));
  const std::size_t more = std::min<std::uint64_t>(std::max(stride_, count), end_ - next_);
  buffer_.resize(buffer_.size() + more);
  spool_->read(next_, std::span(buffer_).last(more));
  next_ += more;
}

}  // namespace forage::storage
