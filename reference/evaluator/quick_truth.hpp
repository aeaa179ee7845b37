// True values from the screen's approximations, which are ten times faster than MPFR.
#pragma once

#include "reference/function.hpp"

namespace clgauge::evaluator {

enum class Truths : std::uint8_t { Screened, Mpfr };

// Good to 60 bits.
Real approximate_truth(const Function& function, const Call& call);

// On the same side as the truth of every value of the call's type, and of every bound. MPFR settles
// doubles, and whatever lies near such a value.
Real decisive_truth(const Function& function, const Call& call);

}  // namespace clgauge::evaluator
