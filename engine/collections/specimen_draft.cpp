#include "engine/collections/specimen_draft.hpp"

namespace forage::collections {

void SpecimenDraft::put(const Put& put) {
  const knn::Measurement measurement(put);
  const auto form = attempt([&] { return measurement.form(); });
  if (!form) fail(form.error().code, "specimen {}: {}", quote(put.id), form.error().message);
  if (*form && !form_) {
    form_ = *form;
    first_measured_ = put.id;
  } else if (*form && *form != form_) {
    fail(Code::invalid, "specimen {} has {}, but {} has {}", quote(put.id), describe(**form),
         quote(first_measured_), describe(*form_));
  }

  Specimen specimen{.id = put.id, .label = put.label.value_or(""), .values = measurement.values()};
  for (const auto& [id, distance] : put.distances) {
    const auto [column, added] = column_numbers_.try_emplace(id, columns_.size());
    if (added) columns_.push_back(id);
    specimen.values.push_back(column->second);
    specimen.values.push_back(distance);
  }
  append(specimen, false);
}

void SpecimenDraft::add(const Change& change) {
  if (const auto* specimen = std::get_if<Put>(&change)) put(*specimen);
  if (const auto* forget = std::get_if<Forget>(&change); forget != nullptr && forget->id) {
    append({.id = *forget->id}, true);
  }
}

void SpecimenDraft::append(const Specimen& specimen, bool forgets) {
  const storage::Encoder record = encode(specimen);
  spool_.push(Entry{.offset = spool_.size() + sizeof(Entry),
                    .size = static_cast<std::uint32_t>(record.bytes().size()),
                    .forgets = forgets});
  spool_.append(record.bytes());
}

void SpecimenDraft::replay(const std::function<void(Entry, const Specimen&)>& visit) const {
  Specimen specimen;
  for (storage::Spool::Reader reader(spool_); !reader.done();) {
    const auto entry = reader.pop<Entry>();
    decode(reader.take(entry.size), specimen);
    visit(entry, specimen);
  }
}

Specimen SpecimenDraft::read(Entry entry) const {
  storage::Spool::Reader reader(spool_, entry.offset, entry.offset + entry.size, entry.size);
  Specimen specimen;
  decode(reader.take(entry.size), specimen);
  return specimen;
}

}  // namespace forage::collections
