// Finds the results that a kernel never wrote.
#pragma once

#include "harness/model/readback.hpp"
#include "harness/model/result_columns.hpp"
#include "reference/format.hpp"

namespace clgauge {

// The first of them.
bool holds_poison(const Format& format, const std::byte* column, std::size_t count);

// The results that kept the first poison in one launch and the second in another, as ResultColumns
// has them.
std::vector<TileMask> kept_both_poisons(const Format& format, const std::byte* first,
                                        const std::byte* second, std::size_t count);

}  // namespace clgauge
