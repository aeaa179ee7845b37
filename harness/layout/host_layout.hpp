// The layouts that a host compiler gives the structs of a header.
#pragma once

#include "harness/layout/layout.hpp"
#include "harness/translate/source_file.hpp"

namespace clgauge {

enum class HostAbi : std::uint8_t { Native, VisualStudio };

// Throws UsageError with the compiler's message.
std::vector<StructLayout> host_structs(const std::filesystem::path& header, HostAbi abi,
                                       const Preprocessing& preprocessing);

}  // namespace clgauge
