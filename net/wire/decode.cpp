#include <capnp/any.h>
#include <capnp/serialize.h>

#include <algorithm>
#include <cstring>

#include "net/wire/frames.hpp"
#include "net/wire/slots.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

using Pointer = capnp::AnyPointer::Reader;
using Struct = capnp::AnyStruct::Reader;

constexpr std::uint64_t most_segments = 512;

std::uint64_t table_entry(std::string_view bytes, std::size_t index) {
  std::uint32_t entry = 0;
  std::memcpy(&entry, bytes.data() + index * sizeof entry, sizeof entry);
  return entry;
}

// What lies past the end of a struct is zero or null: its sender had an older schema.
std::uint64_t read_bits(Struct holder, std::uint32_t offset, unsigned width) {
  const auto data = holder.getDataSection();
  if (offset + width > data.size() * 8) return 0;
  std::uint64_t bits = 0;
  std::memcpy(&bits, data.begin() + offset / 8, (width + 7) / 8);
  return width == 1 ? bits >> offset % 8 & 1 : bits;
}

Pointer pointer_at(Struct holder, std::uint32_t index) {
  const auto pointers = holder.getPointerSection();
  return index < pointers.size() ? pointers[index] : Pointer{};
}

template <Scalar T>
T from_bits(std::uint64_t bits) {
  if constexpr (std::is_same_v<T, Time>) {
    return Time{std::chrono::seconds{static_cast<std::int64_t>(bits)}};
  } else if constexpr (std::is_same_v<T, Duration> || std::is_same_v<T, double>) {
    return T{std::bit_cast<double>(bits)};
  } else {
    if constexpr (std::is_enum_v<T>) {
      if (bits >= boost::mp11::mp_size<boost::describe::describe_enumerators<T>>::value) {
        fail(Code::invalid, "enumerant {} is unknown; is the sender's schema newer?", bits);
      }
    }
    return static_cast<T>(bits);
  }
}

std::size_t chosen_case(Struct source, const Slot& slot) {
  const std::uint64_t tag = read_bits(source, slot.tag_offset, 16);
  const auto found = std::ranges::find(slot.parts, tag, &Slot::tag);
  if (found == slot.parts.end()) {
    fail(Code::invalid, "union member {} is unknown; is the sender's schema newer?", tag);
  }
  return static_cast<std::size_t>(found - slot.parts.begin());
}

class Decoder {
 public:
  /// A list of empty structs costs its sender nothing, so lists are held to a multiple of the frame
  /// that well-formed messages stay under.
  explicit Decoder(std::size_t frame_bytes) : spare_bytes_(8 * frame_bytes + (1 << 20)) {}

  template <class T>
  void read_pointer(Pointer pointer, const Slot& slot, T& value) {
    if (pointer.isNull()) return;
    if constexpr (std::is_same_v<T, std::string>) {
      const auto text = pointer.getAs<capnp::Text>();
      value.assign(text.begin(), text.size());
    } else if constexpr (InstanceOf<T, std::optional>) {
      read_pointer(pointer, slot, value.emplace());
    } else if constexpr (InstanceOf<T, std::map>) {
      std::vector<typename ElementOf<T>::type> entries;
      read_pointer(pointer, slot, entries);
      for (auto& [key, entry] : entries) {
        if (!value.try_emplace(key, entry).second)
          fail(Code::invalid, "{} is repeated", quote(key));
      }
    } else if constexpr (InstanceOf<T, std::vector>) {
      read_list(pointer, slot.parts.front(), value);
    } else {
      read_record(pointer.getAs<capnp::AnyStruct>(), slot, value);
    }
  }

 private:
  template <class Element>
  void read_list(Pointer pointer, const Slot& element, std::vector<Element>& values) {
    if constexpr (Scalar<Element>) {
      const auto list = pointer.getAs<capnp::List<Element>>();
      values.resize(afford(list.size(), sizeof(Element)));
      for (unsigned index = 0; auto& value : values) value = list[index++];
    } else {
      // Any list can safely be viewed as structs; a pointer is then its struct's first.
      const auto list = pointer.getAs<capnp::AnyList>().as<capnp::List<capnp::AnyStruct>>();
      values.resize(afford(list.size(), sizeof(Element)));
      for (unsigned index = 0; auto& value : values) {
        if constexpr (Record<Element>) {
          read_record(list[index++], element, value);
        } else {
          read_pointer(pointer_at(list[index++], 0), element, value);
        }
      }
    }
  }

  template <class T>
  void read_record(Struct source, const Slot& slot, T& record) {
    if constexpr (InstanceOf<T, std::variant>) {
      boost::mp11::mp_with_index<std::variant_size_v<T>>(
          chosen_case(source, slot), [&](auto index) {
            read_field(source, slot.parts[index], record.template emplace<index>());
          });
    } else {
      for_each_part(record, [&, part = slot.parts.begin()](std::string_view, auto& value) mutable {
        read_field(source, *part++, value);
      });
    }
  }

  template <class T>
  void read_field(Struct holder, const Slot& slot, T& value) {
    if constexpr (Scalar<T>) {
      value = from_bits<T>(read_bits(holder, slot.offset, width_bits<T>) ^ slot.default_bits);
    } else if constexpr (OptionalScalar<T>) {
      if (read_bits(holder, slot.tag_offset, 16) == 0) return;
      read_field(holder, slot.parts.front(), value.emplace());
    } else {
      if constexpr (InstanceOf<T, std::variant>) {
        if (slot.group) return read_record(holder, slot, value);
      }
      read_pointer(pointer_at(holder, slot.offset), slot, value);
    }
  }

  std::size_t afford(std::size_t count, std::size_t each_bytes) {
    if (count * each_bytes > spare_bytes_) {
      fail(Code::too_large, "a list has more entries than its frame has content for");
    }
    spare_bytes_ -= count * each_bytes;
    return count;
  }

  std::size_t spare_bytes_;
};

template <class Message>
void decode(std::string_view frame, const Slot& slots, Message& message) try {
  const kj::ArrayPtr words(reinterpret_cast<const capnp::word*>(frame.data()),
                           frame.size() / sizeof(capnp::word));
  // Each word is read once, unless many pointers share a target to blow the message up.
  capnp::FlatArrayMessageReader reader(words, {.traversalLimitInWords = 2 * words.size()});
  Decoder(frame.size()).read_pointer(reader.getRoot<capnp::AnyPointer>(), slots, message);
} catch (const kj::Exception& exception) {
  fail(Code::invalid, "malformed message: {}", exception.getDescription().cStr());
}

}  // namespace

std::optional<std::string_view> take_frame(Buffer& input, std::size_t limit) {
  const std::string_view bytes = input.bytes();
  if (bytes.size() < 4) return std::nullopt;
  const std::uint64_t segments = table_entry(bytes, 0) + 1;
  if (segments > most_segments) {
    fail(Code::invalid, "this is not a Cap'n Proto frame; HTTP and TLS need their own settings");
  }

  std::uint64_t size = (segments / 2 + 1) * 8;
  if (bytes.size() < size) return std::nullopt;
  for (std::size_t segment = 1; segment <= segments; ++segment) {
    size += table_entry(bytes, segment) * 8;
  }
  if (size > limit) fail(Code::too_large, "a frame has {} bytes; the limit is {}", size, limit);

  if (bytes.size() < size) return std::nullopt;
  input.consume(size);
  return bytes.substr(0, size);
}

void decode(std::string_view frame, Call& call) { decode(frame, call_slots(), call); }
void decode(std::string_view frame, Reply& reply) { decode(frame, reply_slots(), reply); }

}  // namespace forage::net
