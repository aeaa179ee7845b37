// A row of the function table at one type and width: what the call takes and returns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reference/function.hpp"

namespace clgauge {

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

  std::vector<ValueShape> operands{};
  std::vector<ValueShape> results{};
  std::string expression{};  // in OpenCL C, of x, y, z and &second

  [[nodiscard]] Family family() const { return function->family; }
  [[nodiscard]] Version since() const;
  [[nodiscard]] HalfAccess half_access() const { return function->half_access; }
  [[nodiscard]] bool mixes_lanes() const { return function->mixes_lanes; }
  // Whether the device must support this format for the call to compile.
  [[nodiscard]] bool computes_in(const Format& format) const;
};

// Nothing if OpenCL C has no such overload.
std::optional<Overload> find_overload(const Function& function, const Format& type,
                                      std::size_t width);

// Such as "fma(x, y, z)".
std::string plain_call(std::string_view name, std::size_t arity, bool has_second_result = false);

}  // namespace clgauge
