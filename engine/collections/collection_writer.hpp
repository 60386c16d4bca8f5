#pragma once

#include <string_view>

#include "engine/collections/specimen_draft.hpp"
#include "storage/transaction.hpp"

namespace forage::collections {

/// Adds a draft's changes to a transaction, making the collection if it is missing. At most once in
/// a transaction, which must be abandoned if this fails. Holds about 80 bytes a changed specimen.
void write_collection(const storage::Store& store, storage::Transaction& transaction,
                      std::string_view name, const SpecimenDraft& draft);

}  // namespace forage::collections
