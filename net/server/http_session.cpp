#include <boost/beast/http/parser.hpp>

#include "engine/json/codec.hpp"
#include "engine/text/numbers.hpp"
#include "net/server/session.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

namespace http = boost::beast::http;
using http::status;

constexpr std::uint32_t header_bytes = 8 << 10;
constexpr std::uint64_t body_bytes = 16 << 20;
constexpr std::string_view operations_path = "/v1/";
constexpr std::string_view json_type = "application/json";

/// A Beast body that grows as bytes arrive and within the allowance, whatever length was declared.
struct BufferedBody {
  using value_type = Buffer*;

  struct reader {
    template <class Header>
    reader(Header&, value_type& body) : buffer(body) {}

    void init(const boost::optional<std::uint64_t>&, boost::beast::error_code&) {}
    void finish(boost::beast::error_code&) {}
    std::size_t put(boost::asio::const_buffer bytes, boost::beast::error_code&) const {
      buffer->append({static_cast<const char*>(bytes.data()), bytes.size()});
      return bytes.size();
    }

    value_type& buffer;
  };
};

status status_of(Code code) {
  switch (code) {
    case Code::invalid:
      return status::bad_request;
    case Code::not_found:
      return status::not_found;
    case Code::too_large:
      return status::payload_too_large;
    case Code::unauthorized:
      return status::unauthorized;
    case Code::busy:
    case Code::unavailable:
      return status::service_unavailable;
    default:
      return status::internal_server_error;
  }
}

bool is_operation(std::string_view path) {
  return path.starts_with(operations_path) &&
         std::ranges::contains(json::operations(), path.substr(operations_path.size()),
                               &json::Operation::name);
}

class HttpSession final : public Session {
 public:
  HttpSession(Dispatcher& dispatcher, Buffer& output)
      : dispatcher_(dispatcher), output_(output), body_(output.allowance()) {}

  std::optional<Job> next(Buffer& input) override {
    if (!parser_ || parser_->is_done()) start_request();
    if (!parser_->is_header_done()) {
      if (!parse(input)) return std::nullopt;
      inspect_header();
      if (!parser_->is_done() && boost::beast::iequals(header("Expect"), "100-continue")) {
        output_.append("HTTP/1.1 100 Continue\r\n\r\n");
      }
    }
    while (!parser_->is_done()) {
      if (!parse(input)) return std::nullopt;
    }
    return job();
  }

  void refuse(const Error& error) override {
    respond(status_.value_or(status_of(error.code)), json_type, json::write(error) + '\n');
  }

 private:
  void start_request() {
    status_.reset();
    body_.consume(body_.size());
    body_.trim();
    parser_.emplace();
    parser_->header_limit(header_bytes);
    parser_->body_limit(body_bytes);
    parser_->get().body() = &body_;
  }

  /// False if it needs more bytes. The parser pauses after the header and after each chunk.
  bool parse(Buffer& input) {
    if (input.empty()) return false;
    boost::beast::error_code error;
    const auto bytes = input.bytes();
    input.consume(parser_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error));

