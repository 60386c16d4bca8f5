#include "engine/json/document.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "forage/limits.hpp"
#include "storage/failure.hpp"

namespace forage::json {
namespace {

/// The parser refuses a number that overflows its floating type. A long double holds more digits
/// than the longest id.
using Parser = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                    std::uint64_t, long double>;

template <class Number, class... Format>
void append_digits(std::string& out, Number number, Format... format) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, format...).ptr);
}

}  // namespace

/// Receives nlohmann's SAX events.
class Document::Builder {
 public:
  explicit Builder(Document& document) : nodes_(document.nodes_), text_(document.characters_) {}

  bool null() { return add(Type::null); }
  bool boolean(bool value) { return add(Type::boolean, value ? "true" : "false"); }
  /// Only for integers with a minus sign.
  bool number_integer(std::int64_t value) {
    return value == 0 ? add(Type::integer, "-0") : add_integer(value);
  }
  bool number_unsigned(std::uint64_t value) { return add_integer(value); }
  bool number_float(long double, const std::string& digits) {
    const bool whole = digits.find_first_not_of("-0123456789") == std::string::npos;
    std::string text = digits;
    std::ranges::replace(text, ',', '.');  // The parser puts in the locale's decimal mark.
    return add(whole ? Type::integer : Type::number, text);
  }
  bool string(const std::string& text) { return add(Type::string, text); }
  static bool binary(const Parser::binary_t&) { return false; }

  bool key(const std::string& key) {
    text_ += key;
    key_end_ = text_.size();
    return true;
  }
  bool start_object(std::size_t) { return open(Type::object); }
  bool start_array(std::size_t) { return open(Type::array); }
  bool end_object() { return end_array(); }
  bool end_array() {
    nodes_[open_[--depth_]].end = nodes_.size();
    return true;
  }

  static bool parse_error(std::size_t byte, const std::string&, const std::exception& error) {
    // Keep the cause alone: the rest of the library's message can quote input of any length.
    std::string_view cause = error.what();
    cause = cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == std::string_view::npos ? cause.find("] ") + 2 : dash + 3);
    fail(Code::invalid, "not valid JSON at byte {}: {}", byte, cause);
  }

 private:
  bool add(Type type, std::string_view text = {}) {
    text_ += text;
    const auto size = static_cast<std::uint32_t>(text_.size());
    const auto next = static_cast<std::uint32_t>(nodes_.size() + 1);
    nodes_.emplace_back(type, start_, key_end_ - start_, size - key_end_, next);
    start_ = key_end_ = size;
    return true;
  }

  bool add_integer(auto value) {
    append_digits(text_, value);
    return add(Type::integer);
  }

  bool open(Type type) {
    if (depth_ == open_.size()) {
      fail(Code::too_large, "JSON is nested more than {} deep", limits::json_depth);
    }
    open_[depth_++] = nodes_.size();
    return add(type);
  }

  std::vector<Node>& nodes_;
  std::string& text_;
  std::uint32_t start_ = 0;
  std::uint32_t key_end_ = 0;
  std::array<std::uint32_t, limits::json_depth> open_{};
  std::size_t depth_ = 0;
};

Value Document::parse(std::string_view text) {
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) {
    fail(Code::too_large, "a JSON text must be smaller than 4 GiB");
  }
  // The parser takes this byte for the end, and would ignore whatever follows.
  if (text.contains('\0')) fail(Code::invalid, "not valid JSON: it holds a zero byte");
  nodes_.clear();
  characters_.clear();
  Builder builder(*this);
  Parser::sax_parse(text.begin(), text.end(), &builder);
  return {this, 0};
}

std::string Value::path() const {
  std::string path;
  for (Value parent(document_, 0); parent.index_ != index_;) {
    auto child = parent.begin();
    std::size_t position = 0;
    for (; (*child).node().end <= index_; ++child) ++position;
    if (parent.type() == Type::array) {
      path += '[' + std::to_string(position) + ']';
    } else {
      const std::string key = quote((*child).key());
      path +=
          (path.empty() ? "" : ".") + (key.ends_with('"') ? key.substr(1, key.size() - 2) : key);
    }
    parent = *child;
  }
  return path;
}

void append_string(std::string& out, std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    out += '"';
    out += text;
    out += '"';
  } else {
    out += Parser(text).dump(-1, ' ', false, Parser::error_handler_t::replace);
  }
}

void append_number(std::string& out, double number) {
  if (!std::isfinite(number)) {
    out += "null";
  } else if (std::abs(number) < 1e15 && number == std::trunc(number)) {
    append_digits(out, number, std::chars_format::fixed);  // 100000, not 1e+05.
  } else {
    append_digits(out, number);
  }
}

void append_key(std::string& out, std::string_view key) {
  if (!out.ends_with('{')) out += ',';
  append_string(out, key);
  out += ':';
}

}  // namespace forage::json
