#include "harness/model/case.hpp"

#include <algorithm>

#include "reference/formatting.hpp"

namespace clgauge {

std::string Case::id() const {
  const std::string_view first = kKindNames.at(static_cast<std::size_t>(kind));
  if (is_whole_kernel()) return formatted("{}/{}/{}", first, kernel, flags);
  return formatted("{}/{}/{}/{}", first, function->name, ValueShape{type, width}.name(), flags);
}

bool Case::exists() const {
  if (is_whole_kernel()) return true;
  const std::optional<Overload> found = find_overload(*function, *type, width);
  return found && (kind != CaseKind::Literal ||
                   (!found->operands.empty() && found->half_access() != HalfAccess::Load));
}

std::string_view family_of(const Function& function, const Format& type) {
  return function.has_type(type) ? kFamilyNames.at(static_cast<std::size_t>(function.family)) : "";
}

std::string Case::kernel_name() const {
  std::string name = formatted("{}_{}_{}{}", kind == CaseKind::Literal ? "literal" : "probe",
                               function->name, type->name, width);
  std::ranges::replace(name, '.', '_');
  return name;
}

}  // namespace clgauge
