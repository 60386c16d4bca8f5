#include "engine/files/records.hpp"

#include <csv.h>

#include <algorithm>

#include "forage/limits.hpp"

namespace forage::files {
namespace {

/// One record through libcsv, a line at a time.
class QuotedRecord {
 public:
  enum class State : std::uint8_t { open, ended, malformed };

  QuotedRecord(char separator, unsigned char options, std::vector<std::string>& fields)
      : fields_(fields), spaced_(separator == ' ') {
    fields_.clear();
    csv_init(&parser_, options | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, separator);
  }
  QuotedRecord(const QuotedRecord&) = delete;
  QuotedRecord& operator=(const QuotedRecord&) = delete;
  ~QuotedRecord() { csv_free(&parser_); }

  State feed(std::string_view line) {
    csv_set_blk_size(&parser_, line.size() + 128);  // Its buffer grows by this step.
    if (!parse(line) || !parse("\n")) return State::malformed;
    return state_;
  }

 private:
  bool parse(std::string_view text) {
    return csv_parse(&parser_, text.data(), text.size(), on_field, on_end, this) == text.size();
  }

  static void on_field(void* text, std::size_t size, void* context) {
    auto& self = *static_cast<QuotedRecord*>(context);
    if (text != nullptr) {
      self.fields_.emplace_back(static_cast<const char*>(text), size);
    } else if (!self.spaced_) {
      self.fields_.emplace_back();
    }
  }

  static void on_end(int, void* context) {
    static_cast<QuotedRecord*>(context)->state_ = State::ended;
  }

  csv_parser parser_{};
  std::vector<std::string>& fields_;
  bool spaced_;
  State state_ = State::open;
};

}  // namespace

Records::Records(Lines lines, std::string separator)
    : lines_(std::move(lines)), separator_(std::move(separator)) {}

bool Records::next() {
  while (const auto line = lines_.next()) {
    line_ = lines_.number();
    fields_.clear();
    if (separator_.size() == 1 && line->contains('"')) {
      unquote(*line);
    } else {
      split(*line);
    }
    if (!std::ranges::all_of(fields_, &std::string_view::empty)) return true;
  }
  return false;
}

void Records::split(std::string_view line) {
  const char mark = separator_.front();
  const bool spaced = mark == ' ';
  const std::size_t width = separator_.size();
  const char* start = line.begin();
  const auto end_field = [&](const char* end) {
    if (!spaced || end != start) fields_.push_back(trimmed({start, end}));
  };
  for (const char* next = start; next != line.end(); ++next) {
    if (spaced ? !is_blank(*next) : *next != mark) continue;
    if (width > 1 && !std::string_view(next, line.end()).starts_with(separator_)) continue;
    end_field(next);
    start = next + width;
    next = start - 1;
  }
  end_field(line.end());
}

// Lenient quoting reads `12" pan`, but after `"Weird Al" Yankovic` it would swallow rows up to the
// next quote. So only a strictly well-formed record may go on to another line.
void Records::unquote(std::string_view line) {
  using enum QuotedRecord::State;
  if (QuotedRecord(separator_.front(), 0, unquoted_).feed(line) != ended) {
    QuotedRecord record(separator_.front(), CSV_STRICT, unquoted_);
    auto state = record.feed(line);
    if (state == malformed) {
      split(line);
      return;
    }
    for (std::size_t bytes = 0; state == open && bytes <= limits::quoted_bytes;) {
      const auto more = lines_.next();
      if (!more) break;
      bytes += more->size() + 1;
      state = record.feed(*more);
    }
    if (state != ended) fail(Code::invalid, "{}: a quote opens here and is not closed", place());
  }
  fields_.assign(unquoted_.begin(), unquoted_.end());
}

}  // namespace forage::files
