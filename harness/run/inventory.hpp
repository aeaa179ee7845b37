// The devices of this machine, as seen from child processes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/results.hpp"

namespace clgauge {

Inventory take_inventory();

// Those that match `text`, or all without it. Throws if there is none.
std::vector<DeviceInfo> select_devices(const Inventory& inventory,
                                       const std::optional<std::string>& text);

// By index, or by any part of the platform's, vendor's or device's name.
bool matches(const DeviceInfo& device, const std::string& text);

}  // namespace clgauge
