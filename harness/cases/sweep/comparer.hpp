// Compares two results on the device. Most widths agree bit for bit, and on a GPU reading a result
// back costs more than computing it.
#pragma once

#include "harness/launch/session.hpp"

namespace clgauge {

class Comparer {
 public:
  // Nothing if the device cannot build the kernel, or the kernel misses a planted difference.
  static std::optional<Comparer> create(Session& session, const std::shared_ptr<Queue>& queue,
                                        Tasks tasks);

  // `bytes` is a multiple of 16.
  bool equal(const Memory& a, const Memory& b, std::size_t bytes);

 private:
  Comparer(const Session& session, std::shared_ptr<Queue> queue, const Program& program);

  bool passes_self_check(Device& device);

  std::shared_ptr<Queue> queue_;
  Kernel kernel_;
  Memory marks_;
  std::uint32_t ticket_ = 0;
};

}  // namespace clgauge
