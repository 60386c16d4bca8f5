#include "engine/files/lines.hpp"

#include <algorithm>

#include "forage/limits.hpp"

namespace forage::files {
namespace {

constexpr std::size_t read_bytes = 1 << 16;
constexpr std::size_t head_bytes = 4 << 20;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr auto ends_line = [](char c) { return c == '\n' || c == '\r'; };

}  // namespace

Lines::Lines(std::filesystem::path file, std::optional<std::string> encoding)
    : file_(std::move(file)),
      encoding_(std::move(encoding)),
      input_(open_input(file_, encoding_)) {}

bool Lines::fill() {
  if (ended_) return false;
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + read_bytes);
  buffer_.resize(kept + input_->read(std::span(buffer_).subspan(kept)));
  ended_ = buffer_.size() == kept;
  return !ended_;
}

std::optional<std::string_view> Lines::next() {
  if (std::exchange(after_return_, false) && (start_ < buffer_.size() || fill())) {
    start_ += buffer_[start_] == '\n' ? 1 : 0;
  }
  std::size_t length = 0;
  do {
    const std::string_view unread = std::string_view(buffer_).substr(start_);
    length = std::find_if(unread.begin() + length, unread.end(), ends_line) - unread.begin();
    if (length > limits::line_bytes) {
      fail(Code::too_large, "{}: the line is longer than {} bytes", place(number_ + 1),
           limits::line_bytes);
    }
  } while (start_ + length == buffer_.size() && fill());
  if (start_ == buffer_.size()) return std::nullopt;

  std::string_view line(buffer_.data() + start_, length);
  after_return_ = buffer_[start_ + length] == '\r';
  start_ = std::min(start_ + length + 1, buffer_.size());
  ++number_;
  // On any line, since files are often joined end to end.
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line;
}

bool Lines::ready() const {
  std::string_view unread = std::string_view(buffer_).substr(start_);
  if (after_return_ && unread.starts_with('\n')) unread.remove_prefix(1);
  return ended_ || std::ranges::any_of(unread, ends_line);
}

Lines Lines::again() {
  if (progress()) return Lines(file_, encoding_);
  if (!head_) {
    while (buffer_.size() < head_bytes && fill()) {
    }
    const std::size_t last_break = buffer_.find_last_of("\r\n");
    head_ = buffer_.substr(0, ended_ ? std::string::npos : last_break);
  }
  Lines copy;
  copy.file_ = file_;
  copy.buffer_ = *head_;
  copy.ended_ = true;
  return copy;
}

std::optional<double> Lines::progress() const { return input_ ? input_->progress() : std::nullopt; }

std::string Lines::place(std::uint64_t line) const {
  return name() + ", line " + std::to_string(line);
}

}  // namespace forage::files
