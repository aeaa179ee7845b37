// Mutations of good input. A parser either refuses one, or returns something that makes sense.
#include <boost/algorithm/string.hpp>
#include <set>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/cases/kernel/argument_spec.hpp"
#include "harness/cases/kernel/settings.hpp"
#include "harness/plan/case_names.hpp"
#include "harness/plan/flag_sets.hpp"
#include "harness/plan/suite.hpp"
#include "harness/qualify/braces.hpp"
#include "harness/qualify/expectations.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

using Samples = std::vector<std::string>;

std::string mutated(const Samples& samples, Random& random) {
  static const Samples pieces = split(
      "0|-1|.|1e99999|1e39f|nan|inf|2^63|2^64|0x|18446744073709551616|..|{|}|{}|,|;|(|)|[|]|=|/"
      "|*|?|"
      "\\|+|#|@|\"|'|\xff|\xc3|\xc3\xa9|\xef\xbb\xbf",
      '|');
  std::string text = random.one_of(samples);
  for (auto edits = random.between(1, 3); edits > 0; --edits) {
    const auto at = static_cast<std::size_t>(random.between(0, std::ssize(text)));
    const auto length = static_cast<std::size_t>(random.between(0, 6));
    const std::string& other = random.one_of(samples);
    const std::array<std::string, 6> replacements{
        "",
        random.one_of(pieces),
        random.one_of(pieces),
        std::string(1, random.one_of(std::string_view("\0\t\n\r 19Aaf", 10))),
        other.substr(random.between(0, std::ssize(other)), 2 * length),
        boost::to_upper_copy(text.substr(at, length))};
    text.replace(at, random.coin() ? length : 0, random.one_of(replacements));
  }
  return text;
}

// Any exception but a UsageError fails the test.
void fuzz(const Samples& samples, const std::function<void(const std::string&)>& parse_and_check) {
  constexpr int kRounds = 3000;
  for (const std::string& sample : samples) parse_and_check(sample);
  int refused = 0;
  for (int round = 0; round < kRounds; ++round) {
    Random random(Catch::rngSeed(), round);
    const std::string text = mutated(samples, random);
    INFO(text);
    try {
      parse_and_check(text);
    } catch (const UsageError&) {
      ++refused;
    } catch (const std::exception& error) {
      FAIL(error.what());
    }
  }
  CHECK(refused < kRounds);
}

void check_values(const ValueSpec& values, evaluator::Scalar type) {
  using Kind = ValueSpec::Kind;
  const Format& format =
      type.floating ? type.format()
                    : integer_format(type.bytes(), type.is_signed ? Format::Kind::Signed
                                                                  : Format::Kind::Unsigned);
  const auto stored = [&](Real number) { return type.floating ? format.round(number) : number; };
  Random random(0, 0);
  for (std::uint64_t index = 0; index < 4; ++index) {
    const Bits bits = values.at(index, type, random);
    REQUIRE(bits <= type.mask());
    const Real value = format.value(bits);
    if (values.kind == Kind::List) {
      const Real given = stored(values.numbers[index % values.numbers.size()]);
      REQUIRE((value == given || (std::isnan(value) && std::isnan(given))));
    } else if (values.kind != Kind::Sweep) {
      REQUIRE(Interval{stored(values.numbers[0]), stored(values.numbers[1])}.contains(value));
    }
  }
}

TEST_CASE("fuzz: an argument's values are those that it names") {
  fuzz({"N=256", "h={1,2,-3,0x1p4f}", "x[256]=uniform(-1,1)", "x[4]=uniform(0.25,0.75)",
        "p[2^4].mean.x=range(0,99)", "s[8]=sweep", "y[9]=out", "t[4]=local", "d=file(a b.csv)",
        "m={{1,2},{3,1e30}}"},
       [](const std::string& text) {
         const ArgumentSpec spec = ArgumentSpec::parse(text);
         REQUIRE_FALSE(spec.name.empty());
         REQUIRE(spec.count != 0U);
         if (spec.values.kind > ValueSpec::Kind::Sweep) return;
         if (std::ranges::any_of(spec.values.numbers, [](Real x) { return std::isinf(x); }))
           REQUIRE(boost::icontains(text, "inf"));
         for (const evaluator::Scalar type : std::vector<evaluator::Scalar>{
                  {8}, {32, false, true}, {64}, {64, false, true}, {16, true}, {64, true}}) {
           try {
             check_values(spec.values, type);
           } catch (const UsageError& error) {
             REQUIRE((contains(error.what(), type_name(type)) || !type.floating));
           }
         }
       });
}

TEST_CASE("fuzz: a probe's settings give a launch within the limits") {
  fuzz({"// @kernel k\n// @global 256,4\n// @local 16,2\n// @arg x[4]=1\n// @arg x[4].a=2\n",
        "//@GLOBAL\t2^15, 2^15\r\n// @reveals y[0]=0x1p-3 fuses\n// @param x an input"},
       [](const std::string& text) {
         const KernelSettings settings = settings_in(text);
         KernelProbe probe;
         apply_settings(probe, settings);
         REQUIRE(probe.arguments == settings.arguments);
         REQUIRE(probe.global.empty() != settings.global.has_value());
         REQUIRE(probe.global.size() <= 3);
         double items = 1;
         for (const std::size_t size : probe.global) items *= static_cast<double>(size);
         REQUIRE(Interval{1, 0x1p30}.contains(items));
         for (const BehaviourMarker& each : settings.markers) REQUIRE_FALSE(std::isnan(each.value));
       });
}

