#include "harness/launch/mirrored_buffer.hpp"

#include <cstring>

namespace clgauge {

MirroredBuffer::MirroredBuffer(const Session& session, cl::CommandQueue queue, std::size_t bytes)
    : queue_(std::move(queue)),
      device_fills_(!session.on_cpu() && session.info.capabilities.api_version >= 12) {
  if (session.on_cpu()) {
    constexpr std::size_t kPage = 4096;
    shared_.reset(static_cast<std::byte*>(std::aligned_alloc(kPage, round_up(bytes, kPage))));
    if (!shared_) throw std::bad_alloc();
    host_ = shared_.get();
    device_ = cl::Buffer(session.context, CL_MEM_USE_HOST_PTR, bytes, host_);
  } else {
    pinned_ = cl::Buffer(session.context, CL_MEM_ALLOC_HOST_PTR, bytes);
    host_ = static_cast<std::byte*>(
        queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    device_ = cl::Buffer(session.context, CL_MEM_READ_WRITE, bytes);
  }
}

// The C calls, because a destructor cannot throw.
MirroredBuffer::~MirroredBuffer() {
  if (!shared_) clEnqueueUnmapMemObject(queue_(), pinned_(), host_, 0, nullptr, nullptr);
  clFinish(queue_());
}

void MirroredBuffer::upload(std::size_t bytes) const {
  queue_.enqueueWriteBuffer(device_, CL_FALSE, 0, bytes, host_);
}

void MirroredBuffer::download(std::size_t bytes) const {
  queue_.enqueueReadBuffer(device_, CL_TRUE, 0, bytes, host_);
}

void MirroredBuffer::fill_device(std::byte value, std::size_t bytes) const {
  if (device_fills_) {
    // GPUs fill much faster with a word than with a byte.
    queue_.enqueueFillBuffer(device_, std::to_integer<cl_uint>(value) * 0x01010101U, 0, bytes);
  } else {
    std::memset(host_, std::to_integer<int>(value), bytes);
    upload(bytes);
  }
}

}  // namespace clgauge
