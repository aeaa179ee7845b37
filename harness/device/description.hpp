// Asks the installed drivers for their devices, and each device for its claims.
#pragma once

#include "harness/device/opencl.hpp"

namespace clgauge {

// In the order of their indices. `inventory` gets the empty platforms and the problems.
std::vector<cl::Device> find_devices(Inventory& inventory);

DeviceInfo describe_device(const cl::Device& device, std::size_t index);
DeviceLimits limits_of(const cl::Device& device, const DeviceInfo& info);

}  // namespace clgauge
