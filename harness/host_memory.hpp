// The host's side of a buffer.
#pragma once

#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace clgauge {

// FPGA boards transfer by DMA only what is aligned to 64 bytes.
using AlignedBytes = std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, 64>>;

// Outputs are filled with these before a launch. Any pattern may be a true result, so a result
// counts as unwritten only if it keeps both.
inline constexpr std::array kPoisons{std::byte{0xa5}, std::byte{0x5a}};

}  // namespace clgauge
