#include "harness/report/faults.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "harness/judge/diagnosis.hpp"
#include "harness/kernel/generator.hpp"
#include "harness/report/evidence.hpp"
#include "harness/text.hpp"

namespace clgauge {
namespace {

std::string listed(const std::vector<const CaseResult*>& cases, IdPart part, std::size_t most) {
  std::vector<std::string> names;
  for (const CaseResult* result : cases) {
    if (std::string name = part_of(result->id, part); !std::ranges::contains(names, name))
      names.push_back(std::move(name));
  }
  const std::size_t hidden = names.size() > most ? names.size() - most + 1 : 0;
  names.resize(names.size() - hidden);
  if (hidden > 0) names.push_back(std::format("{} more", hidden));
  return join(names, ", ");
}

// A diagnosis without the figures that differ from one type, width or generated kernel to the next.
std::string cause_of(const CaseResult& result) {
  if (result.diagnosis.starts_with("fails only where")) return "";
  const std::string& text = result.diagnosis;
  return text.substr(0, std::min({text.find(';'), text.find(", with"),
                                  text.find(std::format(" ({}", kGeneratedPrefix))}));
}

// Findings without a wrong value are about the compiler or the runtime, whatever the function.
// Otherwise a function and a cause make a fault; without a cause, the commonest kind of failure.
std::string fault_key(const CaseResult& result) {
  if (!result.worst) return std::format("{}/{}", name_of(result.status), result.reason);
  std::string function = split(part_of(result.id, kFunctionPart), '.').front();
  // A hundred conversions share a few routines.
  if (function.starts_with("convert_"))
    function = !function.contains("_sat") ? "convert" : "convert_sat";
  if (function.starts_with("vstore")) function = "vstore_half";
  // Many generated kernels meet the same fault, and their numbers say nothing about it.
  if (function.starts_with(kGeneratedPrefix)) function = kGeneratedPrefix;
  std::string cause = cause_of(result);
  if (cause.empty() && !result.kinds.empty()) {
    const std::string& kind = std::ranges::max_element(result.kinds, {}, &FailureKind::count)->kind;
    cause = kind == "zero-sign" ? kOnlyZeroSign : kind == "unwritten" ? kind : "";
  }
  return std::format("{}/{}/{}", name_of(result.status), function, cause);
}

}  // namespace

std::string Fault::title() const {
  const CaseResult& best = *cases.front();
  std::string what = best.worst ? best.diagnosis : best.reason;
  if (what.empty())
    what = best.status == Status::Suspect ? "results are plainly wrong" : "results break the rule";
  return std::format("{}: {}", listed(cases, kFunctionPart, 6), what);
}

std::string Fault::extent() const {
  return std::format("{}: {}; {}", counted(cases.size(), "case"), listed(cases, kTypePart, 6),
                     listed(cases, kFlagsPart, 4));
}

std::vector<Fault> distinct_faults(const std::vector<const CaseResult*>& findings) {
  std::vector<Fault> faults;
  std::map<std::string, std::size_t> positions;
  for (const CaseResult* result : findings) {
    const auto [entry, is_new] =
        positions.emplace(standing_prefix(*result) + fault_key(*result), faults.size());
    if (is_new) faults.emplace_back();
    faults[entry->second].cases.push_back(result);
  }
  return faults;
}

std::string DisputedReading::title() const {
  return std::format("{}: whether {}", listed(seen_in.cases, kFunctionPart, 4), shown->reading);
}

std::vector<DisputedReading> disputed_readings(const std::vector<CaseResult>& cases) {
  std::vector<DisputedReading> readings;
  std::map<std::string, std::size_t> positions;
  // A case without a finding shows a reading best.
  for (const bool is_disputed : {true, false}) {
    for (const CaseResult& result : cases) {
      if (result.is_disputed() != is_disputed) continue;
      for (const DisputedResults& disputed : result.disputes) {
        const auto [entry, is_new] = positions.emplace(disputed.name, readings.size());
        if (is_new) readings.push_back({&disputed, {}});
        readings[entry->second].seen_in.cases.push_back(&result);
      }
    }
  }
  return readings;
}

}  // namespace clgauge
