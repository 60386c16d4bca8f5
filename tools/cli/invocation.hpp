#pragma once

#include <span>
#include <string_view>
#include <utility>

#include "forage/service.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/connection.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/progress_bar.hpp"

namespace forage::cli {

/// One run of a command: what was typed, the database, and the form that answers take.
class Invocation {
 public:
  Invocation(const Command& command, Arguments arguments);

  [[nodiscard]] const Arguments& arguments() const { return arguments_; }
  [[nodiscard]] Connection& connection() { return connection_; }
  [[nodiscard]] ProgressBar& progress() { return progress_; }
  [[nodiscard]] bool wants_json() const { return arguments_.has("json"); }
  [[nodiscard]] bool wants_csv() const { return arguments_.has("csv"); }

  /// The command's operation, from its flags but for `except`, which the command reads itself.
  [[nodiscard]] Request request(std::string_view except = {}) const;

  /// Fails if the request does.
  Answer ask(const Request& request);
  template <class Operation>
  AnswerTo<Operation> ask(Operation request) {
    return std::get<AnswerTo<Operation>>(ask(Request{std::move(request)}));
  }

  /// As JSON, or outlined as tables.
  void print(const Answer& answer);
  void print_outline(std::string_view json);

  /// Aligned or as CSV, after a blank line if it is not the first.
  void print(const Sheet& sheet);

  /// Runs the command's operation and prints its JSON, or else lets `present` print the answer.
  template <class Operation>
  void answer(void (*present)(Invocation&, const AnswerTo<Operation>&)) {
    const Answer result = ask(request());
    wants_json() ? print(result) : present(*this, std::get<AnswerTo<Operation>>(result));
  }

  /// For a command that has reported its own failures.
  void exit_with(int status) { status_ = status; }
  [[nodiscard]] int status() const { return status_; }

 private:
  const Command& command_;
  Arguments arguments_;
  ProgressBar progress_;
  Connection connection_;
  bool printed_ = false;
  int status_ = 0;
};

}  // namespace forage::cli
