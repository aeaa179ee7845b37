#include "harness/cases/sweep/sweep_source.hpp"

#include <algorithm>

#include "harness/base/embedded.hpp"
#include "harness/base/macros.hpp"

namespace clgauge {

std::string sweep_source(const Case& what) {
  const Overload overload = what.overload();
  Macros macros;
  macros.define("PROBE_NAME", what.kernel_name());
  macros.define("PROBE_CALL", overload.expression);
  macros.define("PROBE_WIDTH", std::to_string(what.width));
  for (std::size_t i = 0; i < overload.operands.size(); ++i)
    macros.define(std::string("PROBE_") + "XYZ"[i], overload.operands[i].format->name);
  for (std::size_t i = 0; i < overload.results.size(); ++i)
    macros.define(i == 0 ? "PROBE_RESULT" : "PROBE_SECOND", overload.results[i].format->name);
  if (what.function->signature.has_scalar_second()) macros.define("PROBE_SCALAR_Y", "1");
  if (what.type != &kFloat) macros.define(what.type == &kDouble ? "PROBE_FP64" : "PROBE_FP16", "1");
  return macros.around(embedded_file("kernels/cl/builtin.cl"));
}

}  // namespace clgauge
