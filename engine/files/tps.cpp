#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/files/specimen_readers.hpp"
#include "engine/text/numbers.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"

// A specimen is LM=n or LM3=n with that many points, then lines of KEY=value. CURVES= and OUTLINES=
// are each followed by runs of POINTS=n. A curve's points count as landmarks; an outline's do not.
namespace forage::files {
namespace {

struct Setting {
  std::string key;  ///< In capitals; empty for a line of numbers.
  std::string_view value;

  explicit Setting(std::string_view line) : value(trimmed(line)) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return;
    for (const char c : trimmed(line.substr(0, equals))) {
      key += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    value = trimmed(line.substr(equals + 1));
  }

  [[nodiscard]] bool starts_specimen() const { return key == "LM" || key == "LM3"; }
};

/// tpsDig writes the computer's decimal mark, and never parts thousands.
double number_in(std::string_view text) {
  std::string plain(text);
  std::ranges::replace(plain, ',', '.');
  const auto number = parse_number<double>(plain);
  if (!number || !std::isfinite(*number)) {
    fail(Code::invalid, "{} is not a number; a missing landmark must be estimated first",
         quote(text));
  }
  return *number;
}

/// "C:\teeth\C0044.JPG" is "C0044".
std::string_view stem_of(std::string_view image) {
  image.remove_prefix(image.find_last_of("/\\") + 1);
  return image.substr(0, image.rfind('.'));
}

/// One specimen, a line at a time.
class Record {
 public:
  void take(const Setting& line) {
    if (line.key.empty()) {
      if (!in_outline_) take_numbers(line.value);
      return;
    }
    require_all_points();
    if (line.starts_specimen()) axes_ = line.key == "LM" ? 2 : 3;
    if (line.key == "CURVES" || line.key == "OUTLINES") in_outline_ = line.key == "OUTLINES";
    if (line.starts_specimen() || (line.key == "POINTS" && !in_outline_)) {
      const auto count = parse_number<std::uint32_t>(line.value);
      if (!count) fail(Code::invalid, "{} is not a number of points", quote(line.value));
      points_ += *count;
    }
    if (line.key == "ID") id_ = line.value;
    if (line.key == "IMAGE") image_ = stem_of(line.value);
    if (line.key == "SCALE") scale_ = number_in(line.value);
    if (scale_ && scale_ <= 0) fail(Code::invalid, "SCALE must be more than 0");
  }

  [[nodiscard]] bool has_scale() const { return scale_.has_value(); }

  [[nodiscard]] Put specimen(IdFrom id_from) const {
    require_all_points();
    Put put{.id = id_from == IdFrom::image ? image_ : id_};
    if (put.id.empty()) {
      fail(Code::invalid, "the specimen has no {}",
           id_from == IdFrom::image ? "IMAGE="
                                    : "ID=; give --id-from image to name it after its picture");
    }
    validate_text("the id", put.id);
    if (points_ == 0) fail(Code::invalid, "{} has no landmarks", quote(put.id));

    // Pixels are never negative, so among them -1 is tpsDig's mark for a landmark left out.
    const bool in_pixels =
        std::ranges::all_of(numbers_, [](double n) { return n >= 0 || n == -1; }) &&
        std::ranges::max(numbers_) > 10;
    for (std::size_t point = 0; point < points_; ++point) {
      const auto coordinates = std::span(numbers_).subspan(point * axes_, axes_);
      if (in_pixels && std::ranges::max(coordinates) == -1) {
        fail(Code::invalid, "landmark {} of {} is marked as missing (-1); estimate it first",
             point + 1, quote(put.id));
      }
      put.landmarks.emplace_back(coordinates.begin(), coordinates.end());
    }
    return put;
  }

  void scale(Put& put) const {
    for (double& coordinate : put.landmarks | std::views::join) coordinate *= scale_.value_or(1);
  }

 private:
  void take_numbers(std::string_view text) {
    for (; !text.empty(); text = trimmed(text)) {
      const std::string_view word = text.substr(0, text.find_first_of(" \t"));
      numbers_.push_back(number_in(word));
      text.remove_prefix(word.size());
    }
    if (numbers_.size() > std::min(points_ * axes_, limits::dimensions)) require_all_points();
  }

  void require_all_points() const {
    validate_at_most("the number of coordinates", points_ * axes_, limits::dimensions);
    if (numbers_.size() == points_ * axes_) return;
    fail(Code::invalid, "{} landmarks in {}D need {} coordinates, but there are {}{}", points_,
         axes_, points_ * axes_, numbers_.size() > points_ * axes_ ? "more" : "only ",
         numbers_.size() > points_ * axes_ ? "" : std::to_string(numbers_.size()));
  }

  std::size_t axes_ = 2;
  std::size_t points_ = 0;
  std::vector<double> numbers_;
  bool in_outline_ = false;
  std::string id_;
  std::string image_;
  std::optional<double> scale_;
};

class TpsReader final : public RowReader {
 public:
  TpsReader(Lines lines, IdFrom id_from) : lines_(std::move(lines)), id_from_(id_from) {
    while (advance() && !line_->starts_specimen()) {
      if (parse_number<double>(line_->value.substr(0, line_->value.find_first_of(" \t,")))) break;
    }
    if (!line_ || !line_->starts_specimen()) {
      fail(Code::invalid, "{}: a TPS file starts with LM= or LM3=", lines_.place());
    }
  }

  bool next(std::vector<Change>& changes) override {
    if (!line_) return false;
    const std::uint64_t first = lines_.number();
    Record record;
    std::optional<Error> fault;
    // After a fault the rest of the specimen is still passed, so that the next one can be read.
    const auto try_at = [&](std::uint64_t line, const auto& step) {
      if (fault) return;
      if (const auto done = attempt(step); !done) {
        fault = Error{done.error().code, lines_.place(line) + ": " + done.error().message};
      }
    };
    do {
      try_at(lines_.number(), [&] { record.take(*line_); });
    } while (advance() && !line_->starts_specimen());
    try_at(first, [&] { changes.emplace_back(finish(record)); });
    if (fault) throw BadRow(*fault);
    return true;
  }

  [[nodiscard]] const Lines& lines() const override { return lines_; }

 private:
  bool advance() {
    line_ = lines_.next().transform([](std::string_view text) { return Setting(text); });
    return line_.has_value();
  }

  Put finish(const Record& record) {
    Put put = record.specimen(id_from_);
    if (scaled_.value_or(record.has_scale()) != record.has_scale()) {
      fail(Code::invalid, "{} has {} SCALE=, unlike those before it; give one to all or to none",
           quote(put.id), record.has_scale() ? "a" : "no");
    }
    checks_.admit(put);
    scaled_ = record.has_scale();
    record.scale(put);
    return put;
  }

  Lines lines_;
  IdFrom id_from_;
  std::optional<Setting> line_;
  std::optional<bool> scaled_;
  SpecimenChecks checks_;
};

}  // namespace

bool is_tps(Lines lines) {
  auto line = lines.next();
  while (line && trimmed(*line).empty()) line = lines.next();
  return line && Setting(*line).starts_specimen();
}

std::unique_ptr<RowReader> read_tps(Lines lines, const FileOptions& options) {
  return std::make_unique<TpsReader>(std::move(lines), options.id_from.value_or(IdFrom::id));
}

}  // namespace forage::files
