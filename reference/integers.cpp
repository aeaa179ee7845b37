#include "reference/integers.hpp"

#include <algorithm>
#include <bit>

namespace clgauge {
namespace {

// Holds every operand, sum and signed product.
using Whole = __int128_t;
using Result = std::optional<Bits>;

// The operands of one call as numbers, and the ways back from a number to the type.
struct Integers {
  Integers(IntegerType of, Bits x_bits, Bits y_bits, Bits z_bits)
      : bits(of.bits),
        is_signed(of.is_signed),
        lowest(is_signed ? -(Whole{1} << (bits - 1)) : 0),
        highest(lowest + (Whole{1} << bits) - 1),
        x(number(x_bits)),
        y(number(y_bits)),
        z(number(z_bits)) {}

  [[nodiscard]] Bits wrapped(Whole value) const {
    return static_cast<Bits>(value) & ~Bits{0} >> (64 - bits);
  }
  [[nodiscard]] Whole number(Whole pattern) const { return wrapped(pattern - lowest) + lowest; }
  [[nodiscard]] Result saturated(Whole value) const {
    return wrapped(std::clamp(value, lowest, highest));
  }
  // As in C99, only unsigned arithmetic wraps.
  [[nodiscard]] Result arithmetic(Whole value) const {
    return is_signed && (value < lowest || value > highest) ? Result() : wrapped(value);
  }
  // Modulo 2^128, which changes only the largest products of ulongs: they come out negative.
  [[nodiscard]] Whole product_plus(Whole addend) const {
    return static_cast<Whole>(static_cast<__uint128_t>(x) * y + addend);
  }
  [[nodiscard]] Whole high_product() const { return number(product_plus(0) >> bits); }
  [[nodiscard]] int shift() const { return static_cast<int>(y & (bits - 1)); }
  [[nodiscard]] bool divides() const { return y != 0 && x / y <= highest; }
  [[nodiscard]] bool factors_fit_24_bits() const {
    const Whole low = is_signed ? -(1 << 23) : 0;
    return std::min(x, y) >= low && std::max(x, y) < low + (1 << 24);
  }

  int bits;
  bool is_signed;
  Whole lowest;
  Whole highest;
  Whole x;
  Whole y;
  Whole z;
};

using In = const Integers&;

Result mad_sat(In n) {
  const Whole sum = n.product_plus(n.z);
  return n.saturated(!n.is_signed && sum < 0 ? n.highest : sum);
}

Result mad24(In n, Whole addend) {
  return n.factors_fit_24_bits() ? n.arithmetic(n.number(n.x * n.y) + addend) : Result();
}

Result rotate(In n) {
  const __uint128_t shifted = __uint128_t{n.wrapped(n.x)} << n.shift();
  return n.wrapped(static_cast<Whole>(shifted | shifted >> n.bits));
}

Result upsample(In n) {
  return n.bits == 64 ? Result() : n.wrapped(n.x) << n.bits | n.wrapped(n.y);
}

template <auto formula>
Result on_bits(IntegerType type, Bits x, Bits y, Bits z) {
  return formula(Integers(type, x, y, z));
}

struct NamedOperation {
  std::string_view name;
  IntegerOperation* operation;
};

// clang-format off
constexpr auto kOperations = std::to_array<NamedOperation>({
    {"abs", on_bits<[](In n) { return n.wrapped(std::max(n.x, -n.x)); }>},
    {"abs_diff", on_bits<[](In n) { return n.wrapped(std::max(n.x - n.y, n.y - n.x)); }>},
    {"add", on_bits<[](In n) { return n.arithmetic(n.x + n.y); }>},
    {"add_sat", on_bits<[](In n) { return n.saturated(n.x + n.y); }>},
    {"bitselect", on_bits<[](In n) { return n.wrapped((n.x & ~n.z) | (n.y & n.z)); }>},
    {"clamp", on_bits<[](In n) { return n.y <= n.z ? n.wrapped(std::clamp(n.x, n.y, n.z)) : Result(); }>},
    {"clz", on_bits<[](In n) { return n.wrapped(std::countl_zero(n.wrapped(n.x)) - (64 - n.bits)); }>},
    {"ctz", on_bits<[](In n) { return n.wrapped(std::min(std::countr_zero(n.wrapped(n.x)), n.bits)); }>},
    {"divide", on_bits<[](In n) { return n.divides() ? n.wrapped(n.x / n.y) : Result(); }>},
    {"hadd", on_bits<[](In n) { return n.wrapped((n.x + n.y) >> 1); }>},
    {"mad24", on_bits<[](In n) { return mad24(n, n.z); }>},
    {"mad_hi", on_bits<[](In n) { return n.arithmetic(n.high_product() + n.z); }>},
    {"mad_sat", on_bits<mad_sat>},
    {"max", on_bits<[](In n) { return n.wrapped(std::max(n.x, n.y)); }>},
    {"min", on_bits<[](In n) { return n.wrapped(std::min(n.x, n.y)); }>},
    {"mul24", on_bits<[](In n) { return mad24(n, 0); }>},
    {"mul_hi", on_bits<[](In n) { return n.wrapped(n.high_product()); }>},
    {"multiply", on_bits<[](In n) { return n.arithmetic(n.product_plus(0)); }>},
    {"popcount", on_bits<[](In n) { return n.wrapped(std::popcount(n.wrapped(n.x))); }>},
    {"remainder", on_bits<[](In n) { return n.divides() ? n.wrapped(n.x % n.y) : Result(); }>},
    {"rhadd", on_bits<[](In n) { return n.wrapped((n.x + n.y + 1) >> 1); }>},
    {"rotate", on_bits<rotate>},
    {"shift_left", on_bits<[](In n) { return n.wrapped(n.wrapped(n.x) << n.shift()); }>},
    {"shift_right", on_bits<[](In n) { return n.wrapped(n.x >> n.shift()); }>},
    {"sub_sat", on_bits<[](In n) { return n.saturated(n.x - n.y); }>},
    {"subtract", on_bits<[](In n) { return n.arithmetic(n.x - n.y); }>},
    {"upsample", on_bits<upsample>},
});
// clang-format on

}  // namespace

IntegerOperation* find_integer_operation(std::string_view name) {
  const auto* const found = std::ranges::find(kOperations, name, &NamedOperation::name);
  return found == kOperations.end() ? nullptr : found->operation;
}

}  // namespace clgauge
