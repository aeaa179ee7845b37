#include "harness/build/call_source.hpp"

#include <algorithm>
#include <bit>

#include "harness/build/macros.hpp"
#include "harness/embedded.hpp"

namespace clgauge {
namespace {

// Returns where the array starts. Aligned per work-item, it is aligned for any number of them.
std::size_t append_array(std::size_t& bytes, const ValueShape& shape) {
  const std::size_t alignment = std::bit_ceil(shape.bytes());
  const std::size_t start = (bytes + alignment - 1) & ~(alignment - 1);
  bytes = start + shape.bytes();
  return start;
}

std::string call_source(const WrittenCall& call, const CallLayout::Place& place) {
  const Overload& overload = *call.overload;
  Macros macros;
  const auto define_array = [&](const std::string& name, const ValueShape& shape, std::size_t at) {
    macros.define("PROBE_" + name, shape.name());
    macros.define("PROBE_" + name + "_AT", std::to_string(at));
  };
  macros.define("PROBE_CALL", overload.expression);
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    if (const std::string& literal = (*call.literals)[i]; literal.empty()) {
      define_array({"XYZ"[i]}, overload.operands[i], place.operands[i]);
    } else {
      // Parentheses would hide a fault of Clang under -cl-single-precision-constant.
      macros.define({"xyz"[i]}, literal);
    }
  }
  for (std::size_t i = 0; i < overload.results.size(); ++i)
    define_array(i == 0 ? "RESULT" : "SECOND", overload.results[i], place.results[i]);
  if (overload.half_access() == HalfAccess::Load) macros.define("PROBE_LOADS_HALVES", "1");
  if (overload.half_access() == HalfAccess::Store) macros.define("PROBE_STORES_HALVES", "1");
  return macros.around(embedded_file("kernels/cl/call.cl"));
}

}  // namespace

CallLayout::CallLayout(std::span<const WrittenCall> calls) {
  for (const auto& [overload, literals] : calls) {
    Place& place = places.emplace_back();
    for (std::size_t i = 0; i < overload->operands.size(); ++i) {
      if ((*literals)[i].empty())
        place.operands[i] = append_array(input_bytes, overload->operands[i]);
    }
    for (std::size_t i = 0; i < overload->results.size(); ++i)
      place.results[i] = append_array(output_bytes, overload->results[i]);
  }
  // OpenCL has no empty buffers.
  input_bytes = std::max<std::size_t>(input_bytes, 1);
}

void store_operands(const WrittenCall& call, const CallLayout::Place& place,
                    const LaneOperands& operands, std::byte* input, std::size_t work_items,
                    std::size_t work_item) {
  for (std::size_t i = 0; i < call.overload->operands.size(); ++i) {
    if (!(*call.literals)[i].empty()) continue;
    const ValueShape& shape = call.overload->operands[i];
    std::byte* const element = input + place.operands[i] * work_items + work_item * shape.bytes();
    for (std::size_t lane = 0; lane < shape.lanes; ++lane)
      shape.format->store(element, lane, operands[lane][i]);
  }
}

std::string calls_source(const std::string& kernel, std::span<const WrittenCall> calls) {
  const CallLayout layout(calls);
  std::string body;
  for (std::size_t i = 0; i < calls.size(); ++i) body += call_source(calls[i], layout.places[i]);

  Macros macros;
  macros.define("PROBE_NAME", kernel);
  for (const Format* format : {&kDouble, &kHalf}) {
    const auto needs_it = [&](const WrittenCall& call) {
      return call.overload->computes_in(*format);
    };
    if (std::ranges::any_of(calls, needs_it))
      macros.define(format == &kDouble ? "PROBE_FP64" : "PROBE_FP16", "1");
  }
  // The driver is given no files to include.
  constexpr std::string_view kInclusion = "#include \"call.cl\"\n";
  std::string source(embedded_file("kernels/cl/calls.cl"));
  return macros.around(source.replace(source.find(kInclusion), kInclusion.size(), body));
}

}  // namespace clgauge
