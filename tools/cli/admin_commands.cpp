#include <unistd.h>

#include <cstdio>

#include "engine/files/lines.hpp"
#include "tools/cli/invocation.hpp"

namespace forage::cli {
namespace {

void confirm(const std::string& question) {
  if (::isatty(STDIN_FILENO) == 0) throw Usage("with no terminal to ask at, drop needs --yes");
  std::fputs(printable(question + " [y/N] ").c_str(), stderr);
  files::Lines input("-");
  const std::string_view reply = files::trimmed(input.next().value_or(""));
  if (reply != "y" && reply != "Y" && reply != "yes") fail(Code::invalid, "nothing was dropped");
}

void drop(Invocation& call) {
  const auto request = std::get<Drop>(call.request());
  if (request.graph.has_value() == request.collection.has_value()) {
    throw Usage("name what to drop with either --graph or --collection");
  }
  if (!call.arguments().has("yes")) {
    confirm(request.graph ? "Delete the graph " + quote(*request.graph) + " for good?"
                          : "Delete the collection " + quote(*request.collection) + " for good?");
  }
  call.print(call.ask(Request{request}));
}

void restore(Invocation& call) {
  const std::string directory = *call.arguments().one("db");
  if (directory.contains("://")) throw Usage("restore makes a new database in a local directory");
  value_or_fail(Database::restore(*call.arguments().one("backup"), directory));
  call.print_outline(R"({"restored":true})");
}

}  // namespace

std::vector<Command> admin_commands() {
  return {
      {.name = "stats",
       .summary = "Count users, items and edges, and show the disk in use",
       .examples = {"forage stats shop.db"}},
      {.name = "check",
       .summary = "Read everything, and exit with status 1 on damage",
       .examples = {"forage check shop.db"}},
      {.name = "compact",
       .summary = "Rewrite the files, erasing what was removed or forgotten",
       .examples = {"forage compact shop.db"}},
      {.name = "backup",
       .summary = "Copy the database, with checksums",
       .operands = {"DB", "DIRECTORY"},
       .examples = {"forage backup shop.db shop.backup"}},
      {.name = "restore",
       .summary = "Make a new database from a backup",
       .operands = {"BACKUP", "DB"},
       .examples = {"forage restore shop.backup new.db"},
       .run = restore},
      {.name = "drop",
       .summary = "Delete a graph or a collection",
       .examples = {"forage drop shop.db --graph trial --yes"},
       .flags = {{.name = "yes", .help = "Do not ask first"}},
       .run = drop},
  };
}

}  // namespace forage::cli
