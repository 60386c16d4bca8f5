#pragma once

#include <sys/socket.h>

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "net/server/settings.hpp"

namespace forage::net {

/// Shuts down sockets whose deadlines pass, which ends the read or write that waits on them. One
/// sweep for all spares each request a timer and each connection a strand.
class Watchdog {
  struct Entry {
    int socket;
    std::atomic<Clock::time_point> deadline = Clock::time_point::max();
    std::atomic<bool> idle = false;
  };

 public:
  /// One socket's deadline. The socket must stay open for as long as this lives.
  class Watch {
   public:
    Watch(Watchdog& watchdog, int socket) : watchdog_(watchdog) {
      const std::scoped_lock lock(watchdog_.mutex_);
      entry_ = watchdog_.entries_.emplace(watchdog_.entries_.end(), socket);
    }
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() {
      const std::scoped_lock lock(watchdog_.mutex_);
      watchdog_.entries_.erase(entry_);
      watchdog_.changed_.notify_all();
    }

    /// An idle socket is between requests, so a drain need not wait for it.
    void expire_at(Clock::time_point deadline, bool idle = false) {
      entry_->idle.store(idle, std::memory_order_relaxed);
      entry_->deadline.store(deadline, std::memory_order_relaxed);
    }

   private:
    Watchdog& watchdog_;
    std::list<Entry>::iterator entry_;
  };

  [[nodiscard]] std::size_t sockets() const {
    const std::scoped_lock lock(mutex_);
    return entries_.size();
  }

  [[nodiscard]] bool draining() const { return draining_; }

  /// From now on idle sockets end, and after `grace` all others do.
  void begin_drain(std::chrono::milliseconds grace) {
    const std::scoped_lock lock(mutex_);
    draining_ = true;
    cutoff_ = Clock::now() + grace;
    sweep();
  }

  /// True if every socket ended within the grace.
  bool await_drain() {
    std::unique_lock lock(mutex_);
    return changed_.wait_until(lock, cutoff_, [&] { return entries_.empty(); });
  }

 private:
  void sweep() {
    const auto now = Clock::now();
    for (const Entry& entry : entries_) {
      if (std::min(entry.deadline.load(), cutoff_) <= now) {
        ::shutdown(entry.socket, SHUT_RDWR);
      } else if (draining_ && entry.idle) {
        ::shutdown(entry.socket, SHUT_RD);  // A request that has just arrived is still answered.
      }
    }
  }

  void patrol(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds interval{100};
    std::unique_lock lock(mutex_);
    std::condition_variable_any rest;
    while (!rest.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) sweep();
  }

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Entry> entries_;
  std::atomic<bool> draining_ = false;
  Clock::time_point cutoff_ = Clock::time_point::max();
  std::jthread thread_{[this](const std::stop_token& stop) { patrol(stop); }};
};

}  // namespace forage::net
