// Shared libraries in this process.
#pragma once

#include <expected>
#include <string>

namespace clgauge {

// Loads the library, and gives its function or null; or else the system's complaint.
std::expected<void*, std::string> library_function(const std::string& library, const char* name);

// Of the library that holds this address, and of those that it is linked with.
std::string library_fingerprint(const void* address);

}  // namespace clgauge
