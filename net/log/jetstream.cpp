#include <algorithm>
#include <chrono>

#include "net/log/log.hpp"
#include "net/log/nats.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
using Clock = std::chrono::steady_clock;

constexpr nanoseconds heartbeat = 500ms;
constexpr nanoseconds longest_silence = 3 * heartbeat;
constexpr std::int64_t wait_ms = 100;
constexpr std::size_t group_messages = 4096;
constexpr std::size_t group_bytes = 1 << 20;

std::optional<std::string> header(natsMsg* message, const char* name) {
  const char* value = nullptr;
  if (natsMsgHeader_Get(message, name, &value) != NATS_OK) return std::nullopt;
  return value;
}

/// A subject that the stream stores: its first, with a word in place of each wildcard.
std::string subject_of(const jsStreamConfig& stream) {
  std::string subject;
  for (const char letter :
       std::string_view(stream.SubjectsLen > 0 ? stream.Subjects[0] : stream.Name)) {
    subject += letter == '*' || letter == '>' ? "forage" : std::string(1, letter);
  }
  return subject;
}

/// Reads through a throwaway push consumer with no acknowledgements: the reader keeps its own
/// position, and on any doubt starts a new consumer there.
class JetStream final : public Log {
 public:
  explicit JetStream(std::string_view url) : nats_(url) {}

  [[nodiscard]] std::string name() const override { return nats_.name(); }

  void connect() override { nats_.connection(); }

  std::optional<LogExtent> extent() override {
    Owned<jsStreamInfo, jsStreamInfo_Destroy> info;
    jsErrCode code = JSBadRequestErr;
    const natsStatus status =
        js_GetStreamInfo(std::out_ptr(info), nats_.jetstream(), nats_.stream(), nullptr, &code);
    if (code == JSStreamNotFoundErr) return std::nullopt;
    nats_.check(status, "look up");
    if (info->Cluster != nullptr && info->Cluster->Leader == nullptr) {
      fail(Code::unavailable, "{} has no leader", name());
    }

    subject_ = subject_of(*info->Config);
    auto most = natsConnection_GetMaxPayload(nats_.connection());
    if (info->Config->MaxMsgSize > 0) most = std::min<std::int64_t>(most, info->Config->MaxMsgSize);
    return LogExtent{.created_ns = static_cast<std::uint64_t>(info->Created),
                     .first = info->State.FirstSeq,
                     .last = info->State.LastSeq,
                     .message_bytes = static_cast<std::size_t>(most)};
  }

  void create() override {
    jsStreamConfig stream;
    jsStreamConfig_Init(&stream);
    stream.Name = nats_.stream();
    stream.Replicas = 3;
    jsErrCode code = JSBadRequestErr;
    natsStatus status = js_AddStream(nullptr, nats_.jetstream(), &stream, nullptr, &code);
    if (code == JSStreamReplicasNotSupportedErr) {  // A single server.
      stream.Replicas = 1;
      status = js_AddStream(nullptr, nats_.jetstream(), &stream, nullptr, &code);
    }
    if (code != JSStreamNameExistErr) nats_.check(status, "create");
  }

  std::uint64_t append(std::string_view text) override {
    Owned<jsPubAck, jsPubAck_Destroy> receipt;
    nats_.check(js_Publish(std::out_ptr(receipt), nats_.jetstream(), subject_.c_str(), text.data(),
                           static_cast<int>(text.size()), nullptr, nullptr),
                "publish to");
    return receipt->Sequence;
  }

  void seek(std::uint64_t position) override {
    Owned<natsInbox, natsInbox_Destroy> inbox;
    nats_.check(natsInbox_Create(std::out_ptr(inbox)), "follow");
    nats_.check(
        natsConnection_SubscribeSync(std::out_ptr(subscription_), nats_.connection(), inbox.get()),
        "follow");
    // Flow control is what bounds the messages that wait here.
    nats_.check(natsSubscription_SetPendingLimits(subscription_.get(), -1, -1), "follow");

    jsConsumerConfig consumer;
    jsConsumerConfig_Init(&consumer);
    consumer.DeliverSubject = inbox.get();
    consumer.DeliverPolicy = js_DeliverByStartSequence;
    consumer.OptStartSeq = position;
    consumer.AckPolicy = js_AckNone;
    consumer.FlowControl = true;
    consumer.Heartbeat = heartbeat.count();
    consumer.Replicas = 1;
    consumer.MemoryStorage = true;
    nats_.check(
        js_AddConsumer(nullptr, nats_.jetstream(), nats_.stream(), &consumer, nullptr, nullptr),
        "follow");
    delivered_ = 0;
    heard_ = Clock::now();
  }

  std::vector<LogMessage> read() override {
    std::vector<LogMessage> messages;
    std::size_t bytes = 0;
    do {
      Owned<natsMsg, natsMsg_Destroy> message;
      const natsStatus status =
          natsSubscription_NextMsg(std::out_ptr(message), subscription_.get(), wait_ms);
      if (status == NATS_TIMEOUT && Clock::now() - heard_ < longest_silence) break;
      nats_.check(status, "hear from");
      heard_ = Clock::now();

      const char* const reply = natsMsg_GetReply(message.get());
      if (reply != nullptr && std::string_view(reply).starts_with("$JS.ACK.")) {
        bytes += messages.emplace_back(accept(message.get())).text.size();
      } else {
        answer_control(message.get());
      }
    } while (messages.size() < group_messages && bytes < group_bytes && more_arrived());
    return messages;
  }

 private:
  [[nodiscard]] bool more_arrived() const {
    int count = 0;
    natsSubscription_GetPending(subscription_.get(), &count, nullptr);
    return count > 0;
  }

  LogMessage accept(natsMsg* message) {
    Owned<jsMsgMetaData, jsMsgMetaData_Destroy> about;
    nats_.check(natsMsg_GetMetaData(std::out_ptr(about), message), "read");
    require_complete(about->Sequence.Consumer == ++delivered_);
    const auto size = static_cast<std::size_t>(natsMsg_GetDataLength(message));
    return {.position = about->Sequence.Stream,
            .following = about->NumPending,
            .time = Time{std::chrono::floor<std::chrono::seconds>(nanoseconds{about->Timestamp})},
            .text = size > 0 ? std::string(natsMsg_GetData(message), size) : ""};
  }

  /// A heartbeat tells how many messages were sent. Flow control asks for a reply, and if that is
  /// lost a heartbeat asks again.
  void answer_control(natsMsg* message) {
    if (const auto sent = header(message, "Nats-Last-Consumer")) {
      require_complete(*sent == std::to_string(delivered_));
    }
    const auto stalled = header(message, "Nats-Consumer-Stalled");
    if (const char* const reply = stalled ? stalled->c_str() : natsMsg_GetReply(message)) {
      nats_.check(natsConnection_Publish(nats_.connection(), reply, nullptr, 0), "follow");
    }
  }

  void require_complete(bool complete) const {
    if (!complete) fail(Code::unavailable, "messages from {} were lost on the way", name());
  }

  Nats nats_;
  std::string subject_;
  Owned<natsSubscription, natsSubscription_Destroy> subscription_;
  std::uint64_t delivered_ = 0;
  Clock::time_point heard_;
};

}  // namespace

std::unique_ptr<Log> open_log(std::string_view url) { return std::make_unique<JetStream>(url); }

}  // namespace forage::net
