// `check` blames a driver only for what the kernel and the specification leave no excuse for.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

const std::string kBlamedCase = "check/k/no-std";

// Helpers are on line 1, and the body on line 3. It starts by copying x, which is 1 to 8.
Finished check_parts(const std::string& helpers, const std::string& body,
                     const Json& faults = Json::object(), const std::string& more = "") {
  return check(helpers +
                   "\nkernel void k(global float* y, global float* x) { const int i = "
                   "get_global_id(0); y[i] = x[i];\n" +
                   body + "\n}\n",
               "--global 8 --arg 'y[8]=out' --arg 'x[8]=range(1,8)' " + more, faults);
}

const std::string kPair = "typedef struct { float a[2]; float b; } S; ";
const std::string kNext = "float next(uint* s) { *s = *s * 5 + 1; return *s; } ";
const std::string kAddTwice =
    "void twice(float* restrict to, const float* restrict by) { *to += *by; *to += *by; } ";

TEST_CASE("blame: undefined behaviour that can change results makes the kernel invalid") {
  const auto [helpers, body, words] = GENERATE(table<std::string, std::string, std::string>({
      {"", "((global int*)x)[i] = 1 << 30; y[i] = x[i];",
       "k.cl:3: work-item 0 reads x[0] as another type than the store at k.cl:3"},
      {"", "float f = x[i]; y[i] = *(int*)&f;", "reads f as another type"},
      {"", "uint u = i; y[i] = ((ushort*)&u)[1];", "as another type"},
      {"typedef struct { int n; } A; typedef struct { int n; } B;",
       "A a; a.n = i; y[i] = ((B*)&a)->n;", "as another type"},
      {kAddTwice, "float f = x[i]; twice(&f, &f); y[i] = f;",
       "k.cl:1: work-item 0 reaches f both through the restrict pointer"},
      {kPair, "S s = {{1, 2}, 3}; y[i] = s.a[i % 3];", "work-item 2 reaches s.b by a subscript"},
      {"", "float m[2][4] = {{1}}; y[i] = m[0][i];", "reaches m[1][2] by a subscript"},
      {"", "y[i] = (y + i) - x;", "pointers into different objects"},
      {"", "y[i] = y < x;", "pointers into different objects"},
      {"", "y[i] = smoothstep(1.0f, 0.0f, x[i]);", "k.cl:3: work-item 0 uses smoothstep(1, 0, 1)"},
      {"", "y[i] = min(sqrt(-x[i]), 0.5f);", "uses min(nan, 0.5)"},
      {"", "y[i] = clamp(x[i], 2.0f, 1.0f);", "uses clamp(1, 2, 1)"},
      {"", "y[i] = native_powr(-x[i], 2.0f);", "uses native_powr(-1, 2)"},
      {"", "y[i] = half_sin(x[i] * 131072);", "uses half_sin(131072)"},
      {"", "y[i] = (uchar)(x[i] * 100);", "uses (uchar)700, which is out of range"},
      {"", "if ((uint)-x[i] > 5) y[i] = 0;", "convert_uint_sat"},
      {"", "y[i] = mul24(i << 24, 3);", "work-item 1 uses mul24(16777216, 3)"},
      {"", "y[i] = clamp(i, 5, 4);", "uses clamp(0, 5, 4)"},
      {"", "y[i] = 7 % i;", "work-item 0 uses 7 % 0"},
  }));
  const Finished finished = check_parts(helpers, body);
  INFO(body << '\n' << finished.out << finished.err);
  CHECK(finished.status_of(kBlamedCase) == "invalid");
  CHECK(contains(finished.at(kBlamedCase).value("reason", ""), words));
}

const Json kWrongCopy = rewriting("y[i] = x[i];", "y[i] = x[i] + 1000;");

