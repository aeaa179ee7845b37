// The loader drops a driver that does not load without a word. This finds out which, and why,
// and which library a device comes from.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clgauge {

struct RegisteredDriver {
  std::string origin;  // the .icd file or variable that names it
  std::string library;
};

std::vector<RegisteredDriver> registered_drivers();

// Of the library that serves this cl_device_id, and of those that it is linked with.
std::string driver_fingerprint(const void* device);

// Loads the driver into this process. Returns why it is of no use, if it is not.
std::optional<std::string> why_unusable(const RegisteredDriver& driver);
// Of a driver that is usable: whether the loader lists one of its platforms.
bool is_offered(const RegisteredDriver& driver);

}  // namespace clgauge
