#include "harness/model/results.hpp"

#include "harness/base/text.hpp"

namespace clgauge {

std::string part_of(const std::string& id, IdPart part) {
  const std::vector<std::string> parts = split(id, '/');
  if (parts.size() == kFlagsPart && part >= kTypePart)
    return part == kTypePart ? "kernel" : parts.back();
  return part < parts.size() ? parts[part] : "";
}

void CaseResult::settle(Reason why, std::string_view particulars) {
  const ReasonRow& row = kReasons.at(static_cast<std::size_t>(why));
  status = row.status;
  reason_kind = why;
  reason = std::string(row.words).append(particulars);
}

void CaseResult::add_remark(std::string_view text) {
  reason.append(reason.empty() ? "" : "; ").append(text);
}

CaseResult ended(Reason why, std::string_view particulars, std::string log) {
  CaseResult result{.log = std::move(log)};
  result.settle(why, particulars);
  return result;
}

}  // namespace clgauge
