#include "harness/cases/kernel/argument_spec.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/number_table.hpp"
#include "harness/inputs/extended.hpp"
#include "harness/inputs/special_values.hpp"
#include "reference/evaluator/integer_arithmetic.hpp"

namespace clgauge {
namespace {

using evaluator::Scalar;

std::vector<Real> parse_numbers(const std::vector<std::string>& texts) {
  std::vector<Real> numbers;
  for (const std::string& text : texts) {
    const std::optional<Real> number = c_number(text);
    if (!number) throw UsageError(formatted("'{}' is not a number", text.substr(0, 40)));
    numbers.push_back(*number);
  }
  return numbers;
}

Bits encoded(Real number, Scalar type) {
  if (type.floating && (std::isfinite(type.format().round(number)) || !std::isfinite(number)))
    return type.format().encode(number);
  const evaluator::WholeRange limits = evaluator::limits_of(type);
  if (type.floating || number != std::trunc(number) || number < static_cast<Real>(limits.low) ||
      number > static_cast<Real>(limits.high))
    throw UsageError(formatted("{} is not a value of the type {}",
                               decimal_text(static_cast<double>(number)), type_name(type)));
  return static_cast<Bits>(static_cast<evaluator::Wide>(number)) & type.mask();
}

Bits swept(std::uint64_t index, Scalar type, Random& random) {
  if (!type.floating) {
    const std::array<Bits, 7> specials{0, 1, type.mask(), 2, type.mask() / 2, type.mask() / 2 + 1,
                                       3};
    const Bits magnitude = (random.bits() & type.mask()) >> random.between(0, type.bits - 1);
    return index < specials.size()
               ? specials[index]
               : (type.is_signed && random.coin() ? -magnitude : magnitude) & type.mask();
  }
  static const std::array specials{special_values(kHalf, kHalf), special_values(kFloat, kFloat),
                                   special_values(kDouble, kDouble)};
  const std::vector<Bits>& of_type = specials.at(type.bits / 32U);
  if (index < of_type.size()) return of_type[index];
  // Half of them are of the sizes that programs commonly have.
  if (random.coin()) return random.bits() & type.mask();
  const auto exponent = static_cast<int>(random.between(-8, 8));
  return type.format().encode(std::ldexp(2 * random.fraction() - 1, exponent));
}

ValueSpec parse_call(const std::string& name, const std::string& inside) {
  if (name == "file") return {ValueSpec::Kind::File, {}, inside};
  ValueSpec values{name == "range" ? ValueSpec::Kind::Range : ValueSpec::Kind::Uniform,
                   parse_numbers(split(inside, ','))};
  if (values.numbers.size() != 2 || !(values.numbers[0] <= values.numbers[1]) ||
      !std::isfinite(values.numbers[1] - values.numbers[0]))
    throw UsageError(formatted("{}(LO,HI) takes two finite numbers, with LO <= HI", name));
  return values;
}

// What stands between the braces.
ValueSpec parse_list(const std::string& text) {
  if (text.contains(',') && text.contains(';') && !text.contains('.'))
    throw UsageError(
        "it has both commas and semicolons; separate numbers with one kind, and write 1.5 for 1,5");
  std::vector<std::string> words;
  boost::split(words, text, boost::is_any_of(" \t\r\n,;\""), boost::token_compress_on);
  std::erase(words, "");
  if (words.empty()) throw UsageError("it has no numbers");
  return {ValueSpec::Kind::List, parse_numbers(words)};
}

}  // namespace

std::string type_name(Scalar type) {
  if (type.floating) return std::string(type.format().name);
  static const std::map<int, std::string> names{
      {8, "char"}, {16, "short"}, {32, "int"}, {64, "long"}};
  return (type.is_signed ? "" : "u") + names.at(type.bits);
}

ValueSpec ValueSpec::parse(const std::string& text) {
  const std::size_t opening = text.find('(');
  const std::string word = lowercase(trimmed(text.substr(0, opening)));
  if (opening == std::string::npos) {
    if (word == "sweep") return {Kind::Sweep};
    if (word == "out") return {Kind::Out};
    if (word == "local") return {Kind::Local};
  } else if (text.ends_with(')') && (word == "file" || word == "range" || word == "uniform")) {
    return parse_call(word, trimmed(text.substr(opening + 1, text.size() - opening - 2)));
  }
  if (text.starts_with('{') && text.ends_with('}'))
    return parse_list(boost::erase_all_copy(boost::erase_all_copy(text, "{"), "}"));
  if (const std::optional<Real> number = c_number(text)) return {Kind::List, {*number}};
  throw UsageError(
      formatted("'{}' is not a number, {{1,2,3}}, range(LO,HI), uniform(LO,HI), sweep, "
                "file(PATH), out or local",
                text.substr(0, 40)));
}

std::optional<std::uint64_t> ValueSpec::count() const {
  if (kind == Kind::Range)
    return static_cast<std::uint64_t>(
               std::min<Real>(extended_sum(numbers[1], -numbers[0]), 0x1p62L)) +
           1;
  return kind == Kind::List ? std::optional(numbers.size()) : std::nullopt;
}

Bits ValueSpec::at(std::uint64_t index, Scalar type, Random& random) const {
  if (kind == Kind::Sweep) return swept(index, type, random);
  if (kind == Kind::List) return encoded(numbers[index % numbers.size()], type);
  if (kind == Kind::Range)
    return encoded(extended_sum<Real>(numbers[0], index % count().value()), type);
  if (type.floating)
    return encoded(extended_between<Real>(numbers[0], numbers[1], random.fraction()), type);
  const Real low = std::ceil(numbers[0]);
  if (low > numbers[1]) throw UsageError("uniform(LO,HI) holds no whole number");
  return encoded(low + std::floor(extended_product(std::floor(numbers[1]) - low + 1,
                                                   random.bits() * 0x1p-64L)),
                 type);
}

ArgumentSpec ArgumentSpec::parse(const std::string& text) {
  try {
    const std::size_t equals = text.find('=');
    std::string target = boost::erase_all_copy(text.substr(0, equals), " ");
    const std::size_t end = std::min(target.find_first_of("[."), target.size());
    if (equals == std::string::npos || end == 0)
      throw UsageError("write NAME=VALUES, or NAME[COUNT]=VALUES for a pointer");
    ArgumentSpec spec{target.substr(0, end),
                      {},
                      target.substr(end),
                      ValueSpec::parse(trimmed(text.substr(equals + 1)))};
    if (!spec.field.starts_with('[')) return spec;
    const std::size_t closing = spec.field.find(']');
    if (closing == std::string::npos) throw UsageError("its [ has no ]");
    spec.count =
        parse_count(spec.field.substr(1, closing - 1), "the count", 1, std::uint64_t{1} << 30U);
    spec.field.erase(0, closing + 1);
    return spec;
  } catch (const UsageError& error) {
    throw UsageError(formatted("the argument '{}': {}", text.substr(0, 80), error.what()));
  }
}

}  // namespace clgauge
