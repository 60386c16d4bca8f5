#include "tools/cli/outline.hpp"

#include <algorithm>

#include "engine/json/document.hpp"
#include "engine/text/numbers.hpp"

namespace forage::cli {
namespace {

using json::Type;
using json::Value;

/// Fields by their dotted paths.
using Record = std::vector<std::pair<std::string, Cell>>;

bool is_list_of_objects(Value value) {
  return value.type() == Type::array && value.begin() != value.end() &&
         (*value.begin()).type() == Type::object;
}

Cell cell_of(Value value) {
  if (value.is_number()) {
    if (const auto count = parse_number<std::uint64_t>(value.text())) return *count;
    return *parse_number<double>(value.text());
  }
  std::string text(value.text());
  for (const Value element : value) (text += text.empty() ? "" : ", ") += element.text();
  return text;
}

Sheet sheet_of(const std::vector<Record>& records) {
  Sheet sheet;
  for (const Record& record : records) {
    Row& row = sheet.rows.emplace_back();
    for (const auto& [name, cell] : record) {
      const std::size_t column = std::ranges::find(sheet.header, Cell{name}) - sheet.header.begin();
      if (column == sheet.header.size()) sheet.header.emplace_back(name);
      row.resize(sheet.header.size());
      row[column] = cell;
    }
  }
  for (Row& row : sheet.rows) row.resize(sheet.header.size());
  return sheet;
}

void flatten(Value object, const std::string& prefix, Record& record, std::vector<Sheet>& sheets) {
  for (const Value member : object) {
    const std::string name = prefix + std::string(member.key());
    if (member.type() == Type::object) {
      flatten(member, name + '.', record, sheets);
    } else if (is_list_of_objects(member)) {
      std::vector<Record> records;
      for (const Value element : member) flatten(element, "", records.emplace_back(), sheets);
      sheets.push_back(sheet_of(records));
    } else {
      record.emplace_back(name, cell_of(member));
    }
  }
}

}  // namespace

std::vector<Sheet> outline(std::string_view answer, bool across) {
  json::Document document;
  Record record;
  std::vector<Sheet> sheets;
  flatten(document.parse(answer), "", record, sheets);
  if (record.empty()) return sheets;

  Sheet down;
  for (const auto& [name, cell] : record) {
    if (cell != Cell{}) down.rows.push_back({name, cell});
  }
  sheets.insert(sheets.begin(), across ? sheet_of({record}) : down);
  return sheets;
}

}  // namespace forage::cli
