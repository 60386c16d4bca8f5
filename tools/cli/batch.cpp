#include "engine/files/lines.hpp"
#include "engine/json/codec.hpp"
#include "tools/cli/invocation.hpp"

namespace forage::cli {
namespace {

/// The requests that have already arrived, or else the next one; none at the end of the input.
std::vector<Result<Request>> read_requests(files::Lines& input, const json::Scope& scope) {
  constexpr std::size_t most = 1024;
  std::vector<Result<Request>> requests;
  while (requests.empty() || (requests.size() < most && input.ready())) {
    const auto line = input.next();
    if (!line) break;
    if (!files::trimmed(*line).empty()) requests.push_back(json::read_request(*line, {}, scope));
  }
  return requests;
}

void batch(Invocation& call) {
  if (call.wants_csv()) throw Usage("batch answers in JSON only");
  const json::Scope scope{.graph = call.arguments().one("graph"),
                          .collection = call.arguments().one("collection")};
  const auto print = [&](const Result<Answer>& answer) {
    if (!answer) call.exit_with(1);
    call.progress().clear();
    emit((answer ? json::write(*answer) : json::write(answer.error())) + '\n');
  };
  std::vector<Request> pending;
  const auto settle = [&] { call.connection().run_each(std::exchange(pending, {}), print); };

  files::Lines input(call.arguments().one("file").value_or("-"));
  for (auto requests = read_requests(input, scope); !requests.empty();
       requests = read_requests(input, scope)) {
    for (Result<Request>& request : requests) {
      if (request) {
        pending.push_back(*std::move(request));
      } else {
        settle();
        print(std::unexpected(request.error()));
      }
    }
    settle();
    flush();
  }
}

}  // namespace

std::vector<Command> batch_commands() {
  return {{
      .name = "batch",
      .summary = "Answer JSON requests, one a line, from standard input or a file",
      .operands = {"DB", "[FILE]"},
      .examples = {R"(echo '{"op":"recommend","user":"ana"}' | forage batch shop.db)"},
      .flags = {{"graph", Flag::Takes::one, "TEXT", "For requests that name no graph"},
                {"collection", Flag::Takes::one, "TEXT", "For requests that name no collection"}},
      .run = batch,
  }};
}

}  // namespace forage::cli
