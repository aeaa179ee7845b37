#include "harness/cases/sweep/mirrored_buffer.hpp"

#include <cstring>

#include "harness/base/lists.hpp"

namespace clgauge {

MirroredBuffer::MirroredBuffer(const Session& session, std::shared_ptr<Queue> queue,
                               std::size_t bytes)
    : queue_(std::move(queue)),
      device_fills_(!session.on_cpu() && session.info.capabilities.api_version >= 12) {
  if (session.on_cpu()) {
    constexpr std::size_t kPage = 4096;
    host_.reset(static_cast<std::byte*>(std::aligned_alloc(kPage, round_up(bytes, kPage))),
                &std::free);
    if (!host_) throw std::bad_alloc();
    device_ = session.device->shared_buffer({host(), bytes});
  } else {
    host_ = queue_->pinned(bytes);
    device_ = session.device->buffer(bytes, nullptr);
  }
}

MirroredBuffer::~MirroredBuffer() { queue_->drain(); }

void MirroredBuffer::upload(std::size_t bytes) const {
  queue_->write(device_, 0, {host(), bytes}, Wait::No);
}

void MirroredBuffer::download(std::size_t bytes) const {
  queue_->read(device_, 0, {host(), bytes}, Wait::Yes);
}

void MirroredBuffer::fill_device(std::byte value, std::size_t bytes) const {
  if (device_fills_) {
    // GPUs fill much faster with a word than with a byte.
    queue_->fill(device_, std::to_integer<std::uint32_t>(value) * 0x01010101U, bytes);
  } else {
    std::memset(host(), std::to_integer<int>(value), bytes);
    upload(bytes);
  }
}

}  // namespace clgauge
