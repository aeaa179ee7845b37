// A device buffer and its copy on the host.
#pragma once

#include <memory>

#include "harness/launch/session.hpp"

namespace clgauge {

// On a CPU the two are the same memory, and transfers copy nothing. Elsewhere the host's copy is
// allocated by the driver, so that DMA reaches it at full speed.
class MirroredBuffer {
 public:
  MirroredBuffer(const Session& session, std::shared_ptr<Queue> queue, std::size_t bytes);
  MirroredBuffer(const MirroredBuffer&) = delete;
  MirroredBuffer& operator=(const MirroredBuffer&) = delete;
  ~MirroredBuffer();

  [[nodiscard]] std::byte* host() const { return host_.get(); }
  [[nodiscard]] const Memory& device() const { return device_; }

  // Only `download` waits.
  void upload(std::size_t bytes) const;
  void download(std::size_t bytes) const;
  void fill_device(std::byte value, std::size_t bytes) const;

 private:
  std::shared_ptr<Queue> queue_;
  bool device_fills_;
  std::shared_ptr<std::byte> host_;
  Memory device_;
};

}  // namespace clgauge
