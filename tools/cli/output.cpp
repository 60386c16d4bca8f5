#include "tools/cli/output.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <format>

#include "engine/json/document.hpp"
#include "engine/overloaded.hpp"
#include "storage/failure.hpp"

namespace forage::cli {
namespace {

std::string for_table(const Cell& cell) {
  return std::visit(
      Overloaded{[](const std::string& text) { return printable(text); },
                 [](std::uint64_t count) { return std::to_string(count); },
                 [](double number) {
                   const bool large = std::abs(number) >= 1e5 && std::abs(number) < 1e15;
                   return large ? std::format("{:.0f}", number) : std::format("{:.6g}", number);
                 }},
      cell);
}

/// The columns that a terminal gives it, which std::format knows and shows only by padding.
std::size_t width_of(std::string_view text) {
  const std::size_t ample = 2 * text.size() + 1;
  return ample + text.size() - std::formatted_size("{:{}}", text, ample);
}

void append_csv(std::string& out, std::string_view text) {
  const std::size_t start = text.find_first_not_of(' ');
  const bool formula = start < text.size() && std::string_view("=+-@\t\r\n").contains(text[start]);
  // Semicolons and tabs too: some spreadsheets split at them, which would start a new cell.
  const bool quoted = text.find_first_of(",;\t\"\r\n") < text.size() || text.starts_with(' ') ||
                      text.ends_with(' ');
  if (quoted) out += '"';
  if (formula) out += '\'';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  if (quoted) out += '"';
}

/// The length of the control character, or of the change of writing direction, that starts `text`.
std::size_t steering_bytes(std::string_view text) {
  const auto between = [&](std::string_view low, std::string_view high) {
    return text.substr(0, low.size()) >= low && text.substr(0, low.size()) <= high;
  };
  if (text < " " || text.starts_with('\x7f')) return 1;
  if (between("\xc2\x80", "\xc2\x9f")) return 2;
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  return between("\xe2\x80\xaa", "\xe2\x80\xae") || between("\xe2\x81\xa6", "\xe2\x81\xa9") ? 3 : 0;
}

}  // namespace

std::string aligned(const Sheet& sheet) {
  struct Column {
    std::size_t width = 0;
    bool figures = false;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> lines;
  const auto add = [&](const Row& row) {
    columns.resize(std::max(columns.size(), row.size()));
    auto& line = lines.emplace_back();
    for (const Cell& cell : row) {
      Column& column = columns[line.size()];
      column.width = std::max(column.width, width_of(line.emplace_back(for_table(cell))));
      column.figures |= !sheet.header.empty() && !std::holds_alternative<std::string>(cell);
    }
  };
  if (!sheet.header.empty()) add(sheet.header);
  std::ranges::for_each(sheet.rows, add);

  std::string out;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string padding(columns[i].width - width_of(line[i]), ' ');
      out += (columns[i].figures ? padding + line[i] : line[i] + padding) + "  ";
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

std::string csv(std::span<const Cell> row) {
  std::string out;
  for (const Cell& cell : row) {
    if (&cell != row.data()) out += ',';
    std::visit(Overloaded{[&](const std::string& text) { append_csv(out, text); },
                          [&](std::uint64_t count) { out += std::to_string(count); },
                          [&](double number) { json::append_number(out, number); }},
               cell);
  }
  return out += '\n';
}

std::string calendar(std::optional<Time> time) {
  return time ? std::format("{:%F %T}", *time) : "";
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t size = steering_bytes(text);
    if (size == 0) {
      out += text.front();
    } else {
      const std::string escaped = quote(text.substr(0, size));
      out += escaped.substr(1, escaped.size() - 2);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return out;
}

void emit(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    fail_with_errno("cannot write to standard output");
  }
}

void flush() {
  if (std::fflush(stdout) != 0) fail_with_errno("cannot write to standard output");
}

void note(std::string_view line) { std::fputs((printable(line) + '\n').c_str(), stderr); }

}  // namespace forage::cli
