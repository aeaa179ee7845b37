#include "harness/cases/kernel/kernel_example.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "harness/cases/kernel/expression.hpp"
#include "harness/judge/example.hpp"

namespace clgauge {
namespace {

void add_variables(Example& example, const KernelModel& model, std::size_t item) {
  for (std::size_t i = 0; i + 1 < model.launch.arguments.size(); ++i) {
    const evaluator::Parameter& parameter = model.program.signature.parameters[i];
    for (const evaluator::Leaf& leaf : evaluator::leaves_of(parameter.element())) {
      const std::byte& bytes =
          model.launch.arguments[i].bytes.at(item * parameter.element().size + leaf.offset);
      example.input_names.push_back(variable_of(parameter.name) + leaf.path);
      example.inputs.push_back(number_text(leaf.scalar, evaluator::number_at(&bytes, leaf.scalar)));
    }
  }
}

}  // namespace

std::string number_text(evaluator::Scalar type, Real number) {
  if (type.floating) return value_text(type.format(), type.format().round(number));
  return number < 0 ? std::to_string(static_cast<std::int64_t>(number))
                    : std::to_string(static_cast<std::uint64_t>(number));
}

std::optional<double> error_in_ulps(const evaluator::Output& output, Bits got) {
  if (!output.real || !output.type.floating) return std::nullopt;
  return finite_error(static_cast<double>(std::fabs(output.number(got) - *output.real) /
                                          output.type.format().ulp(*output.real)));
}

Example describe_output(const KernelModel& model, const Readback& readback,
                        const evaluator::Output& output) {
  const Bits got = bits_at(readback.buffers, output);
  const Interval bounds = output.bounds();
  Example example;
  example.index = output.item;
  example.element = evaluator::element_name(model.program, output.address);
  example.got = readback.is_unwritten(element_of(output))
                    ? kUnwritten
                    : number_text(output.type, output.number(got));
  example.expected = number_text(output.type, output.real.value_or(bounds.low));
  example.permitted = {number_text(output.type, bounds.low), number_text(output.type, bounds.high)};
  if (!readback.is_unwritten(element_of(output))) example.ulp = error_in_ulps(output, got);
  if (model.probe.is_expression) {
    boost::replace_first(example.element, "expr_results", "result");
    add_variables(example, model, output.item);
  }
  return example;
}

}  // namespace clgauge
