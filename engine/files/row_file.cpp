#include "engine/files/row_reader.hpp"
#include "engine/files/specimen_readers.hpp"
#include "forage/files.hpp"

namespace forage {
namespace {

using files::Lines;

/// Refuses what is plainly not text, and tells JSON Lines and TPS from a table.
Format find_format(Lines& lines, std::optional<Format> stated) {
  Lines scout = lines.again();
  const std::string_view first = scout.next().value_or("");
  if (first.contains('\0') || first.starts_with("\xFF\xFE") || first.starts_with("\xFE\xFF")) {
    fail(Code::invalid,
         "{} is not UTF-8 text. For UTF-16 give --encoding utf-16; save a workbook "
         "as CSV; end the name of a compressed file in .gz or .zst",
         lines.name());
  }
  const std::string extension = files::content_extension(lines.file());
  const bool is_json = extension == ".jsonl" || extension == ".ndjson" || extension == ".json" ||
                       first.starts_with("{\"");
  if (stated) return *stated;
  if (is_json) return Format::jsonl;
  return extension == ".tps" || files::is_tps(lines.again()) ? Format::tps : Format::table;
}

std::unique_ptr<RowReader> open_reader(Lines lines, RowKind as, const FileOptions& options) {
  if (options.format == Format::tps) {
    if (as != RowKind::landmarks)
      fail(Code::invalid, "{} is TPS; give --as landmarks", lines.name());
    return files::read_tps(std::move(lines), options);
  }
  if (options.id_from) fail(Code::invalid, "--id-from is for TPS files; give --columns id=NAME");
  const bool is_ragged = options.format == Format::lists || options.format == Format::baskets;
  if (as >= RowKind::vectors) {
    if (is_ragged)
      fail(Code::invalid, "lists and baskets cannot hold specimens; leave out --format");
    return files::read_specimen_table(std::move(lines), as, options);
  }
  if (is_ragged) return files::read_graph_lists(std::move(lines), as, options);
  return files::read_graph_table(std::move(lines), as, options);
}

}  // namespace

Result<RowFile> RowFile::open(const std::filesystem::path& file, RowKind as,
                              const FileOptions& options) {
  return attempt([&] {
    Lines lines(file, options.encoding);
    FileOptions settled = options;
    settled.format = find_format(lines, options.format);
    return RowFile(open_reader(std::move(lines), as, settled), as, settled);
  });
}

RowFile::RowFile(std::unique_ptr<RowReader> reader, RowKind as, const FileOptions& options)
    : reader_(std::move(reader)),
      as_(as),
      numbered_users_(as == RowKind::edges && options.format == Format::baskets &&
                      options.user_prefix.empty()),
      skip_bad_rows_(options.skip_bad_rows) {}

RowFile::RowFile(RowFile&&) noexcept = default;
RowFile& RowFile::operator=(RowFile&&) noexcept = default;
RowFile::~RowFile() = default;

Result<bool> RowFile::read(std::vector<Change>& rows) {
  // A specimen can be thousands of times the size of an edge.
  const std::size_t wanted = as_ >= RowKind::vectors ? 64 : 2048;
  return attempt([&] {
    rows.clear();
    for (bool more = true; more && rows.size() < wanted;) {
      try {
        more = reader_->next(rows);
      } catch (const files::BadRow&) {
        if (!skip_bad_rows_) throw;
        reader_->count_skipped();
      }
    }
    rows_ += rows.size();
    return !rows.empty();
  });
}

std::optional<double> RowFile::progress() const { return reader_->lines().progress(); }

Imported RowFile::summary() const {
  return {.rows = rows_, .skipped = reader_->skipped(), .columns = reader_->columns()};
}

Result<Imported> RowFile::import_into(Service& service, Import request) {
  request.as = as_;
  request.numbered_users |= numbered_users_;
  return service.import(request, *this).transform([&](Imported imported) {
    const Imported read = summary();
    imported.rows = read.rows;
    imported.skipped += read.skipped;
    imported.columns = read.columns;
    return imported;
  });
}

Result<Imported> import_file(Service& service, const std::filesystem::path& file,
                             const Import& request, const FileOptions& options) {
  return RowFile::open(file, request.as, options).and_then([&](RowFile rows) {
    return rows.import_into(service, request);
  });
}

}  // namespace forage
