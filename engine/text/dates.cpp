#include "engine/text/dates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "engine/text/numbers.hpp"

// std::chrono::parse takes one format at a time through a stream, at about a microsecond a try. A
// column of dates needs any of a dozen formats, millions of times a second.
namespace forage {
namespace {

using namespace std::chrono;
using namespace std::string_view_literals;

constexpr std::array month_names{"january"sv,   "february"sv, "march"sv,    "april"sv,
                                 "may"sv,       "june"sv,     "july"sv,     "august"sv,
                                 "september"sv, "october"sv,  "november"sv, "december"sv};
constexpr std::array weekday_names{"monday"sv, "tuesday"sv,  "wednesday"sv, "thursday"sv,
                                   "friday"sv, "saturday"sv, "sunday"sv};

constexpr char lower(char c) { return static_cast<char>(c | 0x20); }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

/// A run of digits, or a month's name.
struct Part {
  int value = 0;
  int digits = 0;
};

/// Each method consumes what it looks for, or nothing.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  bool word(std::string_view lowercase) {
    const auto start = rest_.substr(0, lowercase.size());
    const auto fold = [](char c) { return is_letter(c) ? lower(c) : c; };
    if (!std::ranges::equal(start, lowercase, {}, fold)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  void skip(std::string_view characters) {
    while (!done() && std::ranges::contains(characters, rest_.front())) rest_.remove_prefix(1);
  }

  Part digits(int at_most) {
    Part part;
    for (; part.digits < at_most && !done() && is_digit(rest_.front()); rest_.remove_prefix(1)) {
      part = {.value = part.value * 10 + (rest_.front() - '0'), .digits = part.digits + 1};
    }
    return part;
  }

  /// The position, from 1, of the name that the next three or more letters begin; or 0.
  int name(std::span<const std::string_view> names) {
    const std::size_t length = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    for (int i = 0; length >= 3 && std::cmp_less(i, names.size()); ++i) {
      if (length <= names[i].size() && word(names[i].substr(0, length))) return i + 1;
    }
    return 0;
  }

 private:
  std::string_view rest_;
};

/// The three parts of a date, in the order written.
std::optional<std::array<Part, 3>> scan_day(Scanner& in) {
  if (in.name(weekday_names) != 0) in.skip("., ");
  std::array<Part, 3> parts;
  for (Part& part : parts) {
    if (&part != parts.data()) in.skip("-/., ");
    part = in.digits(8);
    if (part.digits == 8 && &part == parts.data()) {
      return {{{{part.value / 10'000, 4}, {part.value / 100 % 100, 2}, {part.value % 100, 2}}}};
    }
    if (part.digits > 4) return std::nullopt;
    if (part.digits == 0) part.value = in.name(month_names);
    if (part.digits == 0 && part.value == 0) return std::nullopt;
    std::ignore = in.word("st") || in.word("nd") || in.word("rd") || in.word("th");
  }
  return parts;
}

std::optional<seconds> scan_clock(Scanner& in) {
  if (in.done()) return 0s;
  in.skip("T_, ");
  if (in.word("at")) in.skip(" ");
  Part hour = in.digits(2);
  in.skip(":");
  const Part minute = in.digits(2);
  in.skip(":");
  const Part second = in.digits(2);
  if (second.digits == 2 && (in.word(".") || in.word(","))) in.skip("0123456789");
  in.skip(" ");
  std::ignore = in.word("\u202f") || in.word("\u00a0");  // Recent locales put these before AM.
  const bool afternoon = in.word("pm") || in.word("p.m.");
  if (afternoon || in.word("am") || in.word("a.m.")) {
    if (hour.value > 12) return std::nullopt;
    hour.value = hour.value % 12 + (afternoon ? 12 : 0);
  } else if (minute.digits != 2) {
    return std::nullopt;
  }
  if (hour.digits == 0 || hour.value > 24 || minute.value > 59 || second.value > 60) return {};
  return hours{hour.value} + minutes{minute.value} + seconds{second.value};
}

std::optional<minutes> scan_zone(Scanner& in) {
  in.skip(" ");
  std::ignore = in.word("z") || in.word("utc") || in.word("gmt");
  const bool behind = in.word("-");
  if (!behind && !in.word("+")) return 0min;
  const Part hour = in.digits(2);
  in.skip(":");
  const Part minute = in.digits(2);
  if (hour.digits == 0 || hour.value > 23 || minute.value > 59) return std::nullopt;
  return (hours{hour.value} + minutes{minute.value}) * (behind ? -1 : 1);
}

std::optional<Time> moment(Part y, Part m, Part d, seconds since_midnight) {
  if ((y.digits != 2 && y.digits != 4) || m.digits > 2 || d.digits == 0 || d.digits > 2) return {};
  if (y.digits == 2) y.value += y.value < 69 ? 2000 : 1900;  // As POSIX has it.
  const auto date = year{y.value} / m.value / d.value;
  if (!date.ok()) return std::nullopt;
  return sys_days{date} + since_midnight;
}

}  // namespace

WrittenDate read_date(std::string_view text) {
  Scanner in(text);
  const auto parts = scan_day(in);
  if (!parts) return {};
  const auto clock = scan_clock(in);
  const auto zone = scan_zone(in);
  if (!clock || !zone || !in.done()) return {};

  const auto [a, b, c] = *parts;
  const seconds offset = *clock - *zone;
  const auto settled = [](std::optional<Time> time) { return WrittenDate{time, time}; };
  if (a.digits == 4) return settled(moment(a, b, c, offset));
  if (a.digits == 0) return settled(moment(c, a, b, offset));
  if (b.digits == 0) return settled(moment(c, b, a, offset));
  return {.day_first = moment(c, b, a, offset), .month_first = moment(c, a, b, offset)};
}

std::optional<Time> parse_time(std::string_view text) {
  if (const auto number = parse_number<double>(text)) {
    if (!std::isfinite(*number) || std::abs(*number) > 9e18) return std::nullopt;
    return Time{floor<seconds>(Duration{*number})};
  }
  const WrittenDate date = read_date(text);
  return date.day_first == date.month_first ? date.day_first : std::nullopt;
}

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr std::string_view letters = "smhdwy";
  constexpr std::array<Duration, letters.size()> units{1s, 1min, 1h, days{1}, weeks{1}, years{1}};
  const std::size_t unit = text.empty() ? letters.size() : letters.find(text.back());
  if (unit < units.size()) text.remove_suffix(1);
  const auto count = parse_number<double>(text);
  if (!count || !std::isfinite(*count)) return std::nullopt;
  return *count * (unit < units.size() ? units[unit] : 1s);
}

}  // namespace forage
