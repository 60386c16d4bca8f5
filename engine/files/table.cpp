#include "engine/files/table.hpp"

#include <algorithm>

#include "engine/validation.hpp"

namespace forage::files {

std::unique_ptr<Table> Table::open(Lines lines, const FileOptions& options,
                                   std::span<const Role> roles) {
  const auto open = options.format == Format::jsonl ? open_jsonl_table : open_delimited_table;
  return open(std::move(lines), options, roles);
}

Table::Layout Table::lay_out(const Lines& lines, const FileOptions& options,
                             std::span<const Role> roles, std::vector<std::string> names) try {
  Layout layout{.options = options, .names = std::move(names)};
  layout.casting = cast_roles(roles, layout.names, options);
  for (const std::string_view text : options.where) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || equals == 0) {
      fail(Code::invalid, "--where takes COLUMN=VALUE or COLUMN!=VALUE, not {}", quote(text));
    }
    const bool negated = text[equals - 1] == '!';
    const std::string_view column = trimmed(text.substr(0, negated ? equals - 1 : equals));
    Condition& condition = layout.conditions[require_column(layout.names, column)];
    (negated ? condition.none_of : condition.one_of).emplace_back(trimmed(text.substr(equals + 1)));
  }
  return layout;
} catch (const Failure& failure) {
  fail(Code::invalid, "{}: {}", lines.name(), failure.what());
}

bool Table::next() {
  const auto holds = [&](const auto& entry) {
    const auto& [column, condition] = entry;
    return (condition.one_of.empty() || std::ranges::contains(condition.one_of, cell(column))) &&
           !std::ranges::contains(condition.none_of, cell(column));
  };
  do {
    cells_ = read_row();
  } while (!cells_.empty() && !std::ranges::all_of(layout_.conditions, holds));
  return !cells_.empty();
}

void Table::look_ahead(const std::function<bool(const Table&)>& visit) {
  const auto scout = again();
  // The real reading reports each fault when it gets there.
  for (bool more = true; more;) {
    try {
      more = scout->next() && visit(*scout);
    } catch (const BadRow&) {
      more = true;
    } catch (const Failure&) {
      more = false;
    }
  }
}

std::optional<std::size_t> Table::column(std::string_view role) const {
  const auto found = layout_.casting.find(role);
  if (found == layout_.casting.end()) return std::nullopt;
  return found->second;
}

std::map<std::string, std::string> Table::summary() const {
  std::map<std::string, std::string> columns;
  for (const auto& [role, column] : layout_.casting) {
    if (!names()[column].empty()) {
      columns[role] = names()[column];
    } else if (!is_json()) {
      columns[role] = "column " + std::to_string(column + 1);
    }
  }
  return columns;
}

std::string_view Table::id(std::size_t column) const {
  blame(column, [&] { validate_text("the text", cell(column)); });
  return cell(column);
}

std::string Table::place(std::size_t column) const {
  const std::string& name = names()[column];
  if (is_json()) {
    const auto member = value(column);
    return place() + ", key " + quote(member ? member->key() : name);
  }
  return place() + ", column " + std::to_string(column + 1) +
         (name.empty() ? "" : " " + quote(name));
}

void Table::reject(std::size_t column, std::string_view problem, Code code) const {
  throw BadRow({.code = code, .message = place(column) + ": " + std::string(problem)});
}

void validate_text(std::string_view field, std::string_view text) try {
  validate_id(field, text);
} catch (const Failure& failure) {
  if (is_utf8(text)) throw;
  fail(Code::invalid, "{}; name the file's encoding, as in --encoding windows-1252",
       failure.what());
}

}  // namespace forage::files
