#include "engine/files/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>

#include "engine/files/decoders.hpp"
#include "storage/failure.hpp"

namespace forage::files {
namespace {

class File final : public Input {
 public:
  explicit File(const std::filesystem::path& path)
      : name_(display_name(path)),
        descriptor_(path == "-" ? ::dup(STDIN_FILENO)
                                : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0 && errno == ENOENT) fail(Code::not_found, "there is no file {}", name_);
    if (descriptor_ < 0) fail_with_errno("cannot open " + name_);
    struct stat status{};
    if (path != "-" && ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
      size_ = status.st_size;
    }
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() override { ::close(descriptor_); }

  std::size_t read(std::span<char> buffer) override {
    const auto size = TEMP_FAILURE_RETRY(::read(descriptor_, buffer.data(), buffer.size()));
    if (size < 0) fail_with_errno("cannot read " + name_);
    position_ += size;
    return size;
  }

  [[nodiscard]] std::optional<double> progress() const override {
    if (!size_) return std::nullopt;
    return position_ >= *size_ ? 1 : static_cast<double>(position_) / static_cast<double>(*size_);
  }

 private:
  std::string name_;
  int descriptor_;
  std::optional<std::uint64_t> size_;
  std::uint64_t position_ = 0;
};

std::string extension(const std::filesystem::path& file) {
  std::string text = file.extension();
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace

std::unique_ptr<Input> open_input(const std::filesystem::path& file,
                                  const std::optional<std::string>& encoding) {
  std::unique_ptr<Input> input = std::make_unique<File>(file);
  if (extension(file) == ".gz") input = gunzip(std::move(input), display_name(file));
  if (extension(file) == ".zst") input = unzstd(std::move(input), display_name(file));
  if (encoding) input = to_utf8(std::move(input), display_name(file), *encoding);
  return input;
}

std::string content_extension(const std::filesystem::path& file) {
  const std::string outer = extension(file);
  return outer == ".gz" || outer == ".zst" ? extension(file.stem()) : outer;
}

std::string display_name(const std::filesystem::path& file) {
  return file == "-" ? "standard input" : file.string();
}

}  // namespace forage::files
