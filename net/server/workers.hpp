#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <string_view>
#include <thread>
#include <vector>

#include "storage/failure.hpp"

namespace forage::net {

/// Runs tasks in order on threads that start when they are first needed. Its destruction finishes
/// the tasks that remain.
class Workers {
 public:
  Workers(std::string_view what, std::size_t threads, std::size_t queue)
      : what_(what), most_threads_(threads), capacity_(threads + queue) {}

  /// The task must not throw. Fails with `busy`, leaving the task alone, if the queue is full.
  void start(std::move_only_function<void()>&& task) {
    const std::scoped_lock lock(mutex_);
    if (unfinished_ == capacity_) {
      fail(Code::busy, "{} {} are in flight, which is the limit; try again", capacity_, what_);
    }
    if (unfinished_ == threads_.size() && threads_.size() < most_threads_) {
      threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
    tasks_.push_back(std::move(task));
    ++unfinished_;
    wanted_.notify_one();
  }

 private:
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wanted_.wait(lock, stop, [&] { return !tasks_.empty(); })) {
      auto task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      std::exchange(task, {})();
      lock.lock();
      --unfinished_;
    }
  }

  std::string_view what_;
  std::size_t most_threads_;
  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable_any wanted_;
  std::deque<std::move_only_function<void()>> tasks_;
  std::size_t unfinished_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace forage::net