TEST_CASE("fuzz: a case id names one case that exists") {
  CHECK_THROWS_AS(parse_case_id("kernel/generated-1..5/default"), UsageError);
  fuzz({"builtin/cos/float4/fast-relaxed+no-std", "literal/ldexp.scalar/double16/default",
        "Builtin/convert_int_sat/UCHAR/custom", "kernel/dct/fpc", "kernel/generated-12/default"},
       [](const std::string& text) {
         const Case named = parse_case_id(text);
         REQUIRE(named.exists());
         REQUIRE(parse_case_id(named.id()).id() == named.id());
         if (named.flags != kCustomFlags)
           REQUIRE(BuildOptions::parse(build_options(named.flags, 30)).language.value_or(30) == 30);
       });
}

TEST_CASE("fuzz: only an option's exact name loosens a rule") {
  fuzz({"-cl-fast-relaxed-math -cl-std=CL3.0", "-cl-std=CL1.2\t-cl-finite-math-only -D X=1 -w",
        "-cl-unsafe-math-optimizations --fpc", "-cl-denorms-are-zero -cl-no-signed-zeros"},
       [](const std::string& text) {
         check_custom_options(text);
         const BuildOptions options = BuildOptions::parse(text);
         const std::vector<std::string> words = words_of(text);
         const auto has = [&](const std::string& word) {
           return std::ranges::contains(words, word);
         };
         REQUIRE(options.fast_relaxed == has("-cl-fast-relaxed-math"));
         REQUIRE(options.finite_math == (options.fast_relaxed || has("-cl-finite-math-only")));
         REQUIRE(options.unsafe_math ==
                 (options.fast_relaxed || has("-cl-unsafe-math-optimizations")));
         REQUIRE(options.denorms_are_zero == (options.unsafe_math || has("-cl-denorms-are-zero")));
         if (options.language) REQUIRE(has("-cl-std=CL" + version_text(*options.language)));
       });
}

TEST_CASE("fuzz: braces stand for every combination of their lists") {
  fuzz({"builtin/{cos,sin}/float{,2,4}/{default,fpc}", "{a,b}{c}{d,e,f}", "kernel/dct/*"},
       [](const std::string& text) {
         const std::vector<std::string> ids = expand_braces(text);
         std::vector<std::string> pieces;
         boost::split(pieces, text, boost::is_any_of("{}"));
         std::size_t combinations = 1;
         for (std::size_t list = 1; list < pieces.size(); list += 2)
           combinations *= 1 + std::ranges::count(pieces[list], ',');
         REQUIRE(ids.size() == combinations);
         REQUIRE(join(ids, "").find_first_of("{}") == std::string::npos);
       });
}

TEST_CASE("fuzz: a baseline says the same after it is written again") {
  const std::string header = "# top\nformat 1\nplatform P\ndevice D*\ndriver 1\nsuite smoke\n";
  fuzz({header + "fail builtin/cos/{float,half}/default failed=3/9 ulp=2.5 # a note\nok a/b/c/d\n",
        header +
            "fail a/{b,c}/d\n with nan: x=-2^24..-0.5 n=3 off=2^-9, x=inf\n with value: o[1..2]\n",
        header + "# why\nflake builtin/*/float?/*\nskip kernel/{a,b}/fpc\ncrash a/{b,c}/d\n# end"},
       [](const std::string& text) {
         const Baseline first = parse_baseline(text, "b");
         Baseline second;
         REQUIRE_NOTHROW(second = parse_baseline(baseline_text(first), "b"));
         REQUIRE(second.sections.size() == first.sections.size());
         const auto entries = [](const auto& lines) {
           std::multiset<std::pair<std::string, Expectation>> found;
           for (std::pair<std::string, Expectation> line : lines) {
             // Those above several lines are written once.
             line.second.comments.clear();
             found.insert(line);
           }
           return found;
         };
         for (std::size_t i = 0; i < first.sections.size(); ++i) {
           REQUIRE(entries(second.sections[i].cases) == entries(first.sections[i].cases));
           REQUIRE(entries(second.sections[i].patterns) == entries(first.sections[i].patterns));
         }
       });
}

TEST_CASE("fuzz: a suite has something to run") {
  fuzz({"samples = 9\n[[matrix]]\nfunctions = ['cos', \"s?n\"]\ntypes = ['float']\nwidths = [1, 4]",
        "[[matrix]] # whole\nkernels = ['dct', 'generated-1..3']\nflags = [\n'fpc+no-std',\n]\n"},
       [](const std::string& text) {
         const Suite suite = parse_suite(text, "s");
         REQUIRE(suite.samples <= kMostSamples);
         REQUIRE_FALSE(suite.matrices.empty());
         for (const Matrix& matrix : suite.matrices) {
           REQUIRE(matrix.functions.size() + matrix.kernels.size() > 0);
           REQUIRE_FALSE(matrix.flags.empty());
         }
       });
}

}  // namespace
}  // namespace clgauge::test
