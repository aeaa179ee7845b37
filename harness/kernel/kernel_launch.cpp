#include "harness/kernel/kernel_launch.hpp"

#include <algorithm>
#include <format>

namespace clgauge {
namespace {

using evaluator::Space;

cl::NDRange range_of(const evaluator::Extent& extent, std::size_t dimensions) {
  if (dimensions == 1) return {extent[0]};
  return dimensions == 2 ? cl::NDRange(extent[0], extent[1])
                         : cl::NDRange(extent[0], extent[1], extent[2]);
}

}  // namespace

Buffers launch_once(const Session& session, cl::Kernel& kernel, const evaluator::Launch& launch,
                    std::byte poison) {
  const cl::CommandQueue queue(session.context, session.device);
  Buffers host(launch.arguments.size());
  std::vector<cl::Buffer> device(host.size());
  for (cl_uint i = 0; i < host.size(); ++i) {
    const auto& [size, bytes, space] = launch.arguments[i];
    if (space == Space::Private || space == Space::Local) {
      kernel.setArg(i, size, bytes.empty() ? nullptr : bytes.data());
      continue;
    }
    host[i].assign(bytes.begin(), bytes.end());
    host[i].resize(size, poison);
    device[i] =
        cl::Buffer(session.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, host[i].data());
    kernel.setArg(i, device[i]);
  }
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, range_of(launch.global, launch.dimensions),
                             range_of(launch.local, launch.dimensions));
  queue.finish();
  for (std::size_t i = 0; i < host.size(); ++i) {
    if (launch.arguments[i].space == Space::Global)
      queue.enqueueReadBuffer(device[i], CL_TRUE, 0, host[i].size(), host[i].data());
  }
  return host;
}

std::optional<std::string> exceeded_limit(const Session& session, const cl::Kernel& kernel,
                                          const evaluator::Launch& launch,
                                          std::span<const evaluator::Object> variables) {
  const cl::Device& device = session.device;

  const std::size_t largest_group = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  const std::vector<std::size_t> sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  if (evaluator::volume(launch.local) > largest_group ||
      !std::equal(launch.local.begin(), launch.local.end(), sides.begin(), std::less_equal()))
    return std::format("the device cannot run this kernel in work-groups of {}",
                       evaluator::volume(launch.local));
  std::array<std::size_t, 4> bytes{};
  std::size_t largest_buffer = 0;
  const auto arguments_in = [&](Space space) -> std::size_t {
    return std::ranges::count(launch.arguments, space, &evaluator::Argument::space);
  };
  const std::size_t pointer_bytes = (launch.arguments.size() - arguments_in(Space::Private)) *
                                    device.getInfo<CL_DEVICE_ADDRESS_BITS>() / 8;
  for (const evaluator::Object& object : variables) {
    if (object.space != Space::Private)
      bytes.at(static_cast<std::size_t>(object.space)) += object.size;
  }
  for (const evaluator::Argument& argument : launch.arguments) {
    bytes.at(static_cast<std::size_t>(argument.space)) += argument.size;
    largest_buffer = std::max(largest_buffer, argument.size);
  }
  // Some FPGA boards answer 0.
  const auto exceeds = [](std::size_t needed, cl_ulong limit) {
    return limit != 0 && needed > limit;
  };
  const auto used = [&](Space space) { return bytes.at(static_cast<std::size_t>(space)); };
  if (exceeds(used(Space::Local), device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()))
    return "the device has too little local memory";
  if (exceeds(used(Space::Constant), device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()))
    return "the device has too little constant memory";
  if (exceeds(arguments_in(Space::Constant), device.getInfo<CL_DEVICE_MAX_CONSTANT_ARGS>()))
    return "the device takes fewer __constant arguments";
  if (exceeds(used(Space::Private) + pointer_bytes, device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>()))
    return "the device takes fewer bytes of arguments";
  if (largest_buffer > session.largest_buffer())
    return "the device cannot allocate so large a buffer";
  return std::nullopt;
}

Readback launch_kernel(const Session& session, cl::Kernel& kernel, const KernelModel& model) {
  Readback readback{launch_once(session, kernel, model.launch, kPoisons[0])};
  if (!model.is_complete() || std::ranges::any_of(model.evaluation.outputs, [&](const evaluator::Output& output) {
        return holds_poison(readback.buffers, output, 0);
      }))
    readback.with_second_poison = launch_once(session, kernel, model.launch, kPoisons[1]);
  return readback;
}

}  // namespace clgauge
