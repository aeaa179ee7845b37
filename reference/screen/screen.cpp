#include "reference/screen/screen.hpp"

#include <stdexcept>

#include "reference/screen/tile_screen.hpp"

namespace clgauge {

Screen::~Screen() = default;

Interval Screen::enclosure(std::size_t i, bool prescribed) const {
  const Real value = approximation(i);
  if (margin() == 0 || prescribed || !std::isfinite(value)) return {value, value};

  const Real radius = std::fabs(value) * margin() + underflow_margin();
  return {value - radius, value + radius};
}

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::Portable};
#ifdef CLGAUGE_X86_SCREENS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(InstructionSet::Avx2);
  }
  if (__builtin_cpu_supports("avx512dq")) sets.push_back(InstructionSet::Avx512);
#endif
  return sets;
}

std::unique_ptr<Screen> make_screen(const Function& result, const Format& type,
                                    [[maybe_unused]] InstructionSet instructions) {
  if (&type == &kDouble) return std::make_unique<screen::TileScreen<Real>>(result, type);
#ifdef CLGAUGE_X86_SCREENS
  if (instructions == InstructionSet::Avx512) return screen::make_vector_screen<8>(result, type);
  if (instructions == InstructionSet::Avx2) return screen::make_vector_screen<4>(result, type);
#endif
  return std::make_unique<screen::TileScreen<double>>(result, type);
}

namespace screen {

void throw_missing_approximation(const Function& function) {
  throw std::logic_error("the screen has no approximation of " + function.operation);
}

const double* all_halves() {
  static const std::vector<double> values = [] {
    std::vector<double> decoded(kHalf.all_bits() + 1);
    for (Bits bits = 0; bits < decoded.size(); ++bits) decoded[bits] = kHalf.decode(bits);
    return decoded;
  }();
  return values.data();
}

}  // namespace screen
}  // namespace clgauge
