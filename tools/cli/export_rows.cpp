#include "tools/cli/export_rows.hpp"

#include "engine/json/codec.hpp"
#include "engine/overloaded.hpp"

namespace forage::cli {
namespace {

Row specimen_header(const Put& put) {
  Row header{"id", "label"};
  for (std::size_t i = 1; i <= put.vector.size(); ++i) header.emplace_back('v' + std::to_string(i));
  for (std::size_t i = 1; i <= put.landmarks.size(); ++i) {
    for (const char axis : std::string_view("xyz").substr(0, put.landmarks[i - 1].size())) {
      header.emplace_back(axis + std::to_string(i));
    }
  }
  return header;
}

std::vector<Row> specimen_rows(RowKind as, const Put& put) {
  std::vector<Row> rows;
  if (as == RowKind::distances) {
    for (const auto& [other, distance] : put.distances) rows.push_back({put.id, other, distance});
    return rows;
  }
  Row& row = rows.emplace_back(Row{put.id, put.label.value_or("")});
  row.append_range(put.vector);
  for (const auto& point : put.landmarks) row.append_range(point);
  return rows;
}

}  // namespace

void append_jsonl(std::string& out, const Change& change) {
  out += '{';
  json::append_row(out, change);
  // Otherwise an import would have to ask what a weight of 0 means.
  if (const auto* edge = std::get_if<Add>(&change); edge != nullptr && edge->weight <= 0) {
    out += R"(,"dislike":true)";
  }
  if (std::holds_alternative<Hide>(change)) out += R"(,"hidden":true)";
  out += "}\n";
}

Row csv_header(RowKind as, const Change* first) {
  switch (as) {
    case RowKind::edges:
      return {"user", "item", "weight", "time"};
    case RowKind::item_weights:
      return {"item", "weight", "hidden"};
    case RowKind::friends:
      return {"user", "friend", "weight"};
    case RowKind::item_tags:
      return {"item", "tag"};
    case RowKind::user_tags:
      return {"user", "tag"};
    case RowKind::distances:
      return {"id", "other", "distance"};
    default:
      return specimen_header(first != nullptr ? std::get<Put>(*first) : Put{});
  }
}

std::vector<Row> csv_rows(RowKind as, const Change& change) {
  using Rows = std::vector<Row>;
  return std::visit(
      Overloaded{
          [](const Add& add) { return Rows{{add.user, add.item, add.weight, calendar(add.time)}}; },
          [](const Weigh& weigh) { return Rows{{weigh.item, *weigh.weight, ""}}; },
          [](const Hide& hide) { return Rows{{hide.item, "", "true"}}; },
          [](const Befriend& tie) { return Rows{{tie.user, tie.friend_, tie.weight}}; },
          [](const Tag& tag) {
            Rows rows;
            for (const auto& text : tag.tags)
              rows.push_back({tag.user ? *tag.user : *tag.item, text});
            return rows;
          },
          [&](const Put& put) { return specimen_rows(as, put); },
          [](const auto&) { return Rows{}; }},
      change);
}

}  // namespace forage::cli
