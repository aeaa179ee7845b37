#include "harness/build/source.hpp"

#include <algorithm>
#include <format>

#include "harness/build/macros.hpp"
#include "harness/embedded.hpp"

namespace clgauge {

std::string kernel_name(const Case& what) {
  std::string name = std::format("{}_{}_{}{}", what.kind == CaseKind::Literal ? "literal" : "probe",
                                 what.function->name, what.type->name, what.width);
  std::ranges::replace(name, '.', '_');
  return name;
}

std::string probe_source(const Case& what) {
  const Overload overload = what.overload();
  Macros macros;
  macros.define("PROBE_NAME", kernel_name(what));
  macros.define("PROBE_CALL", overload.expression);
  macros.define("PROBE_WIDTH", std::to_string(what.width));
  for (std::size_t i = 0; i < overload.operands.size(); ++i)
    macros.define(std::string("PROBE_") + "XYZ"[i], overload.operands[i].format->name);
  for (std::size_t i = 0; i < overload.results.size(); ++i)
    macros.define(i == 0 ? "PROBE_RESULT" : "PROBE_SECOND", overload.results[i].format->name);
  if (what.function->signature.scalar_second) macros.define("PROBE_SCALAR_Y", "1");
  if (what.type != &kFloat) macros.define(what.type == &kDouble ? "PROBE_FP64" : "PROBE_FP16", "1");
  return macros.around(embedded_file("kernels/cl/builtin.cl"));
}

}  // namespace clgauge
