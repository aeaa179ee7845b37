#include <ranges>
#include <set>
#include <stdfloat>

#include "harness/cases/kernel/argument_spec.hpp"
#include "harness/inputs/extended.hpp"
#include "harness/inputs/inputs.hpp"
#include "harness/inputs/operand_sampler.hpp"
#include "harness/inputs/pi_multiples.hpp"
#include "harness/inputs/special_values.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

std::vector<Call> calls(const std::string& name, const Format& type,
                        const InputSettings& settings) {
  const Function& function = *find_function(name);
  const Inputs inputs(function, type, settings);
  std::vector<Call> list;
  list.reserve(inputs.size());
  for (std::uint64_t i = 0; i < inputs.size(); ++i)
    list.push_back(function.call(inputs.at(i), type));
  return list;
}

bool has_x(const std::vector<Call>& list, double x) {
  return std::ranges::contains(list, x, &Call::x);
}

TEST_CASE("an enumeration holds each value once, however it is cut into chunks") {
  const auto count = GENERATE(as<std::uint64_t>{}, 1, 65536, (1 << 20) + 1, (3 << 20) + 7);
  constexpr std::int64_t kFirst = -1000;
  const Enumeration all(kFloat, kFirst, count);
  std::vector<std::byte> column(count * kFloat.bytes);
  Random random(2, count);
  for (std::uint64_t done = 0; done < count;) {
    const std::uint64_t length = std::min<std::uint64_t>(count - done, random.between(1, 9999));
    all.fill(done, length, &column[done * kFloat.bytes]);
    done += length;
  }
  std::vector<bool> seen(count);
  for (std::uint64_t i = 0; i < count; ++i)
    seen.at(kFloat.ordinal(kFloat.load(column.data(), i)) - kFirst) = true;
  CHECK(std::count(seen.begin(), seen.end(), false) == 0);
}

TEST_CASE("an input is the same alone as in any chunk, and long sweeps do not repeat themselves") {
  const Inputs inputs(*find_function(GENERATE("pow", "ldexp.scalar")), kFloat,
                      {std::uint64_t{1} << 32U, 4, {}});
  constexpr std::size_t kCount = 9000;
  std::vector<std::byte> xs(kCount * kFloat.bytes);
  std::vector<std::byte> ys(xs.size());
  for (const std::uint64_t first : {0ULL, 1045001ULL, 4000000123ULL}) {
    inputs.fill(first, kCount, {xs.data(), ys.data()});
    std::set<Operands> distinct;
    std::size_t same = 0;
    for (std::size_t i = 0; i < kCount; ++i) {
      const Operands filled = inputs.load({xs.data(), ys.data()}, i);
      same += filled == inputs.at(first + i) ? 1 : 0;
      distinct.insert(filled);
    }
    CHECK(same == kCount);
    CHECK(distinct.size() > kCount * (first == 0 ? 0.5 : 0.9));
  }
}

TEST_CASE("one argument is swept whole when the samples allow") {
  const InputSettings exhaustive{std::uint64_t{1} << 32U, 0, {}};
  CHECK(Inputs(*find_function("cos"), kFloat, exhaustive).size() == exhaustive.samples);
  CHECK(Inputs(*find_function("cos"), kHalf, exhaustive).size() == 65536);
  CHECK(Inputs(*find_function("cos"), kDouble, exhaustive).size() > exhaustive.samples);
}

TEST_CASE("all pairs of special values are there") {
  for (const std::string name : {"pow", "fma", "fmax.scalar"}) {
    const Inputs inputs(*find_function(name), kFloat, {});
    std::set<std::pair<Bits, Bits>> pairs;
    for (std::uint64_t i = 0; i < inputs.size(); ++i)
      pairs.emplace(inputs.at(i)[0], inputs.at(i)[1]);
    const std::vector<Bits> specials = special_values(kFloat, kFloat);
    std::size_t found = 0;
    for (const Bits x : specials) {
      for (const Bits y : specials) found += pairs.count({x, y});
    }
    CHECK(found == specials.size() * specials.size());
  }
}

TEST_CASE("hard places are found without being listed") {
  const std::vector<Call> exp = calls("exp", kFloat, {});
  CHECK(has_x(exp, 0x1.62e42ep+6));   // the last finite result
  CHECK(has_x(exp, 0x1.62e43p+6));    // the first overflow
  CHECK(has_x(exp, -0x1.5d58ap+6));   // the first subnormal
  CHECK(has_x(exp, -0x1.9fe36ap+6));  // the first zero
  CHECK(has_x(calls("tgamma", kDouble, {}), std::nextafter(-170.0, 0.0)));
  CHECK(has_x(calls("cospi", kFloat, {}), 0x1p22 + 0.5));
  // The double that is known to come nearest to a multiple of pi/2.
  CHECK(std::ranges::contains(near_multiples_of_half_pi(kDouble), 0x1.6ac5b262ca1ffp+849));
}

