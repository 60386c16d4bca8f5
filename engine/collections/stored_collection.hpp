#pragma once

#include <memory>
#include <string_view>

#include "engine/collections/page_cache.hpp"
#include "engine/collections/records.hpp"
#include "engine/knn/collection.hpp"
#include "forage/transfer.hpp"

namespace forage::collections {

[[nodiscard]] RowKind row_kind_of(const knn::Form& form);

/// A collection as one snapshot has it.
class StoredCollection final : public knn::Collection {
 public:
  StoredCollection(std::shared_ptr<const storage::Snapshot> snapshot, const State& state,
                   const storage::Fingerprinter& fingerprinter, PageCache& cache)
      : snapshot_(std::move(snapshot)),
        state_(state),
        fingerprinter_(fingerprinter),
        cache_(&cache) {}

  [[nodiscard]] knn::Form form() const override { return state_.form; }
  [[nodiscard]] Slot slots() const override { return state_.slots; }
  [[nodiscard]] std::optional<Slot> find(std::string_view id) const override;
  [[nodiscard]] Specimen specimen(Slot slot) const override;
  [[nodiscard]] std::shared_ptr<const knn::Page> page(std::size_t number,
                                                      const knn::Geometry& geometry) const override;

  /// One page of the changes that would store its specimens, or with `labels` label them, anew.
  [[nodiscard]] Exported export_rows(RowKind as, std::uint64_t cursor) const;

  /// Reads all of it, and fails with `corrupt` unless its records agree.
  void check() const;

 private:
  [[nodiscard]] std::uint64_t revision_of(std::uint32_t page) const;
  [[nodiscard]] std::shared_ptr<const knn::Page> load(std::uint32_t number,
                                                      const knn::Geometry& geometry) const;

  std::shared_ptr<const storage::Snapshot> snapshot_;
  State state_;
  storage::Fingerprinter fingerprinter_;
  PageCache* cache_;
};

}  // namespace forage::collections