TEST_CASE("blame: what the language leaves open is named, and rules out an accusation") {
  const auto [helpers, body, words] = GENERATE(table<std::string, std::string, std::string>({
      {kNext, "uint s = i; y[i] += next(&s) - next(&s);", "relies on the order"},
      {kNext, "uint s = i; y[i] += (float2)(next(&s), next(&s)).x;", "relies on the order"},
      {kNext, "uint s = i; float a[2] = {next(&s), next(&s)}; y[i] += a[0];",
       "relies on the order"},
      {kNext + kPair +
           "S of(uint* s) { S t = {{0}, next(s)}; return t; } float d(S a, S b) "
           "{ return a.b - b.b; }",
       "uint s = i; y[i] += d(of(&s), of(&s));", "relies on the order"},
      {"", "int a[2] = {i, 0}; y[i] += a[i / 9]++ * 10 + a[0]++;", "relies on the order"},
      {"", "float c = 0; y[i] += c + sincos(x[i], &c);", "relies on the order"},
      {kPair, "S s = {{1, 2}, 3}; float* p = s.a; y[i] += p[2];", "pointer to another member"},
      {"", "global float* p = x - 9; y[i] += p[9 + i];", "has been out of bounds"},
      {"", "float* p; { float t = i; p = &t; } y[i] += *p;", "after its block has ended"},
      {"float* own(float t) { float u = t; float* p = &u; return p; }", "y[i] += *own(i);",
       "after its block has ended"},
      {"", "float f = i; float* restrict p = &f; *p += 1; y[i] += f;", "the restrict pointer p"},
      {"", "const float c = i; *(float*)&c = 2; y[i] += c;", "changes c, which is const"},
      {"", "float f = i; *(int*)&f = 1;", "writes f as another type"},
      {"", "local float s; s = x[0]; y[i] *= s;", "though both store the same value"},
      {"typedef struct { char c; int n; } P;", "P p = {1, 2}; y[i] += ((char*)&p)[1];", "padding"},
      {"", "union { char c; int n; } u; u.n = 0; u.c = i; y[i] += u.n;", "shorter members"},
      {"", "struct { global float* restrict p; } s = {x}; y[i] += *s.p;", "restrict member"},
      {"", "y[i] += sizeof(bool);", "size of a bool"},
      {"", "if (i == 0) printf(\"%s\", \"\");", "calls printf"},
      {"", "y[i] += as_uchar4(i).x;", "another number of lanes"},
      {"", "y[i] += (size_t)x & 1;", "takes an address as an integer"},
      {"", "y[i] = min(y[i], INFINITY);", "uses min(1, inf)"},
      {"", "y[i] += mix(0.0f, 1.0f, 2.0f);", "uses mix(0, 1, 2)"},
      {"", "int2 v = INT_MAX; y[i] += (v + i).x & 1;", "uses 2147483647 + 1"},
  }));
  const Finished wrong = check_parts(helpers, body, kWrongCopy);
  INFO(body << '\n' << wrong.out << wrong.err);
  CHECK(wrong.status_of(kBlamedCase) == "inconclusive");
  CHECK(contains(wrong.out, words));
}

TEST_CASE("blame: such a kernel passes where its results are the customary ones, with a remark") {
  const Finished finished = check_parts(kNext, "uint s = i; y[i] += next(&s) - next(&s);");
  CHECK(finished.status_of(kBlamedCase) == "pass");
  CHECK(contains(finished.out, "k.cl:3: work-item 0 relies on the order"));
  CHECK(!contains(finished.out, "every result is legal"));
}

TEST_CASE("blame: the legal twins of those excuse no driver") {
  const auto [helpers, body] = GENERATE(table<std::string, std::string>({
      {kNext + kPair + "float peek(uint* s) { return *s; }",
       "uint s = i, t = i; float a = next(&s); a -= next(&s); a += next(&s) - next(&t);"
       "a += peek(&s) - peek(&s); a += next(&s) > 9 ? next(&s) : next(&s);"
       "float b[2]; b[0] = next(&s); b[1] = next(&s); "
       "float* p = b; float* q = b; *p++ = *q++ + (a = 2); b[s++ & 1] += 1; y[i] += a > b[0] - "
       "b[1];"},
      {kAddTwice + "void on(float* restrict a, float* restrict b) { twice(a, b); a++; a[-1]++; }",
       "float f[2] = {1, 2}; twice(f, f + 1); twice(f + 1, f); on(f, f + 1); y[i] += f[0];"},
      {"float sum(const float* restrict a, const float* restrict b) { return *a + *b; }",
       "float f = i; y[i] += sum(&f, &f);"},
      {kPair + "typedef union { float f; int n; } U;",
       "U u; u.f = i; S s = {{1, 2}, 3}, t = s; float* end = &t.a[2]; float f = i;"
       "y[i] += (u.n & 1) + end[-1] + ((uchar*)&f)[0] + (end > t.a) + ((global int*)x)[i] % 2;"},
      {"", "float4 v = i; ushort h; vstore_half(v.x, 0, (half*)&h); y[i] += ((float*)&v)[2] + h;"},
      {"",
       "uint2 v = UINT_MAX; int unused = 7 / i; y[i] += (v + i).y & 1;"
       "y[i] += select(0, (int)(x[i] * 1e10f), 0) + mix(0.0f, 1.0f, smoothstep(0.0f, 1.0f, x[i])) "
       "* 0;"},
  }));
  const Finished finished = check_parts(helpers, body, kWrongCopy);
  INFO(body << '\n' << finished.out << finished.err);
  CHECK(contains("fail suspect", finished.status_of(kBlamedCase)));
}

