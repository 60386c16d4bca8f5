#include "engine/files/decoders.hpp"

#include <iconv.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "storage/failure.hpp"

namespace forage::files {
namespace {

enum class State : std::uint8_t { complete, partway, damaged };

/// Feeds a Codec, whose `convert(in, out)` advances both spans as far as it can.
template <class Codec>
class Decoder final : public Input {
 public:
  Decoder(std::unique_ptr<Input> source, std::string complaint, const auto&... arguments)
      : source_(std::move(source)), complaint_(std::move(complaint)), codec_(arguments...) {}

  std::size_t read(std::span<char> buffer) override {
    while (true) {
      if (!pending_.empty() || state_ == State::partway) {
        std::span out = buffer;
        const std::size_t before = pending_.size();
        state_ = codec_.convert(pending_, out);
        if (state_ == State::damaged) fail(Code::invalid, "{}", complaint_);
        if (out.size() < buffer.size()) return buffer.size() - out.size();
        if (pending_.size() < before) continue;
      }
      if (refill()) continue;
      if (state_ == State::partway) fail(Code::invalid, "{}", complaint_);
      return 0;
    }
  }

  [[nodiscard]] std::optional<double> progress() const override { return source_->progress(); }

 private:
  bool refill() {
    const std::size_t kept = pending_.size();
    std::ranges::copy(pending_, storage_.begin());
    const std::size_t added = source_->read(std::span(storage_).subspan(kept));
    pending_ = std::span(storage_).first(kept + added);
    return added > 0;
  }

  std::unique_ptr<Input> source_;
  std::string complaint_;
  Codec codec_;
  std::vector<char> storage_ = std::vector<char>(1 << 16);
  std::span<char> pending_;
  State state_ = State::complete;
};

class Gzip {
 public:
  Gzip() {
    constexpr int gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream_); }

  State convert(std::span<char>& in, std::span<char>& out) {
    stream_.next_in = reinterpret_cast<Bytef*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    in = in.last(stream_.avail_in);
    out = out.last(stream_.avail_out);
    if (status == Z_OK || status == Z_BUF_ERROR) return State::partway;
    if (status != Z_STREAM_END) return State::damaged;
    inflateReset(&stream_);  // Joined gzip files are one file.
    return State::complete;
  }

 private:
  z_stream stream_{};
};

class Zstd {
 public:
  State convert(std::span<char>& in, std::span<char>& out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(stream_.get(), &to, &from);
    in = in.subspan(from.pos);
    out = out.subspan(to.pos);
    if (ZSTD_isError(wanted) != 0) return State::damaged;
    return wanted == 0 ? State::complete : State::partway;
  }

 private:
  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(),
                                                                     ZSTD_freeDStream};
};

class Iconv {
 public:
  explicit Iconv(const std::string& encoding) : handle_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
      fail(Code::invalid, "unknown encoding {}; `iconv --list` names them all", quote(encoding));
    }
  }
  Iconv(const Iconv&) = delete;
  Iconv& operator=(const Iconv&) = delete;
  ~Iconv() { iconv_close(handle_); }

  State convert(std::span<char>& in, std::span<char>& out) {
    char* from = in.data();
    char* to = out.data();
    std::size_t unread = in.size();
    std::size_t room = out.size();
    const bool stopped = iconv(handle_, &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
    in = in.last(unread);
    out = out.last(room);
    if (!stopped) return State::complete;
    return errno == EILSEQ ? State::damaged : State::partway;
  }

 private:
  iconv_t handle_;
};

}  // namespace

std::unique_ptr<Input> gunzip(std::unique_ptr<Input> source, std::string name) {
  return std::make_unique<Decoder<Gzip>>(std::move(source),
                                         std::move(name) + " is cut short, damaged or not gzip");
}

std::unique_ptr<Input> unzstd(std::unique_ptr<Input> source, std::string name) {
  return std::make_unique<Decoder<Zstd>>(std::move(source),
                                         std::move(name) + " is cut short, damaged or not zstd");
}

std::unique_ptr<Input> to_utf8(std::unique_ptr<Input> source, std::string name,
                               const std::string& encoding) {
  return std::make_unique<Decoder<Iconv>>(
      std::move(source), std::move(name) + " is not " + encoding + " text; check --encoding",
      encoding);
}

}  // namespace forage::files
