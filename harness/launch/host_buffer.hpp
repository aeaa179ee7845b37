// Host memory that the driver allocated, which a GPU can reach by DMA at full speed.
#pragma once

#include "harness/launch/opencl.hpp"

namespace clgauge {

class HostBuffer {
 public:
  HostBuffer(const cl::Context& context, cl::CommandQueue queue, std::size_t bytes)
      : queue_(std::move(queue)),
        buffer_(context, CL_MEM_ALLOC_HOST_PTR, bytes),
        data_(static_cast<std::byte*>(
            queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes))) {}
  HostBuffer(const HostBuffer&) = delete;
  HostBuffer& operator=(const HostBuffer&) = delete;

  // The C calls, because a destructor cannot throw.
  ~HostBuffer() {
    clEnqueueUnmapMemObject(queue_(), buffer_(), data_, 0, nullptr, nullptr);
    clFinish(queue_());
  }

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::byte* data_;
};

}  // namespace clgauge
