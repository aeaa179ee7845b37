#include "harness/cases/kernel/binding.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/argument_spec.hpp"
#include "harness/cases/kernel/number_table.hpp"

namespace clgauge {
namespace {

using evaluator::KernelSignature;
using evaluator::Leaf;
using evaluator::Parameter;
using ValueKind = ValueSpec::Kind;

constexpr std::size_t kLargestArguments = std::size_t{256} << 20U;
constexpr std::size_t kLargestGroup = 8192;
constexpr std::size_t kUsualGroup = 32;  // the most that rusticl takes

std::string declaration(const Parameter& parameter) {
  constexpr std::array kSpaces{"", "__global ", "__constant ", "__local "};
  return formatted("{}{}{} {}", kSpaces.at(static_cast<std::size_t>(parameter.type->space)),
                   parameter.is_pointer() && parameter.element().is_const ? "const " : "",
                   parameter.type->name, parameter.name);
}

std::string example_for(const Parameter& parameter, std::size_t items) {
  const std::vector<Leaf> leaves = evaluator::leaves_of(parameter.element());
  const bool floating =
      std::ranges::all_of(leaves, [](const Leaf& leaf) { return leaf.scalar.floating; });
  if (!parameter.is_pointer())
    return formatted("{}={}", parameter.name,
                     floating || leaves.size() > 1 || leaves[0].scalar.bits < 32 ? 1 : items);
  if (parameter.type->space == Space::Local)
    return formatted("{}[{}]=local", parameter.name, kUsualGroup);
  const bool is_input = parameter.element().is_const || parameter.type->space == Space::Constant;
  const char* const values = floating ? "uniform(-1,1)" : "uniform(0,9)";
  return formatted("{}[{}]={}", parameter.name, items, is_input ? values : "out");
}

[[noreturn]] void refuse_with_signature(const std::string& problem, const KernelProbe& probe,
                                        const KernelSignature& signature) {
  const std::vector<std::size_t> global =
      probe.global.empty() ? std::vector<std::size_t>{256} : probe.global;
  std::size_t items = 1;
  for (const std::size_t size : global) items *= size;
  std::vector<std::string> declarations;
  std::string options = formatted("--global {}", join(global, ","));
  for (const Parameter& parameter : signature.parameters) {
    declarations.push_back(declaration(parameter));
    std::vector<std::string> given = probe.arguments;
    std::erase_if(given, [&](const std::string& text) {
      return ArgumentSpec::parse(text).name != parameter.name;
    });
    if (given.empty()) given.push_back(example_for(parameter, items));
    for (const std::string& text : given) options += " --arg " + shell_word(text);
  }
  throw UsageError(
      formatted("{0}. The kernel is\n  __kernel void {1}({2})\nso edit and use these options:\n  "
                "--kernel {1} {3}",
                problem, signature.name, join(declarations, ", "), options));
}

// One argument's bytes, from the specs that name it.
class Filler {
 public:
  Filler(const KernelProbe& probe, const Parameter& parameter, std::uint64_t seed, std::size_t room)
      : probe_(probe),
        parameter_(parameter),
        leaves_(evaluator::leaves_of(parameter.element())),
        seed_(seed),
        room_(room) {
    // A pointer to void counts bytes.
    if (leaves_.empty()) leaves_.push_back({"", 0, evaluator::kByte});
  }

  void fill(ArgumentSpec spec) {
    const bool is_local = parameter_.type->space == Space::Local;
    if (is_local != (spec.values.kind == ValueKind::Local))
      throw UsageError(is_local ? "it is local memory, so write NAME[COUNT]=local"
                                : "it is not local memory");
    if (!parameter_.is_pointer() && (spec.count || spec.values.kind == ValueKind::Out))
      throw UsageError("it is passed by value, so write NAME=VALUES");
    if (spec.values.kind == ValueKind::File && read_file(spec)) return;
    const std::vector<Leaf> chosen = leaves_under(spec.field);
    set_size(spec, chosen.size());
    if (!is_local && spec.values.kind != ValueKind::Out) return fill(spec.values, chosen);
    if (!spec.field.empty() || !argument_.bytes.empty())
      throw UsageError("`out` and `local` are for a whole buffer");
  }

