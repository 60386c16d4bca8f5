#include "engine/files/separator.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <vector>

namespace forage::files {
namespace {

using Sample = std::vector<std::string>;

/// The earlier wins a tie: a comma may be a decimal mark, and a bar may part tags within a cell.
constexpr std::array<std::string_view, 5> usual_separators{"\t", "::", ";", ",", "|"};

Sample first_lines(Lines lines) {
  Sample sample;
  for (std::size_t bytes = 0; sample.size() < 200 && bytes < 1 << 20;) {
    const auto line = lines.next();
    if (!line) break;
    bytes += line->size();
    if (!trimmed(*line).empty() && !is_comment(*line)) sample.emplace_back(*line);
  }
  return sample;
}

/// Occurrences outside quotes.
std::size_t count(std::string_view line, std::string_view separator) {
  if (separator == " ") line = trimmed(line);
  std::size_t found = 0;
  bool quoted = false;
  const bool paired = std::ranges::count(line, '"') % 2 == 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (paired && line[i] == '"') quoted = !quoted;
    const bool here = separator == " " ? is_blank(line[i]) && !is_blank(line[i - 1])
                                       : line.substr(i).starts_with(separator);
    if (here && !quoted) ++found;
  }
  return found;
}

/// The lines that `separator` splits; for a table, those it splits into its most common width.
std::size_t support(const Sample& sample, std::string_view separator, Shape shape) {
  std::map<std::size_t, std::size_t> lines_by_count;
  std::size_t most = 0;
  for (const std::string& line : sample) {
    if (const std::size_t found = count(line, separator); found > 0) {
      most = std::max(most, ++lines_by_count[shape == Shape::table ? found : 1]);
    }
  }
  return most;
}

std::string named_separator(const std::string& name) {
  if (name == "tab" || name == "\\t") return "\t";
  if (name == "space") return " ";
  if (name == "::" || (name.size() == 1 && name != "\"")) return name;
  fail(Code::invalid, "the separator must be one character, ::, tab or space, not {}", quote(name));
}

}  // namespace

bool is_comment(std::string_view text) {
  return text == "#" || text == "%" || text.starts_with("# ") || text.starts_with("% ") ||
         text.starts_with("sep=");
}

std::string find_separator(Lines& lines, Shape shape, const std::optional<std::string>& stated) {
  const Sample sample = first_lines(lines.again());
  if (stated) return named_separator(*stated);
  if (sample.empty()) return ",";

  const auto supported = [&](std::string_view by) { return support(sample, by, shape); };
  const std::string_view best = *std::ranges::max_element(usual_separators, {}, supported);
  const std::size_t marked = supported(best);
  const std::size_t spaced = supported(" ");
  if (spaced <= marked) return std::string(marked > 0 ? best : ",");

  // Spaces also occur within names, so they need more than a lead.
  if (marked == 0) return " ";
  if (shape == Shape::table) {
    return std::string(spaced == sample.size() || marked * 4 < spaced ? " " : best);
  }
  if (marked * 4 < spaced) {
    fail(Code::invalid,
         "{}: are fields parted by spaces or by {}? Give --separator space or "
         "--separator {}",
         lines.name(), quote(best), quote(best));
  }
  return std::string(best);
}

}  // namespace forage::files
