// The child process: the only one that loads drivers.
#pragma once

#include <filesystem>

namespace clgauge {

// Answers the parent's requests until the channel closes. `scratch` is the parent's to remove.
[[noreturn]] void serve_parent(const std::filesystem::path& scratch);

}  // namespace clgauge
