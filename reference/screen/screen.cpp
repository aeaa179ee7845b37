#include "reference/screen/screen.hpp"

#include "reference/screen/tile_screen.hpp"

namespace clgauge {

Screen::~Screen() = default;

Interval Screen::enclosure(std::size_t i, bool prescribed) const {
  const Real value = approximation(i);
  if (margins_.relative == 0 || prescribed || !std::isfinite(value)) return {value, value};

  const Real radius = std::fabs(value) * margins_.relative + margins_.underflow;
  return {value - radius, value + radius};
}

bool has_excuses(const Rule& rule) {
  const bool special = rule.function->special != nullptr && rule.function->arity() > 1;
  return special || rule.plain != nullptr || rule.may_round_toward_zero ||
         (rule.relaxed != nullptr && rule.relaxed->derived != nullptr);
}

std::optional<Verdict> judge_within(const Rule& rule, const Call& call, double got,
                                    const Interval& truth, UlpError slack) {
  const Verdict low = judge(rule, call, got, truth.low);
  const Verdict high = truth.low < truth.high ? judge(rule, call, got, truth.high) : low;
  if (low.outcome != high.outcome || low.dispute != high.dispute) return std::nullopt;
  const UlpError error = std::max(low.error, high.error);
  return Verdict{low.outcome, error < 0 ? error : error + slack, low.dispute};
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
#ifdef CLGAUGE_X86_SCREENS
  if (instructions == InstructionSet::Avx512) return screen::make_vector_screen<8>(result, type);
  if (instructions == InstructionSet::Avx2) return screen::make_vector_screen<4>(result, type);
#endif
  return std::make_unique<screen::TileScreen<double>>(result, type);
}

namespace screen {

RangeEnds range_ends(const Format& format) {
  const Real up = &format == &kDouble ? kScaleOfSmall : 1;
  const Real down = &format == &kDouble ? kScaleOfLarge : 1;
  return {
      static_cast<double>(format.min_subnormal * up), static_cast<double>(format.min_normal * up),
      static_cast<double>(format.max_finite * down), static_cast<double>(format.overflow() * down),
      static_cast<double>((format.max_finite + format.overflow()) / 2 * down)};
}

Margins margins_of(Accuracy accuracy, const Format& type, const Format& result) {
  const bool wide = &type == &kDouble;
  // Where long double is wider than x86's, the exponentials and the stored truths are no better.
  const Real unit = wide ? std::max(std::numeric_limits<Real>::epsilon(), 0x1p-63L)
                         : std::numeric_limits<double>::epsilon();
  Margins margins{accuracy == Accuracy::Exact ? 0 : unit, 0, 0};
  if (accuracy == Accuracy::Library || accuracy == Accuracy::Power) {
    margins.relative *= accuracy == Accuracy::Power && !wide ? 1024 : 16;
    margins.underflow = wide ? 0x1p-7000L : 0x1p-1000L;
  }
  // Rounded to odd at fewer bits than MPFR's truth, an "exact" double is a little off it.
  const Real narrowing = !wide && &result != &kInt ? unit : 0;
  margins.slack = static_cast<UlpError>((margins.relative + narrowing) *
                                        static_cast<Real>(Bits{2} << result.precision));
  return margins;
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
