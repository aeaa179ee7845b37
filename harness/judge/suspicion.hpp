// Collects the results of calls that no bound forbids, but that look wrong. Merges in any order.
#pragma once

#include "harness/judge/conclusion.hpp"
#include "harness/judge/example.hpp"
#include "harness/model/result_columns.hpp"

namespace clgauge {

// The arguments' values.
Call call_of(const Overload& overload, const Operands& operands);

struct SuspectCalls {
  SymptomMap map;
  Failures failures;
  std::optional<CallEvidence> worst;
  Real worst_error = 0;

  void add(const CallRule& rule, const CallEvidence& seen);
  void merge(const SuspectCalls& other);

 private:
  void consider(const CallEvidence& seen, Real error);
};

// Of one of a call's results.
struct Suspicion {
  // A result nearer the truth than this fraction of it raises none.
  static constexpr Real kClose = 0x1p-9;

  Doubts doubts;
  SuspectCalls plain;
  std::vector<CallEvidence> inexact;

  // Takes a result that has broken no binding rule.
  void add(const CallRule& rule, const CallEvidence& seen, Outcome outcome, bool is_everyday);
  // Each call site is compiled in its own way, so one that is not plainly wrong dilutes no other.
  void add_site(const Suspicion& site);
  void merge(const Suspicion& other);
};

using Suspicions = std::array<Suspicion, kMaxResults>;

}  // namespace clgauge
