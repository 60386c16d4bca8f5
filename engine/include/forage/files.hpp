#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "forage/service.hpp"

namespace forage {

enum class Format : std::uint8_t {
  table,    ///< Delimited columns.
  jsonl,    ///< An object a line, with the column names as keys.
  lists,    ///< A user, then that user's items.
  baskets,  ///< Items only; the user is the line's number from 0.
  tps,      ///< Landmarks, as tpsDig writes them.
};
BOOST_DESCRIBE_ENUM(Format, table, jsonl, lists, baskets, tps)

/// The line of a TPS file that names a specimen. An image's name loses its folder and extension.
enum class IdFrom : std::uint8_t { id, image };
BOOST_DESCRIBE_ENUM(IdFrom, id, image)

enum class Na : std::uint8_t { missing, label };
BOOST_DESCRIBE_ENUM(Na, missing, label)

enum class Zero : std::uint8_t { like, dislike };
BOOST_DESCRIBE_ENUM(Zero, like, dislike)

enum class Decimal : std::uint8_t { point, comma };
BOOST_DESCRIBE_ENUM(Decimal, point, comma)

/// `spreadsheet` counts days from 30 December 1899; `epoch` is Unix time.
enum class Dates : std::uint8_t { day_first, month_first, spreadsheet, epoch };
BOOST_DESCRIBE_ENUM(Dates, day_first, month_first, spreadsheet, epoch)

/// How to read a file. What is absent is worked out from the file, and where that leaves doubt the
/// reading stops with a message that names the option to set.
struct FileOptions {
  std::optional<Format> format{};
  std::optional<std::string> encoding{};   ///< As iconv names it; UTF-8 if absent.
  std::optional<std::string> separator{};  ///< One character, "::", "tab" or "space".
  std::optional<bool> header{};
  /// Role → a column's name, its number from 1, or "none".
  std::map<std::string, std::string> columns{};
  /// `COLUMN=VALUE` or `COLUMN!=VALUE`. All must hold, but `=` on one column offers alternatives.
  std::vector<std::string> where{};
  std::optional<Decimal> decimal{};
  std::optional<Dates> dates{};
  std::optional<Zero> zero{};         ///< What a weight of 0 means; a like gets weight 1.
  std::optional<double> like_from{};  ///< Lower weights are dislikes.
  std::string user_prefix{};
  bool skip_bad_rows = false;
  std::optional<IdFrom> id_from{};
  std::optional<Na> na{};  ///< What NA means as a specimen's label.
};

class RowReader;

/// The rows of a file, read as they are asked for, in bounded memory. An error names the file, the
/// line and the column. For one thread at a time.
class RowFile final : public RowSource {
 public:
  /// "-" is standard input. A name that ends in .gz or .zst is decompressed.
  static Result<RowFile> open(const std::filesystem::path& file, RowKind as = RowKind::edges,
                              const FileOptions& options = {});

  RowFile(RowFile&& other) noexcept;
  RowFile& operator=(RowFile&& other) noexcept;
  ~RowFile() override;

  Result<bool> read(std::vector<Change>& rows) override;
  [[nodiscard]] std::optional<double> progress() const override;

  /// Imports the rows, as the kind they were opened as.
  Result<Imported> import_into(Service& service, Import request = {});

  /// What has been read so far.
  [[nodiscard]] Imported summary() const;

 private:
  RowFile(std::unique_ptr<RowReader> reader, RowKind as, const FileOptions& options);

  std::unique_ptr<RowReader> reader_;
  RowKind as_;
  bool numbered_users_;
  bool skip_bad_rows_;
  std::uint64_t rows_ = 0;
};

/// Stores all of a file's rows, or none.
Result<Imported> import_file(Service& service, const std::filesystem::path& file,
                             const Import& request = {}, const FileOptions& options = {});

}  // namespace forage
