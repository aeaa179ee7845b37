// All that clgauge asks of a driver: to build programs, hold buffers, launch kernels and read back.
// This loads drivers, so only a worker process calls it.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <variant>

#include "harness/device/info.hpp"

namespace clgauge {

// A call into the driver failed.
class DriverError : public std::runtime_error {
 public:
  DriverError(const std::string& what, bool no_such_kernel)
      : std::runtime_error(what), lacks_kernel(no_such_kernel) {}

  bool lacks_kernel;  // the program has none of that name
};

// Each is an object of the driver's, which lasts while any copy does.
struct Program {
  std::shared_ptr<void> object;
};

struct Memory {
  std::shared_ptr<void> object;
};

// For one thread at a time.
struct Kernel {
  std::shared_ptr<void> object;
  std::size_t largest_group = 0;
};

struct Build {
  Program program{};
  std::string error{};  // such as "CL_BUILD_PROGRAM_FAILURE"
  std::string log{};    // if there is an error

  [[nodiscard]] bool succeeded() const { return error.empty(); }
};

enum class ImageKind : std::uint8_t { Binary, Spirv };

// A kernel's argument: memory, the bytes of a value, or the size of local memory.
using Passed = std::variant<Memory, std::span<const std::byte>, std::size_t>;

std::span<const std::byte> bytes_of(const auto& value) {
  return std::as_bytes(std::span(&value, 1));
}

// After a transfer that does not wait, the host's memory must stay until a later call does.
enum class Wait : std::uint8_t { No, Yes };

// Its commands run in order.
class Queue {
 public:
  virtual ~Queue() = default;

  virtual void write(const Memory& to, std::size_t offset, std::span<const std::byte> from,
                     Wait wait) = 0;
  virtual void fill(const Memory& to, std::uint32_t word, std::size_t bytes) = 0;
  virtual void launch(const Kernel& kernel, std::span<const Passed> arguments,
                      const Grid& grid) = 0;
  virtual void read(const Memory& from, std::size_t offset, std::span<std::byte> to, Wait wait) = 0;
  virtual void read_image(const Memory& from, const Size3& size, std::byte* to) = 0;
  virtual void finish() = 0;
  // Like `finish`, for a destructor.
  virtual void drain() noexcept = 0;
  // Memory of the host that DMA reaches at full speed.
  virtual std::shared_ptr<std::byte> pinned(std::size_t bytes) = 0;
};

// Any thread may call it. What returns a Build throws no DriverError for a refusal.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual const DeviceLimits& limits() const = 0;

  virtual Build build(const std::string& source, const std::string& options) = 0;
  virtual Build load(std::string_view image, ImageKind kind, const std::string& options) = 0;
  virtual std::string log_of(const Program& program) = 0;
  virtual std::string binary_of(const Program& program) = 0;
  virtual Kernel kernel(const Program& program, const std::string& name) = 0;

  // Its contents are a copy of `from`, or undefined without that.
  virtual Memory buffer(std::size_t bytes, const void* from) = 0;
  // A CPU's driver uses this very memory.
  virtual Memory shared_buffer(std::span<std::byte> host) = 0;
  virtual Memory view(const Memory& buffer, std::size_t offset, std::size_t bytes) = 0;
  virtual Memory image(const Image& shape, const void* pixels) = 0;

  virtual std::shared_ptr<Queue> queue() = 0;
};

Inventory list_local_devices();
// Null if there is none of that index.
std::unique_ptr<Device> open_local_device(std::size_t index);

}  // namespace clgauge
