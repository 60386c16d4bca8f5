#include "forage/client.hpp"

#include <mutex>

#include "client/caller.hpp"

namespace forage {

/// The callers that no thread is using.
class Client::Pool {
 public:
  Pool(std::string_view url, ClientOptions options)
      : options_(std::move(options)), destination_(url, options_) {
    auto first = take();
    first->connect();
    give_back(std::move(first));
  }

  std::vector<Result<Answer>> run_each(std::span<const Request> requests) {
    auto caller = take();
    auto answers = caller->run_each(requests);
    give_back(std::move(caller));
    return answers;
  }

  Imported import(const Import& request, RowSource& rows) const {
    return client::upload(destination_, options_, request, rows);
  }

 private:
  std::unique_ptr<client::Caller> take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<client::Caller>(destination_, options_);
    auto caller = std::move(idle_.back());
    idle_.pop_back();
    return caller;
  }

  void give_back(std::unique_ptr<client::Caller> caller) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(caller));
  }

  ClientOptions options_;
  client::Destination destination_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<client::Caller>> idle_;
};

Result<Client> Client::connect(std::string_view url, ClientOptions options) {
  return attempt([&] { return Client(std::make_unique<Pool>(url, std::move(options))); });
}

Client::Client(std::unique_ptr<Pool> pool) : pool_(std::move(pool)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Result<Answer> Client::run(const Request& request) {
  return std::move(run_each({&request, 1}).front());
}

std::vector<Result<Answer>> Client::run_each(std::span<const Request> requests) {
  auto answers = attempt([&] { return pool_->run_each(requests); });
  if (answers) return *std::move(answers);
  return {requests.size(), std::unexpected(answers.error())};
}

Result<Imported> Client::import(const Import& request, RowSource& rows) {
  return attempt([&] { return pool_->import(request, rows); });
}

}  // namespace forage
