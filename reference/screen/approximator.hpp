// Runs a row of the approximations over a tile.
#pragma once

#include "reference/screen/approximations.hpp"

namespace clgauge::screen {

[[noreturn]] void throw_missing_approximation(const Function& function);

// A loop per row, so that the row's formula is inlined into it.
template <class V, auto keep, std::size_t row>
void approximate(Columns& tile, const Function& function, const Format& type) {
  constexpr auto kValue = Approximations<V>::kRows[row].value;
  const auto& [x, y, z] = tile.arguments;
  for (std::size_t i = 0; i < kTileSize; i += Lanes<V>::kCount) {
    keep(tile, i, function,
         kValue({Lanes<V>::load(&x[i]), Lanes<V>::load(&y[i]), Lanes<V>::load(&z[i]), type}));
  }
}

template <class V>
void keep_as_it_is(Columns& tile, std::size_t i, const Function& /*function*/, V truth) {
  Lanes<V>::store(&tile.truth[i], truth);
}

template <class V, auto keep>
Approximator approximator_in(const Function& function) {
  constexpr auto& kRows = Approximations<V>::kRows;
  constexpr auto kLoops = []<std::size_t... rows>(std::index_sequence<rows...>) {
    return std::array{&approximate<V, keep, rows>...};
  }(std::make_index_sequence<kRows.size()>());
  for (std::size_t row = 0; row < kRows.size(); ++row) {
    if (kRows[row].operation == function.operation) return {kLoops[row], kRows[row].accuracy};
  }
  throw_missing_approximation(function);
}

}  // namespace clgauge::screen
