// The screen for one number type `V`: loops over a tile.
#pragma once

#include <memory>

#include "reference/screen/approximations.hpp"
#include "reference/screen/screen.hpp"
#include "reference/screen/sieve.hpp"

namespace clgauge::screen {

template <int lanes>
std::unique_ptr<Screen> make_vector_screen(const Function& result, const Format& type);

[[noreturn]] void throw_missing_approximation(const Function& function);
// Indexed by bit pattern.
const double* all_halves();

template <class V>
class TileScreen final : public Screen {
  using Number = typename Lanes<V>::Number;
  using Table = Approximations<V>;
  using Column = std::array<double, kTileSize>;

 public:
  TileScreen(const Function& function, const Format& type)
      : function_(function),
        type_(type),
        row_(row_of(function)),
        approximate_(approximator(std::make_index_sequence<Table::kRows.size()>())) {}

  void load(const OperandColumns& operands) override {
    for (std::size_t i = 0; i < function_.arity(); ++i) {
      widen(function_.operand_format(i, type_), operands[i], arguments_[i]);
    }
    (this->*approximate_)();
    edges_ = {};
    if (function_.arity() == 1 && &type_ == &kFloat && !may_hold_edge(operands[0])) return;
    edges_ = any_argument([&](V magnitude, std::size_t i) {
      const auto nan_ignored = Table::is_nan(magnitude) && !Table::is_nan(truth(i));
      return magnitude == 0 || magnitude == 1 || magnitude == kInfinity || nan_ignored;
    });
  }

  Sifted sift(const Rule& rule, const std::byte* results, const QuietErrors& quiet) override {
    Sifted sifted;
    if (rule.magnitudes.high < kInfinity) {
      const auto low = static_cast<Number>(rule.magnitudes.low);
      const auto high = static_cast<Number>(rule.magnitudes.high);
      sifted.unchecked = any_argument(
          [&](V magnitude, std::size_t) { return magnitude < low || magnitude > high; });
    }
    TileMask open = ~(edges_ | sifted.unchecked);

    // Every bound in ulps admits the nearest float, and most results are just that.
    if (&rule.result_format() == &kFloat && !rule.rounds_once() &&
        quiet.permitted > 0.5 + slack()) {
      sifted.permitted = open & runs_of_nearest_floats(results);
      open &= ~sifted.permitted;
    }
    if (open.none()) return sifted;

    widen(rule.result_format(), results, got_);
    const Sieve<V> sieve(rule, static_cast<Number>(margin()), slack(), quiet);
    sifted.permitted |= where(open, [&](std::size_t i) {
      return sieve.clearly_permitted(argument(0, i), truth(i), Lanes<V>::load(&got_[i]));
    });
    const bool has_excuses = function_.special != nullptr || rule.may_round_toward_zero ||
                             (rule.relaxed != nullptr && rule.relaxed->derived != nullptr);
    if (has_excuses) return sifted;
    sifted.broken = where(open & ~sifted.permitted, [&](std::size_t i) {
      return sieve.clearly_broken(argument(0, i), truth(i), Lanes<V>::load(&got_[i]));
    });
    if (rule.flushes && !sifted.broken.none()) {
      sifted.broken &=
          ~any_argument([&](V magnitude, std::size_t) { return magnitude < type_.min_normal; });
    }
    return sifted;
  }

  [[nodiscard]] TileMask non_finite() const override {
    const Format& format = function_.result_format(type_);
    const auto rounds_to_infinity =
        static_cast<Number>((format.max_finite + format.overflow()) / 2);
    return any_argument([&](V magnitude, std::size_t i) {
      return !(magnitude < kInfinity && fabs(truth(i)) < rounds_to_infinity);
    });
  }

  [[nodiscard]] const TileMask& edges() const override { return edges_; }
  [[nodiscard]] Real approximation(std::size_t i) const override { return truth_[i]; }

  [[nodiscard]] Real margin() const override {
    if (row_.accuracy == Accuracy::Exact) return 0;
    return row_.accuracy == Accuracy::Rounded ? kEpsilon : 16 * kEpsilon;
  }

  [[nodiscard]] Real underflow_margin() const override {
    if (row_.accuracy != Accuracy::Library) return 0;
    return std::is_same_v<Number, Real> ? 0x1p-7000L : 0x1p-1000L;
  }

  [[nodiscard]] UlpError slack() const override {
    const Format& format = function_.result_format(type_);
    // Rounded to odd at fewer bits than MPFR's truth, an "exact" double is a little off it.
    const bool narrowed = !std::is_same_v<Number, Real> && &format != &kInt;
    const Real relative = margin() + (narrowed ? kEpsilon : 0);
    return static_cast<UlpError>(relative * static_cast<Real>(Bits{2} << format.precision));
  }

