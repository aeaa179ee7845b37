#include "harness/launch/launcher.hpp"

#include <algorithm>
#include <utility>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

Buffers launch_once(Device& device, const Kernel& kernel, const Launch& launch, std::byte poison) {
  const std::shared_ptr<Queue> queue = device.queue();
  Buffers host(launch.arguments.size());
  std::vector<Passed> passed;
  for (const Argument& argument : launch.arguments) {
    if (argument.space == Space::Private) {
      passed.emplace_back(std::span(argument.bytes));
    } else if (argument.space == Space::Local) {
      passed.emplace_back(argument.size);
    } else if (argument.view) {
      const Memory whole = std::get<Memory>(passed.at(argument.view->argument));
      const bool is_whole = argument.size == launch.arguments[argument.view->argument].size;
      passed.emplace_back(is_whole ? whole
                                   : device.view(whole, argument.view->offset, argument.size));
    } else {
      AlignedBytes bytes(argument.size, poison);
      std::ranges::copy(argument.bytes, bytes.begin());
      passed.emplace_back(argument.image ? device.image(*argument.image, bytes.data())
                                         : device.buffer(bytes.size(), bytes.data()));
      if (!argument.is_input_only) host[passed.size() - 1] = std::move(bytes);
    }
  }
  queue->launch(kernel, passed, launch);
  queue->finish();
  for (std::size_t i = 0; i < host.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    if (host[i].empty() || argument.space != Space::Global) continue;
    const Memory& memory = std::get<Memory>(passed[i]);
    argument.image ? queue->read_image(memory, argument.image->size, host[i].data())
                   : queue->read(memory, 0, host[i], Wait::Yes);
  }
  return host;
}

}  // namespace

std::optional<std::string> exceeded_limit(const DeviceLimits& limits, const Kernel& kernel,
                                          const Launch& launch,
                                          std::array<std::size_t, 4> variables) {
  if (volume(launch.local) > kernel.largest_group ||
      !std::ranges::equal(launch.local, limits.largest_sides, std::less_equal()))
    return formatted("the device cannot run this kernel in work-groups of {}",
                     volume(launch.local));
  const auto bytes_in = [&](Space space) -> std::size_t& {
    return variables.at(static_cast<std::size_t>(space));
  };
  std::size_t argument_bytes = 0;
  std::size_t largest_buffer = 0;
  for (const Argument& argument : launch.arguments) {
    bytes_in(argument.space) += argument.size;
    argument_bytes += argument.space == Space::Private ? argument.size : limits.address_bits / 8;
    largest_buffer = std::max(largest_buffer, argument.size);
  }
  if (bytes_in(Space::Local) > limits.local_memory) return "the device has too little local memory";
  if (bytes_in(Space::Constant) > limits.constant_memory)
    return "the device has too little constant memory";
  if (std::cmp_greater(std::ranges::count(launch.arguments, Space::Constant, &Argument::space),
                       limits.constant_arguments))
    return "the device takes fewer __constant arguments";
  if (argument_bytes > limits.argument_bytes) return "the device takes fewer bytes of arguments";
  if (largest_buffer > limits.largest_buffer) return "the device cannot allocate so large a buffer";
  return std::nullopt;
}

Readback launch_poisoned(Device& device, const Kernel& kernel, const Launch& launch,
                         const std::function<bool(const Readback&)>& may_be_unwritten) {
  Readback readback{launch_once(device, kernel, launch, kPoisons[0])};
  if (may_be_unwritten(readback))
    readback.with_second_poison = launch_once(device, kernel, launch, kPoisons[1]);
  return readback;
}

}  // namespace clgauge
