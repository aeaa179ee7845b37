#include "harness/judge/diagnosis.hpp"

#include <algorithm>
#include <set>

#include "harness/judge/suspicion.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

constexpr std::array<std::string_view, kMaxArity> kArgumentNames{"x", "y", "z"};

// A result of a row that has a truth and bounds.
struct Observation {
  const Rule* rule;
  Call call;
  double got;
  Real truth;
};

std::vector<Observation> observations_of(const CallRule& rule, WrongCalls wrong) {
  std::vector<Observation> all;
  for (const CallEvidence& seen : wrong) {
    const Rule& own = rule.rules()[seen.which.result];
    const Call call = own.function->call(seen.operands[seen.which.lane], *own.type);
    all.push_back(
        {&own, call, own.result_format().decode(seen.witness.got), own.function->truth(call)});
  }
  return all;
}

struct OtherFormula {
  Diagnosis diagnosis;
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
      const bool narrowed = float_arguments && function->signature.operands[i].is_same();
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

void add_rearrangements(std::vector<OtherFormula>& list, const Function& function) {
  std::vector<std::array<std::size_t, kMaxArity>> orders;
  if (function.arity() == 2 && function.signature.operands[1].is_same()) {
    orders = {{1, 0, 2}, {0, 0, 2}, {1, 1, 2}};
  } else if (function.arity() == 3) {
    orders = {{0, 2, 1}, {2, 1, 0}, {0, 0, 2}, {1, 1, 2},
              {0, 1, 0}, {0, 1, 1}, {0, 2, 2}, {2, 1, 2}};
  }
  for (const auto& order : orders) {
    const bool repeats = order[0] == order[1] || order[0] == order[2] || order[1] == order[2];
    list.push_back({{repeats ? Cause::RepeatedArgument : Cause::SwappedArguments,
                     with_arguments(function, order)},
                    &function,
                    order});
  }
}

// The plainer explanations come first, and win ties.
std::vector<OtherFormula> misreadings_of(const Function& function, bool try_float_precision) {
  std::vector<OtherFormula> list{
      {.diagnosis = {Cause::WrongSign}, .function = &function, .negated = true}};
  if (try_float_precision) {
    for (const bool float_arguments : {true, false}) {
      list.push_back({.diagnosis = {Cause::FloatPrecision},
                      .function = &function,
                      .float_arguments = float_arguments,
                      .float_result = true});
    }
  }
  add_rearrangements(list, function);
  list.push_back({{Cause::OtherFormula, "x, the argument itself"}, nullptr});
  for (const Function& other : function_table()) {
    const bool is_original =
        other.name == other.operation && other.family != Family::Part && other.is_screened(kFloat);
    const bool takes_these =
        other.arity() <= function.arity() && other.signature.result == function.signature.result &&
        std::equal(
            other.signature.operands.begin(), other.signature.operands.begin() + other.arity(),
            function.signature.operands.begin(),
            [](const Slot& a, const Slot& b) { return a.kind == b.kind && a.format == b.format; });
    if (is_original && takes_these && other.operation != function.operation) {
      list.push_back({{Cause::OtherFormula, other.expression}, &other});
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
std::optional<Score> score(const OtherFormula& misreading, std::span<const Observation> wrong) {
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

bool all_have(const Failures& failures, Symptom symptom) {
  const auto& symptoms = failures.symptoms();
  return std::ranges::all_of(symptoms, [&](const Failures::OfSymptom& of) {
    return of.count == 0 || &of == &symptoms[static_cast<std::size_t>(symptom)];
  });
}

bool is_any_unwritten(WrongCalls wrong) {
  return std::ranges::any_of(wrong,
                             [](const CallEvidence& seen) { return seen.witness.unwritten; });
}

Diagnosis best_formula(const std::vector<Observation>& wrong, bool try_float_precision) {
  const Rule& rule = *wrong.front().rule;
  const auto is_comparable = [&](const Observation& seen) { return seen.rule == &rule; };
  // Among subnormals, many formulas agree by accident.
  if (!std::ranges::all_of(wrong, is_comparable) || std::ranges::all_of(wrong, has_subnormal))
    return {};
  std::optional<Score> best;
  Diagnosis found;
  for (const OtherFormula& formula :
       misreadings_of(*rule.function, try_float_precision && rule.type == &kDouble)) {
    const std::optional<Score> next = score(formula, wrong);
    if (next && (!best || next->fitting > best->fitting ||
                 (next->fitting == best->fitting && next->total_distance < best->total_distance))) {
      best = next;
      found = formula.diagnosis;
      found.has_exceptions = next->fitting != wrong.size();
    }
  }
  return found;
}

// Whether that other overload would have given every one of these results.
bool gives_exactly(const CallRule& other, WrongCalls wrong) {
  constexpr std::size_t kFewestDistinctCalls = 8;
  std::set<Operands> distinct;
  std::set<Bits> results;
  for (const CallEvidence& seen : wrong) {
    if (other.judge(seen.operands, seen.which, seen.witness.got).outcome != Outcome::Permitted)
      return false;
    distinct.insert(seen.operands[seen.which.lane]);
    results.insert(seen.witness.got);
  }
  // Many floating functions agree on a zero or two by accident.
  return distinct.size() >= kFewestDistinctCalls &&
         (results.size() > 2 || other.overload().results[0].format->is_integer());
}

// The share of a format's bit patterns that lie in `range`.
double share_of(const Format& format, const Interval& range) {
  const auto ordinal = [&](Real value) {
    return static_cast<double>(format.ordinal(format.encode(value)));
  };
  return (ordinal(range.high) - ordinal(range.low)) / static_cast<double>(format.all_bits());
}

}  // namespace

Diagnosis diagnose_by_symptom(const CallRule& rule, const Failures& failures, WrongCalls wrong) {
  if (all_have(failures, Symptom::Unwritten)) return {Cause::NeverWritten};
  if (all_have(failures, Symptom::ZeroSign)) return {Cause::ZeroSign};
  if (rule.rules().empty() || is_any_unwritten(wrong)) return {};
  const auto is_flushed = [](const Observation& seen) {
    Rule lenient = *seen.rule;
    lenient.flushes = true;
    return judge(lenient, seen.call, seen.got, seen.truth).outcome == Outcome::Permitted;
  };
  return {std::ranges::all_of(observations_of(rule, wrong), is_flushed) ? Cause::Flushed
                                                                        : Cause::Unknown};
}

Diagnosis diagnose_misreading(const CallRule& rule, const Capabilities& device, WrongCalls wrong,
                              bool try_float_precision) {
  if (is_any_unwritten(wrong)) return {};
  if (!rule.rules().empty()) return best_formula(observations_of(rule, wrong), try_float_precision);
  const Overload& own = rule.overload();
  for (const Function& function : function_table()) {
    const std::optional<Overload> other = find_overload(function, *own.type, own.width);
    if (!other || function.family == Family::Part || other->operands != own.operands ||
        other->results != own.results || other->half_access() != own.half_access())
      continue;
    if (const CallRule its(*other, device, rule.options());
        its.why_unbounded().empty() && gives_exactly(its, wrong))
      return {Cause::OtherFormula, other->expression};
  }
  return {};
}

Diagnosis diagnose_circumstance(const CallRule& rule, const Failures& failures, WrongCalls wrong) {
  if (rule.rules().empty() ? all_have(failures, Symptom::Subnormal)
                           : std::ranges::all_of(observations_of(rule, wrong), has_subnormal))
    return {Cause::Subnormals};
  const auto is_second = [](const CallEvidence& seen) { return seen.which.result == 1; };
  return {std::ranges::all_of(wrong, is_second) ? Cause::SecondResult : Cause::Unknown};
}

Diagnosis diagnose_special_argument(const Overload& overload, WrongCalls wrong) {
  const auto all_have_one = [&](bool (*is_such)(double)) {
    return std::ranges::all_of(wrong, [&](const CallEvidence& seen) {
      return std::ranges::any_of(call_of(overload, seen.operands[seen.which.lane]).arguments,
                                 is_such);
    });
  };
  if (all_have_one([](double v) { return std::isnan(v); }))
    return {Cause::InputRange, "an argument is a NaN"};
  if (all_have_one([](double v) { return std::isinf(v); }))
    return {Cause::InputRange, "an argument is infinite"};
  return {};
}

std::optional<std::size_t> only_wrong_lane(const Failures& failures, std::size_t width) {
  // Fewer could share a lane by chance.
  constexpr std::size_t kFewestFailures = 16;
  const std::vector<std::size_t> lanes = failures.lanes(width);
  if (width == 1 || lanes.size() != 1 || failures.sample().size() < kFewestFailures)
    return std::nullopt;
  return lanes.front();
}

Diagnosis diagnose_input_range(const Overload& overload, const Failures& failures) {
  if (failures.some_argument_is_nan()) return {};
  double narrowest = 0.25;
  Diagnosis found;
  const auto consider = [&](const std::string& subject, const Format& format, const Interval& range,
                            double share) {
    if (share >= narrowest) return;
    narrowest = share;
    const auto number = [&](Real value) {
      return formatted("{:.{}g}", static_cast<double>(value), &format == &kDouble ? 17 : 10);
    };
    found.cause = Cause::InputRange;
    found.subject = range.low == range.high ? formatted("{} is {}", subject, number(range.low))
                                            : formatted("{} is in [{}, {}]", subject,
                                                        number(range.low), number(range.high));
  };
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Format& format = overload.function->operand_format(i, *overload.type);
    const std::string name(kArgumentNames[i]);
    // Most integer arguments are small, so only a single value says anything about them.
    if (&format == &kInt && failures.values(i).low != failures.values(i).high) continue;
    consider(name, format, failures.values(i), share_of(format, failures.values(i)));
    consider("|" + name + "|", format, failures.magnitudes(i),
             2 * share_of(format, failures.magnitudes(i)));
  }
  return found;
}

}  // namespace clgauge
