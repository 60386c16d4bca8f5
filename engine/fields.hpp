#pragma once

#include <algorithm>
#include <boost/describe.hpp>
#include <boost/mp11/algorithm.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// How the public structs and enums are named and walked outside C++. Every codec goes through here,
// so that JSON, the command line and the wire agree.
namespace forage {

template <class T>
concept Described = boost::describe::has_describe_members<T>::value;

/// For example, `InstanceOf<T, std::optional>`.
template <class T, template <class...> class Template>
concept InstanceOf = requires(T* value) { []<class... Ts>(Template<Ts...>*) {}(value); };

/// Calls `visit(name, member)` for each field, inherited ones first. A name loses the trailing
/// underscore that kept it from being a keyword.
template <class Struct, class Visit>
  requires Described<std::remove_const_t<Struct>>
void for_each_field(Struct& object, Visit visit) {
  namespace describe = boost::describe;
  using Fields = describe::describe_members<std::remove_const_t<Struct>,
                                            describe::mod_public | describe::mod_inherited>;
  boost::mp11::mp_for_each<Fields>([&]<class Field>(Field) {
    constexpr std::string_view name = Field::name;
    visit(name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0)), object.*Field::pointer);
  });
}

/// Calls `visit(std::type_identity<Alternative>{})` for each alternative of a variant.
template <class Variant, class Visit>
void for_each_alternative(Visit visit) {
  namespace mp11 = boost::mp11;
  mp11::mp_for_each<
      mp11::mp_transform<std::type_identity, mp11::mp_rename<Variant, mp11::mp_list>>>(visit);
}

inline std::string hyphenated(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', '-');
  return text;
}

/// `RowKind::item_weights` is "item-weights".
template <class Enum>
std::string enum_name(Enum value) {
  return hyphenated(boost::describe::enum_to_string(value, ""));
}

template <class Enum>
std::vector<std::string> enum_names() {
  std::vector<std::string> names;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
      [&](auto enumerator) { names.push_back(hyphenated(enumerator.name)); });
  return names;
}

template <class Enum>
std::optional<Enum> enum_named(std::string_view name) {
  std::optional<Enum> found;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>([&](auto enumerator) {
    if (hyphenated(enumerator.name) == name) found = enumerator.value;
  });
  return found;
}

}  // namespace forage
