#include "harness/record/results.hpp"

#include "harness/text.hpp"

namespace clgauge {

std::string part_of(const std::string& id, IdPart part) {
  const std::vector<std::string> parts = split(id, '/');
  if (parts.size() == kFlagsPart && part >= kTypePart)
    return part == kTypePart ? "kernel" : parts.back();
  return part < parts.size() ? parts[part] : "";
}

}  // namespace clgauge
