#include "harness/judge/conclusion.hpp"

#include <algorithm>

namespace clgauge {
namespace {

bool is_a_quarter(std::uint64_t some, std::uint64_t all) { return some > 0 && 4 * some >= all; }

}  // namespace

bool Doubts::are_plain() const {
  return plainly_wrong > excusable || is_a_quarter(plainly_wrong, judged);
}

bool Doubts::may_be_misread() const { return is_a_quarter(inexact, everyday); }

Reason Doubts::suspicion(const Diagnosis& of_inexact) const {
  if (are_plain()) return Reason::PlainlyWrong;
  constexpr std::array kMisreadings{Cause::WrongSign, Cause::SwappedArguments,
                                    Cause::RepeatedArgument, Cause::OtherFormula};
  return may_be_misread() && std::ranges::contains(kMisreadings, of_inexact.cause) ? Reason::Misread
                                                                                   : Reason::None;
}

void conclude(CaseResult& result, const Assessment& assessment) {
  if (result.failed > 0) {
    result.status = Status::Fail;
  } else if (assessment.suspicion != Reason::None) {
    result.settle(assessment.suspicion, assessment.why_suspect);
  } else if (!assessment.why_undecided.empty()) {
    result.settle(Reason::Undecided, assessment.why_undecided);
  } else if (result.checked == 0) {
    result.settle(Reason::Uncovered);
  } else if (!assessment.why_unbounded.empty()) {
    result.settle(Reason::NoBound, assessment.why_unbounded);
  } else {
    result.settle(result.disputes.empty() ? Reason::None : Reason::Disputed);
  }
}

void add_lone_result(CaseResult& in_groups, const CaseResult& alone) {
  if (!is_finding(alone.status)) return;
  if (!is_finding(in_groups.status)) {
    in_groups = alone;
    in_groups.diagnosis.only_solitary = true;
    return;
  }
  // A fault in large groups must not hide from a baseline one that only a lone work-item shows.
  for (PlacedSymptom lone : alone.symptoms) {
    const auto covers_it = [&](const PlacedSymptom& known) {
      return known.kind == lone.kind && known.place.contains(lone.place) && known.off >= lone.off;
    };
    if (std::ranges::any_of(in_groups.symptoms, covers_it)) continue;
    lone.kind.insert(0, "lone ");
    in_groups.symptoms.push_back(std::move(lone));
  }
}

}  // namespace clgauge
