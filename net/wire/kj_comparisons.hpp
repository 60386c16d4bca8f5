#pragma once

#include <kj/string.h>

// Cap'n Proto 0.9's blob.h uses these, and from C++20 on nothing declares them. The build includes
// this header first in every file that uses Cap'n Proto, the generated one too.
namespace kj {

inline bool operator==(const char* left, const StringPtr& right) {
  return StringPtr(left) == right;
}
inline bool operator!=(const char* left, const StringPtr& right) { return !(left == right); }

}  // namespace kj
