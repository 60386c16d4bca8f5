#include "net/wire/frames.hpp"

#include "storage/failure.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/samples.hpp"

namespace forage::fuzz {
namespace {

std::string encoded(const auto& message) {
  net::Buffer buffer;
  net::encode(message, buffer);
  return std::string(buffer.bytes());
}

/// What decodes must encode, and then come back unchanged.
template <class Message>
void test_frame(std::string_view frame) {
  Message message;
  if (const auto decoded = attempt([&] { net::decode(frame, message); }); !decoded) {
    return require_refusal(decoded.error());
  }
  const std::string bytes = encoded(message);
  Message again;
  net::decode(bytes, again);
  if (encoded(again) != bytes) throw std::logic_error("a message changed in a round trip");
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> frames{encoded(net::Call{.body = net::Hello{1, "token"}}) +
                                  encoded(net::Call{.body = Import{}})};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    for (const auto& request : test::sample_requests(seed)) {
      frames.push_back(encoded(net::Call{.body = request}));
    }
    for (const auto& answer : test::sample_answers(seed)) {
      frames.push_back(encoded(net::Reply{.body = answer}));
    }
  }
  return frames;
}

void try_input(std::string_view input) {
  net::Buffer buffer;
  buffer.append(input);
  for (;;) {
    const auto frame = attempt([&] { return net::take_frame(buffer, net::call_bytes); });
    if (!frame) require_refusal(frame.error());
    if (!frame || !*frame) return;
    // A copy of the exact size, so that the sanitizer sees any read past its end.
    const std::vector<char> alone(std::from_range, **frame);
    test_frame<net::Call>(std::string_view(alone));
    test_frame<net::Reply>(std::string_view(alone));
  }
}

}  // namespace forage::fuzz
