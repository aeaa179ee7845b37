// The status of a case that ran, and the one policy for `suspect`. Every kind of case ends here.
#pragma once

#include "harness/model/results.hpp"

namespace clgauge {

// Where no bound applies, a result this fraction of the truth away from it is plainly wrong.
inline constexpr Real kPlainFraction = 0.01L;

// Counts of the results that no bound forbids.
struct Doubts {
  std::uint64_t judged = 0;         // where no shortcut has an excuse
  std::uint64_t plainly_wrong = 0;  // of those
  std::uint64_t everyday = 0;
  std::uint64_t inexact = 0;  // of those
  // A few calls may be at a pole or a step, where a shortcut is honestly far out. The ranges of a
  // whole kernel allow for that already.
  std::uint64_t excusable = 3;

  [[nodiscard]] bool are_plain() const;
  [[nodiscard]] bool may_be_misread() const;
  // PlainlyWrong, Misread or None, given what explains the inexact results.
  [[nodiscard]] Reason suspicion(const Diagnosis& of_inexact) const;
};

// Each text is empty if that does not hold.
struct Assessment {
  Reason suspicion = Reason::None;
  std::string why_suspect{};
  std::string why_undecided{};
  std::string why_unbounded{};
};

// `result` has its counts and disputes.
void conclude(CaseResult& result, const Assessment& assessment);

// Joins to a case's result that of its kernel in work-groups of one.
void add_lone_result(CaseResult& in_groups, const CaseResult& alone);

}  // namespace clgauge