  Argument argument() && {
    argument_.space = parameter_.type->space;
    return std::move(argument_);
  }

 private:
  [[nodiscard]] std::size_t element_size() const {
    return std::max<std::size_t>(parameter_.element().size, 1);
  }

  [[nodiscard]] std::vector<Leaf> leaves_under(const std::string& field) const {
    std::vector<Leaf> chosen = leaves_;
    std::erase_if(chosen, [&](const Leaf& leaf) {
      return leaf.path != field && !leaf.path.starts_with(field + ".") &&
             !leaf.path.starts_with(field + "[");
    });
    if (!chosen.empty()) return chosen;
    std::vector<std::string> fields;
    for (const evaluator::Field& known : parameter_.element().fields)
      fields.push_back("." + known.name);
    throw UsageError(formatted("{} has no field {}{}{}", parameter_.element().name, field,
                               fields.empty() ? "" : "; it has ", join(fields, ", ")));
  }

  // Of elements; 0 if the values must tell.
  [[nodiscard]] std::uint64_t known_count(const ArgumentSpec& spec) const {
    return spec.count.value_or(parameter_.is_pointer() ? argument_.size / element_size() : 1);
  }

  void set_size(const ArgumentSpec& spec, std::size_t numbers_per_element) {
    std::uint64_t count = known_count(spec);
    if (const std::uint64_t given = spec.values.count().value_or(0); count == 0 && given > 1)
      count = (given - 1) / numbers_per_element + 1;
    if (count == 0)
      throw UsageError(
          formatted("it is a pointer, so say how many elements it has, as in {}[256]", spec.name));
    if (count > room_ / element_size())
      throw UsageError("the arguments together are larger than the limit of 256 MiB");
    if (argument_.size != 0 && argument_.size != count * element_size())
      throw UsageError("it is given two different counts");
    argument_.size = count * element_size();
    const std::size_t places = count * numbers_per_element;
    const std::size_t given = spec.values.numbers.size();
    if (spec.values.kind == ValueKind::List &&
        (given > places || (!spec.values.path.empty() && given < places)))
      throw UsageError(formatted("it holds {}, but is given {}", counted(places, "number"),
                                 with_separators(given)));
  }

  // True if the file held the buffer's very bytes; if it is text, `spec` gets its numbers.
  bool read_file(ArgumentSpec& spec) {
    const auto file = probe_.files.find(spec.values.path);
    if (file == probe_.files.end()) throw UsageError("a shipped probe cannot read a file");
    const std::string contents = boost::algorithm::unhex(file->second);
    if (!lowercase(file->first).ends_with(".bin") && !lowercase(file->first).ends_with(".raw")) {
      const std::size_t expected = known_count(spec) * leaves_under(spec.field).size();
      spec.values = {ValueKind::List, read_number_table(contents, expected), file->first};
      return false;
    }
    if (!spec.count && parameter_.is_pointer()) spec.count = contents.size() / element_size();
    set_size(spec, 1);
    if (contents.size() != argument_.size || !spec.field.empty())
      throw UsageError(formatted("a binary file must hold all its {}, but has {}",
                                 counted(argument_.size, "byte"),
                                 with_separators(contents.size())));
    const auto bytes = std::as_bytes(std::span(contents));
    argument_.bytes.assign(bytes.begin(), bytes.end());
    return true;
  }

  void fill(const ValueSpec& values, const std::vector<Leaf>& chosen) {
    argument_.bytes.resize(argument_.size);
    Random random(seed_, fills_++);
    std::uint64_t index = 0;
    for (std::size_t start = 0; start < argument_.size; start += element_size()) {
      for (const Leaf& leaf : chosen) {
        const Bits bits = values.at(index++, leaf.scalar, random);
        std::memcpy(&argument_.bytes[start + leaf.offset], &bits, leaf.scalar.bytes());
      }
    }
  }