TEST_CASE("blame: roundings that the specification permits, though few drivers make them") {
  const auto status_with = [](const std::string& body, const std::string& text,
                              const std::string& planted) {
    return check_parts("", "const float a = x[i] * 1.1f, b = x[7 - i] * 0.3f, c = 1.7f;\n" + body,
                       rewriting(text, planted))
        .status_of(kBlamedCase);
  };
  const std::string once = "(float)((double)a * b * c)";
  CHECK(status_with("y[i] = a * b * c;", "a * b * c", once) == "pass");
  CHECK(status_with("y[i] = a + 1e4f - 1e4f;", "a + 1e4f", "(double)a + 1e4f") == "pass");
  CHECK(status_with("float t; y[i] = (t = a + 1e4f) - 1e4f;", "(t = a + 1e4f)",
                    "((double)a + 1e4f)") == "fail");
  CHECK(status_with("{\n#pragma OPENCL FP_CONTRACT OFF\ny[i] = a * b * c; }", "a * b * c", once) ==
        "fail");
  CHECK(status_with("y[i] = 5.0f / 3.0f;", "5.0f / 3.0f", "0x1.aaaaaep+0f") == "pass");
  CHECK(status_with("y[i] = 5.0f / 3.0f;", "5.0f / 3.0f", "0x1.aaaab4p+0f") == "fail");
  CHECK(status_with("y[i] = 1.6666666f; x[0] / 2;", "1.6666666f", "0x1.aaaaaep+0f") == "fail");
}

TEST_CASE("blame: -cl-mad-enable permits a truncated product on the embedded profile alone") {
  const auto status_on = [](const std::string& profile) {
    Json faults = rewriting("x[i] * 1.1f - 3", "convert_float_rtz((double)x[i] * 1.1f) - 3");
    faults["device"][std::to_string(CL_DEVICE_PROFILE)] = profile;
    return check_parts("", "y[i] = x[i] * 1.1f - 3;", faults, "--flags mad-enable+no-std")
        .status_of("check/k/mad-enable+no-std");
  };
  CHECK(status_on("EMBEDDED_PROFILE") == "measured");
  CHECK(status_on("FULL_PROFILE") == "fail");
}

TEST_CASE("blame: a result that only a disputed reading forbids is no finding, and hides none") {
  const auto [body, text, planted, name] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"x[i] = convert_int_sat(sqrt(-x[i]));", "convert_int_sat(sqrt(-x[i]))", "-7",
           "saturated-nan"},
          {"int s; lgamma_r(x[i], &s); x[i] = s;", "= s;", "= 2 * s;", "gamma-sign-size"},
          {"x[i] = ((int2)(6) / (int2)(2, i / 9)).x;", "((int2)(6) / (int2)(2, i / 9)).x", "0",
           "spoiled-lane"},
      }));
  INFO(body);
  const Json disputed = check_parts("", body, rewriting(text, planted)).at(kBlamedCase);
  CHECK(disputed["status"] == "measured");
  CHECK(disputed["disputes"][0]["name"] == name);
  CHECK(check_parts("", body, kWrongCopy).status_of(kBlamedCase) == "fail");
}

TEST_CASE("blame: a fault of the host's math library accuses no driver") {
  const Sandbox sandbox;
  const auto status_with = [&](const Json& faults) {
    return sandbox
        .shell("rm -rf out; LD_PRELOAD=" CLGAUGE_WRONG_LIBM
               " ASAN_OPTIONS=verify_asan_link_order=0 "
               "clgauge check --expr 'cbrt(x)' --var 'float x=uniform(2,7)' --samples 64 --flags "
               "no-std --out out",
               faults)
        .status_of("check/expr/no-std");
  };
  CHECK(status_with(Json::object()) == "pass");
  CHECK(status_with(rewriting("cbrt(x)", "cbrt(x) * 1.001f")) == "fail");
}

Finished check_sample(const std::string& body, const Json& faults) {
  return check(
      "kernel void k(global float* y, global float* x, global float* flag) {\n"
      "const int i = get_global_id(0);\n" +
          body + "\n}\n",
      "--global 4096 --arg 'y[4096]=out' --arg 'x[4096]=uniform(1,2)' --arg 'flag[1]=0' --samples "
      "16",
      faults);
}

