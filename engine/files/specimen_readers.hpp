#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <memory>
#include <optional>
#include <string>

#include "engine/files/row_reader.hpp"
#include "engine/knn/specimen.hpp"

namespace forage::files {

/// Vectors, landmarks, distances or labels, from a table or from JSON Lines.
std::unique_ptr<RowReader> read_specimen_table(Lines lines, RowKind as, const FileOptions& options);

/// Landmarks as tpsDig and its relatives write them.
std::unique_ptr<RowReader> read_tps(Lines lines, const FileOptions& options);

/// Whether the first line with anything on it starts a TPS specimen.
[[nodiscard]] bool is_tps(Lines lines);

/// What any file's specimens must satisfy, checked where the line is still known.
class SpecimenChecks {
 public:
  /// Fails if the id came before, or the measurement is unusable or unlike the first one.
  void admit(const Put& put);

 private:
  boost::unordered_flat_set<std::string> ids_;
  std::optional<knn::Form> form_;
};

}  // namespace forage::files
