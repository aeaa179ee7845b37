#include "harness/kernel/catalog.hpp"

namespace clgauge {

std::vector<std::string> parse_kernels(std::string_view /*glob*/) { return {}; }

}  // namespace clgauge
