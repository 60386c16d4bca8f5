#pragma once

#include <unistd.h>

#include <string_view>

#include "storage/failure.hpp"

namespace forage::storage {

/// Owns an open file.
class Descriptor {
 public:
  /// Takes the result of open() or its like, and fails if that did.
  Descriptor(int opened, std::string_view action) : number_(opened) {
    if (opened < 0) fail_with_errno(action);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { ::close(number_); }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

}  // namespace forage::storage
