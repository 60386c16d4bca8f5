#include "tools/cli/parse.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cctype>

#include "engine/text/numbers.hpp"
#include "engine/text/suggestion.hpp"

namespace forage::cli {
namespace {

// Values are read back as the text that was typed. CLI11's own lists would take the id "[deleted]"
// for a list of one.
void declare(CLI::App& app, const Flag& flag) {
  using enum Flag::Takes;
  const std::string name = "--" + flag.name;
  CLI::Option* option = flag.takes == nothing ? app.add_flag(name) : app.add_option(name);
  if (flag.takes != nothing) option->take_all();
  if (flag.takes == pairs) option->type_size(2);
  if (flag.takes == many) option->expected(1, 1 << 20)->allow_extra_args(false);
}

[[noreturn]] void unknown_flag(const Command& command, std::string_view word) {
  std::vector<std::string> names;
  names.reserve(command.flags.size());
  for (const Flag& flag : command.flags) names.push_back("--" + flag.name);
  word = word.substr(0, word.find('='));
  const auto near = nearest(word, names);
  throw Usage(
      command.name + " has no flag " + quote(word) +
      (near ? "; did you mean " + *near + "?" : ". An id that starts with - goes after --"));
}

/// The words that no flag took.
std::vector<std::string> operands_among(const Command& command, std::vector<std::string> words) {
  const auto mark = std::ranges::find(words, "--");
  for (const std::string& word : std::span(words.begin(), mark)) {
    if (word.size() > 1 && word[0] == '-' && !is_digit(word[1])) unknown_flag(command, word);
  }
  if (mark != words.end()) words.erase(mark);
  return words;
}

void name_operands(const Command& command, std::span<const std::string> words, Arguments& into) {
  for (const std::string& operand : command.operands) {
    std::string name;
    for (const unsigned char c : operand) {
      if (std::isalpha(c) != 0) name += static_cast<char>(std::tolower(c));
    }
    if (into.has(name) || (words.empty() && operand.starts_with('['))) continue;
    if (words.empty()) throw Usage(operand + " is missing");
    const std::size_t taken = operand.ends_with("...]") ? words.size() : 1;
    into.values[name].assign_range(words.first(taken));
    words = words.subspan(taken);
  }
  if (!words.empty()) throw Usage(quote(words.front()) + " is one argument too many");
}

}  // namespace

Arguments parse(const Command& command, std::vector<std::string> words) try {
  CLI::App app;
  app.allow_extras();
  for (const Flag& flag : command.flags) declare(app, flag);
  std::ranges::reverse(words);
  app.parse(words);

  const std::vector<std::string> operands = operands_among(command, app.remaining());
  Arguments arguments;
  for (const Flag& flag : command.flags) {
    const CLI::Option* option = app.get_option("--" + flag.name);
    if (option->count() == 0 || (flag.takes == Flag::Takes::nothing && !option->as<bool>()))
      continue;
    if (flag.takes == Flag::Takes::one && option->count() > 1) {
      throw Usage("--" + flag.name + " is given twice");
    }
    arguments.values[flag.name] = option->results();
  }
  name_operands(command, operands, arguments);
  return arguments;
} catch (const CLI::CallForHelp&) {
  return {.values = {{"help", {"true"}}}};
} catch (const CLI::ParseError& error) {
  throw Usage(error.what());
}

std::uint64_t parse_size(std::string size) {
  const std::string typed = size;
  try {
    CLI::AsSizeValue(false)(size);  // Rewrites it as a number of bytes.
  } catch (const CLI::ValidationError&) {
    size.clear();
  }
  const auto bytes = parse_number<std::uint64_t>(size);
  if (!bytes) throw Usage(quote(typed) + " is not a size such as 256M or 2G");
  return *bytes;
}

}  // namespace forage::cli
