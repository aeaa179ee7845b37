// The devices of this machine, as seen from child processes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/record/results.hpp"

namespace clgauge {

struct Inventory {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> empty_platforms;
  std::vector<std::string> problems;  // registered drivers that do not load, each with its reason
  // In bytes, by device index. Some drivers report what is free, so it is no part of a description.
  std::vector<std::uint64_t> memory;

  // Those that match `text`, or all without it. Throws if there is none.
  [[nodiscard]] std::vector<DeviceInfo> select(const std::optional<std::string>& text) const;
};

Inventory take_inventory();

// By index, or by any part of the platform's, vendor's or device's name.
bool matches(const DeviceInfo& device, const std::string& text);

}  // namespace clgauge
