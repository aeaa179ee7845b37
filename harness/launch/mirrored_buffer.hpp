// A device buffer and its copy on the host.
#pragma once

#include <memory>

#include "harness/launch/session.hpp"

namespace clgauge {

// On a CPU the two are the same memory, and transfers copy nothing. Elsewhere the host's copy is
// allocated by the driver, so that DMA reaches it at full speed.
class MirroredBuffer {
 public:
  MirroredBuffer(const Session& session, cl::CommandQueue queue, std::size_t bytes);
  MirroredBuffer(const MirroredBuffer&) = delete;
  MirroredBuffer& operator=(const MirroredBuffer&) = delete;
  ~MirroredBuffer();

  [[nodiscard]] std::byte* host() const { return host_; }
  [[nodiscard]] const cl::Buffer& device() const { return device_; }

  // Only `download` waits.
  void upload(std::size_t bytes) const;
  void download(std::size_t bytes) const;
  void fill_device(std::byte value, std::size_t bytes) const;

 private:
  cl::CommandQueue queue_;
  bool device_fills_;
  std::unique_ptr<std::byte, decltype(&std::free)> shared_{nullptr, &std::free};
  cl::Buffer pinned_;
  std::byte* host_;
  cl::Buffer device_;
};

}  // namespace clgauge
