// The names by which users choose cases.
#pragma once

#include "harness/model/case.hpp"

namespace clgauge {

// Each takes a name in any letter case, and throws UsageError if there is no such thing.
Case parse_case_id(std::string_view id);
// A function and its variants, such as `ldexp.scalar`; or all that match a glob.
std::vector<const Function*> parse_functions(std::string_view name);
const Format* parse_type(std::string_view name);
std::size_t parse_width(std::string_view text);
std::string_view parse_family(std::string_view name);
// `builtin` or `literal`.
CaseKind parse_kind(std::string_view name);

bool is_glob(std::string_view text);

}  // namespace clgauge
