#include "harness/plan/selection.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/plan/flag_sets.hpp"
#include "harness/plan/search_plan.hpp"
#include "harness/plan/suite.hpp"
#include "harness/system/host.hpp"

namespace clgauge {
namespace {

template <class Parse>
auto parse_each(const std::vector<std::string>& names, Parse parse) {
  std::vector<decltype(parse(""))> values;
  std::ranges::transform(names, std::back_inserter(values), parse);
  return values;
}

template <class List, class Value>
bool has(const List& list, const Value& value) {
  return std::ranges::find(list, value) != list.end();
}

template <class List, class Value>
bool allows(const List& list, const Value& value) {
  return list.empty() || has(list, value);
}

// Keeps each wanted value in the matrices that have it; one that none has goes into all.
template <class Value>
void narrow(std::vector<Matrix>& matrices, std::vector<Value> Matrix::* axis,
            const std::vector<Value>& wanted) {
  if (wanted.empty()) return;
  std::vector<Value> lacking = wanted;
  for (const Matrix& matrix : matrices) {
    std::erase_if(lacking, [&](const Value& value) { return has(matrix.*axis, value); });
  }
  for (Matrix& matrix : matrices) {
    std::erase_if(matrix.*axis, [&](const Value& value) { return !has(wanted, value); });
    (matrix.*axis).insert((matrix.*axis).end(), lacking.begin(), lacking.end());
  }
}

// The selection's own lists, as one matrix.
Matrix wanted_by(const Selection& selection) {
  Matrix wanted{joined(parse_each(selection.functions, parse_functions)),
                parse_each(selection.types, parse_type),
                parse_each(selection.widths, parse_width),
                parse_each(selection.flags, parse_flag_set),
                joined(parse_each(selection.kernels, parse_kernels)),
                parse_each(selection.families, parse_family)};
  const auto is_literal = [](const std::string& glob) {
    return lowercase(glob).starts_with("literal/");
  };
  if (!selection.cases.empty() && std::ranges::all_of(selection.cases, is_literal))
    wanted.kinds = {CaseKind::Literal};
  if (selection.options) wanted.flags.emplace_back(kCustomFlags);
  return wanted;
}

bool belongs(const Function& function, const Format& type, const Matrix& matrix,
             const Matrix& wanted) {
  const std::string_view family = family_of(function, type);
  return !family.empty() && allows(matrix.families, family) && allows(wanted.families, family);
}

// A type that yields no case must not count as one that the matrix has.
void drop_idle_types(std::vector<Matrix>& matrices, const Matrix& wanted) {
  for (Matrix& matrix : matrices) {
    std::erase_if(matrix.types, [&](const Format* type) {
      return std::ranges::none_of(matrix.functions, [&](const Function* function) {
        return belongs(*function, *type, matrix, wanted);
      });
    });
  }
}

void add_cases(std::vector<Case>& cases, const Function& function, const Format& type,
               const Matrix& matrix) {
  for (const CaseKind kind : matrix.kinds) {
    for (const std::size_t width : matrix.widths) {
      if (!Case{&function, &type, width, "", kind}.exists()) continue;
      for (const std::string& flags : matrix.flags)
        cases.push_back({&function, &type, width, flags, kind});
      check_case_count(cases.size());
    }
  }
}

void add_cases(std::vector<Case>& cases, std::vector<Matrix> matrices, const Matrix& wanted) {
  const auto narrow_with_cases = [&](auto axis) {
    drop_idle_types(matrices, wanted);
    std::erase_if(matrices, [](const Matrix& matrix) {
      return matrix.types.empty() || matrix.kinds.empty();
    });
    narrow(matrices, axis, wanted.*axis);
  };
  drop_idle_types(matrices, wanted);
  narrow(matrices, &Matrix::types, wanted.types);
  narrow_with_cases(&Matrix::kinds);
  narrow_with_cases(&Matrix::widths);
  narrow(matrices, &Matrix::flags, wanted.flags);
  for (const Matrix& matrix : matrices) {
    for (const Function* function : matrix.functions) {
      for (const Format* type : matrix.types) {
        if (belongs(*function, *type, matrix, wanted)) add_cases(cases, *function, *type, matrix);
      }
    }
  }
}

bool asks_for_functions(const Matrix& wanted) {
  return !wanted.functions.empty() || !wanted.types.empty() || !wanted.widths.empty() ||
         !wanted.families.empty();
}

// A kernel that was named gets the suite's flag sets for kernels, even if the suite lacks it.
void add_kernel_cases(std::vector<Case>& cases, std::vector<Matrix> matrices,
                      const Matrix& wanted) {
  std::erase_if(matrices, [](const Matrix& matrix) { return matrix.kernels.empty(); });
  if (matrices.empty())
    matrices.push_back({.functions = {}, .types = {}, .widths = {}, .flags = {"default"}});
  narrow(matrices, &Matrix::kernels, wanted.kernels);
  std::erase_if(matrices, [](const Matrix& matrix) { return matrix.kernels.empty(); });
  narrow(matrices, &Matrix::flags, wanted.flags);
  for (const Matrix& matrix : matrices) {
    for (const std::string& kernel : matrix.kernels) {
      for (const std::string& flags : matrix.flags)
        cases.push_back(Case::of_kernel(CaseKind::Kernel, kernel, flags));
      check_case_count(cases.size());
    }
  }
}

std::vector<Case> cases_of(const Suite& suite, const Matrix& wanted,
                           const std::string& suite_name) {
  std::vector<Case> cases;
  if (!wanted.kernels.empty() || !asks_for_functions(wanted))
    add_kernel_cases(cases, suite.matrices, wanted);
  if (wanted.functions.empty() && (wanted.kernels.empty() || asks_for_functions(wanted)))
    add_cases(cases, suite.matrices, wanted);
  // One at a time, so that no function is dropped because only another one has a flag set.
  bool has_one = wanted.functions.empty();
  const auto is_same_name = [](const Function* a, const Function* b) { return a->name == b->name; };
  for (const auto rows : wanted.functions | std::views::chunk_by(is_same_name)) {
    std::vector<Matrix> matrices = suite.matrices;
    std::erase_if(matrices,
                  [&](const Matrix& matrix) { return !has(matrix.functions, rows.front()); });
    for (Matrix& matrix : matrices) matrix.functions.assign(rows.begin(), rows.end());
    has_one |= !matrices.empty();
    add_cases(cases, std::move(matrices), wanted);
  }
  if (cases.empty() && !has_one)
    throw UsageError(formatted("the suite {} has none of those functions", suite_name));
  if (!cases.empty() || !wanted.types.empty()) return cases;
  // What was named exists only in types that the suite lacks, as most constants do.
  Matrix in_any_type = wanted;
  in_any_type.types = {kAllFormats.begin(), kAllFormats.end()};
  return cases_of(suite, in_any_type, suite_name);
}

bool is_wanted(const Case& c, const Matrix& wanted) {
  return allows(wanted.functions, c.function) && allows(wanted.types, c.type) &&
         allows(wanted.widths, c.width) &&
         allows(wanted.families, c.is_whole_kernel() ? "" : family_of(*c.function, *c.type)) &&
         (c.flags == kCustomFlags || allows(wanted.flags, c.flags));
}

std::vector<Case> matching(const std::vector<Case>& cases, const std::vector<std::string>& patterns,
                           const Matrix& wanted) {
  std::vector<Case> matches;
  for (const std::string& pattern : patterns) {
    const std::size_t before = matches.size();
    if (is_glob(pattern)) {
      std::ranges::copy_if(
          cases, std::back_inserter(matches),
          [glob = lowercase(pattern)](const Case& c) { return matches_glob(glob, c.id()); });
    } else if (const Case whole = parse_case_id(pattern); is_wanted(whole, wanted)) {
      matches.push_back(whole);
    }
    if (matches.size() == before) {
      throw UsageError(
          formatted("no selected case matches '{}'; `clgauge list` shows them", pattern));
    }
  }
  return matches;
}

void sort_and_deduplicate(std::vector<Case>& cases) {
  std::map<std::string, std::size_t> flag_order;
  for (const Case& c : cases) flag_order.emplace(c.flags, flag_order.size());
  const auto key = [&](const Case& c) {
    return std::tuple(std::string_view(c.kernel), c.kind, c.function,
                      std::ranges::find(kAllFormats, c.type), flag_order.at(c.flags), c.width);
  };
  std::ranges::sort(cases, {}, key);
  cases.erase(std::ranges::unique(cases, {}, key).begin(), cases.end());
}

std::array<double, 2> parse_range(const std::string& text) {
  const std::vector<std::string> ends = split(text, ':');
  const std::array range{ends.size() == 2 ? parse_real(ends.front()) : kNan,
                         parse_real(ends.back())};
  if (!(range[0] <= range[1])) {
    throw UsageError(
        formatted("--range '{}' is not LO:HI with LO <= HI, such as -1:1 or 0x1p-10:inf", text));
  }
  return range;
}

// A division if there is one, so that most selections agree; else the type that most devices have.
std::string choose_refusal_case(const Plan& plan) {
  const auto asks_for_it = [&](const Case& c) {
    return !c.is_whole_kernel() &&
           BuildOptions::parse(c.flags == kCustomFlags ? plan.custom_options
                                                       : build_options(c.flags, 10))
               .correctly_rounded;
  };
  auto candidates = plan.cases | std::views::filter(asks_for_it);
  const auto best = std::ranges::min_element(candidates, {}, [](const Case& c) {
    return std::tuple(c.type != &kFloat, c.type == &kHalf, c.function->name != "divide");
  });
  return best == candidates.end() ? "" : best->id();
}

void complete(Plan& plan, const Selection& selection) {
  sort_and_deduplicate(plan.cases);
  check_custom_options(plan.custom_options);
  const bool has_custom = std::ranges::contains(plan.cases, kCustomFlags, &Case::flags);
  if (has_custom && !selection.options) throw UsageError("the flag set 'custom' needs --options");
  if (!has_custom && selection.options) {
    throw UsageError("--options would go unused: only cases that end in /custom take it");
  }
  plan.refusal_case = choose_refusal_case(plan);
  if (selection.seed) plan.inputs.seed = parse_count(*selection.seed, "--seed", 0, UINT64_MAX);
}

}  // namespace

Operands parse_operands(const Overload& overload, const std::vector<std::string>& bits) {
  if (bits.size() != overload.operands.size())
    throw UsageError("the recorded inputs do not fit " + overload.expression);
  Operands operands{};
  for (std::size_t i = 0; i < bits.size(); ++i)
    operands[i] =
        parse_count(bits[i], "a recorded input", 0, overload.operands[i].format->all_bits());
  return operands;
}

Plan make_plan(const Selection& selection) {
  const Suite suite = load_suite(selection.suite);
  const Matrix wanted = wanted_by(selection);
  Plan plan{cases_of(suite, wanted, selection.suite),
            {suite.samples, 0, {}},
            selection.options.value_or("")};
  if (!selection.cases.empty()) plan.cases = matching(plan.cases, selection.cases, wanted);
  if (plan.cases.empty()) {
    throw UsageError(
        "nothing is selected: those functions have no overload of those types and widths");
  }
  complete(plan, selection);

  if (selection.samples)
    plan.inputs.samples = parse_count(*selection.samples, "--samples", 0, kMostSamples);

  if (selection.generate) {
    plan.generate_seconds = parse_count(*selection.generate, "--generate", 1, 1000000);
    plan.generate_flags = wanted.flags.empty() ? std::vector<std::string>{"default"} : wanted.flags;
  }
  if (selection.range) plan.inputs.range = parse_range(*selection.range);
  plan_search(plan, selection);
  return plan;
}

Plan make_check_plan(const Selection& selection, const std::string& kernel_name) {
  std::vector<std::string> flag_sets = wanted_by(selection).flags;
  // The way applications build.
  if (flag_sets.empty()) flag_sets = {"no-std", "fast-relaxed+no-std"};
  Plan plan{{}, {}, selection.options.value_or("")};
  for (const std::string& flags : flag_sets)
    plan.cases.push_back(Case::of_kernel(CaseKind::Check, kernel_name, flags));
  complete(plan, selection);
  return plan;
}

}  // namespace clgauge
