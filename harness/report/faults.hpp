// Groups findings into distinct faults: one fault seen in sixty cases is one entry.
#pragma once

#include <vector>

#include "harness/model/results.hpp"

namespace clgauge {

struct Fault {
  std::vector<const CaseResult*> cases;  // the first one shows it best

  // Such as "sinpi: only the sign of zero is wrong".
  [[nodiscard]] std::string title() const;
  // The types and flag sets that show it, in words.
  [[nodiscard]] std::string extent() const;
};

std::vector<Fault> distinct_faults(const std::vector<const CaseResult*>& findings);

// The cases, with a finding or without, that have results which one disputed reading forbids.
struct DisputedReading {
  const DisputedResults* shown;  // of the first case
  Fault seen_in;

  // Such as "length, distance: whether the length of ...".
  [[nodiscard]] std::string title() const;
};

std::vector<DisputedReading> disputed_readings(const std::vector<CaseResult>& cases);

}  // namespace clgauge