 private:
  static constexpr Real kEpsilon = std::numeric_limits<Number>::epsilon();

  using Approximator = void (TileScreen::*)();

  // A loop per row, so that the row's formula is inlined into it.
  template <std::size_t row>
  void approximate() {
    constexpr auto kValue = Table::kRows[row].value;
    for (std::size_t i = 0; i < kTileSize; i += Lanes<V>::kCount) {
      Lanes<V>::store(&truth_[i], kValue({argument(0, i), argument(1, i), argument(2, i), type_}));
    }
  }

  template <std::size_t... rows>
  [[nodiscard]] Approximator approximator(std::index_sequence<rows...> /*all*/) const {
    constexpr std::array kAll{&TileScreen::approximate<rows>...};
    return kAll[&row_ - Table::kRows.data()];
  }

  static std::uint32_t float_bits(const std::byte* column, std::size_t i) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, column + i * sizeof bits, sizeof bits);
    return bits;
  }

  // Whether any float is zero, one, infinite or a NaN.
  static bool may_hold_edge(const std::byte* floats) {
    constexpr auto kOne = std::bit_cast<std::uint32_t>(1.0F);
    constexpr auto kLargest = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::max());
    std::uint32_t found = 0;
    for (std::size_t i = 0; i < kTileSize; ++i) {
      const std::uint32_t magnitude = float_bits(floats, i) & INT32_MAX;
      found |= magnitude - 1 >= kLargest || magnitude == kOne ? 1 : 0;
    }
    return found != 0;
  }

  // The words of the mask in which every result is the approximation, rounded to nearest.
  [[nodiscard]] TileMask runs_of_nearest_floats(const std::byte* results) const {
    TileMask runs;
    for (std::size_t w = 0; w < TileMask::kWords; ++w) {
      std::uint32_t differences = 0;
      for (std::size_t bit = 0; bit < TileMask::kWordBits; ++bit) {
        const std::size_t i = w * TileMask::kWordBits + bit;
        differences |=
            std::bit_cast<std::uint32_t>(static_cast<float>(truth_[i])) ^ float_bits(results, i);
      }
      runs.words[w] = differences == 0 ? ~std::uint64_t{0} : 0;
    }
    return runs;
  }

  static const typename Table::Row& row_of(const Function& function) {
    for (const auto& row : Table::kRows) {
      if (row.operation == function.operation) return row;
    }
    throw_missing_approximation(function);
  }

  static void widen(const Format& format, const std::byte* from, Column& to) {
    const auto convert = [&](auto stored, auto value_of) {
      for (std::size_t i = 0; i < kTileSize; ++i) {
        std::memcpy(&stored, from + i * sizeof stored, sizeof stored);
        to[i] = value_of(stored);
      }
    };
    const auto as_is = [](double value) { return value; };
    if (&format == &kFloat) return convert(float{}, as_is);
    if (&format == &kDouble) return convert(double{}, as_is);
    if (&format == &kInt) return convert(std::int32_t{}, as_is);
    convert(std::uint16_t{}, [halves = all_halves()](std::uint16_t bits) { return halves[bits]; });
  }

  [[nodiscard]] V argument(std::size_t position, std::size_t i) const {
    return Lanes<V>::load(&arguments_[position][i]);
  }
  [[nodiscard]] V truth(std::size_t i) const { return Lanes<V>::load(&truth_[i]); }

  template <class Predicate>
  static TileMask where(const TileMask& among, Predicate holds) {
    TileMask mask;
    for (std::size_t w = 0; w < TileMask::kWords; ++w) {
      if (among.words[w] == 0) continue;
      std::uint64_t word = 0;
      for (std::size_t bit = 0; bit < TileMask::kWordBits; bit += Lanes<V>::kCount) {
        word |= Lanes<V>::bits(holds(w * TileMask::kWordBits + bit)) << bit;
      }
      mask.words[w] = word & among.words[w];
    }
    return mask;
  }

  template <class Predicate>
  [[nodiscard]] TileMask any_argument(Predicate holds) const {
    TileMask mask;
    for (std::size_t position = 0; position < function_.arity(); ++position) {
      mask |=
          where(~TileMask{}, [&](std::size_t i) { return holds(fabs(argument(position, i)), i); });
    }
    return mask;
  }

  alignas(64) std::array<Column, kMaxArity> arguments_{};
  alignas(64) Column got_{};
  alignas(64) std::array<Number, kTileSize> truth_{};
  TileMask edges_;
  const Function& function_;
  const Format& type_;
  const typename Table::Row& row_;
  Approximator approximate_;
};

}  // namespace clgauge::screen
