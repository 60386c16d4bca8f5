#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "engine/knn/specimen.hpp"
#include "storage/rocks/snapshot.hpp"

// How collections are stored. docs/format.md describes the same in prose.
namespace forage::collections {

using knn::Slot;
using knn::Specimen;

/// In `meta`, under collection_key().
struct State {
  std::uint32_t number = 0;  ///< Starts each of its keys in `specimens`. Never used twice.
  knn::Form form{};
  Slot slots = 0;
  std::uint32_t specimens = 0;
  std::uint64_t revision = 0;  ///< Counts the writes.
};

inline constexpr std::string_view last_collection_key = "last-collection";
inline constexpr std::string_view collection_prefix = "collection/";
inline std::string collection_key(std::string_view name) {
  return std::string(collection_prefix) += name;
}

/// A collection's keys in `specimens`, in their order.
enum class Section : std::uint8_t {
  ids,        ///< An id's fingerprint → its slot.
  specimens,  ///< A slot → the specimen.
  pages,      ///< A page's number → the revision that last changed it.
};

inline storage::Key key_of(const State& state, const storage::Fingerprint& id) {
  return storage::Key(state.number, Section::ids, id.words[0], id.words[1], id.words[2]);
}
inline storage::Key key_of(const State& state, Section section, std::uint32_t number) {
  return storage::Key(state.number, section, number);
}

[[nodiscard]] storage::Encoder encode(const State& state);
[[nodiscard]] storage::Encoder encode(const Specimen& specimen);
void decode(std::string_view bytes, Specimen& specimen);

[[nodiscard]] std::optional<State> read_state(const storage::Snapshot& snapshot,
                                              std::string_view name);
[[nodiscard]] std::map<std::string, State> read_states(const storage::Snapshot& snapshot);

[[nodiscard]] std::optional<Slot> read_slot(const storage::Snapshot& snapshot, const State& state,
                                            const storage::Fingerprint& id);
[[nodiscard]] std::optional<Specimen> read_specimen(const storage::Snapshot& snapshot,
                                                    const State& state, Slot slot);

/// Visits the specimens from slot `first` on, until `visit` returns false.
void scan_specimens(const storage::Snapshot& snapshot, const State& state, Slot first,
                    const std::function<bool(Slot, const Specimen&)>& visit);

/// Visits the slot of each id, in no useful order.
void scan_ids(const storage::Snapshot& snapshot, const State& state,
              const std::function<void(Slot)>& visit);

}  // namespace forage::collections
