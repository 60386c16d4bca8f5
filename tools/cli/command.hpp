#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/failure.hpp"

namespace forage::cli {

struct Flag {
  enum class Takes : std::uint8_t {
    nothing,
    one,
    each,   ///< One value, and the flag may be repeated.
    pairs,  ///< Two values, likewise.
    many,   ///< Every value up to the next flag.
  };

  std::string name{};  ///< Without its dashes.
  Takes takes = Takes::nothing;
  std::string value{};  ///< What the help calls its value: "FILE", or the choices as "a|b".
  std::string help{};
  std::string group = "Options";
};

/// What was typed.
struct Arguments {
  /// A flag's name, or an operand's in lower case → its values. A flag that takes none has "true".
  std::map<std::string, std::vector<std::string>, std::less<>> values{};

  [[nodiscard]] bool has(std::string_view name) const { return values.contains(name); }
  [[nodiscard]] std::span<const std::string> all(std::string_view name) const {
    return has(name) ? values.find(name)->second : std::span<const std::string>();
  }
  [[nodiscard]] std::optional<std::string> one(std::string_view name) const {
    return has(name) ? std::optional(all(name).back()) : std::nullopt;
  }
};

class Invocation;

/// A command with the name of a JSON operation also gets a flag for each of that operation's
/// fields, unless it declares a flag of the same name itself.
struct Command {
  std::string name{};
  std::string summary{};
  /// In capitals. `[NAME]` may be left out and `[NAME...]` takes the rest. One that is named after
  /// a flag may be given as that flag instead.
  std::vector<std::string> operands{"DB"};
  std::vector<std::string> examples{};
  std::vector<Flag> flags{};
  /// Without one, the operation is run and its answer laid out as it comes.
  std::function<void(Invocation&)> run{};
};

/// A fault in the command line itself, which exits with status 2.
class Usage : public Failure {
 public:
  explicit Usage(std::string message) : Failure({Code::invalid, std::move(message)}) {}
};

/// Every command, with all its flags, in the order of the help.
[[nodiscard]] std::span<const Command> commands();

// The subjects that commands() gathers.
[[nodiscard]] std::vector<Command> transfer_commands();
[[nodiscard]] std::vector<Command> query_commands();
[[nodiscard]] std::vector<Command> change_commands();
[[nodiscard]] std::vector<Command> identify_commands();
[[nodiscard]] std::vector<Command> validate_commands();
[[nodiscard]] std::vector<Command> distance_commands();
[[nodiscard]] std::vector<Command> batch_commands();
[[nodiscard]] std::vector<Command> admin_commands();

}  // namespace forage::cli
