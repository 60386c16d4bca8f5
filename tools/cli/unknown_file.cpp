#include "tools/cli/unknown_file.hpp"

#include "forage/limits.hpp"
#include "tools/cli/file_flags.hpp"

namespace forage::cli {

void read_unknowns(Invocation& call, const std::string& collection, std::uint64_t k,
                   const std::function<void(std::vector<Unknown>)>& ask) {
  const auto kind = call.ask(Stats{.collection = collection}).holds;
  if (!kind)
    fail(Code::not_found, "there is no collection {}; import specimens first", quote(collection));
  const std::string path = *call.arguments().one("unknown");
  FileOptions options = file_options(call.arguments());
  options.na = Na::missing;  // The labels of unknowns go unused.
  RowFile file = value_or_fail(RowFile::open(path, *kind, options));

  constexpr std::size_t most_values = 1U << 19U;
  const bool plotting = call.arguments().has("plot") || call.arguments().has("layout");
  const std::size_t most =
      plotting ? limits::unknowns : std::min(limits::results / std::max(k, 1UL), 4096UZ);
  std::vector<Unknown> piece;
  std::size_t values = 0;
  for (std::vector<Change> rows; value_or_fail(file.read(rows));) {
    for (Change& row : rows) {
      if (!piece.empty() && (piece.size() >= most || (values >= most_values && !plotting))) {
        ask(std::exchange(piece, {}));
        values = 0;
        call.progress().show("searching", file.progress());
      }
      Put& put = std::get<Put>(row);
      values += put.vector.size() + 4 * (put.landmarks.size() + put.distances.size());
      piece.emplace_back(std::move(put.id), std::move(put.vector), std::move(put.landmarks),
                         std::move(put.distances));
    }
  }
  if (piece.empty()) fail(Code::invalid, "{} holds no specimens", path);
  ask(std::move(piece));
  if (const auto skipped = file.summary().skipped; skipped > 0) {
    note("Bad rows skipped: " + std::to_string(skipped));
  }
}

}  // namespace forage::cli
