#include "harness/repro/specimen.hpp"

#include "harness/kernel/kernel_verdict.hpp"

namespace clgauge {

void allow_all_but_plainly_wrong(evaluator::Output& output, Bits got) {
  if (!output.type.floating || !output.real) return;
  const Interval bounds = output.bounds();
  const Real margin = plainly_wrong_beyond(*output.real);
  const Format& format = output.type.format();
  const evaluator::Floats wide{format.round(bounds.low - margin),
                               format.round(bounds.high + margin)};
  if (wide.has_numbers() && !wide.contains(format.decode(got))) output.choices = {{wide}};
}

}  // namespace clgauge
