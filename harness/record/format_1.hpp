// Version 0.2.0 stored only the words for what later versions store as types too.
#pragma once

#include <algorithm>

#include "harness/model/results.hpp"

namespace clgauge {

inline void type_recorded_words(CaseResult& result, const std::string& diagnosis) {
  if (result.reason.starts_with("the baseline says to skip it"))
    result.reason_kind = Reason::Baseline;
  if (!result.diagnosis.empty() || diagnosis.empty()) return;
  // Without the figures that differ from one type, width or generated kernel to the next.
  const std::string subject = diagnosis.substr(
      0, std::min({diagnosis.find(';'), diagnosis.find(", with"), diagnosis.find(" (generated-")}));
  result.diagnosis = {.cause = Cause::Recorded, .subject = subject, .recorded = diagnosis};
  if (subject.starts_with("fails only where")) result.diagnosis.cause = Cause::InputRange;
  if (subject == "only the sign of zero is wrong")
    result.diagnosis = {.cause = Cause::ZeroSign, .recorded = diagnosis};
  if (subject == "results depend on the other lanes") result.diagnosis.cause = Cause::OtherLanes;
  if (diagnosis.contains("only lane ") && result.worst) result.diagnosis.lane = result.worst->lane;
}

inline void type_recorded_words(RunResults& run) {
  run.is_unfinished |=
      std::ranges::contains(run.problems, "the run is unfinished; --resume continues it");
}

}  // namespace clgauge
