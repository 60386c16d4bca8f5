#include "engine/json/codec.hpp"
#include "tools/cli/export_rows.hpp"
#include "tools/cli/file_flags.hpp"
#include "tools/cli/flag_values.hpp"
#include "tools/cli/invocation.hpp"

namespace forage::cli {
namespace {

Import import_request(const Arguments& arguments) {
  Import request;
  request.as = choice<RowKind>(arguments, "as").value_or(request.as);
  request.accumulate = arguments.has("accumulate");
  request.replace = arguments.has("replace");
  request.graph = arguments.one("graph").value_or(request.graph);
  request.collection = arguments.one("collection").value_or(request.collection);
  if (request.accumulate && request.replace)
    throw Usage("give --accumulate or --replace, not both");
  return request;
}

void present_import(Invocation& call, const Imported& imported) {
  if (call.wants_json() || call.wants_csv()) {
    call.print_outline(json::write(imported));
    return;
  }
  if (imported.repeated) note("These rows were accumulated before, so nothing changed.");
  Sheet sheet{.rows = {{"rows", imported.rows}, {"skipped", imported.skipped}}};
  if (imported.position) sheet.rows.push_back({"position", *imported.position});
  for (const auto& [role, column] : imported.columns)
    sheet.rows.push_back({role, "from " + column});
  call.print(sheet);
}

void import_rows(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Import request = import_request(arguments);
  RowFile file =
      value_or_fail(RowFile::open(*arguments.one("file"), request.as, file_options(arguments)));
  const auto imported = file.import_into(call.connection().open(Access::create), request);
  call.progress().clear();
  if (!imported) call.connection().discard_if_new();
  present_import(call, value_or_fail(imported));
}

void export_rows(Invocation& call) {
  auto request = std::get<Export>(call.request());
  bool needs_header = call.wants_csv();
  for (bool more = true; more;) {
    const Exported page = call.ask(request);
    more = page.next.has_value();
    request.cursor = page.next.value_or(0);

    std::string text;
    if (needs_header && (!page.rows.empty() || !more)) {
      text = csv(csv_header(request.as, page.rows.empty() ? nullptr : page.rows.data()));
      needs_header = false;
    }
    for (const Change& change : page.rows) {
      if (call.wants_csv()) {
        for (const Row& row : csv_rows(request.as, change)) text += csv(row);
      } else {
        append_jsonl(text, change);
      }
    }
    emit(text);
  }
}

}  // namespace

std::vector<Command> transfer_commands() {
  using enum Flag::Takes;
  return {
      {.name = "import",
       .summary = "Store all of a file's rows, or none; - is standard input",
       .operands = {"DB", "FILE"},
       .examples = {"forage import shop.db ratings.csv",
                    "forage import shop.db movies.csv --as item-tags",
                    "forage import shop.db today.csv.gz --accumulate --columns "
                    "user=CustomerID,item=StockCode"},
       .flags = with_file_flags({
           {"as", one, choices<RowKind>(), "What the rows are (default: edges)"},
           {"accumulate", nothing, "", "Add to the weights of stored edges, as for daily logs"},
           {"replace", nothing, "", "Overwrite stored edges, as for a newer dump"},
           {"graph", one, "TEXT", "The graph to fill (default: default)"},
           {"collection", one, "TEXT", "The collection to fill (default: default)"},
       }),
       .run = import_rows},
      {.name = "export",
       .summary = "Print one kind of row as JSON Lines, which import reads back",
       .examples = {"forage export shop.db > edges.jsonl",
                    "forage export shop.db --as item-tags --csv"},
       .run = export_rows},
  };
}

}  // namespace forage::cli
