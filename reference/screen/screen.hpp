// The screen: a fast approximation of the truth with a known margin, which settles the clear
// results of a tile and leaves the others to `judge` and MPFR.
#pragma once

#include <memory>
#include <vector>

#include "reference/screen/extent.hpp"
#include "reference/screen/tile.hpp"
#include "reference/verdict.hpp"

namespace clgauge {

// Where each argument's values start, in the device's format. A whole tile must be readable.
using OperandColumns = std::array<const std::byte*, kMaxArity>;

// The screen settles a result only if its error is certainly below these, so that it can never
// hide a new worst case.
struct QuietErrors {
  UlpError permitted;
  UlpError broken;
  bool nan_mismatch;  // whether an infinite error is quiet too
};

struct Sifted {
  TileMask unchecked;
  TileMask permitted;
  TileMask broken;
  // Among the broken.
  TileMask nan_mismatches;
  TileMask plain_mismatches;  // that have nothing to do with NaNs, subnormals or signs of zero
};

struct Margins {
  Real relative;   // the approximations of a finite, nonzero truth lie within this fraction of it
  Real underflow;  // far below the judged format, for an approximation that may underflow
  UlpError slack;  // the most by which these can move an error
};

class Screen {
 public:
  explicit Screen(const Margins& margins) : margins_(margins) {}
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen();

  virtual void load(const OperandColumns& operands) = 0;
  [[nodiscard]] virtual Sifted sift(const Rule& rule, const std::byte* results,
                                    const QuietErrors& quiet) = 0;

  // Inputs with a NaN or an infinity among their arguments or as their result.
  [[nodiscard]] virtual TileMask non_finite() const = 0;
  [[nodiscard]] virtual Extent extent(std::size_t position, const TileMask& among) const = 0;
  // Inputs at which a result may be prescribed. The approximation is never trusted there.
  [[nodiscard]] virtual const TileMask& edges() const = 0;
  [[nodiscard]] virtual Real approximation(std::size_t i) const = 0;
  [[nodiscard]] const Margins& margins() const { return margins_; }

  // A range that holds the truth of an input that is no edge; both ends are NaN if it is.
  [[nodiscard]] Interval enclosure(std::size_t i, bool prescribed) const;

 private:
  Margins margins_;
};

// Whether a result far from the truth may be permitted all the same, away from the edges.
bool has_excuses(const Rule& rule);

// The verdict if it is the same at both ends of `truth`. Its error is the larger, plus `slack`.
std::optional<Verdict> judge_within(const Rule& rule, const Call& call, double got,
                                    const Interval& truth, UlpError slack);

enum class InstructionSet : std::uint8_t { Portable, Avx2, Avx512 };

// Those that this processor runs, slowest first.
std::vector<InstructionSet> supported_instruction_sets();

// `result` is a function, or the row that judges a second result.
std::unique_ptr<Screen> make_screen(
    const Function& result, const Format& type,
    InstructionSet instructions = supported_instruction_sets().back());

}  // namespace clgauge
