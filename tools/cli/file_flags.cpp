#include "tools/cli/file_flags.hpp"

#include <cmath>

#include "tools/cli/flag_values.hpp"

namespace forage::cli {
namespace {

/// A comma ends a name only before the next `role=`, since a name may hold one.
void read_columns(std::string_view text, std::map<std::string, std::string>& columns) {
  std::string* name = nullptr;
  for (const auto piece : std::views::split(text, ',')) {
    const std::string part(std::from_range, piece);
    if (const std::size_t equals = part.find('='); equals != std::string::npos) {
      const std::size_t start = part.find_first_not_of(' ');
      name = &(columns[part.substr(start, equals - start)] = part.substr(equals + 1));
    } else if (name != nullptr) {
      *name += ',' + part;
    } else {
      throw Usage("--columns takes ROLE=COLUMN, as in user=CustomerID,item=2, not " + quote(text));
    }
  }
}

}  // namespace

std::vector<Flag> with_file_flags(std::vector<Flag> own) {
  using enum Flag::Takes;
  std::vector<Flag> flags{
      {"format", one, choices<Format>(), "What a line is (default: jsonl for JSON, else table)"},
      {"columns", each, "ROLE=COLUMN,...",
       "Columns by name or number from 1; weight=none ignores one"},
      {"where", each, "COLUMN=VALUE", "Only such rows; also COLUMN!=VALUE; may be repeated"},
      {"zero", one, choices<Zero>(), "What a weight of 0 means"},
      {"like-from", one, "NUMBER", "Lower ratings are dislikes"},
      {"user-prefix", one, "TEXT", "Goes before each user's id"},
      {"skip-bad-rows", nothing, "", "Count a bad row and go on, instead of stopping"},
      {"encoding", one, "NAME", "As iconv names it, such as windows-1252 (default: UTF-8)"},
      {"separator", one, "TEXT", "One character, ::, tab or space (default: as the file shows)"},
      {"header", nothing, "", "The first row names the columns"},
      {"no-header", nothing, "", "The first row is data"},
      {"decimal", one, choices<Decimal>(), "The decimal mark, if the file leaves it open"},
      {"dates", one, choices<Dates>(), "How times are written, if the file leaves it open"},
      {"id-from", one, choices<IdFrom>(), "The line of a TPS file that names a specimen"},
      {"na", one, choices<Na>(), "What NA means as a specimen's label"},
  };
  for (Flag& flag : flags) flag.group = "Reading the file";
  own.append_range(flags);
  return own;
}

FileOptions file_options(const Arguments& arguments) {
  FileOptions options{
      .format = choice<Format>(arguments, "format"),
      .encoding = arguments.one("encoding"),
      .separator = arguments.one("separator"),
      .where = {std::from_range, arguments.all("where")},
      .decimal = choice<Decimal>(arguments, "decimal"),
      .dates = choice<Dates>(arguments, "dates"),
      .zero = choice<Zero>(arguments, "zero"),
      .like_from = number<double>(arguments, "like-from"),
      .user_prefix = arguments.one("user-prefix").value_or(""),
      .skip_bad_rows = arguments.has("skip-bad-rows"),
      .id_from = choice<IdFrom>(arguments, "id-from"),
      .na = choice<Na>(arguments, "na"),
  };
  if (!std::isfinite(options.like_from.value_or(0))) throw Usage("--like-from must be finite");
  if (arguments.has("header") && arguments.has("no-header")) {
    throw Usage("give --header or --no-header, not both");
  }
  if (arguments.has("header") || arguments.has("no-header"))
    options.header = arguments.has("header");
  for (const std::string& text : arguments.all("columns")) read_columns(text, options.columns);
  return options;
}

}  // namespace forage::cli
