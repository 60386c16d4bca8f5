#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>

#include "forage/database.hpp"
#include "net/log/follower.hpp"
#include "net/server/server.hpp"
#include "net/token.hpp"
#include "storage/failure.hpp"

namespace forage {
namespace {

constexpr std::chrono::seconds drain_time{30};

struct Arguments {
  std::string directory;
  Options options;
  net::Settings settings;
  std::optional<std::string> follow;
};

void describe(CLI::App& app, Arguments& arguments) {
  net::Settings& settings = arguments.settings;
  const auto option = [&](const char* name, const char* type, const char* help, auto take) {
    return app.add_option_function<std::string>(name, take, help)->type_name(type);
  };
  using Text = const std::string&;

  app.add_option("DB", arguments.directory, "The database's directory; made if it is missing")
      ->required();
  option("--listen", "HOST:PORT", "For forage and forage::Client (default 127.0.0.1:7411)",
         [&](Text text) { settings.listen = net::Address::parse(text, net::wire_port); });
  option("--http", "HOST:PORT", "Also serve JSON, health checks and metrics over HTTP",
         [&](Text text) { settings.http = net::Address::parse(text, net::http_port); });
  option("--token-file", "FILE", "The token that clients must show; required beyond loopback",
         [&](Text file) { settings.token = net::read_token(file); });
  auto* const certificate = option("--tls-cert", "FILE", "Serve only TLS, with this PEM chain",
                                   [&](Text file) { settings.tls_certificate = file; });
  option("--tls-key", "FILE", "The certificate's PEM key", [&](Text file) {
    settings.tls_key = file;
  })->needs(certificate);
  certificate->needs("--tls-key");
  option("--backup-dir", "DIR", "Where clients may have backups made",
         [&](Text directory) { settings.backup_directory = std::filesystem::absolute(directory); });
  option("--follow", "URL", "Be a replica of the log at nats://HOST/STREAM",
         [&](Text url) { arguments.follow = url; });
  app.add_option_function<std::uint64_t>(
         "--memory", [&](std::uint64_t bytes) { arguments.options.memory_bytes = bytes; },
         "The database's budget, such as 2G (default a quarter of the machine's)")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
  app.add_option("--threads", arguments.options.threads,
                 "For each long operation (default all cores)");
  app.add_option("--max-connections", settings.limits.connections, "Further ones are told busy")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->capture_default_str();
  app.add_flag_callback(
      "--no-sync", [&] { arguments.options.sync = false; },
      "Acknowledge writes before they are on disk; power loss may take the latest");
  app.set_version_flag("--version", "foraged " FORAGE_VERSION);
  app.footer("Example: foraged shop.db --http 127.0.0.1:7412 --backup-dir backups");
}

/// Threads inherit the mask, so this comes before any of them starts.
sigset_t hold_stop_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGTERM);
  ::sigaddset(&signals, SIGINT);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

void raise_file_limit() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

void serve(Arguments arguments) {
  const sigset_t stop_signals = hold_stop_signals();
  raise_file_limit();
  const auto warn = [](std::string_view message) { spdlog::warn("{}", message); };
  const bool tls = arguments.settings.tls_certificate.has_value();
  arguments.settings.warn = warn;

  // Declared first, since the server uses them until it is gone. Opened last, so that a wrong
  // setting leaves no new database behind.
  std::optional<Database> database;
  std::optional<net::Follower> follower;
  auto log = arguments.follow ? net::open_log(*arguments.follow) : nullptr;
  net::Server server(std::move(arguments.settings));
  arguments.options.address = (tls ? "tls://" : "tcp://") + server.address().text();
  database = value_or_fail(Database::open(arguments.directory, arguments.options));

  net::LogProgress progress;
  if (log) {
    follower.emplace(*database, std::move(log), warn);
    progress = [&] { return follower->statistics(); };
  }
  server.serve(*database, progress);
  const auto http = server.http_address();
  spdlog::info("serving {} at {}{}", quote(arguments.directory), arguments.options.address,
               http ? (tls ? " and https://" : " and http://") + http->text() : "");

  int signal = 0;
  ::sigwait(&stop_signals, &signal);
  spdlog::info("stopping");
  if (!server.drain(drain_time)) {
    spdlog::warn("abandoning the requests that outlasted {} seconds", drain_time.count());
    std::_Exit(EXIT_SUCCESS);
  }
}

int run(int argc, char** argv) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("foraged"));
  spdlog::set_pattern("%Y-%m-%dT%T.%e%z %l: %v");

  CLI::App app("Serves a Forage database to other processes.", "foraged");
  Arguments arguments;
  describe(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  serve(std::move(arguments));
  return 0;
}

}  // namespace
}  // namespace forage

int main(int argc, char** argv) {
  const auto status = forage::attempt([&] { return forage::run(argc, argv); });
  if (!status) spdlog::error("{}", status.error().message);
  return status.value_or(1);
}
