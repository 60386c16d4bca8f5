#include "engine/json/codec.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/samples.hpp"

namespace forage::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> texts{
      R"({"op":"add","user":7,"item":"a\u00e9","weight":-1e3,"time":"2024-03-04T13:05:00+01:00"})",
      R"({"op":"recommend","items":["a",12,{"id":"b","weight":2}],"half_life":"30d","only":null})",
      R"({"op":"expire","before":"Mon, 4 Mar 2024 1:05 PM"})"};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    for (const auto& request : test::sample_requests(seed)) texts.push_back(json::write(request));
  }
  return texts;
}

void try_input(std::string_view input) {
  const auto request = json::read_request(input);
  if (!request) {
    require_refusal(request.error());
    return;
  }

  const std::string text = json::write(*request);
  const auto again = json::read_request(text);
  if (!again || json::write(*again) != text) {
    throw std::logic_error("a request changed in a round trip: " + text);
  }
}

}  // namespace forage::fuzz
