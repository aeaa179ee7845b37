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

  // By index, or by any part of the platform's, vendor's or device's name; all without `text`.
  // Throws if there is none.
  [[nodiscard]] std::vector<DeviceInfo> select(const std::optional<std::string>& text) const;
};

Inventory take_inventory();

}  // namespace clgauge
