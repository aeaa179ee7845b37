// Neighbouring floats have smoothly related truths. A piece is a run of them, for which a few
// multiplications and additions give the truth of any function of one argument.
#pragma once

#include <optional>
#include <span>

#include "reference/screen/screen.hpp"

namespace clgauge {

struct Piece {
  // With k the distance in ordinals from the first input, and c the coefficients:
  enum class Form : std::uint8_t {
    Unfitted,
    Flat,        // c0, to any precision that matters
    Polynomial,  // c0 + c1 t + ... + c5 t^5, where t = k - span / 2
    Poles,       // as good as 0, but a NaN wherever (k + pole_phase) & pole_mask is 0
    Wave,        // c0 cos d + c1 sin d, where d is k ulps
    Tangent,     // that, over c2 cos d + c3 sin d
    Power,       // no run at all, but samples of pow, which the device works out one by one
  };
  static constexpr std::size_t kTerms = 6;

  Form shape = Form::Unfitted;
  std::array<double, kTerms> coefficients{};
  // The truth is within this of the value; for a wave or tangent, times 1 + value^2.
  double margin = 0;
  double first_truth = 0;
  std::uint32_t pole_mask = 0;
  std::uint32_t pole_phase = 0;
  // Of a flat piece.
  Interval truths{};
  bool prescribed = false;
  // Nothing if it varies within the piece, or may.
  std::optional<bool> finite{};
  std::optional<bool> subnormal_truth{};
};

// A float's place within its binade, whose width it shares with the others there.
inline constexpr unsigned kFloatFractionBits = 23;

// cos d and sin d, for each k.
using Turns = std::vector<std::array<double, 2>>;

// Fits pieces to the screen's approximations, and checks each at other points than it was fitted
// at.
class PieceFitter {
 public:
  // A piece's last input is at most `span` ordinals beyond its first.
  PieceFitter(const Function& result, std::uint32_t span);

  [[nodiscard]] std::vector<Piece> fit(std::span<const std::int64_t> first_ordinals);
  // For the waves and tangents among the floats whose exponent field is this.
  [[nodiscard]] Turns turns(unsigned exponent_field);

 private:
  static constexpr std::size_t kPoints = 16;
  struct Points;

  [[nodiscard]] Points points_of(std::int64_t first_ordinal) const;
  [[nodiscard]] Piece fit_one(const Points& points) const;
  [[nodiscard]] static std::optional<Piece> fit_poles(const Points& points);
  void fit_polynomial(const Points& points, Piece& piece) const;
  void fit_waves(std::span<const std::int64_t> first_ordinals, std::span<Piece> pieces);

  const Function& function_;
  std::uint32_t span_;
  std::unique_ptr<Screen> screen_;
  std::unique_ptr<Screen> cosine_;  // both only for a periodic function
  std::unique_ptr<Screen> sine_;
  std::array<std::uint32_t, kPoints> offsets_{};  // the nodes, then points to check at
  // The polynomial that is 1 at one node and 0 at the others, for each node.
  std::array<std::array<double, Piece::kTerms>, Piece::kTerms> basis_{};
};

}  // namespace clgauge
