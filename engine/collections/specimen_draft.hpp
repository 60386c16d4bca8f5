#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/collections/records.hpp"
#include "forage/changes.hpp"
#include "storage/write/spool.hpp"

namespace forage::collections {

/// Changes to one collection, in order: one specimen, or a whole import. Drafting reads nothing
/// stored and so takes no lock, and the measurements are spooled rather than held.
class SpecimenDraft {
 public:
  explicit SpecimenDraft(const std::filesystem::path& scratch_directory)
      : spool_(scratch_directory) {}

  /// Fails if the measurement is unusable, or unlike the earlier ones.
  void put(const Put& put);

  /// Passes over a change that is a graph's.
  void add(const Change& change);

  [[nodiscard]] bool empty() const { return spool_.size() == 0; }

  /// Of the measurements, if there are any; and the first specimen to have one.
  [[nodiscard]] const std::optional<knn::Form>& form() const { return form_; }
  [[nodiscard]] const std::string& first_measured() const { return first_measured_; }

  /// The ids that distances are given to.
  [[nodiscard]] std::span<const std::string> columns() const { return columns_; }

  /// Where a change lies in the spool.
  struct Entry {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
    bool forgets = false;
  };

  /// A change is a specimen in which what is empty stays as it is. Distances are pairs of values:
  /// a place in columns(), then the distance.
  void replay(const std::function<void(Entry, const Specimen&)>& visit) const;
  [[nodiscard]] Specimen read(Entry entry) const;

 private:
  void append(const Specimen& specimen, bool forgets);

  storage::Spool spool_;
  std::optional<knn::Form> form_;
  std::string first_measured_;
  std::vector<std::string> columns_;
  boost::unordered_flat_map<std::string, std::uint32_t> column_numbers_;
};

}  // namespace forage::collections
