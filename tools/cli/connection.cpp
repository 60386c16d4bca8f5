#include "tools/cli/connection.hpp"

#include <algorithm>

#include "engine/validation.hpp"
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

}  // namespace

std::vector<Flag> connection_flags() {
  using enum Flag::Takes;
  std::vector<Flag> flags{
      {"memory", one, "SIZE", "The budget, such as 256M (default: a quarter of the machine's)"},
      {"threads", one, "N", "For work that divides (default: every core)"},
      {"no-sync", nothing, "", "Do not wait for the disk; power loss may take the latest writes"},
  };
  for (Flag& flag : flags) flag.group = "Database";
  return flags;
}

Connection::Connection(const Arguments& arguments, Progress progress)
    : target_(arguments.one("db").value_or("")),
      options_{.memory_bytes = arguments.one("memory").transform(parse_size),
               .sync = !arguments.has("no-sync"),
               .threads = number<unsigned>(arguments, "threads").value_or(0),
               .progress = std::move(progress)} {}

Service& Connection::open(Access access) {
  if (service_ && (access == Access::read || options_.access != Access::read)) return *service_;
  if (target_.contains("://")) fail(Code::invalid, "{} is no kind of address", quote(target_));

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
