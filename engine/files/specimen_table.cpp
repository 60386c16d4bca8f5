#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/files/number_cells.hpp"
#include "engine/files/specimen_columns.hpp"
#include "engine/files/specimen_readers.hpp"
#include "engine/text/numbers.hpp"

namespace forage::files {
namespace {

double number_of(json::Value value) {
  const auto number = value.is_number() ? parse_number<double>(value.text()) : std::nullopt;
  if (!number) fail(Code::invalid, "{} is not a number", value.path());
  return *number;
}

std::vector<double> numbers_of(json::Value list) {
  if (list.type() != json::Type::array) fail(Code::invalid, "{} is not a list", list.path());
  std::vector<double> numbers;
  for (const json::Value element : list) numbers.push_back(number_of(element));
  return numbers;
}

void read_nested(json::Value value, RowKind as, Put& put) {
  if (as == RowKind::vectors) {
    put.vector = numbers_of(value);
    return;
  }
  for (const json::Value part : value) {
    if (as == RowKind::landmarks) {
      put.landmarks.push_back(numbers_of(part));
    } else if (!put.distances.emplace(part.key(), number_of(part)).second || part.key().empty()) {
      fail(Code::invalid, "distances must be an object with each id once");
    }
  }
}

class SpecimenReader final : public RowReader {
 public:
  SpecimenReader(Lines lines, RowKind as, const FileOptions& options)
      : as_(as),
        table_(open_specimen_table(std::move(lines), as, options)),
        columns_(*table_, as),
        numbers_(*table_, columns_.values) {
    if (as == RowKind::distances) order_references();
  }

  bool next(std::vector<Change>& changes) override {
    if (!table_->next()) return false;
    ++rows_;
    Put put{.id = columns_.id ? std::string(table_->id(*columns_.id)) : std::to_string(rows_),
            .label = label()};
    if (as_ == RowKind::labels) {
      if (!is_new_label(put)) return true;
    } else {
      measure(put);
      table_->blame(columns_.nested.value_or(columns_.id.value_or(0)), [&] { checks_.admit(put); });
    }
    changes.emplace_back(std::move(put));
    return true;
  }

  [[nodiscard]] const Lines& lines() const override { return table_->lines(); }

  [[nodiscard]] std::map<std::string, std::string> columns() const override {
    const auto name = [&](std::size_t column) {
      const std::string& given = table_->names()[column];
      return given.empty() ? "column " + std::to_string(column + 1) : given;
    };
    std::map<std::string, std::string> roles{
        {"id", columns_.id ? name(*columns_.id) : "row number"}};
    if (columns_.label) roles["label"] = name(*columns_.label);
    if (!columns_.values.empty()) {
      const auto [first, last] = std::ranges::minmax(columns_.values);
      roles["values"] = first == last ? name(first) : name(first) + " to " + name(last);
    }
    return table_->is_json() ? table_->summary() : roles;
  }

 private:
  /// Sorts the columns as Put::distances will be, which makes filling it cheap.
  void order_references() {
    const auto name = [&](std::size_t column) -> auto& { return table_->names()[column]; };
    std::ranges::sort(columns_.values, {}, name);
    if (!columns_.values.empty() && name(columns_.values.front()).empty()) {
      fail(Code::invalid, "{}: column {} has no id above it", lines().name(),
           columns_.values.front() + 1);
    }
    const auto repeated = std::ranges::adjacent_find(columns_.values, {}, name);
    if (repeated != columns_.values.end()) {
      fail(Code::invalid, "{}: the first row must hold ids, but {} is repeated there",
           lines().name(), quote(name(*repeated)));
    }
  }

  [[nodiscard]] std::optional<std::string> label() const {
    if (!columns_.label || table_->cell(*columns_.label).empty()) return std::nullopt;
    const std::string_view text = table_->id(*columns_.label);
    if (text != "NA" || table_->is_json() || table_->options().na == Na::label)
      return std::string(text);
    if (table_->options().na == Na::missing) return std::nullopt;
    fail(Code::invalid,
         "{}: NA is no label in some files and a real one in others; give --na missing or --na "
         "label",
         table_->place(*columns_.label));
  }

  bool is_new_label(const Put& put) {
    if (put.label) {
      const auto [entry, added] = labels_.try_emplace(put.id, *put.label);
      if (added) return true;
      if (entry->second != put.label) {
        table_->reject(*columns_.label,
                       quote(put.id) + " was labelled " + quote(entry->second) + " before");
      }
    }
    count_skipped();
    return false;
  }

  void measure(Put& put) {
    if (const auto nested = columns_.nested) {
      table_->blame(*nested, [&] {
        if (const auto value = table_->value(*nested)) read_nested(*value, as_, put);
        if (!knn::Measurement(put).form()) fail(Code::invalid, "the measurement is missing");
      });
      return;
    }
    for (const std::size_t column : columns_.values) {
      const double number = numbers_.read(column);
      if (as_ == RowKind::vectors) {
        put.vector.push_back(number);
      } else if (as_ == RowKind::distances) {
        if (number < 0) table_->reject(column, "a distance cannot be negative");
        put.distances.emplace_hint(put.distances.end(), table_->names()[column], number);
      } else if (put.landmarks.empty() || put.landmarks.back().size() == columns_.axes) {
        put.landmarks.push_back({number});
      } else {
        put.landmarks.back().push_back(number);
      }
    }
  }

  RowKind as_;
  std::unique_ptr<Table> table_;
  SpecimenColumns columns_;
  NumberCells numbers_;
  std::uint64_t rows_ = 0;
  SpecimenChecks checks_;
  boost::unordered_flat_map<std::string, std::string> labels_;
};

}  // namespace

std::unique_ptr<RowReader> read_specimen_table(Lines lines, RowKind as,
                                               const FileOptions& options) {
  return std::make_unique<SpecimenReader>(std::move(lines), as, options);
}

}  // namespace forage::files
