#include <algorithm>
#include <cstdio>

#include "engine/json/codec.hpp"
#include "engine/text/suggestion.hpp"
#include "tools/cli/help.hpp"
#include "tools/cli/invocation.hpp"
#include "tools/cli/parse.hpp"

namespace forage::cli {
namespace {

const Command& command_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  const auto near = nearest(name, names);
  throw Usage("unknown command " + quote(name) + (near ? "; did you mean " + *near + "?" : ""));
}

/// Sets `topic` to where the help for a wrong usage is.
int dispatch(std::span<const std::string> words, std::string& topic) {
  if (words.empty()) {
    std::fputs(overview().c_str(), stderr);
    return 2;
  }
  if (words[0] == "--version") {
    emit("forage " FORAGE_VERSION "\n");
    return 0;
  }
  if (words[0] == "help" || words[0] == "--help" || words[0] == "-h") {
    emit(words.size() > 1 ? help(command_named(words[1])) : overview());
    return 0;
  }

  const Command& command = command_named(words[0]);
  topic += ' ' + command.name;
  Arguments arguments = parse(command, {words.begin() + 1, words.end()});
  if (arguments.has("help")) {
    emit(help(command));
    return 0;
  }
  Invocation call(command, std::move(arguments));
  command.run(call);
  return call.status();
}

void report(const Error& error, std::span<const std::string> words) {
  note("forage: " + error.message);
  if (std::ranges::contains(words, "--json")) std::puts(json::write(error).c_str());
}

int run(std::span<const std::string> words) {
  std::string topic = "forage";
  try {
    const int status = dispatch(words, topic);
    flush();
    return status;
  } catch (const Usage& usage) {
    report(usage.error(), words);
    note("See `" + topic + " --help`.");
    return 2;
  } catch (const std::exception&) {
    report(current_error(), words);
    return 1;
  }
}

}  // namespace
}  // namespace forage::cli

int main(int argc, char** argv) {
  return forage::cli::run(std::vector<std::string>(argv + 1, argv + argc));
}
