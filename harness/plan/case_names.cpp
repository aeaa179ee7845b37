#include "harness/plan/case_names.hpp"

#include <algorithm>
#include <ranges>

#include "harness/base/errors.hpp"
#include "harness/base/lists.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/plan/flag_sets.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

template <class Names>
auto find_name(const Names& names, std::string_view name, std::string_view what) {
  const std::string lower = lowercase(name);
  const auto found = std::ranges::find(names, lower);
  if (found != names.end()) return found;
  std::vector<std::string> known;
  for (const std::string_view each : names) add_if_new(known, std::string(each));
  throw UsageError(formatted("unknown {} '{}'; {}", what, name, suggestion(lower, known)));
}

}  // namespace

Case parse_case_id(std::string_view id) {
  const std::vector<std::string> parts = split(lowercase(id), '/');
  if (parts.size() == 3 && parts[0] == "kernel" && !is_glob(id)) {
    const std::vector<std::string> kernels = parse_kernels(parts[1]);
    if (kernels.size() > 1)
      throw UsageError(formatted("'{}' is several cases; give --kernel {}", id, parts[1]));
    return Case::of_kernel(CaseKind::Kernel, kernels.front(), parse_flag_set(parts[2]));
  }
  if (parts.size() != 4 || (parts[0] != "builtin" && parts[0] != "literal") || is_glob(id)) {
    throw UsageError(formatted("'{}' is not a case id like builtin/cos/float4/fast-relaxed", id));
  }
  const std::size_t digits = std::min(parts[2].find_first_of("0123456789"), parts[2].size());
  Case parsed{parse_functions(parts[1]).front(), parse_type(parts[2].substr(0, digits)),
              digits == parts[2].size() ? 1 : parse_width(parts[2].substr(digits)),
              parse_flag_set(parts[3]), parse_kind(parts[0])};
  for (const Function* row : parse_functions(parts[1])) {
    if (row->name == parsed.function->name && row->has_type(*parsed.type)) parsed.function = row;
  }
  if (!find_overload(*parsed.function, *parsed.type, parsed.width))
    throw UsageError(formatted("{} has no {} overload", parts[1], parts[2]));
  if (!parsed.exists()) throw UsageError(parts[1] + " has no operand that could be a literal");
  return parsed;
}

std::vector<const Function*> parse_functions(std::string_view name) {
  const std::string glob = lowercase(name);
  std::vector<const Function*> found;
  const std::string variants = glob + ".";
  auto rows = function_table() |
              std::views::filter([](const Function& row) { return row.family != Family::Part; });
  for (const Function& function : rows) {
    if (matches_glob(glob, function.name) || function.name.starts_with(variants))
      found.push_back(&function);
  }
  if (!found.empty()) return found;
  std::vector<std::string> known;
  std::ranges::transform(rows, std::back_inserter(known), &Function::name);
  throw UsageError(formatted("unknown function '{}'; {}", name, suggestion(glob, known)));
}

const Format* parse_type(std::string_view name) {
  const std::string lower = lowercase(name);
  std::vector<std::string> known;
  for (const Format* type : kAllFormats) {
    if (type->name == lower) return type;
    if (lower.starts_with(type->name) &&
        lower.find_first_not_of("0123456789", type->name.size()) == std::string::npos) {
      throw UsageError(formatted("unknown type '{}'; give {} as the type and {} as the width", name,
                                 type->name, lower.substr(type->name.size())));
    }
    known.emplace_back(type->name);
  }
  throw UsageError(formatted("unknown type '{}'; {}", name, suggestion(lower, known)));
}

std::size_t parse_width(std::string_view text) {
  for (const std::size_t width : kWidths) {
    if (text == std::to_string(width)) return width;
  }
  throw UsageError(formatted("unknown width '{}'; choose from {}", text, join(kWidths, ", ")));
}

std::string_view parse_family(std::string_view name) {
  return *find_name(kFamilyNames, name, "family");
}

CaseKind parse_kind(std::string_view name) {
  const auto names = std::span(kKindNames).first<2>();
  return static_cast<CaseKind>(find_name(names, name, "kind") - names.begin());
}

bool is_glob(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

}  // namespace clgauge
