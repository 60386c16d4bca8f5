#include <algorithm>

#include "engine/json/codec.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/connection.hpp"
#include "tools/cli/invocation.hpp"
#include "tools/cli/request_flags.hpp"

namespace forage::cli {
namespace {

std::vector<Flag> output_flags() {
  return {
      {.name = "json", .help = "Print the answer as one line of JSON", .group = "Output"},
      {.name = "csv", .help = "Print a table for spreadsheets", .group = "Output"},
  };
}

void add_missing(std::vector<Flag>& flags, const std::vector<Flag>& more) {
  for (const Flag& flag : more) {
    if (!std::ranges::contains(flags, flag.name, &Flag::name)) flags.push_back(flag);
  }
}

std::vector<Command> gather() {
  std::vector<Command> all;
  for (const auto subject :
       {transfer_commands, query_commands, change_commands, identify_commands, validate_commands,
        distance_commands, batch_commands, admin_commands}) {
    for (Command& command : subject()) all.push_back(std::move(command));
  }

  for (const json::Operation& operation : json::operations()) {
    const auto listed = std::ranges::find(all, operation.name, &Command::name);
    Command& command = listed != all.end() ? *listed : all.emplace_back(operation.name);
    add_missing(command.flags, request_flags(operation));
  }
  const std::vector<Flag> output = output_flags();
  for (Command& command : all) {
    add_missing(command.flags, output);
    if (command.operands.front() == "DB") add_missing(command.flags, connection_flags());
    if (!command.run) command.run = [](Invocation& call) { call.print(call.ask(call.request())); };
  }
  return all;
}

}  // namespace

std::span<const Command> commands() {
  static const std::vector<Command> all = gather();
  return all;
}

}  // namespace forage::cli