TEST_CASE("blame: a sample's wrong results are a finding only if the whole launch is valid") {
  const auto [rest, status] = GENERATE(table<std::string, std::string>({
      {"", "fail"},
      {"if (i == 1234) x[i + 1] = 0;", "invalid"},
      {"if (i == 1234) y[i] = x[4096];", "invalid"},
      {"if (i == 1234) y[i] = as_uchar4(i).x;", "inconclusive"},
  }));
  const Finished finished = check_sample("y[i] = x[i]; " + rest, kWrongCopy);
  INFO(finished.out << finished.err);
  CHECK(finished.status_of(kBlamedCase) == status);
}

TEST_CASE("blame: what is cheap to see is found outside the sample too") {
  const std::string planted =
      GENERATE(as<std::string>(), "if (i != 1234) y[i] = x[i];", "y[i] = i == 2345 ? NAN : x[i];",
               "y[i] = i == 345 ? 0 : x[i];", "y[i] = i == 3456 ? 1e9f : x[i];",
               "y[i] = x[i]; flag[0] = 1;");
  INFO(planted);
  CHECK(check_sample("y[i] = x[i];", rewriting("y[i] = x[i];", planted)).status_of(kBlamedCase) ==
        "fail");
  CHECK(check_sample(planted == "y[i] = x[i]; flag[0] = 1;"
                         ? "y[i] = x[i]; if (i == 1234) flag[0] = 1;"
                         : planted,
                     Json::object())
            .status_of(kBlamedCase) == "pass");
}

TEST_CASE("blame: gross errors show at any scale, where no bound applies") {
  const std::string scale = GENERATE(as<std::string>(), "1e-20f", "1e-4f", "1e12f");
  const std::string body = "y[i] = " + scale + " * native_exp(x[i]) / (1 + x[i]);";
  INFO(body);
  CHECK(check_parts("", body).status_of(kBlamedCase) == "measured");
  CHECK(check_parts("", body, rewriting("(1 + x[i])", "(1 + x[i]) * (i == 0 ? 1.015f : 1)"))
            .status_of(kBlamedCase) == "suspect");
}

TEST_CASE("blame: where no bound applies, a lost or stray store still fails") {
  const std::string body = "y[i] = native_exp(x[i]);";
  CHECK(check_parts("", body, rewriting(body, body + "x[i] = 0;")).status_of(kBlamedCase) ==
        "fail");
  CHECK(check_parts("", body, rewriting("y[i] = x[i];\n" + body, "if (i) " + body))
            .status_of(kBlamedCase) == "fail");
}

TEST_CASE("blame: in a sweep, gross errors at ordinary arguments show however few they are") {
  const auto status_with = [](const std::string& planted) {
    const Sandbox sandbox;
    return sandbox
        .shell(
            "clgauge check --expr 'erf(x)' --var 'float x=sweep' --samples 4096 --flags "
            "fast-relaxed+no-std --out out",
            rewriting("erf(x)", planted))
        .status_of("check/expr/fast-relaxed+no-std");
  };
  CHECK(status_with("erf(x) * 1.0001f") == "measured");
  CHECK(status_with("(x > 4 && x < 1e3f ? 0 : erf(x))") == "suspect");
  CHECK(status_with("erf(x) * (x > 1e-6f && x < 1e-3f ? 1.015f : 1)") == "suspect");
}

TEST_CASE("blame: where any algebra is permitted, the true value is legal however wide the range") {
  const std::string sum = "(x[i] + 1e8f) - 1e8f";
  const std::string body = "{\n#pragma clang fp reassociate(on)\ny[i] = " + sum + "; }";
  CHECK(check_parts("", body, rewriting(sum, "x[i]")).status_of(kBlamedCase) == "measured");
  CHECK(check_parts("", body, rewriting(sum, "x[i] + 1")).status_of(kBlamedCase) == "inconclusive");
}

TEST_CASE("blame: an honest approximation may miss a pole") {
  const std::string body = "y[i] = native_tan(i == 0 ? M_PI_2_F : x[i]);";
  const auto status_with = [&](const std::string& planted) {
    return check_parts("", body, rewriting(body, body + planted)).status_of(kBlamedCase);
  };
  CHECK(status_with("if (i == 0) y[i] = INFINITY;") == "measured");
  CHECK(status_with("if (i == 1) y[i] = INFINITY;") == "suspect");
}

TEST_CASE("blame: an overflow that finite math rules out is named") {
  const Finished finished = check_parts("", "y[i] = 1 / (1 + exp(50 * x[i]));", Json::object(),
                                        "--flags fast-relaxed+no-std");
  CHECK(
      contains(finished.out, "k.cl:3: work-item 1 computes with a NaN or an infinity in exp(100"));
}

}  // namespace
}  // namespace clgauge::test
