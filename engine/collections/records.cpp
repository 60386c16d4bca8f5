#include "engine/collections/records.hpp"

#include <span>
#include <utility>

namespace forage::collections {
namespace {

using storage::Decoder;
using storage::Encoder;
using storage::Family;
using storage::Key;

State decode_state(std::string_view bytes) {
  Decoder in(bytes);
  return {.number = in.varint<std::uint32_t>(),
          .form = {.kind = in.varint<knn::Kind>(),
                   .count = in.varint<std::uint32_t>(),
                   .axes = in.varint<std::uint32_t>()},
          .slots = in.varint<Slot>(),
          .specimens = in.varint<std::uint32_t>(),
          .revision = in.varint()};
}

Slot decode_slot(std::string_view bytes) { return Decoder(bytes).varint<Slot>(); }

}  // namespace

Encoder encode(const State& state) {
  Encoder out;
  out.varint(state.number).varint(std::to_underlying(state.form.kind));
  out.varint(state.form.count).varint(state.form.axes);
  out.varint(state.slots).varint(state.specimens).varint(state.revision);
  return out;
}

Encoder encode(const Specimen& specimen) {
  const std::span values = specimen.values;
  Encoder out;
  out.text(specimen.id).text(specimen.label);
  out.text({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  return out;
}

void decode(std::string_view bytes, Specimen& specimen) {
  Decoder in(bytes);
  specimen.id = in.text();
  specimen.label = in.text();
  const std::string_view values = in.text();
  specimen.values.resize(values.size() / sizeof(double));
  values.copy(reinterpret_cast<char*>(specimen.values.data()),
              std::span(specimen.values).size_bytes());
}

std::optional<State> read_state(const storage::Snapshot& snapshot, std::string_view name) {
  return snapshot.get(Family::meta, collection_key(name)).transform(decode_state);
}

std::map<std::string, State> read_states(const storage::Snapshot& snapshot) {
  std::map<std::string, State> states;
  snapshot.scan(Family::meta, collection_prefix, [&](std::string_view key, std::string_view value) {
    states.emplace(key.substr(collection_prefix.size()), decode_state(value));
  });
  return states;
}

std::optional<Slot> read_slot(const storage::Snapshot& snapshot, const State& state,
                              const storage::Fingerprint& id) {
  return snapshot.get(Family::specimens, key_of(state, id)).transform(decode_slot);
}

std::optional<Specimen> read_specimen(const storage::Snapshot& snapshot, const State& state,
                                      Slot slot) {
  const auto bytes = snapshot.get(Family::specimens, key_of(state, Section::specimens, slot));
  if (!bytes) return std::nullopt;
  Specimen specimen;
  decode(*bytes, specimen);
  return specimen;
}

void scan_specimens(const storage::Snapshot& snapshot, const State& state, Slot first,
                    const std::function<bool(Slot, const Specimen&)>& visit) {
  Specimen specimen;
  snapshot.scan_from(Family::specimens, Key(state.number, Section::specimens),
                     key_of(state, Section::specimens, first),
                     [&](std::string_view key, std::string_view value) {
                       decode(value, specimen);
                       return visit(Key::number_in(key), specimen);
                     });
}

void scan_ids(const storage::Snapshot& snapshot, const State& state,
              const std::function<void(Slot)>& visit) {
  snapshot.scan(Family::specimens, Key(state.number, Section::ids),
                [&](std::string_view, std::string_view value) { visit(decode_slot(value)); });
}

}  // namespace forage::collections
