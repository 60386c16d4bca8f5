#include <gmock/gmock.h>

#include "tests/net/peers.hpp"
#include "tests/net/stub_server.hpp"

namespace forage::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view local_host = "Host: localhost\r\n";
constexpr std::string_view json_type = "Content-Type: application/json\r\n";
constexpr std::string_view usual_headers = "Host: localhost\r\nContent-Type: application/json\r\n";

std::string request(const std::string& line, std::string_view headers, const std::string& body) {
  return std::format("{} HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{}", line, headers, body.size(),
                     body);
}

class Http : public StubServer {
 protected:
  std::string send(const std::string& bytes) {
    RawClient raw(server->http_address()->port);
    raw.send(bytes);
    return raw.read_to_end();
  }
  std::string ask(const std::string& line, std::string_view headers = usual_headers,
                  const std::string& body = "") {
    return send(request(line, std::string(headers) + "Connection: close\r\n", body));
  }
  template <class... Arguments>
  int status(const Arguments&... arguments) {
    return std::stoi(ask(arguments...).substr(std::size("HTTP/1.1")));
  }
};

TEST_F(Http, AnswersSeveralRequestsOnOneConnection) {
  start();
  const std::string answers =
      send(request("POST /v1/recommend", usual_headers, R"({"user":"ana"})") +
           request("POST /v1/recommend", usual_headers, R"({"usr":"ana"})") +
           "POST /v1/recommend HTTP/1.1\r\n" + std::string(usual_headers) +
           "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
           "8\r\n{\"user\":\r\n6\r\n\"ben\"}\r\n0\r\n\r\n");
  EXPECT_THAT(answers, testing::ContainsRegex(R"(^HTTP/1.1 200.*\["ana"\].*HTTP/1.1 400.*usr.*)"
                                              R"(HTTP/1.1 100.*HTTP/1.1 200.*\["ben"\])"));
}

TEST_F(Http, EachFailureHasAFittingStatus) {
  settings.backup_directory = "backups";
  start();
  EXPECT_EQ(status("POST /v1/stats"), 200);
  EXPECT_EQ(status("POST /v1/stats", usual_headers, "{"), 400);
  EXPECT_EQ(status("POST /v1/stats", usual_headers, R"({"op":"drop"})"), 400);
  EXPECT_EQ(status("POST /v1/stats", std::string(usual_headers) + "Forage-Timeout-Ms: soon\r\n"),
            400);
  EXPECT_EQ(status("POST /v1/nothing"), 404);
  EXPECT_EQ(status("GET /"), 404);
  EXPECT_EQ(status("GET /v1/stats"), 405);
  EXPECT_EQ(status("POST /v1/stats", usual_headers, std::string(1000, '[')), 413);
  EXPECT_EQ(
      status("POST /v1/stats", std::string(local_host) + "X: " + std::string(9000, 'x') + "\r\n"),
      431);
  EXPECT_EQ(status("POST /v1/backup", usual_headers, R"({"directory":"a"})"), 500);
  EXPECT_THAT(send("\x16\x03\x01 nonsense\r\n\r\n"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(send("POST /v1/write HTTP/1.1\r\n" + std::string(usual_headers) +
                   "Content-Length: 99999999\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 413"), HasSubstr(R"({"error":{"code":"too_large")")));
}

TEST_F(Http, AWebPageCannotReachIt) {
  start();
  for (const std::string type : {"text/plain", "application/x-www-form-urlencoded",
                                 "text/plain; application/json", "application/jsonp"}) {
    EXPECT_EQ(status("POST /v1/stats", std::format("{}Content-Type: {}\r\n", local_host, type)),
              415)
        << type;
  }
  EXPECT_EQ(status("POST /v1/stats", local_host), 415);
  EXPECT_EQ(status("OPTIONS /v1/stats"), 405);
  EXPECT_EQ(status("POST /v1/stats", std::string(usual_headers) + "Origin: null\r\n"), 403);
  for (const std::string host : {"shop.example", "localhost.example", "127.0.0.1.example:80", ""}) {
    EXPECT_EQ(status("POST /v1/stats", std::format("Host: {}\r\n{}", host, json_type)), 403)
        << host;
    EXPECT_EQ(status("GET /metrics", "Host: " + host + "\r\n"), 403) << host;
  }
  EXPECT_EQ(service.started, 0);
  EXPECT_EQ(status("POST /v1/stats",
                   "Host: [::1]:7412\r\nContent-Type: Application/JSON; charset=utf-8\r\n"),
            200);
}

TEST_F(Http, OnlyHealthChecksNeedNoToken) {
  settings.token = "sesame";
  start();
  const std::string headers = "Host: shop.example\r\n" + std::string(json_type);
  EXPECT_EQ(status("GET /healthz", headers), 200);
  EXPECT_EQ(status("GET /readyz", headers), 200);
  EXPECT_EQ(status("GET /metrics", headers), 401);
  EXPECT_EQ(status("POST /v1/stats", headers + "Authorization: Bearer sesame2\r\n"), 401);
  EXPECT_EQ(status("POST /v1/stats", headers + "Authorization: bearer sesame\r\n"), 200);
  EXPECT_THAT(ask("HEAD /healthz"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\r\n\r\n")));
}

TEST_F(Http, MetricsCountBothProtocolsAndAReplicaIsReadyOnceCaughtUp) {
  static std::atomic<std::uint64_t> lag;
  lag = 5000;
  start([] { return LogStatistics{.position = 7, .lag = lag}; });
  EXPECT_EQ(status("GET /healthz"), 200);
  EXPECT_EQ(status("GET /readyz"), 503);
  lag = 3;
  EXPECT_EQ(status("GET /readyz"), 200);

  ASSERT_TRUE(serves_others());
  ask("POST /v1/recommend");
  const std::string metrics = ask("GET /metrics");
  for (const std::string line : {R"(forage_request_seconds_bucket{op="recommend",le="60"} 2)",
                                 R"(forage_request_seconds_count{op="walk"} 0)",
                                 R"(forage_errors_total{code="unavailable"} 1)", "forage_edges 42",
                                 "forage_log_position 7", "forage_log_lag 3"}) {
    EXPECT_THAT(metrics, HasSubstr('\n' + line + '\n'));
  }
}

}  // namespace
}  // namespace forage::test
