// Each family of shipped probes catches a compiler fault of its kind.
#include <set>

#include "harness/cases/kernel/generator.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

TEST_CASE("probes: planted compiler faults") {
  const auto [probe, text, planted, diagnosis] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"promotions", "#define APPLY(A, a, op, B, b) (a op b)",
           "#define APPLY(A, a, op, B, b) (a op (A)b)", ""},
          {"promotion-chains", "#define APPLY(A, a, op, B, b) (a op b)",
           "#define APPLY(A, a, op, B, b) ((real)a op b)", ""},
          {"literals", "wide[i] * 0.1;", "(float)wide[i] * 0.1f;",
           "double arithmetic done in float (literals.cl:18)"},
          {"scalars-with-vectors", "v * k / N", "v * (k / N)", "k / N done in integers"},
          {"identities", "x + 0.0f", "x", "only the sign of zero"},
          {"identities", "sqrt(x * x)", "fabs(x)", ""},
          {"clamps", "x < y ? x : y", "fmin(x, y)", ""},
          {"reassociation", "v.x + v.y + v.z + v.w", "(v.x + v.y) + (v.z + v.w)", ""},
          {"reciprocals", "b / divisor", "b * (1 / divisor)", ""},
          {"sine-and-cosine", "cos(-x)", "-cos(x)", ""},
          {"contraction-off", "FP_CONTRACT OFF", "FP_CONTRACT ON", "fused despite FP_CONTRACT OFF"},
          {"product-to-half", "a[i] * below_midpoint", "(double)a[i] * below_midpoint", ""},
          {"error-free", "(b - b_part)", "0", ""},
          {"kahan", "(next - sum) - term", "0", ""},
          {"struct-by-value-packed", "argument.vector +", "argument.vector.yzwx +", ""},
          {"struct-buffers", "__attribute__((packed))", "__attribute__((packed, aligned(2)))", ""},
          {"fft", "t - turned", "work[low] - turned", ""},
          {"guarded-loops", "if (x > 3.5f) break;", "", ""},
          {"generated-1", "(2 * id + 1, floats)", "(2 * id + 1, floats).yxzw", ""},
      }));
  const std::string id = "kernel/" + probe + "/default";
  const Finished finished = run("--case " + id, rewriting(text, planted));
  INFO(id << '\n' << finished.out << finished.err);
  CHECK(finished.status_of(id) == "fail");
  CHECK(contains(finished.diagnosis_of(id), diagnosis));
}

TEST_CASE("probes: long sums pass, and a rewrite that a flag licenses is no finding") {
  const Finished sums = run("--kernel kahan,dot-product --flags default");
  CHECK(sums.status_of("kernel/kahan/default") == "pass");
  CHECK(sums.status_of("kernel/dot-product/default") == "pass");
  CHECK(run("--case kernel/reassociation/unsafe-math",
            rewriting("v.x + v.y + v.z + v.w", "(v.x + v.w) + (v.z + v.y)"))
            .status == 0);
  CHECK(run("--case kernel/identities/no-signed-zeros", rewriting("x + 0.0f", "x")).status == 0);
  CHECK(run("--case kernel/identities/default", rewriting("x * 4.0f * 0.25f", "x")).status == 0);
  CHECK(run("--case kernel/contraction-on/default", rewriting("FP_CONTRACT ON", "FP_CONTRACT OFF"))
            .status == 0);
}

TEST_CASE("probes: what the compiler really does") {
  const Finished finished = run("--kernel behaviour --flags default,fast-relaxed,single-constant");
  CHECK(!contains(finished.diagnosis_of("kernel/behaviour/default"), "reassociates"));
  CHECK(contains(finished.diagnosis_of("kernel/behaviour/fast-relaxed"), "reassociates"));
  CHECK(contains(finished.diagnosis_of("kernel/behaviour/single-constant"), "demotes literals"));
  CHECK(contains(finished.out, "under single-constant, the compiler"));
}

TEST_CASE("generated kernels: those that fail in the same way are one fault") {
  const Finished finished =
      run("--kernel generated-1..2 --flags default", rewriting("= as_int(u0);", "= ~as_int(u0);"));
  INFO(finished.out);
  CHECK(contains(finished.out, "2 cases: 2 fail; 1 distinct fault"));
  CHECK(contains(finished.out, "clgauge repro out --out out/bugs"));
}

TEST_CASE("generated kernels: a name always gives the same one, and all are valid and judged") {
  std::set<std::string> sources;
  for (const std::string& name : generated_names("generated-1..50")) {
    REQUIRE(generated_source(name) == generated_source(name));
    sources.insert(generated_source(name).substr(100));
  }
  CHECK(sources.size() == 50);
  const Finished finished = run("--kernel generated-1 --generate 1 --flags default");
  INFO(finished.out << finished.err);
  REQUIRE(finished.results["devices"][0]["cases"].size() > 1);
  for (const Json& result : finished.results["devices"][0]["cases"]) CHECK(result["checked"] > 0);
}

}  // namespace
}  // namespace clgauge::test
