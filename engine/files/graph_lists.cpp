#include <algorithm>

#include "engine/files/graph_roles.hpp"
#include "engine/files/records.hpp"
#include "engine/files/row_reader.hpp"
#include "engine/files/separator.hpp"

namespace forage::files {
namespace {

/// Reads `lists` and `baskets`: each line is an owner's items, friends or tags.
class ListReader final : public RowReader {
 public:
  ListReader(Records records, RowKind as, FileOptions options)
      : records_(std::move(records)), as_(as), options_(std::move(options)) {}

  bool next(std::vector<Change>& changes) override {
    if (!records_.next()) return false;
    if (std::exchange(at_top_, false) && options_.header.value_or(looks_like_header())) {
      first_line_ = records_.line() + 1;
      return true;
    }
    const auto fields = records_.fields();
    const bool numbered = options_.format == Format::baskets;
    if (!numbered && fields.front().empty()) {
      count_skipped();
      return true;
    }
    check(fields);
    std::string owner = as_ == RowKind::item_tags ? "" : options_.user_prefix;
    owner += numbered ? std::to_string(records_.line() - first_line_) : std::string(fields.front());
    append(owner, fields.subspan(numbered ? 0 : 1), changes);
    return true;
  }

  [[nodiscard]] const Lines& lines() const override { return records_.lines(); }

 private:
  [[nodiscard]] bool looks_like_header() const {
    const auto fields = records_.fields();
    return fields.size() > 1 && roles::user.fit(fields[0]) == 2 && roles::item.fit(fields[1]) > 0;
  }

  void check(std::span<const std::string_view> fields) const {
    for (const std::string_view& field : fields) {
      try {
        if (!field.empty()) validate_text("the text", field);
      } catch (const Failure& failure) {
        const std::string column = std::to_string(&field - fields.data() + 1);
        throw BadRow({.code = failure.error().code,
                      .message = records_.place() + ", column " + column + ": " + failure.what()});
      }
    }
  }

  void append(const std::string& owner, std::span<const std::string_view> entries,
              std::vector<Change>& changes) const {
    Tag tag;
    for (const std::string_view entry : entries) {
      if (entry.empty()) continue;  // A spreadsheet pads short lines.
      if (as_ == RowKind::edges) {
        changes.emplace_back(Add{.user = owner, .item = std::string(entry)});
      } else if (as_ == RowKind::friends) {
        changes.emplace_back(
            Befriend{.user = owner, .friend_ = options_.user_prefix + std::string(entry)});
      } else {
        tag.tags.emplace_back(entry);
      }
    }
    if (as_ == RowKind::edges || as_ == RowKind::friends) return;
    (as_ == RowKind::user_tags ? tag.user : tag.item) = owner;
    changes.emplace_back(std::move(tag));
  }

  Records records_;
  RowKind as_;
  FileOptions options_;
  bool at_top_ = true;
  std::uint64_t first_line_ = 1;
};

}  // namespace

std::unique_ptr<RowReader> read_graph_lists(Lines lines, RowKind as, const FileOptions& options) {
  if (as == RowKind::item_weights) fail(Code::invalid, "item weights come as a table or as jsonl");
  if (!options.columns.empty() || !options.where.empty() || options.like_from) {
    fail(Code::invalid, "lists and baskets have no columns for --columns, --where or --like-from");
  }
  std::string separator = find_separator(lines, Shape::ragged, options.separator);
  Records records(std::move(lines), std::move(separator));
  if (!records.again().next()) fail(Code::invalid, "{} is empty", records.lines().name());
  return std::make_unique<ListReader>(std::move(records), as, options);
}

}  // namespace forage::files
