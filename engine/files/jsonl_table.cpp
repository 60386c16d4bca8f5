#include <algorithm>

#include "engine/files/table.hpp"

namespace forage::files {
namespace {

std::optional<json::Value> next_object(Lines& lines, json::Document& document) {
  auto line = lines.next();
  while (line && trimmed(*line).empty()) line = lines.next();
  if (!line) return std::nullopt;
  try {
    if (!trimmed(*line).starts_with('{')) {
      fail(Code::invalid, "expected one JSON object a line; `jq -c '.[]'` makes that of a list");
    }
    return document.parse(*line);
  } catch (const Failure& failure) {
    throw BadRow({.code = failure.error().code, .message = lines.place() + ": " + failure.what()});
  }
}

/// The keys of the first lines, in the order they appear.
std::vector<std::string> first_keys(Lines lines, const FileOptions& options) {
  constexpr std::size_t most_keys = 10'000;
  std::vector<std::string> keys;
  json::Document document;
  for (std::size_t members = 0; lines.number() < 1000 && members < most_keys;) {
    try {
      const auto object = next_object(lines, document);
      if (!object) break;
      for (const json::Value member : *object) {
        if (++members > most_keys) break;
        if (!std::ranges::contains(keys, member.key())) keys.emplace_back(member.key());
      }
    } catch (const BadRow&) {
      if (!options.skip_bad_rows && keys.empty()) throw;
    }
  }
  return keys;
}

class JsonlTable final : public Table {
 public:
  JsonlTable(Lines lines, Layout layout, std::span<const Role> roles)
      : Table(std::move(layout)), lines_(std::move(lines)), roles_(roles) {}

  /// A role that the first lines lack gets a nameless column, which a later line may fill.
  static Layout lay_out(Lines& lines, const FileOptions& options, std::span<const Role> roles) {
    std::vector<std::string> keys = first_keys(lines.again(), options);
    Layout layout{.options = options};
    if (!keys.empty()) layout = Table::lay_out(lines, options, roles, std::move(keys));
    for (const Role& role : roles) {
      if (layout.casting.contains(role.name)) continue;
      if (options.columns.contains(std::string(role.name)) && role.need != Role::Need::required) {
        continue;
      }
      layout.casting.emplace(role.name, layout.names.size());
      layout.names.emplace_back();
    }
    return layout;
  }

  [[nodiscard]] std::optional<json::Value> value(std::size_t column) const override {
    return values_[column];
  }
  [[nodiscard]] std::string_view separator() const override { return {}; }
  [[nodiscard]] const Lines& lines() const override { return lines_; }
  [[nodiscard]] std::string place() const override { return lines_.place(); }

 private:
  std::span<const std::string_view> read_row() override {
    const auto object = next_object(lines_, document_);
    if (!object) return {};
    cells_.assign(names().size(), {});
    values_.assign(names().size(), std::nullopt);
    for (const json::Value member : *object) {
      const auto column = column_of(member.key());
      if (!column) continue;
      if (values_[*column]) reject(*column, "it is given twice");
      values_[*column] = member;
      cells_[*column] = member.text();
    }
    return cells_;
  }

  [[nodiscard]] std::optional<std::size_t> column_of(std::string_view key) const {
    if (key.empty()) return std::nullopt;
    const auto known = std::ranges::find(names(), key);
    if (known != names().end()) return known - names().begin();
    for (const Role& role : roles_) {
      const auto spare = column(role.name);
      if (spare && names()[*spare].empty() && role.fit(key) > 0) return spare;
    }
    return std::nullopt;
  }

  std::unique_ptr<Table> again() override {
    return std::make_unique<JsonlTable>(lines_.again(), layout(), roles_);
  }

  Lines lines_;
  std::span<const Role> roles_;
  json::Document document_;
  std::vector<std::string_view> cells_;
  std::vector<std::optional<json::Value>> values_;
};

}  // namespace

std::unique_ptr<Table> open_jsonl_table(Lines lines, const FileOptions& options,
                                        std::span<const Role> roles) {
  auto layout = JsonlTable::lay_out(lines, options, roles);
  return std::make_unique<JsonlTable>(std::move(lines), std::move(layout), roles);
}

}  // namespace forage::files
