// Compares two results on the device. Most widths agree bit for bit, and on a GPU reading a result
// back costs more than computing it.
#pragma once

#include "harness/launch/session.hpp"

namespace clgauge {

class Comparer {
 public:
  // Nothing if the device cannot build the kernel, or the kernel misses a planted difference.
  static std::optional<Comparer> create(Session& session, const cl::CommandQueue& queue);

  // `bytes` is a multiple of 16.
  bool equal(const cl::Buffer& a, const cl::Buffer& b, std::size_t bytes);

 private:
  Comparer(const Session& session, cl::CommandQueue queue, const cl::Program& program);

  bool passes_self_check(const cl::Context& context);

  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  cl::Buffer marks_;
  cl_uint ticket_ = 0;
};

}  // namespace clgauge
