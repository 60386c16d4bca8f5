#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace forage::json {

enum class Type : std::uint8_t { null, boolean, integer, number, string, array, object };

class Value;

/// Parsed JSON as one flat list of nodes. A number keeps its digits, so that an id of any length
/// survives, and a document that is parsed into again reuses its memory.
class Document {
 public:
  /// Fails on bad syntax and past limits::json_depth. Values of an earlier parse become invalid.
  Value parse(std::string_view text);

 private:
  friend class Value;
  class Builder;

  struct Node {
    Type type;
    std::uint32_t start;  ///< Of the key in `characters_`; the text follows it.
    std::uint32_t key_size;
    std::uint32_t text_size;
    std::uint32_t end;  ///< The node after this one's last descendant.
  };

  std::vector<Node> nodes_;
  std::string characters_;
};

/// A view of one node. Iterating over it gives an array's elements or an object's members.
class Value {
 public:
  class Iterator {
   public:
    Iterator(const Document* document, std::uint32_t index) : document_(document), index_(index) {}

    Value operator*() const { return {document_, index_}; }
    void operator++() { index_ = document_->nodes_[index_].end; }
    bool operator==(const Iterator&) const = default;

   private:
    const Document* document_;
    std::uint32_t index_;
  };

  Value(const Document* document, std::uint32_t index) : document_(document), index_(index) {}

  [[nodiscard]] Type type() const { return node().type; }
  [[nodiscard]] bool is_number() const { return type() == Type::integer || type() == Type::number; }
  [[nodiscard]] bool is_container() const { return type() >= Type::array; }

  /// Its name in the object that holds it.
  [[nodiscard]] std::string_view key() const { return characters(node().start, node().key_size); }

  /// A string's content, a number's digits, "true" or "false"; otherwise empty.
  [[nodiscard]] std::string_view text() const {
    return characters(node().start + node().key_size, node().text_size);
  }

  [[nodiscard]] Iterator begin() const { return {document_, index_ + 1}; }
  [[nodiscard]] Iterator end() const { return {document_, node().end}; }

  /// Where it is, for a message: `changes[2].user`.
  [[nodiscard]] std::string path() const;

 private:
  [[nodiscard]] const Document::Node& node() const { return document_->nodes_[index_]; }
  [[nodiscard]] std::string_view characters(std::size_t start, std::size_t size) const {
    return {document_->characters_.data() + start, size};
  }

  const Document* document_;
  std::uint32_t index_;
};

/// Appends a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_string(std::string& out, std::string_view text);

/// Appends the shortest digits that read back as `number`, or null if it is not finite.
void append_number(std::string& out, double number);

/// Appends `"key":`, after a comma unless it is its object's first.
void append_key(std::string& out, std::string_view key);

}  // namespace forage::json
