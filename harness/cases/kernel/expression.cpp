#include "harness/cases/kernel/expression.hpp"

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string.hpp>

#include "harness/base/embedded.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/argument_spec.hpp"
#include "harness/cases/kernel/binding.hpp"
#include "harness/cases/kernel/number_table.hpp"
#include "harness/system/files.hpp"
#include "harness/translate/source_lines.hpp"
#include "harness/translate/translate.hpp"

namespace clgauge {
namespace {

using evaluator::DataType;

constexpr std::string_view kValuesSuffix = "_values";
constexpr std::size_t kLargestExpressionInput = std::size_t{64} << 20U;

struct Variable {
  std::string type;
  std::string name;
  ValueSpec values;
  std::vector<evaluator::Leaf> lanes{};
  std::size_t size = 0;
  std::uint64_t count = 0;  // of its vectors or scalars
};

Variable parse_variable(const std::string& text) {
  const std::string declaration = trimmed(text.substr(0, text.find('=')));
  const std::size_t gap = declaration.find_last_of(" \t");
  if (gap == std::string::npos || !text.contains('=') ||
      !boost::all(declaration, boost::is_alnum() || boost::is_any_of("_ \t")))
    throw UsageError(
        formatted("--var '{}' is not TYPE NAME=VALUES, such as 'float x=uniform(0,1)'", text));
  Variable variable{trimmed(declaration.substr(0, gap)), declaration.substr(gap + 1),
                    ArgumentSpec::parse(trimmed(text).substr(gap + 1)).values};
  if (variable.values.kind == ValueSpec::Kind::File)
    variable.values = {
        ValueSpec::Kind::List,
        read_number_table(read_user_file(variable.values.path, kLargestExpressionInput), 0)};
  if (variable.values.kind >= ValueSpec::Kind::Out)
    throw UsageError(formatted("--var '{}' needs values", text));
  return variable;
}

// Without types, the result is only declared, so that Clang tells its type.
std::string source_for(const std::string& expression, const std::vector<Variable>& variables,
                       const std::array<std::string, 2>& types) {
  std::string parameters;
  std::string declarations;
  for (const Variable& variable : variables) {
    parameters +=
        formatted("__global const {}* {}{}, ", variable.type, variable.name, kValuesSuffix);
    declarations += formatted("  const {0} {1} = {1}{2}[get_global_id(0)];\n", variable.type,
                              variable.name, kValuesSuffix);
  }
  const bool asks = types[0].empty();
  const bool uses_half = (declarations + expression + types[0]).contains("half");
  std::string source(embedded_file("kernels/cl/templates/expression.cl"));
  if (!uses_half)
    source.erase(source.find("#if $USES_HALF"),
                 source.find("\n__kernel") - source.find("#if $USES_HALF"));
  for (const auto& [placeholder, text] : std::initializer_list<std::pair<const char*, std::string>>{
           {"$WITH_DOUBLES", asks ? "int" : types[0]},
           {"$WITHOUT_DOUBLES", asks ? "int" : types[1]},
           {"#if $USES_HALF", "#ifdef cl_khr_fp16"},
           {"$DECLARED", asks ? "__auto_type" : "expr_result_type"},
           {"$STORED", asks ? "0" : "expr_result"},
           {"$PARAMETERS", parameters},
           {"$VARIABLES", declarations},
           {"$EXPRESSION", expression}})
    boost::replace_first(source, placeholder, text);
  return source;
}

std::string result_type_in(const Translation& translation) {
  const evaluator::IrText text(translation.code);
  evaluator::DebugInfo debug(text);
  for (const std::string_view node : text.metadata | std::views::keys) {
    if (debug.attribute(node, "name") != "expr_result") continue;
    const evaluator::SharedType type = debug.type(debug.attribute(node, "type"));
    if (type->kind == DataType::Kind::Scalar) return type_name(type->scalar);
    if (type->kind == DataType::Kind::Vector)
      return type_name(type->element->scalar) + std::to_string(type->count);
  }
  throw UsageError("the expression's value is not a number or a vector");
}

// Variables without an end to their values share what the others leave of `samples`.
std::uint64_t count_combinations(std::vector<Variable>& variables, std::uint64_t samples) {
  double listed = 1;
  double endless = 0;
  for (Variable& variable : variables) {
    if (const auto count = variable.values.count())
      variable.count = (*count - 1) / variable.lanes.size() + 1;
    listed *= static_cast<double>(std::max<std::uint64_t>(variable.count, 1));
    endless += variable.count == 0 ? 1 : 0;
  }
  const double share = std::max(
      std::floor(std::pow(static_cast<double>(samples) / listed, 1 / endless) + 1e-9), 16.0);
  for (Variable& variable : variables) {
    if (variable.count == 0) variable.count = static_cast<std::uint64_t>(share);
  }
  return static_cast<std::uint64_t>(
      std::min(listed * (endless == 0 ? 1 : std::pow(share, endless)), 0x1p62));
}

std::string column_of(const Variable& variable, std::size_t items,
                      const std::function<std::uint64_t(std::size_t)>& position_for,
                      std::uint64_t seed) {
  if (items > kLargestExpressionInput / variable.size)
    throw UsageError("a variable's values are larger than the limit of 64 MiB; lower --samples");
  std::string bytes(items * variable.size, '\0');
  for (std::size_t item = 0; item < items; ++item) {
    std::uint64_t index = position_for(item) * variable.lanes.size();
    Random random(seed, index);
    for (const evaluator::Leaf& lane : variable.lanes) {
      const Bits bits = variable.values.at(index++, lane.scalar, random);
      std::memcpy(&bytes[item * variable.size + lane.offset], &bits, lane.scalar.bytes());
    }
  }
  return boost::algorithm::hex(bytes);
}

}  // namespace

KernelProbe expression_probe(const std::string& definitions, const std::string& expression,
                             const std::vector<std::string>& texts, std::uint64_t samples,
                             std::uint64_t seed) {
  std::vector<Variable> variables;
  std::ranges::transform(texts, std::back_inserter(variables), parse_variable);
  KernelProbe probe{.name = "expr",
                    .source = definitions + source_for(expression, variables, {}),
                    .kernel = "expr",
                    .is_expression = true};
  const Translation with_doubles = translate(probe.source, {});
  if (with_doubles.code.empty())
    throw UsageError("the expression does not compile:\n" + trimmed(with_doubles.errors));
  std::array<std::string, 2> types;
  types.fill(result_type_in(with_doubles));
  if (types[0].starts_with("double")) {
    if (const Translation without = translate(probe.source, {.doubles = false});
        !without.code.empty())
      types[1] = result_type_in(without);
  }
  probe.source = without_file_access(
      with_bytes_escaped(definitions + source_for(expression, variables, types)));

  const evaluator::KernelSignature signature = chosen_kernel(probe, with_doubles);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    variables[i].lanes = evaluator::leaves_of(signature.parameters[i].element());
    variables[i].size = signature.parameters[i].element().size;
    if (variables[i].lanes.empty())
      throw UsageError(variables[i].name + " must be a number or a vector");
  }
  const std::uint64_t combinations = count_combinations(variables, samples);
  const std::size_t items = std::min(combinations, samples);
  std::uint64_t stride = combinations;
  for (const Variable& variable : variables) {
    const std::uint64_t own_seed = scramble(seed) + probe.arguments.size();
    stride = std::max<std::uint64_t>(stride / variable.count, 1);
    const auto position_for = [&](std::size_t item) {
      return (items == combinations ? item / stride : Random(~own_seed, item).bits()) %
             variable.count;
    };
    const std::string file = formatted(
        "{} {}.bin", variable.values.kind == ValueSpec::Kind::Sweep ? "sweep of" : "values of",
        variable.name);
    probe.files[file] = column_of(variable, items, position_for, own_seed);
    probe.arguments.push_back(
        formatted("{}{}[{}]=file({})", variable.name, kValuesSuffix, items, file));
  }
  probe.arguments.push_back(formatted("expr_results[{}]=out", items));
  probe.global = {items};
  probe.judged_items = items;
  return probe;
}

std::string variable_of(const std::string& parameter) {
  return parameter.substr(0, parameter.size() - kValuesSuffix.size());
}

}  // namespace clgauge
