#include "harness/translate/probe.hpp"

#include "harness/base/errors.hpp"

namespace clgauge {

void check_extent(const std::vector<std::size_t>& extent, const std::string& what) {
  if (extent.size() > 3) throw UsageError(what + " has more than three dimensions");
  std::uint64_t room = kMostWorkItems;
  for (const std::size_t size : extent) {
    if (size == 0) throw UsageError(what + " has an empty dimension");
    if (size > room) throw UsageError(what + " is past the limit of 2^30 work-items");
    room /= size;
  }
}

}  // namespace clgauge
