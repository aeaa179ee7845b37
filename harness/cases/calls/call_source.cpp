#include "harness/cases/calls/call_source.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "harness/base/embedded.hpp"
#include "harness/base/lists.hpp"
#include "harness/base/macros.hpp"

namespace clgauge {
namespace {

std::size_t offset_of(const CallLayout::Array& array, const Grid& grid, std::size_t item) {
  return array.start * grid.global[0] + item * array.stride;
}

std::string call_source(const CallLayout::Arrays& arrays) {
  const WrittenCall& call = arrays.call;
  const Overload& overload = *call.overload;
  Macros macros;
  const auto define_array = [&](const std::string& name, const ValueShape& shape, std::size_t at) {
    macros.define("PROBE_" + name, shape.name());
    macros.define("PROBE_" + name + "_AT", std::to_string(at));
  };
  macros.define("PROBE_CALL", overload.expression);
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    if (const std::string& literal = (*call.literals)[i]; literal.empty()) {
      define_array({"XYZ"[i]}, overload.operands[i], arrays.operands[i].start);
    } else {
      // Parentheses would hide a fault of Clang under -cl-single-precision-constant.
      macros.define({"xyz"[i]}, literal);
    }
  }
  for (std::size_t i = 0; i < overload.results.size(); ++i)
    define_array(i == 0 ? "RESULT" : "SECOND", overload.results[i], arrays.results[i].start);
  if (overload.half_access() == HalfAccess::Load) macros.define("PROBE_LOADS_HALVES", "1");
  if (overload.half_access() == HalfAccess::Store) macros.define("PROBE_STORES_HALVES", "1");
  return macros.around(embedded_file("kernels/cl/call.cl"));
}

}  // namespace

// Aligned per work-item, an array is aligned for any number of them.
CallLayout::Array CallLayout::append(std::size_t argument, std::size_t stride,
                                     std::size_t alignment) {
  argument_bytes_.resize(std::max(argument_bytes_.size(), argument + 1));
  const std::size_t start = round_up(argument_bytes_[argument], alignment);
  argument_bytes_[argument] = start + stride;
  return {argument, start, stride};
}

CallLayout::CallLayout(std::span<const WrittenCall> calls) : argument_bytes_(2), outputs_(1) {
  const auto append_for = [&](std::size_t argument, const ValueShape& shape) {
    return append(argument, shape.bytes(), std::bit_ceil(shape.bytes()));
  };
  for (const WrittenCall& call : calls) {
    Arrays& own = arrays_.emplace_back(call);
    for (std::size_t i = 0; i < call.overload->operands.size(); ++i) {
      if ((*call.literals)[i].empty()) own.operands[i] = append_for(1, call.overload->operands[i]);
    }
    for (std::size_t i = 0; i < call.overload->results.size(); ++i)
      own.results[i] = append_for(0, call.overload->results[i]);
  }
  // OpenCL has no empty buffers.
  argument_bytes_[1] = std::max<std::size_t>(argument_bytes_[1], 1);
}

CallLayout::CallLayout(const WrittenCall& swept)
    : arrays_{{swept}}, outputs_(swept.overload->results.size()) {
  const Overload& overload = *swept.overload;
  const auto append_for = [&](const ValueShape& shape) {
    return append(argument_bytes_.size(), overload.width * shape.format->bytes, 1);
  };
  for (std::size_t i = 0; i < outputs_; ++i)
    arrays_[0].results[i] = append_for(overload.results[i]);
  for (std::size_t i = 0; i < overload.operands.size(); ++i)
    arrays_[0].operands[i] = append_for(overload.operands[i]);
}

std::size_t CallLayout::bytes_per_item() const {
  return std::reduce(argument_bytes_.begin(), argument_bytes_.end());
}

Launch CallLayout::launch(std::size_t work_items, std::size_t work_group) const {
  Launch launch{Grid::line(work_items, work_group)};
  for (const std::size_t bytes : argument_bytes_) {
    const bool is_input = launch.arguments.size() >= outputs_;
    launch.arguments.push_back({bytes * work_items,
                                std::vector<std::byte>(is_input ? bytes * work_items : 0),
                                Space::Global, is_input});
  }
  return launch;
}

void CallLayout::store(Launch& launch, std::size_t call, std::size_t item,
                       const LaneOperands& operands) const {
  const auto& [overload, literals] = arrays_[call].call;
  for (std::size_t i = 0; i < overload->operands.size(); ++i) {
    if (!(*literals)[i].empty()) continue;
    const Array& array = arrays_[call].operands[i];
    const ValueShape& shape = overload->operands[i];
    std::byte* const element =
        &launch.arguments[array.argument].bytes[offset_of(array, launch, item)];
    for (std::size_t lane = 0; lane < shape.lanes; ++lane)
      shape.format->store(element, lane, operands[lane][i]);
  }
}

void CallLayout::load(const Launch& launch, std::size_t call, std::size_t item,
                      LaneOperands& operands) const {
  const auto& [overload, literals] = arrays_[call].call;
  for (std::size_t i = 0; i < overload->operands.size(); ++i) {
    if (!(*literals)[i].empty()) continue;
    const Array& array = arrays_[call].operands[i];
    const ValueShape& shape = overload->operands[i];
    const std::byte* const element =
        &launch.arguments[array.argument].bytes[offset_of(array, launch, item)];
    for (std::size_t lane = 0; lane < overload->width; ++lane)
      operands[lane][i] = shape.format->load(element, shape.lanes == 1 ? 0 : lane);
  }
}

Element CallLayout::result(const Grid& grid, std::size_t call, std::size_t item,
                           ResultLane which) const {
  const Array& array = arrays_[call].results[which.result];
  const std::size_t bytes = arrays_[call].call.overload->results[which.result].format->bytes;
  return {array.argument, offset_of(array, grid, item) + which.lane * bytes, bytes};
}

std::string calls_source(const std::string& kernel, std::span<const WrittenCall> calls) {
  const CallLayout layout(calls);
  std::string body;
  for (const CallLayout::Arrays& arrays : layout.arrays()) body += call_source(arrays);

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