TEST_CASE("samples reach subnormal results, and put unrelated magnitudes in one vector") {
  const std::vector<Call> ldexp = calls("ldexp", kDouble, {4000, 0, {}});
  CHECK(std::count_if(ldexp.end() - 4000, ldexp.end(), [](const Call& call) {
          return kDouble.is_subnormal(std::ldexp(call.x(), static_cast<int>(call.y())));
        }) > 100);
  const std::vector<Call> sin = calls("sin", kFloat, {4000, 0, {}});
  int mixed = 0;
  for (std::size_t i = sin.size() / 2 * 2 - 4000; i + 1 < sin.size(); i += 2) {
    mixed += std::fabs(sin[i].x()) < 0x1p-15 && std::fabs(sin[i + 1].x()) > 0x1p25 ? 1 : 0;
  }
  CHECK(mixed > 20);
}

TEST_CASE("a range holds every floating argument, and a scalar operand serves all lanes") {
  const std::vector<Call> list = calls("fmin.scalar", kDouble, {5000, 3, {{-0.3, 7}}});
  const Interval range{-0.3, 7};
  int wrong = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    wrong += range.contains(list[i].x()) && range.contains(list[i].y()) &&
                     list[i].y() == list[i - i % kLaneGroup].y()
                 ? 0
                 : 1;
  }
  CHECK(wrong == 0);
  CHECK(has_x(list, -0.3));
}

void add_to_hash(std::uint64_t& hash, const Operands& operands) {
  for (const Bits bits : operands) hash = scramble(hash + bits + 1);
}

std::uint64_t hash_of(const Function& function, const Format& type) {
  const InputSettings settings{20000, 3, {}};
  std::uint64_t hash = 0;

  if (function.is_screened(type)) {
    const Inputs inputs(function, type, settings);
    for (std::uint64_t i = 0; i < inputs.size(); ++i) add_to_hash(hash, inputs.at(i));
  } else if (const auto overload = find_overload(function, type, 4)) {
    const OperandSampler sampler(*overload, settings);
    for (const Bits bits : std::views::join(sampler.specials())) add_to_hash(hash, {bits});
    for (std::uint64_t i = 0; i < 2000; ++i) add_to_hash(hash, sampler.sample(i, 0));
  }
  return hash;
}

// Stored baselines hold places and counts, so a change of these hashes needs a migration.
TEST_CASE("the inputs of a seed are the same on every host, and in every version") {
  std::uint64_t swept = 0;
  std::uint64_t called = 0;
  for (const Function& function : function_table()) {
    for (const Format* type : function.types)
      (function.is_screened(*type) ? swept : called) += hash_of(function, *type);
  }
  CHECK(swept == 0xdc547e469c7fb36cU);
  CHECK(called == 0x11b1660dd505b1f7U);

  std::uint64_t arguments = 0;
  for (const char* text : {"uniform(-1,1)", "uniform(0.1,0.7)", "uniform(-1e10,3.3)",
                           "range(0.1,999.1)", "{0.1,1e-30,2.7}", "sweep"}) {
    const ValueSpec values = ValueSpec::parse(text);
    for (const evaluator::Scalar type : {evaluator::Scalar{64, true}, {32, true}}) {
      std::uint64_t hash = 0;
      for (std::uint64_t i = 0; i < 50000; ++i) {
        Random random(0, i);
        add_to_hash(hash, {values.at(i, type, random)});
      }
      arguments += hash;
    }
  }
  CHECK(arguments == 0x8c266ef422454d45U);
}

#if defined(__x86_64__) && defined(__STDCPP_FLOAT128_T__)
TEST_CASE("a wider long double draws the same numbers") {
  using Wide = std::float128_t;
  Random random(Catch::rngSeed(), 0);
  for (int round = 0; round < 200000; ++round) {
    // Few bits make ties common.
    const auto number = [&] {
      const Bits bits = random.coin()
                            ? random.bits()
                            : (Bits{1} << random.between(0, 63)) + (Bits{1} << 63U) / 2 + 1;
      return std::ldexp(static_cast<Real>(bits) * (random.coin() ? 1 : -1),
                        static_cast<int>(random.between(-130, 0)));
    };
    const std::array<Real, 3> n{number(), number(), number()};
    if (extended_between<Wide>(n[0], n[1], n[2]) != n[0] + (n[1] - n[0]) * n[2])
      FAIL(std::hexfloat << n[0] << ", " << n[1] << ", " << n[2]);
  }
  SUCCEED();
}
#endif

}  // namespace
}  // namespace clgauge::test
