#include "harness/plan/case.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "harness/errors.hpp"
#include "harness/kernel/catalog.hpp"
#include "harness/plan/flag_sets.hpp"
#include "harness/text.hpp"

namespace clgauge {

std::string Case::id() const {
  if (is_whole_kernel())
    return fmt::format("{}/{}/{}", kind == CaseKind::Check ? "check" : "kernel", kernel, flags);
  return fmt::format("builtin/{}/{}{}/{}", function->name, type->name,
                     width == 1 ? "" : std::to_string(width), flags);
}

bool Case::exists() const {
  if (is_whole_kernel()) return true;
  return function->has_overload(*type) && (width > 1 || !function->signature.scalar_second);
}

Case parse_case_id(std::string_view id) {
  const std::vector<std::string> parts = split(lowercase(id), '/');
  if (parts.size() == 3 && parts[0] == "kernel" && !is_glob(id)) {
    return Case::of_kernel(CaseKind::Kernel, parse_kernels(parts[1]).front(),
                           parse_flag_set(parts[2]));
  }
  if (parts.size() != 4 || parts[0] != "builtin" || is_glob(id)) {
    throw UsageError(fmt::format("'{}' is not a case id like builtin/cos/float4/fast-relaxed", id));
  }
  const std::size_t digits = std::min(parts[2].find_first_of("0123456789"), parts[2].size());
  Case parsed{parse_functions(parts[1]).front(), parse_type(parts[2].substr(0, digits)),
              digits == parts[2].size() ? 1 : parse_width(parts[2].substr(digits)),
              parse_flag_set(parts[3])};
  if (!parsed.exists()) throw UsageError(fmt::format("{} has no {} overload", parts[1], parts[2]));
  return parsed;
}

std::vector<const Function*> parse_functions(std::string_view name) {
  const std::string glob = lowercase(name);
  std::vector<const Function*> found;
  std::vector<std::string> known;
  for (const Function& function : function_table()) {
    if (function.family == Family::Part) continue;
    known.push_back(function.name);
    if (matches_glob(glob, function.name) || function.name == glob + ".scalar")
      found.push_back(&function);
  }
  if (found.empty()) {
    throw UsageError(fmt::format("unknown function '{}'; {}", name, suggestion(glob, known)));
  }
  return found;
}

const Format* parse_type(std::string_view name) {
  const std::string lower = lowercase(name);
  std::vector<std::string> known;
  for (const Format* type : kFloatingFormats) {
    if (type->name == lower) return type;
    if (lower.starts_with(type->name) &&
        lower.find_first_not_of("0123456789", type->name.size()) == std::string::npos) {
      throw UsageError(fmt::format("unknown type '{}'; give {} as the type and {} as the width",
                                   name, type->name, lower.substr(type->name.size())));
    }
    known.emplace_back(type->name);
  }
  throw UsageError(fmt::format("unknown type '{}'; {}", name, suggestion(lower, known)));
}

std::size_t parse_width(std::string_view text) {
  for (const std::size_t width : kWidths) {
    if (text == std::to_string(width)) return width;
  }
  throw UsageError(
      fmt::format("unknown width '{}'; choose from {}", text, fmt::join(kWidths, ", ")));
}

bool is_glob(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

bool matches_glob(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

}  // namespace clgauge
