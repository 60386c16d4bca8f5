#include "net/server/session.hpp"
#include "net/wire/frames.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

/// All that a caller may send before it has shown its token.
constexpr std::size_t hello_bytes = 16 << 10;

class WireSession final : public Session {
 public:
  WireSession(Dispatcher& dispatcher, Buffer& output) : dispatcher_(dispatcher), output_(output) {}
  WireSession(const WireSession&) = delete;
  WireSession& operator=(const WireSession&) = delete;
  ~WireSession() override {
    if (upload_) upload_->cancel();
  }

  std::optional<Job> next(Buffer& input) override {
    call_.id = 0;
    framed_ = false;
    const auto frame = take_frame(input, greeted_ ? call_bytes : hello_bytes);
    if (!frame) return std::nullopt;

    framed_ = true;
    decode(*frame, call_);
    if (!greeted_ && !std::holds_alternative<Hello>(call_.body)) {
      fail(Code::invalid, "a connection starts with hello");
    }
    return std::visit([this](auto& body) { return job(std::move(body)); }, call_.body);
  }

  /// An error also cancels the import under way, which must not land with a chunk missing.
  void refuse(const Error& error) override {
    if (upload_) std::exchange(upload_, {})->cancel();
    if (!framed_ || !greeted_) finish();
    call_.body = {};
    reply(error);
  }

 private:
  Job job(const Hello& hello) {
    greeted_ = false;
    if (hello.version == 0 || hello.version > protocol_version) {
      fail(Code::invalid, "the client speaks protocol {} and this daemon speaks up to {}",
           hello.version, protocol_version);
    }
    dispatcher_.authorize(hello.token.value_or(""));
    greeted_ = true;
    return {.work = [this] { reply(Hello{.version = protocol_version}); }};
  }

  Job job(Request request) {
    return dispatcher_.job(std::move(request), std::chrono::milliseconds{call_.timeout_ms},
                           [this](Answer answer) { reply(std::move(answer)); });
  }

  Job job(Import request) {
    if (upload_) fail(Code::invalid, "an import was already under way here; both are cancelled");
    upload_ = dispatcher_.begin(std::move(request));
    return {.work = [this] { reply(Accepted{}); }};
  }

  Job job(ImportRows chunk) {
    require_import();
    return {.lane = Lane::rows, .work = [this, rows = std::move(chunk.rows)] mutable {
              upload_->push(std::move(rows));
              reply(Accepted{});
            }};
  }

  Job job(ImportEnd) {
    require_import();
    return {.lane = Lane::rows, .work = [this] {
              Imported imported = upload_->finish();
              upload_.reset();
              reply(std::move(imported));
            }};
  }

  void require_import() const {
    if (!upload_) fail(Code::invalid, "no import is under way here; send importBegin");
  }

  void reply(Reply::Body body) { encode(Reply{.id = call_.id, .body = std::move(body)}, output_); }

  Dispatcher& dispatcher_;
  Buffer& output_;
  Call call_;
  bool greeted_ = false;
  bool framed_ = false;  ///< The current call's end was found, so the next can be.
  std::shared_ptr<Upload> upload_;
};

}  // namespace

std::unique_ptr<Session> wire_session(Dispatcher& dispatcher, Buffer& output) {
  return std::make_unique<WireSession>(dispatcher, output);
}

}  // namespace forage::net
