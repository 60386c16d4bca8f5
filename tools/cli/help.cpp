#include "tools/cli/help.hpp"

#include <algorithm>

namespace forage::cli {
namespace {

std::string entry(const std::string& term, const std::string& meaning, std::size_t width) {
  const std::string gap = term.size() + 2 <= width ? std::string(width - term.size(), ' ')
                                                   : "\n  " + std::string(width, ' ');
  return "  " + term + gap + meaning + '\n';
}

}  // namespace

std::string synopsis(const Command& command) {
  std::string text = "forage " + command.name;
  for (const std::string& operand : command.operands) text += ' ' + operand;
  return text + " [options]";
}

std::string synopsis(const Flag& flag) {
  return "--" + flag.name + (flag.value.empty() ? "" : ' ' + flag.value) +
         (flag.takes == Flag::Takes::many ? "..." : "");
}

std::string help(const Command& command) {
  std::string text = command.summary + ".\n\nUsage: " + synopsis(command) + '\n';
  std::vector<std::string> groups{"Options"};
  for (const Flag& flag : command.flags) {
    if (!std::ranges::contains(groups, flag.group)) groups.push_back(flag.group);
  }
  for (const std::string& group : groups) {
    if (std::ranges::contains(command.flags, group, &Flag::group)) text += '\n' + group + ":\n";
    for (const Flag& flag : command.flags) {
      if (flag.group == group) text += entry(synopsis(flag), flag.help, 28);
    }
  }
  if (!command.examples.empty())
    text += command.examples.size() > 1 ? "\nExamples:\n" : "\nExample:\n";
  for (const std::string& example : command.examples) text += "  " + example + '\n';
  return text;
}

std::string overview() {
  std::string text =
      "Forage is a recommendation database.\n\n"
      "Usage: forage COMMAND DB [options]\n"
      "DB is a directory, or a daemon's address such as tcp://localhost:7411.\n\nCommands:\n";
  for (const Command& command : commands()) text += entry(command.name, command.summary, 12);
  return text +
         "\nExample:\n  forage import shop.db ratings.csv\n  forage recommend shop.db --user 42\n\n"
         "`forage COMMAND --help` lists a command's options.\n";
}

}  // namespace forage::cli
