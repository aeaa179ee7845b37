// Asks a device's compiler where it puts the fields of structs.
#pragma once

#include "harness/layout/layout.hpp"
#include "harness/run/scheduler.hpp"

namespace clgauge {

struct DeviceLayouts {
  std::vector<StructLayout> layouts;  // one for each that was asked for, or none
  CaseResult failure;                 // if none, why
};

DeviceLayouts measure_layouts(const DeviceInfo& device, const KernelProbe& kernel,
                              const std::vector<StructLayout>& structs, const std::string& options,
                              const Limits& limits);

}  // namespace clgauge
