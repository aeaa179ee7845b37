#include "harness/build/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/embedded.hpp"

namespace clgauge {
namespace {

std::string_view element_type(Operand operand, const Format& type) {
  if (operand == Operand::Floating) return type.name;
  if (operand == Operand::Integer) return kInt.name;
  if (&type == &kHalf) return "ushort";
  return &type == &kFloat ? "uint" : "ulong";
}

}  // namespace

std::string kernel_name(const Case& what) {
  std::string name = fmt::format("probe_{}_{}{}", what.function->name, what.type->name, what.width);
  std::ranges::replace(name, '.', '_');
  return name;
}

std::string probe_source(const Case& what) {
  const Function& function = *what.function;
  std::string definitions;
  std::string removals;
  const auto define = [&](std::string_view name, std::string_view value) {
    definitions += fmt::format("#define PROBE_{} {}\n", name, value);
    removals += fmt::format("#undef PROBE_{}\n", name);
  };
  define("NAME", kernel_name(what));
  define("CALL", function.expression);
  define("WIDTH", std::to_string(what.width));
  for (std::size_t i = 0; i < function.arity(); ++i) {
    define(std::string_view("XYZ").substr(i, 1),
           element_type(function.signature.operands[i], *what.type));
  }
  const std::vector<const Function*> results = function.results();
  for (std::size_t i = 0; i < results.size(); ++i) {
    define(i == 0 ? "RESULT" : "SECOND", element_type(results[i]->signature.result, *what.type));
  }
  if (function.signature.scalar_second) define("SCALAR_Y", "1");
  if (what.type != &kFloat) define(what.type == &kDouble ? "FP64" : "FP16", "1");
  return definitions + std::string(embedded_file("kernels/cl/builtin.cl")) + removals;
}

}  // namespace clgauge
