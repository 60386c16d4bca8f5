#include "tools/cli/invocation.hpp"

#include "engine/json/codec.hpp"
#include "engine/validation.hpp"
#include "tools/cli/outline.hpp"
#include "tools/cli/request_flags.hpp"

namespace forage::cli {

Invocation::Invocation(const Command& command, Arguments arguments)
    : command_(command),
      arguments_(std::move(arguments)),
      connection_(arguments_, std::bind_front(&ProgressBar::show, &progress_)) {
  if (wants_json() && wants_csv()) throw Usage("give --json or --csv, not both");
}

Request Invocation::request(std::string_view except) const {
  Arguments fields = arguments_;
  fields.values.erase(std::string(except));
  Request request = read_request(command_.name, fields);
  if (const auto* batch = std::get_if<Batch>(&request)) {
    const auto valid = attempt([&] { validate(*batch); });
    if (!valid) throw Usage(valid.error().message);
  }
  return request;
}

Answer Invocation::ask(const Request& request) {
  Result<Answer> result = connection_.run(request);
  progress_.clear();
  return value_or_fail(std::move(result));
}

void Invocation::print(const Answer& answer) { print_outline(json::write(answer)); }

void Invocation::print_outline(std::string_view json) {
  if (wants_json()) {
    emit(json);
    emit("\n");
    return;
  }
  for (const Sheet& sheet : outline(json, wants_csv())) print(sheet);
}

void Invocation::print(const Sheet& sheet) {
  if (std::exchange(printed_, true)) emit("\n");
  if (!wants_csv()) {
    emit(aligned(sheet));
    return;
  }
  if (!sheet.header.empty()) emit(csv(sheet.header));
  for (const Row& row : sheet.rows) emit(csv(row));
}

}  // namespace forage::cli
