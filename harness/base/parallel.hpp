// Work shared among threads.
#pragma once

#include <functional>
#include <future>
#include <vector>

namespace clgauge {

// Runs `work(i)` for each i below `count`, each on a thread of its own.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < count; ++i)
    helpers.push_back(std::async(std::launch::async, work, i));
  work(0);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace clgauge
