// Asks the installed drivers for their devices. This loads them, so only a child process does it.
#pragma once

#include <vector>

#include "harness/launch/opencl.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

struct FoundDevices {
  std::vector<cl::Device> devices;  // in the order of their indices
  std::vector<std::string> empty_platforms;
  std::vector<std::string> problems;
};

FoundDevices find_devices();
DeviceInfo describe_device(const cl::Device& device, std::size_t index);

}  // namespace clgauge
