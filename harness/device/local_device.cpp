// A device behind this machine's OpenCL loader.
#include "harness/device/description.hpp"
#include "harness/device/device.hpp"

namespace clgauge {
namespace {

template <class Object>
Object& object_of(const auto& handle) {
  return *static_cast<Object*>(handle.object.get());
}

template <class Object, class... Arguments>
std::shared_ptr<void> created(Arguments&&... arguments) {
  return checked([&] { return std::make_shared<Object>(std::forward<Arguments>(arguments)...); });
}

cl::NDRange range_of(const Size3& sizes, std::size_t dimensions) {
  if (sizes == Size3{}) return cl::NullRange;
  if (dimensions == 1) return {sizes[0]};
  return dimensions == 2 ? cl::NDRange(sizes[0], sizes[1])
                         : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

void pass(cl::Kernel& kernel, cl_uint position, const Passed& argument) {
  if (const auto* const memory = std::get_if<Memory>(&argument))
    return void(kernel.setArg(position, object_of<cl::Memory>(*memory)));
  if (const auto* const size = std::get_if<std::size_t>(&argument))
    return void(kernel.setArg(position, *size, nullptr));
  const auto bytes = std::get<std::span<const std::byte>>(argument);
  kernel.setArg(position, bytes.size(), bytes.data());
}

class LocalQueue final : public Queue {
 public:
  LocalQueue(const cl::Context& context, const cl::Device& device)
      : context_(context), queue_(context, device) {}

  void write(const Memory& to, std::size_t offset, std::span<const std::byte> from,
             Wait wait) override {
    checked([&] {
      queue_.enqueueWriteBuffer(object_of<cl::Buffer>(to), wait == Wait::Yes, offset, from.size(),
                                from.data());
    });
  }

  void fill(const Memory& to, std::uint32_t word, std::size_t bytes) override {
    checked([&] { queue_.enqueueFillBuffer(object_of<cl::Buffer>(to), word, 0, bytes); });
  }

  void launch(const Kernel& kernel, std::span<const Passed> arguments, const Grid& grid) override {
    checked([&] {
      auto& object = object_of<cl::Kernel>(kernel);
      for (cl_uint i = 0; i < arguments.size(); ++i) pass(object, i, arguments[i]);
      queue_.enqueueNDRangeKernel(object, range_of(grid.offset, grid.dimensions),
                                  range_of(grid.global, grid.dimensions),
                                  range_of(grid.local, grid.dimensions));
    });
  }

  void read(const Memory& from, std::size_t offset, std::span<std::byte> to, Wait wait) override {
    checked([&] {
      queue_.enqueueReadBuffer(object_of<cl::Buffer>(from), wait == Wait::Yes, offset, to.size(),
                               to.data());
    });
  }

  void read_image(const Memory& from, const Size3& size, std::byte* to) override {
    checked(
        [&] { queue_.enqueueReadImage(object_of<cl::Image>(from), CL_TRUE, {}, size, 0, 0, to); });
  }

  void finish() override {
    checked([&] { queue_.finish(); });
  }

  void drain() noexcept override { clFinish(queue_()); }

  std::shared_ptr<std::byte> pinned(std::size_t bytes) override {
    return checked([&] {
      const cl::Buffer buffer(context_, CL_MEM_ALLOC_HOST_PTR, bytes);
      void* const host =
          queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
      return std::shared_ptr<std::byte>(
          static_cast<std::byte*>(host), [buffer, queue = queue_](void* mapped) {
            clEnqueueUnmapMemObject(queue(), buffer(), mapped, 0, nullptr, nullptr);
            clFinish(queue());
          });
    });
  }

 private:
  cl::Context context_;
  cl::CommandQueue queue_;
};

class LocalDevice final : public Device {
 public:
  LocalDevice(const cl::Device& device, std::size_t index)
      : device_(device),
        info_(describe_device(device, index)),
        limits_(limits_of(device, info_)),
        context_(device) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] const DeviceLimits& limits() const override { return limits_; }

  Build build(const std::string& source, const std::string& options) override {
    return finished({created<cl::Program>(context_, source)}, options);
  }

  Build load(std::string_view image, ImageKind kind, const std::string& options) override {
    const auto* bytes = reinterpret_cast<const unsigned char*>(image.data());
    const std::size_t size = image.size();
    cl_int status = CL_INVALID_OPERATION;
    cl_program program = nullptr;
    if (kind == ImageKind::Binary) {
      program =
          clCreateProgramWithBinary(context_(), 1, &device_(), &size, &bytes, nullptr, &status);
    } else if (info_.capabilities.api_version >= 21 &&
               checked([&] {
                 return device_.getInfo<CL_DEVICE_IL_VERSION>();
               }).contains("SPIR-V")) {
      program = clCreateProgramWithIL(context_(), bytes, size, &status);
    }
    if (status != CL_SUCCESS) return {{}, error_name(status), "the device does not take the image"};
    return finished({created<cl::Program>(program)}, options);
  }

  std::string log_of(const Program& program) override {
    constexpr std::size_t kLongestLog = 16384;
    try {
      return object_of<cl::Program>(program).getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_).substr(
          0, kLongestLog);
    } catch (const cl::Error& error) {
      return "no build log: " + describe(error);
    }
  }

