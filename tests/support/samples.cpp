#include "tests/support/samples.hpp"

#include <array>
#include <random>

#include "engine/fields.hpp"

namespace forage::test {
namespace {

using Random = std::mt19937_64;

template <class T>
void fill(T& value, Random& random) {
  namespace mp11 = boost::mp11;
  if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(random() % mp11::mp_size<boost::describe::describe_enumerators<T>>{});
  } else if constexpr (std::is_same_v<T, bool>) {
    value = random() % 2 == 0;
  } else if constexpr (std::is_integral_v<T>) {
    const auto shift = random() % 64;
    value = static_cast<T>(random() >> shift);
  } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Duration>) {
    value = T(static_cast<double>(random() % 100'000) / 7);
  } else if constexpr (std::is_same_v<T, Time>) {
    value = Time{std::chrono::seconds{static_cast<std::int32_t>(random())}};
  } else if constexpr (std::is_same_v<T, std::string>) {
    using namespace std::string_view_literals;
    constexpr std::array texts{""sv, "007"sv, "kettle"sv, "a \"b\",\n"sv, "茶壶"sv, "nul\0l"sv};
    value = texts.at(random() % texts.size());
  } else if constexpr (InstanceOf<T, std::optional>) {
    if (random() % 3 > 0) fill(value.emplace(), random);
  } else if constexpr (InstanceOf<T, std::vector>) {
    value.resize(random() % 4);
    for (auto& element : value) fill(element, random);
  } else if constexpr (InstanceOf<T, std::map>) {
    for (auto count = random() % 3; count > 0; --count) fill(value[std::to_string(count)], random);
  } else if constexpr (InstanceOf<T, std::variant>) {
    mp11::mp_with_index<std::variant_size_v<T>>(random() % std::variant_size_v<T>, [&](auto index) {
      fill(value.template emplace<index>(), random);
    });
  } else {
    for_each_field(value, [&](std::string_view, auto& field) { fill(field, random); });
  }
}

template <class Variant>
std::vector<Variant> one_of_each(std::uint64_t seed) {
  Random random(seed);
  std::vector<Variant> samples;
  for_each_alternative<Variant>([&]<class T>(std::type_identity<T>) {
    fill(samples.emplace_back().template emplace<T>(), random);
  });
  return samples;
}

}  // namespace

std::vector<Request> sample_requests(std::uint64_t seed) { return one_of_each<Request>(seed); }
std::vector<Answer> sample_answers(std::uint64_t seed) { return one_of_each<Answer>(seed); }

}  // namespace forage::test
