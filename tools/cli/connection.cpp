#include "tools/cli/connection.hpp"

#include <algorithm>

#include "engine/text/dates.hpp"
#include "engine/validation.hpp"
#include "forage/client.hpp"
#include "forage/publisher.hpp"
#include "net/token.hpp"
#include "tools/cli/flag_values.hpp"
#include "tools/cli/parse.hpp"

namespace forage::cli {
namespace {

namespace fs = std::filesystem;

bool is_write(const Request& request) { return std::holds_alternative<Batch>(request); }

Access access_for(const Request& request) {
  if (is_write(request)) return Access::create;
  const bool alters = std::holds_alternative<Tune>(request) ||
                      std::holds_alternative<Compact>(request) ||
                      std::holds_alternative<Drop>(request);
  return alters ? Access::write : Access::read;
}

std::unique_ptr<Service> connect(const std::string& url, const Arguments& arguments,
                                 const Progress& progress) {
  if (url.starts_with("nats://")) {
    return std::make_unique<Publisher>(value_or_fail(Publisher::connect(url, progress)));
  }
  ClientOptions options{.tls_ca = arguments.one("tls-ca"), .progress = progress};
  const char* const usual_file = std::getenv("FORAGE_TOKEN_FILE");  // NOLINT(concurrency-mt-unsafe)
  const auto token_file =
      arguments.one("token-file").value_or(usual_file != nullptr ? usual_file : "");
  if (!token_file.empty()) options.token = net::read_token(token_file);
  if (const auto text = arguments.one("timeout")) {
    const Duration timeout = parse_duration(*text).value_or(Duration{});
    if (!(timeout > Duration{}))
      throw Usage("--timeout takes a duration such as 5s, not " + quote(*text));
    options.long_timeout = options.timeout = std::chrono::ceil<std::chrono::milliseconds>(
        std::min<Duration>(timeout, std::chrono::years{1}));
  }
  return std::make_unique<Client>(value_or_fail(Client::connect(url, std::move(options))));
}

}  // namespace

std::vector<Flag> connection_flags() {
  using enum Flag::Takes;
  std::vector<Flag> flags{
      {"memory", one, "SIZE", "The budget, such as 256M (default: a quarter of the machine's)"},
      {"threads", one, "N", "For work that divides (default: every core)"},
      {"no-sync", nothing, "", "Do not wait for the disk; power loss may take the latest writes"},
      {"token-file", one, "FILE", "The daemon's token (default: the file in FORAGE_TOKEN_FILE)"},
      {"tls-ca", one, "FILE", "For tls://, the certificates to trust (default: the system's)"},
      {"timeout", one, "DURATION", "For a daemon's answer (default: 30s, and none for long work)"},
  };
  for (Flag& flag : flags) flag.group = "Database";
  return flags;
}

Connection::Connection(const Arguments& arguments, Progress progress)
    : target_(arguments.one("db").value_or("")),
      options_{.memory_bytes = arguments.one("memory").transform(parse_size),
               .sync = !arguments.has("no-sync"),
               .threads = number<unsigned>(arguments, "threads").value_or(0),
               .progress = std::move(progress)},
      arguments_(arguments) {}

Service& Connection::open(Access access) {
  if (service_ && (access == Access::read || options_.access != Access::read)) return *service_;
  if (target_.contains("://")) return *(service_ = connect(target_, arguments_, options_.progress));

  service_.reset();
  options_.access = access;
  std::error_code unreadable;
  made_directory_ = fs::symlink_status(target_, unreadable).type() == fs::file_type::not_found;
  made_database_ = made_directory_ || fs::is_empty(target_, unreadable);
  service_ = std::make_unique<Database>(value_or_fail(Database::open(target_, options_)));
  return *service_;
}

Result<Answer> Connection::run(const Request& request) {
  return attempt([&] {
    // A write that is refused must not leave a new database behind.
    if (!service_ && is_write(request)) validate(std::get<Batch>(request));
    return value_or_fail(open(access_for(request)).run(request));
  });
}

void Connection::run_each(std::vector<Request> requests,
                          const std::function<void(const Result<Answer>&)>& deliver) {
  for (auto next = requests.begin(); next != requests.end();) {
    if (auto* const client = dynamic_cast<Client*>(service_.get())) {
      for (const auto& answer : client->run_each({next, requests.end()})) deliver(answer);
      return;
    }
    auto* database = dynamic_cast<Database*>(service_.get());
    if (database == nullptr || options_.access == Access::read || !is_write(*next)) {
      deliver(run(*next++));
      continue;
    }
    std::vector<Batch> batches;
    for (; next != requests.end() && is_write(*next); ++next) {
      batches.push_back(std::get<Batch>(std::move(*next)));
    }
    for (const auto& written : database->write_each(batches)) deliver(written);
  }
}

void Connection::discard_if_new() {
  if (!service_ || !made_database_) return;
  const auto stored = service_->stats();
  if (!stored || !stored->graphs.empty() || !stored->collections.empty()) return;
  // While it is still held, so that no other process's write can go with it.
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(target_, ignored)) fs::remove_all(entry, ignored);
  service_.reset();
  if (made_directory_) fs::remove(target_, ignored);
}

}  // namespace forage::cli
