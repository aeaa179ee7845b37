// A row of the function table at one type and width: what the call takes and returns.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reference/dispute.hpp"
#include "reference/function.hpp"

namespace clgauge {

class CallRule;

inline constexpr std::size_t kMaxWidth = 16;

// The operands of one call, lane by lane. A scalar operand is repeated in every lane.
using LaneOperands = std::array<Operands, kMaxWidth>;

// For one lane of a result. All three numbers are NaN if it must be one.
struct Allowed {
  Real truth;
  Interval range{truth, truth};  // if both ends are zeros, only their signs are permitted
};

// The type of an operand or a result, given the type of the case.
struct Slot {
  enum class Kind : std::uint8_t {
    Same,
    Signed,    // the integer of that size
    Unsigned,  // likewise
    Wider,     // the integer of twice the size
    Promoted,  // int, for a scalar that is narrower
    Boolean,   // int for a scalar, Signed for a vector
  };
  Kind kind = Kind::Same;
  const Format* format = nullptr;  // if set, it takes the place of `kind`
  bool scalar = false;
};

// How a call meets half values in memory, which needs no support for half arithmetic.
enum class HalfAccess : std::uint8_t { None, Load, Store };

// What a built-in returns, for the rows and types that `Function::truth` cannot describe.
struct Definition {
  std::string name;
  Family family;
  std::vector<const Format*> types;
  std::vector<Slot> operands;
  Slot result;
  std::string rule;  // in words, with its section
  // Nothing where the specification leaves the result open.
  std::function<std::optional<Allowed>(const CallRule&, const LaneOperands&, std::size_t lane)>
      allowed;
  std::string expression{};  // '#' stands for a vector's width; by default a plain call
  std::size_t narrowest = 1;
  std::size_t widest = kMaxWidth;
  Version since = 10;
  bool mixes_lanes = false;
  bool open_result_is_harmless = false;  // so a kernel may be given such operands
  bool reads_nan_bits = false;
  HalfAccess half_access = HalfAccess::None;
  bool packed = false;  // three halves in memory take the room of three
  // Where another reading of the specification leaves open a lane that `allowed` settles.
  std::optional<Dispute> (*dispute)(const CallRule&, const LaneOperands&,
                                    std::size_t lane) = nullptr;
};

struct ValueShape {
  const Format* format;
  std::size_t lanes;
  std::size_t stride = lanes == 3 ? 4 : lanes;  // in memory

  // Such as "float4".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::size_t bytes() const { return stride * format->bytes; }
  bool operator==(const ValueShape&) const = default;
};

struct Overload {
  const Function* function;
  const Format* type;
  std::size_t width;
  const Definition* definition;  // null if the row's truth and bounds apply
  std::vector<ValueShape> operands{};
  std::vector<ValueShape> results{};
  std::string expression{};  // in OpenCL C, of x, y, z and &second

  [[nodiscard]] Family family() const;
  [[nodiscard]] Version since() const;
  [[nodiscard]] HalfAccess half_access() const;
  [[nodiscard]] bool mixes_lanes() const {
    return definition != nullptr && definition->mixes_lanes;
  }
  // Whether the device must support this format for the call to compile.
  [[nodiscard]] bool computes_in(const Format& format) const;
};

// Nothing if OpenCL C has no such overload.
std::optional<Overload> find_overload(const Function& function, const Format& type,
                                      std::size_t width);

// Such as "fma(x, y, z)".
std::string plain_call(std::string_view name, std::size_t arity, bool has_second_result = false);

}  // namespace clgauge