  const KernelProbe& probe_;
  const Parameter& parameter_;
  std::vector<Leaf> leaves_;
  std::uint64_t seed_;
  std::size_t room_;
  std::uint64_t fills_ = 0;
  Argument argument_;
};

void bind_sizes(Launch& launch, const KernelProbe& probe, const KernelSignature& signature) {
  launch.dimensions = probe.global.size();
  std::ranges::copy(probe.global, launch.global.begin());
  if (!probe.local.empty() && probe.local.size() != probe.global.size())
    throw UsageError("the global and local sizes differ in their number of dimensions");
  const std::vector<std::size_t>& given =
      probe.local.empty() ? signature.required_group : probe.local;
  std::ranges::copy(given, launch.local.begin());
  for (std::size_t d = 0; given.empty() && d < launch.dimensions; ++d) {
    std::size_t size = kUsualGroup / volume(launch.local);
    while (launch.global[d] % size != 0) --size;
    launch.local[d] = size;
  }
  if (!signature.required_group.empty() &&
      !std::ranges::equal(signature.required_group, launch.local))
    throw UsageError(
        formatted("the kernel requires the local size {}", join(signature.required_group, ",")));
  if (volume(launch.groups()) * volume(launch.local) != volume(launch.global))
    throw UsageError(formatted("the local size {} does not divide the global size {}",
                               join(given, ","), join(probe.global, ",")));
  if (volume(launch.local) > kLargestGroup)
    throw UsageError("the local size is past the limit of 8,192 work-items");
}

}  // namespace

KernelSignature chosen_kernel(const KernelProbe& probe, const Translation& translation) {
  const evaluator::IrText text(translation.code);
  std::vector<std::string> names;
  const std::vector<KernelSignature> kernels = evaluator::DebugInfo(text).kernels();
  for (const KernelSignature& kernel : kernels) {
    if (kernel.name == probe.kernel || (probe.kernel.empty() && kernels.size() == 1)) return kernel;
    names.push_back(kernel.name);
  }
  if (kernels.empty()) throw UsageError("the file has no kernel");
  throw UsageError(formatted("{}; give --kernel and one of {}",
                             probe.kernel.empty() ? "the file has several kernels"
                                                  : "the file has no kernel '" + probe.kernel + "'",
                             join(names, ", ")));
}

Launch bind_launch(const KernelProbe& probe, const KernelSignature& signature, std::uint64_t seed) {
  std::multimap<std::string, ArgumentSpec> specs;
  for (const std::string& text : probe.arguments) {
    ArgumentSpec spec = ArgumentSpec::parse(text);
    if (!std::ranges::contains(signature.parameters, spec.name, &Parameter::name))
      refuse_with_signature("there is no argument " + spec.name, probe, signature);
    specs.emplace(spec.name, spec);
  }
  for (const Parameter& parameter : signature.parameters) {
    if (!specs.contains(parameter.name))
      refuse_with_signature("the argument " + parameter.name + " is missing", probe, signature);
  }
  if (probe.global.empty()) refuse_with_signature("--global is missing", probe, signature);
  Launch launch;
  bind_sizes(launch, probe, signature);
  std::size_t room = kLargestArguments;
  for (const Parameter& parameter : signature.parameters) {
    Filler filler(probe, parameter, scramble(seed) + launch.arguments.size(), room);
    try {
      for (auto [spec, end] = specs.equal_range(parameter.name); spec != end; ++spec)
        filler.fill(spec->second);
    } catch (const UsageError& error) {
      throw UsageError(formatted("the argument {}: {}", declaration(parameter), error.what()));
    }
    room -= launch.arguments.emplace_back(std::move(filler).argument()).size;
  }
  return launch;
}

std::string source_for_driver(const std::string& source, bool has_doubles) {
  return has_doubles || !source.contains("_fp64")
             ? source
             : "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n" + source;
}

bool sweeps_values(const KernelProbe& probe) {
  return std::ranges::any_of(probe.arguments, [&](const std::string& text) {
    const ValueSpec values = ArgumentSpec::parse(text).values;
    return values.kind == ValueKind::Sweep ||
           (probe.is_expression && values.path.starts_with("sweep"));
  });
}

}  // namespace clgauge
