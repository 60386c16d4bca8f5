#include "engine/fields.hpp"
#include "engine/json/document.hpp"
#include "tools/cli/invocation.hpp"

// The whole table may not fit in memory, so each form of it is printed a page at a time.
namespace forage::cli {
namespace {

void append_list(std::string& out, const auto& values, auto append) {
  out += '[';
  for (const auto& value : values) {
    if (&value != values.data()) out += ',';
    append(out, value);
  }
  out += ']';
}

void print_json(const DistanceTable& page, bool is_first) {
  std::string out;
  if (is_first) {
    append_list(out += "{\"ids\":", page.ids, json::append_string);
    out += ",\"rows\":[";
  }
  for (const DistanceRow& row : page.rows) {
    json::append_string(out += out.ends_with('[') ? "{\"id\":" : ",{\"id\":", row.id);
    append_list(out += ",\"distances\":", row.distances, json::append_number);
    out += '}';
  }
  if (!page.next) {
    out += ']';
    if (page.metric) json::append_string(out += ",\"metric\":", enum_name(*page.metric));
    out += "}\n";
  }
  emit(out);
}

void print_sheet(Invocation& call, const DistanceTable& page, bool is_first) {
  Sheet sheet{.header = {""}};
  sheet.header.append_range(page.ids);
  if (call.wants_csv() && is_first) emit(csv(sheet.header));
  for (const auto& [id, distances] : page.rows) {
    Row row{id};
    row.append_range(distances);
    call.wants_csv() ? emit(csv(row)) : sheet.rows.push_back(std::move(row));
  }
  if (!call.wants_csv()) call.print(sheet);
}

void present_one(Invocation& call, const DistanceTable& table) {
  Sheet sheet{.header = {"id", "distance"}};
  for (std::size_t i = 0; i < table.ids.size(); ++i) {
    sheet.rows.push_back({table.ids[i], table.rows.at(0).distances.at(i)});
  }
  call.print(sheet);
}

void distances(Invocation& call) {
  auto request = std::get<Distances>(call.request());
  if (request.id) {
    call.answer<Distances>(present_one);
    return;
  }
  std::vector<std::string> ids;
  for (bool is_first = true, more = true; more; is_first = false) {
    const DistanceTable page = call.ask(request);
    if (is_first) ids = page.ids;
    if (page.ids != ids)
      fail(Code::busy, "specimens came or went while the table was read; try again");
    call.wants_json() ? print_json(page, is_first) : print_sheet(call, page, is_first);
    more = page.next.has_value();
    request.cursor = page.next.value_or(0);
  }
}

}  // namespace

std::vector<Command> distance_commands() {
  return {{.name = "distances",
           .summary = "Print the distances between all specimens, or from one",
           .examples = {"forage distances teeth.db --csv > distances.csv",
                        "forage distances teeth.db --id C0044 --metric riemannian"},
           .run = distances}};
}

}  // namespace forage::cli
