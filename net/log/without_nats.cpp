#include "net/log/log.hpp"
#include "storage/failure.hpp"

namespace forage::net {

std::unique_ptr<Log> open_log(std::string_view) {
  fail(Code::invalid,
       "nats:// needs libnats, which this build lacks; install libnats-dev and rebuild");
}

}  // namespace forage::net
