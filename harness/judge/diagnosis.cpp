#include "harness/judge/diagnosis.hpp"

#include <algorithm>
#include <format>
#include <set>

namespace clgauge {
namespace {

constexpr std::array<std::string_view, kMaxArity> kArgumentNames{"x", "y", "z"};

struct Misreading {
  std::string text;
  const Function* function;
  std::array<std::size_t, kMaxArity> order{0, 1, 2};
  bool negated = false;
  bool float_arguments = false;
  bool float_result = false;

  [[nodiscard]] Real value(const Call& call) const {
    if (function == nullptr) return call.arguments[order[0]];
    Call misread = call;
    for (std::size_t i = 0; i < function->arity(); ++i) {
      const double argument = call.arguments[order[i]];
      const bool narrowed = float_arguments && function->signature.operands[i] == Operand::Floating;
      misread.arguments[i] = narrowed ? kFloat.round(argument) : argument;
    }
    const Real truth = negated ? -function->truth(misread) : function->truth(misread);
    return float_result ? kFloat.round(truth) : truth;
  }
};

std::string with_arguments(const Function& function,
                           const std::array<std::size_t, kMaxArity>& order) {
  std::string text = function.expression;
  const auto is_boundary = [&](std::size_t i) {
    return i >= text.size() || text[i] == ',' || text[i] == ')' || text[i] == ' ';
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool starts_word = i == 0 || text[i - 1] == '(' || text[i - 1] == ' ';
    if (starts_word && text[i] >= 'x' && text[i] <= 'z' && is_boundary(i + 1)) {
      text[i] = kArgumentNames[order[text[i] - 'x']].front();
    }
  }
  return text;
}

void add_rearrangements(std::vector<Misreading>& list, const Function& function) {
  std::vector<std::array<std::size_t, kMaxArity>> orders;
  if (function.arity() == 2 && function.signature.operands[1] == Operand::Floating) {
    orders = {{1, 0, 2}, {0, 0, 2}, {1, 1, 2}};
  } else if (function.arity() == 3) {
    orders = {{0, 2, 1}, {2, 1, 0}, {0, 0, 2}, {1, 1, 2},
              {0, 1, 0}, {0, 1, 1}, {0, 2, 2}, {2, 1, 2}};
  }
  for (const auto& order : orders) {
    const bool repeats = order[0] == order[1] || order[0] == order[2] || order[1] == order[2];
    list.push_back({std::format("results match {}: {}", with_arguments(function, order),
                                repeats ? "an argument is repeated" : "the arguments are swapped"),
                    &function, order});
  }
}

// The plainer explanations come first, and win ties.
std::vector<Misreading> misreadings_of(const Function& function, bool try_float_precision) {
  std::vector<Misreading> list{
      {.text = "results have the wrong sign", .function = &function, .negated = true}};
  if (try_float_precision) {
    for (const bool float_arguments : {true, false}) {
      list.push_back({.text = "results have float precision, not double",
                      .function = &function,
                      .float_arguments = float_arguments,
                      .float_result = true});
    }
  }
  add_rearrangements(list, function);
  list.push_back({"results match x, the argument itself", nullptr});
  for (const Function& other : function_table()) {
    const bool is_original =
        other.name == other.operation && other.family != Family::Part && other.is_screened(kFloat);
    const bool takes_these = other.arity() <= function.arity() &&
                             other.signature.result == function.signature.result &&
                             std::equal(other.signature.operands.begin(),
                                        other.signature.operands.begin() + other.arity(),
                                        function.signature.operands.begin());
    if (is_original && takes_these && other.operation != function.operation) {
      list.push_back({"results match " + other.expression, &other});
    }
  }
  return list;
}

// Relative to the value; but absolute below 1 where the rule's own bound may be absolute.
Real distance(const Observation& seen, Real value) {
  const Format& format = seen.rule->result_format();
  if (std::isnan(seen.got) || std::isnan(value))
    return std::isnan(seen.got) == std::isnan(value) ? 0 : kInfinity;
  if (seen.got == format.round(value)) return 0;
  if (std::isinf(seen.got) || std::isinf(value)) return kInfinity;
  const Real floor = seen.rule->edges_bind ? format.min_normal : 1;
  return std::fabs(seen.got - value) / std::max(std::fabs(value), floor);
}

struct Score {
  std::size_t fitting = 0;
  Real total_distance = 0;
};

// A second fault, in the function that took this one's place, may spoil a fifth of the results.
std::optional<Score> score(const Misreading& misreading, std::span<const Observation> wrong) {
  constexpr Real kFarBetter = 16;
  constexpr std::size_t kFewestDistinctValues = 3;
  const Real tolerance = wrong.front().rule->type == &kHalf ? 0x1p-7 : 0x1p-9;
  Score score;
  std::size_t misses = 0;
  std::set<double> distinct;
  for (const Observation& seen : wrong) {
    const Real gap = distance(seen, misreading.value(seen.call));
    const bool fits =
        misreading.float_result
            ? gap <= tolerance && !std::islessgreater(seen.got, kFloat.round(seen.got))
            : gap <= tolerance && gap * kFarBetter <= distance(seen, seen.truth);
    if (!fits && 5 * ++misses > wrong.size()) return std::nullopt;
    if (!fits) continue;
    ++score.fitting;
    score.total_distance += gap;
    if (std::isfinite(seen.got)) distinct.insert(seen.got);
  }
  return distinct.size() >= kFewestDistinctValues ? std::optional(score) : std::nullopt;
}

bool has_subnormal(const Observation& seen) {
  return involves_subnormal(*seen.rule, seen.call, seen.truth);
}

bool all_permitted_if(std::span<const Observation> wrong, bool Rule::* licence) {
  return std::ranges::all_of(wrong, [&](const Observation& seen) {
    Rule lenient = *seen.rule;
    lenient.*licence = true;
    return judge(lenient, seen.call, seen.got, seen.truth).outcome == Outcome::Permitted;
  });
}

// The share of a format's bit patterns that lie in `range`.
double share_of(const Format& format, const Interval& range) {
  const auto ordinal = [&](Real value) {
    return static_cast<double>(format.ordinal(format.encode(value)));
  };
  return (ordinal(range.high) - ordinal(range.low)) / static_cast<double>(format.all_bits());
}

}  // namespace

Observation observe(const Rule& rule, const Witness& witness, const Operands& operands) {
  const Call call = rule.function->call(operands, *rule.type);
  return {&rule,
          witness,
          operands,
          call,
          rule.result_format().decode(witness.got),
          rule.function->truth(call)};
}

std::string only_in_solitary_groups(const std::string& diagnosis) {
  return (diagnosis.empty() ? "results are wrong " : diagnosis + "; ") +
         "only in work-groups of one";
}

std::optional<std::string> diagnose_by_symptom(std::span<const Observation> wrong) {
  const auto unwritten = [](const Observation& seen) { return seen.witness.unwritten; };
  if (std::ranges::all_of(wrong, unwritten)) return kNeverWritten;
  if (std::ranges::any_of(wrong, unwritten)) return std::nullopt;
  const auto both_zero = [](const Observation& seen) {
    return seen.got == 0 && seen.rule->result_format().round(seen.truth) == 0;
  };
  if (std::ranges::all_of(wrong, both_zero)) return kOnlyZeroSign;
  if (all_permitted_if(wrong, &Rule::flushes)) return "subnormals are flushed to zero";
  return std::nullopt;
}

std::optional<std::string> diagnose_circumstance(std::span<const Observation> wrong) {
  if (std::ranges::all_of(wrong, has_subnormal)) return kOnlySubnormals;
  const auto is_second = [](const Observation& seen) { return seen.witness.result == 1; };
  if (std::ranges::all_of(wrong, is_second)) return "only the second result is wrong";
  return std::nullopt;
}

std::optional<std::string> diagnose_misreading(std::span<const Observation> wrong,
                                               bool try_float_precision) {
  const Rule& rule = *wrong.front().rule;
  const auto comparable = [&](const Observation& seen) {
    return seen.rule == &rule && !seen.witness.unwritten;
  };
  // Among subnormals, many formulas agree by accident.
  if (!std::ranges::all_of(wrong, comparable) || std::ranges::all_of(wrong, has_subnormal))
    return std::nullopt;
  std::optional<Score> best;
  std::string text;
  for (const Misreading& misreading :
       misreadings_of(*rule.function, try_float_precision && rule.type == &kDouble)) {
    const std::optional<Score> next = score(misreading, wrong);
    if (next && (!best || next->fitting > best->fitting ||
                 (next->fitting == best->fitting && next->total_distance < best->total_distance))) {
      best = next;
      text = misreading.text;
    }
  }
  if (!best) return std::nullopt;
  return best->fitting == wrong.size() ? text : text + ", with some exceptions";
}

std::optional<std::string> diagnose_single_lane(const Failures& failures, std::size_t width) {
  // Fewer could share a lane by chance.
  constexpr std::size_t kFewestFailures = 16;
  const std::vector<std::size_t> lanes = failures.lanes(width);
  if (width == 1 || lanes.size() != 1 || failures.sample().size() < kFewestFailures)
    return std::nullopt;
  return std::format("only lane {} is wrong", lanes.front());
}

std::optional<std::string> diagnose_input_range(const Failures& failures, const Function& function,
                                                const Format& type) {
  if (failures.some_argument_is_nan()) return std::nullopt;
  double narrowest = 0.25;
  std::optional<std::string> text;
  const auto consider = [&](const std::string& subject, const Format& format, const Interval& range,
                            double share) {
    if (share >= narrowest) return;
    narrowest = share;
    const auto number = [&](Real value) {
      return std::format("{:.{}g}", static_cast<double>(value), &format == &kDouble ? 17 : 10);
    };
    text = range.low == range.high
               ? std::format("fails only where {} is {}", subject, number(range.low))
               : std::format("fails only where {} is in [{}, {}]", subject, number(range.low),
                             number(range.high));
  };
  for (std::size_t i = 0; i < function.arity(); ++i) {
    const Format& format = function.operand_format(i, type);
    const std::string name(kArgumentNames[i]);
    // Most integer arguments are small, so only a single value says anything about them.
    if (&format == &kInt && failures.values(i).low != failures.values(i).high) continue;
    consider(name, format, failures.values(i), share_of(format, failures.values(i)));
    consider("|" + name + "|", format, failures.magnitudes(i),
             2 * share_of(format, failures.magnitudes(i)));
  }
  return text;
}

}  // namespace clgauge