    if (error == http::error::body_limit) {
      fail(Code::too_large, "the body is longer than {} bytes; send it in parts", body_bytes);
    }
    if (error == http::error::header_limit ||
        (error == http::error::need_more && input.size() > header_bytes)) {
      status_ = status::request_header_fields_too_large;
      fail(Code::too_large, "the header is longer than {} bytes", header_bytes);
    }
    if (error && error != http::error::need_more) {
      fail(Code::invalid, "this is not a valid HTTP request: {}", error.message());
    }
    return !error;
  }

  void inspect_header() {
    // A page can make a browser send requests here, and by rebinding its own name read the answers.
    // It cannot know the token, hide its origin, or name this machine as the host.
    if (!dispatcher_.has_token()) {
      const auto host = attempt([&] { return Address::parse(header("Host"), http_port); });
      require(host && host->is_loopback(), status::forbidden,
              "without a --token-file, the Host must be localhost or a loopback address");
      require(header("Origin").empty(), status::forbidden, "web pages may not call this daemon");
    }

    const bool probe = path() == "/healthz" || path() == "/readyz";
    if (!probe) dispatcher_.authorize(bearer_token());

    const auto method = parser_->get().method();
    if (probe || path() == "/metrics") {
      require(method == http::verb::get || method == http::verb::head, status::method_not_allowed,
              "use GET");
      require(parser_->is_done(), status::bad_request, "this request takes no body");
      return;
    }
    if (!is_operation(path())) {
      fail(Code::not_found, "{} is not an operation such as /v1/recommend", quote(path()));
    }
    require(method == http::verb::post, status::method_not_allowed, "use POST");
    const std::string_view type = header("Content-Type");
    require(boost::beast::iequals(type.substr(0, type.find_first_of("; ")), json_type),
            status::unsupported_media_type, "send the header Content-Type: application/json");
  }

  Job job() {
    if (path() == "/metrics") {
      return {.work = [this] {
        respond(status::ok, "text/plain; version=0.0.4", dispatcher_.metrics_text());
      }};
    }
    if (!path().starts_with(operations_path)) {
      if (path() == "/readyz") dispatcher_.require_ready();
      return {.work = [this] { respond(status::ok, "text/plain", "ok\n"); }};
    }
    auto request = json::read_request(body_.empty() ? "{}" : body_.bytes(),
                                      path().substr(operations_path.size()));
    return dispatcher_.job(value_or_fail(std::move(request)), timeout(),
                           [this](const Answer& answer) {
                             respond(status::ok, json_type, json::write(answer) + '\n');
                           });
  }

  void respond(status result, std::string_view type, std::string_view body) {
    if (!parser_ || !parser_->is_done() || !parser_->keep_alive()) finish();
    std::string head = std::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
        "X-Content-Type-Options: nosniff\r\n",
        std::to_underlying(result), std::string_view(http::obsolete_reason(result)), type,
        body.size(), finished() ? "close" : "keep-alive");
    if (result == status::unauthorized) head += "WWW-Authenticate: Bearer\r\n";
    if (result == status::service_unavailable) head += "Retry-After: 1\r\n";
    if (result == status::method_not_allowed) {
      head += path().starts_with(operations_path) ? "Allow: POST\r\n" : "Allow: GET, HEAD\r\n";
    }
    head += "\r\n";
    if (parser_ && parser_->get().method() == http::verb::head) body = {};

    std::ignore = output_.room(head.size() + body.size());  // All of it or none.
    output_.append(head);
    output_.append(body);
  }

  void require(bool met, status otherwise, std::string_view message) {
    if (met) return;
    status_ = otherwise;
    fail(otherwise == status::forbidden ? Code::unauthorized : Code::invalid, "{}", message);
  }

  [[nodiscard]] std::string_view header(std::string_view name) const {
    return parser_->get()[name];
  }

  [[nodiscard]] std::string_view path() const {
    const std::string_view target = parser_->get().target();
    return target.substr(0, target.find('?'));
  }

  [[nodiscard]] std::string_view bearer_token() const {
    constexpr std::string_view scheme = "Bearer ";
    const std::string_view value = header("Authorization");
    const bool bearer = boost::beast::iequals(value.substr(0, scheme.size()), scheme);
    return bearer ? value.substr(scheme.size()) : "";
  }

  [[nodiscard]] std::chrono::milliseconds timeout() const {
    const std::string_view digits = header("Forage-Timeout-Ms");
    const auto count = digits.empty() ? 0U : parse_number<std::uint32_t>(digits);
    if (!count) fail(Code::invalid, "Forage-Timeout-Ms must be a whole number of milliseconds");
    return std::chrono::milliseconds{*count};
  }

  Dispatcher& dispatcher_;
  Buffer& output_;
  Buffer body_;
  std::optional<http::request_parser<BufferedBody>> parser_;
  std::optional<status> status_;  ///< Where the error's code does not tell it.
};

}  // namespace

std::unique_ptr<Session> http_session(Dispatcher& dispatcher, Buffer& output) {
  return std::make_unique<HttpSession>(dispatcher, output);
}

}  // namespace forage::net
