#include "harness/report/faults.hpp"

#include <algorithm>
#include <map>

#include "harness/base/text.hpp"
#include "harness/judge/symptom_map.hpp"
#include "harness/model/case.hpp"
#include "harness/report/evidence.hpp"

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
  if (hidden > 0) names.push_back(formatted("{} more", hidden));
  return join(names, ", ");
}

// Without the figures that differ from one type, width or generated kernel to the next. Where a
// diagnosis says nothing, the commonest kind of failure may.
Diagnosis essence_of(const CaseResult& result) {
  const Diagnosis& full = result.diagnosis;
  if (full && full.cause != Cause::InputRange) {
    return {.cause = full.cause,
            .subject = full.subject,
            .place = full.place.starts_with(kGeneratedPrefix) ? "" : full.place,
            .only_literals = full.only_literals};
  }
  if (full.only_literals) return {.cause = full.cause, .only_literals = true};
  if (!full && !full.empty())
    return {.lane = full.lane, .only_solitary = full.only_solitary && !full.lane};
  if (result.kinds.empty()) return {};
  const std::string& kind = std::ranges::max_element(result.kinds, {}, &FailureKind::count)->kind;
  if (kind == name_of(Symptom::ZeroSign)) return {Cause::ZeroSign};
  return {kind == name_of(Symptom::Unwritten) ? Cause::NeverWritten : Cause::Unknown};
}

// Findings without a wrong value are about the compiler or the runtime, whatever the function.
// Otherwise a function and a cause make a fault.
std::string fault_key(const CaseResult& result) {
  if (!result.worst) return formatted("{}/{}", name_of(result.status), result.reason);
  std::string function = split(part_of(result.id, kFunctionPart), '.').front();
  // A hundred conversions share a few routines.
  if (function.starts_with("convert_"))
    function = !function.contains("_sat") ? "convert" : "convert_sat";
  if (function.starts_with("vstore")) function = "vstore_half";
  // Many generated kernels meet the same fault, and their numbers say nothing about it.
  if (function.starts_with(kGeneratedPrefix)) function = kGeneratedPrefix;
  return formatted("{}/{}/{}", name_of(result.status), function, essence_of(result).text());
}

}  // namespace

std::string Fault::title() const {
  const CaseResult& best = *cases.front();
  std::string what = best.worst ? best.diagnosis.text() : best.reason;
  if (what.empty())
    what = best.status == Status::Suspect ? "results are plainly wrong" : "results break the rule";
  return formatted("{}: {}", listed(cases, kFunctionPart, 6), what);
}

std::string Fault::extent() const {
  return formatted("{}: {}; {}", counted(cases.size(), "case"), listed(cases, kTypePart, 6),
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
  return formatted("{}: whether {}", listed(seen_in.cases, kFunctionPart, 4), shown->reading);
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
