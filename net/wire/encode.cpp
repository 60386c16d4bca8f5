#include <capnp/any.h>
#include <capnp/message.h>
#include <capnp/serialize.h>

#include <array>
#include <cstring>

#include "net/wire/frames.hpp"
#include "net/wire/slots.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

using Pointer = capnp::AnyPointer::Builder;
using Struct = capnp::AnyStruct::Builder;

template <Scalar T>
std::uint64_t bits_of(T value) {
  if constexpr (std::is_same_v<T, Time>) {
    return static_cast<std::uint64_t>(value.time_since_epoch().count());
  } else if constexpr (std::is_same_v<T, Duration>) {
    return bits_of(value.count());
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<std::uint64_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

/// A field never straddles a word, and a new struct is all zeros.
void write_bits(Struct holder, std::uint32_t offset, std::uint64_t bits) {
  auto* const address = holder.getDataSection().begin() + std::size_t{offset} / 64 * 8;
  std::uint64_t word = 0;
  std::memcpy(&word, address, sizeof word);
  word |= bits << offset % 64;
  std::memcpy(address, &word, sizeof word);
}

template <class T>
void write_field(Struct holder, const Slot& slot, const T& value);

template <class T>
void write_record(Struct target, const Slot& slot, const T& record) {
  if constexpr (InstanceOf<T, std::variant>) {
    const Slot& chosen = slot.parts[record.index()];
    write_bits(target, slot.tag_offset, chosen.tag);
    std::visit([&](const auto& value) { write_field(target, chosen, value); }, record);
  } else {
    for_each_part(record,
                  [&, part = slot.parts.begin()](std::string_view, const auto& value) mutable {
                    write_field(target, *part++, value);
                  });
  }
}

template <class T>
void write_pointer(Pointer pointer, const Slot& slot, const T& value);

template <class T>
void write_list(Pointer pointer, const Slot& element, const T& values) {
  using Element = T::value_type;
  const auto size = static_cast<unsigned>(values.size());
  unsigned index = 0;
  if constexpr (Scalar<Element>) {
    auto list = pointer.initAs<capnp::List<Element>>(size);
    for (const auto value : values) list.set(index++, value);
  } else if constexpr (Record<Element>) {
    auto list = pointer.initAsListOfAnyStruct(element.data_words, element.pointers, size);
    for (const auto& value : values) write_record(list[index++], element, value);
  } else {
    auto list = pointer.initAsAnyList(capnp::ElementSize::POINTER, size)
                    .as<capnp::List<capnp::AnyPointer>>();
    for (const auto& value : values) write_pointer(list[index++], element, value);
  }
}

template <class T>
void write_pointer(Pointer pointer, const Slot& slot, const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    pointer.setAs<capnp::Text>({value.c_str(), value.size()});
  } else if constexpr (InstanceOf<T, std::optional>) {
    if (value) write_pointer(pointer, slot, *value);
  } else if constexpr (Sequence<T>) {
    write_list(pointer, slot.parts.front(), value);
  } else {
    write_record(pointer.initAsAnyStruct(slot.data_words, slot.pointers), slot, value);
  }
}

template <class T>
void write_field(Struct holder, const Slot& slot, const T& value) {
  if constexpr (Scalar<T>) {
    write_bits(holder, slot.offset, bits_of(value) ^ slot.default_bits);
  } else if constexpr (OptionalScalar<T>) {
    if (!value) return;
    write_bits(holder, slot.tag_offset, 1);
    write_field(holder, slot.parts.front(), *value);
  } else {
    if constexpr (InstanceOf<T, std::variant>) {
      if (slot.group) return write_record(holder, slot, value);
    }
    write_pointer(holder.getPointerSection()[slot.offset], slot, value);
  }
}

template <class Message>
void encode(const Message& value, const Slot& slots, std::size_t limit, Buffer& output) {
  // Most messages fit here and allocate nothing. The builder zeroes it again when it is done.
  thread_local std::array<capnp::word, 1024> first_segment{};
  capnp::MallocMessageBuilder message({first_segment.data(), first_segment.size()});
  try {
    write_pointer(message.getRoot<capnp::AnyPointer>(), slots, value);
  } catch (const kj::Exception& exception) {
    fail(Code::too_large, "the message is too large: {}", exception.getDescription().cStr());
  }

  const std::size_t bytes = capnp::computeSerializedSizeInWords(message) * sizeof(capnp::word);
  if (bytes > limit) {
    fail(Code::too_large, "the message takes {} bytes and the limit is {}; do it in parts", bytes,
         limit);
  }
  kj::ArrayOutputStream stream({reinterpret_cast<kj::byte*>(output.room(bytes).data()), bytes});
  capnp::writeMessage(stream, message);
  output.commit(bytes);
}

}  // namespace

void encode(const Call& call, Buffer& output) { encode(call, call_slots(), call_bytes, output); }

void encode(const Reply& reply, Buffer& output) {
  encode(reply, reply_slots(), reply_bytes, output);
}

}  // namespace forage::net