  std::string binary_of(const Program& program) override {
    const auto binaries =
        checked([&] { return object_of<cl::Program>(program).getInfo<CL_PROGRAM_BINARIES>(); });
    return {binaries.at(0).begin(), binaries.at(0).end()};
  }

  Kernel kernel(const Program& program, const std::string& name) override {
    Kernel kernel{created<cl::Kernel>(object_of<cl::Program>(program), name.c_str())};
    kernel.largest_group = checked([&] {
      return object_of<cl::Kernel>(kernel).getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_);
    });
    return kernel;
  }

  Memory buffer(std::size_t bytes, const void* from) override {
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (from != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
    return {created<cl::Buffer>(context_, flags, bytes, const_cast<void*>(from))};
  }

  Memory shared_buffer(std::span<std::byte> host) override {
    return {created<cl::Buffer>(context_, cl_mem_flags{CL_MEM_USE_HOST_PTR}, host.size(),
                                static_cast<void*>(host.data()))};
  }

  Memory view(const Memory& buffer, std::size_t offset, std::size_t bytes) override {
    const cl_buffer_region region{offset, bytes};
    return {created<cl::Buffer>(checked([&] {
      return object_of<cl::Buffer>(buffer).createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION,
                                                           &region);
    }))};
  }

  Memory image(const Image& shape, const void* pixels) override {
    constexpr cl_mem_flags kFlags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    const cl::ImageFormat format(shape.channel_order, shape.channel_type);
    const auto [width, height, depth] = shape.size;
    void* const host = const_cast<void*>(pixels);
    if (shape.dimensions == 1) return {created<cl::Image1D>(context_, kFlags, format, width, host)};
    if (shape.dimensions == 2)
      return {created<cl::Image2D>(context_, kFlags, format, width, height, 0, host)};
    return {created<cl::Image3D>(context_, kFlags, format, width, height, depth, 0, 0, host)};
  }

  std::shared_ptr<Queue> queue() override {
    return checked([&] { return std::make_shared<LocalQueue>(context_, device_); });
  }

 private:
  Build finished(const Program& program, const std::string& options) {
    const cl_int status = clBuildProgram(object_of<cl::Program>(program)(), 1, &device_(),
                                         options.c_str(), nullptr, nullptr);
    return status == CL_SUCCESS ? Build{program}
                                : Build{program, error_name(status), log_of(program)};
  }

  cl::Device device_;
  DeviceInfo info_;
  DeviceLimits limits_;
  cl::Context context_;
};

}  // namespace

Inventory list_local_devices() {
  Inventory inventory;
  const std::vector<cl::Device> devices = checked([&] { return find_devices(inventory); });
  inventory.memory.resize(devices.size());
  for (std::size_t index = 0; index < devices.size(); ++index) {
    try {
      inventory.memory[index] = devices[index].getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
      inventory.devices.push_back(describe_device(devices[index], index));
    } catch (const cl::Error& error) {
      inventory.problems.push_back("device " + std::to_string(index) +
                                   " cannot describe itself: " + describe(error));
    }
  }
  return inventory;
}

std::unique_ptr<Device> open_local_device(std::size_t index) {
  return checked([&] {
    Inventory unused;
    const std::vector<cl::Device> devices = find_devices(unused);
    return index < devices.size() ? std::make_unique<LocalDevice>(devices[index], index) : nullptr;
  });
}

}  // namespace clgauge
