// Turns what was seen of a case's calls into its status, evidence and diagnosis.
#pragma once

#include "harness/judge/call_case.hpp"
#include "harness/record/results.hpp"

namespace clgauge {

CaseResult conclude(const CallCase& judged, const Capabilities& device);

// A site's first call, before it has a result.
Example describe_site(const CallCase& of, std::size_t site);

}  // namespace clgauge
