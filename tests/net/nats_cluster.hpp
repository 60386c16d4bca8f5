#pragma once

#include <csignal>
#include <deque>
#include <string>
#include <vector>

#include "net/log/nats.hpp"
#include "tests/net/peers.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {

/// nats-server processes with JetStream, named "0", "1" and so on.
class NatsCluster {
 public:
  explicit NatsCluster(std::size_t size, const std::vector<std::string>& flags = {}) {
    std::vector<std::string> peers;
    std::string routes;
    while (peers.size() < size) {
      peers.push_back("nats://127.0.0.1:" + std::to_string(free_port()));
      routes += (routes.empty() ? "" : ",") + peers.back();
    }
    for (const std::string& peer : peers) {
      const std::string name = std::to_string(servers_.size());
      std::vector<std::string> command{NATS_SERVER,      "--jetstream",    "--addr=127.0.0.1",
                                       "--port=-1",      "--name=" + name, "--store_dir",
                                       directory_ / name};
      if (size > 1)
        command.append_range(std::array{"--cluster=" + peer, "--routes=" + routes,
                                        std::string("--cluster_name=test")});
      command.append_range(flags);
      servers_.emplace_back(command, directory_ / (name + ".log"));
    }
    for (const Process& server : servers_) {
      hosts_ += (hosts_.empty() ? "127.0.0.1:" : ",127.0.0.1:") +
                std::to_string(server.port_after("client connections on 127.0.0.1:"));
    }
  }

  [[nodiscard]] std::string url(const std::string& stream) const {
    return "nats://" + hosts_ + '/' + stream;
  }

  /// A call of the JetStream API, such as "STREAM.INFO.shop"; returns its JSON.
  std::string request(const std::string& call,
                      const char* body) const {  // NOLINT(modernize-use-nodiscard)
    net::Nats nats(url("any"));
    net::Owned<natsMsg, natsMsg_Destroy> reply;
    nats.check(natsConnection_RequestString(std::out_ptr(reply), nats.connection(),
                                            ("$JS.API." + call).c_str(), body, 30'000),
               "call");
    std::string text = natsMsg_GetData(reply.get());
    if (text.contains("\"error\"")) fail(Code::io, "{}", text);
    return text;
  }

  void kill_leader(const std::string& stream) {
    const std::string info = request("STREAM.INFO." + stream, "");
    const std::string key = R"("leader":")";
    servers_.at(std::stoul(info.substr(info.find(key) + key.size()))).end(SIGKILL);
  }

 private:
  TemporaryDirectory directory_;
  std::deque<Process> servers_;
  std::string hosts_;
};

}  // namespace forage::test
