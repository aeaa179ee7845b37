// The five public reports that clgauge was founded on: each is planted, and its cause is named.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

Json without_doubles(Json faults) {
  faults["device"] = {{std::to_string(CL_DEVICE_EXTENSIONS), ""},
                      {std::to_string(CL_DEVICE_DOUBLE_FP_CONFIG), 0}};
  faults["add_option"] = " -cl-single-precision-constant";
  return faults;
}

TEST_CASE("field report: cosine returns sine under relaxed math") {
  const Finished finished = run("--kernel cosine --flags no-std,fast-relaxed+no-std,fast-relaxed",
                                rewriting("  cosines[i] = cos(x[i]);",
                                          "#ifdef __FAST_RELAXED_MATH__\n#undef cos\n#define cos "
                                          "sin\n#endif\n  cosines[i] = cos(x[i]);"));
  INFO(finished.out);
  CHECK(finished.status_of("kernel/cosine/no-std") == "pass");
  CHECK(finished.status_of("kernel/cosine/fast-relaxed") == "fail");
  CHECK(finished.status_of("kernel/cosine/fast-relaxed+no-std") == "suspect");
  CHECK(finished.diagnosis_of("kernel/cosine/fast-relaxed+no-std") ==
        "results match sin(x) in the place of cos(x)");
}

TEST_CASE("field report: k / N done in integers, with and without fp64") {
  const bool has_doubles = GENERATE(true, false);
  const auto on_device = [&](const Json& faults) {
    return run("--kernel 'dct*' --flags default", has_doubles ? faults : without_doubles(faults));
  };
  const Finished sound = on_device(Json::object());
  const Finished faulty = on_device(rewriting("* k / N", "* (k / N)"));
  for (const std::string id : {"kernel/dct/default", "kernel/dct-phase/default"}) {
    INFO(sound.out << faulty.out);
    CHECK(sound.status_of(id) == "pass");
    CHECK(faulty.status_of(id) == "fail");
    CHECK(contains(faulty.diagnosis_of(id), "results match k / N done in integers (dct"));
  }
}

TEST_CASE("field report: a device without fp64 need not demote its literals, or hide the macro") {
  Json faults = without_doubles(Json::object());
  faults.erase("add_option");
  CHECK(run("--case kernel/dct-phase/default,kernel/reciprocals/default", faults).status == 0);
}

TEST_CASE("field report: two devices disagree wildly on packed structs") {
  Json faults = rewriting("__attribute__((packed))", "");
  faults["only_device"] = "basic";
  // With room for the longer stride, so that the misreading device stays within its buffers.
  const Finished finished =
      Sandbox().shell("POCL_DEVICES='pthread basic' clgauge check " +
                          probe_file("gaussian-mixture") + " --global 4,4 --flags no-std --out out",
                      faults);
  INFO(finished.out << finished.err);
  CHECK(finished.diagnosis_of("check/gaussian_mixture/no-std") ==
        "results match a packed struct read as if it were not packed");
  CHECK(finished.results["devices"][1]["cases"][0]["status"] == "measured");
  CHECK(contains(finished.out, "rounding cannot explain the results of device 0 (basic"));
}

TEST_CASE("field report: a struct that is packed in the kernel and not on the host") {
  const Sandbox sandbox;
  const auto layout = [&](const std::string& before, const std::string& more,
                          const Json& faults = Json::object()) {
    write(sandbox, "host.h",
          "\xEF\xBB\xBF#include <stdio.h>\r\n#include <CL/cl.h>\r\n" + before +
              "\r\nstruct Host { cl_int id; cl_int4 counts; cl_double scale, shift; cl_char tag; "
              "};\r\n");
    return sandbox.shell("clgauge layout " + probe_file("struct-doubles") +
                             " --host host.h --pair Host=Record " + more,
                         faults);
  };
  const Finished visual_studio = layout("", "--host-abi msvc");
  INFO(visual_studio.out << visual_studio.err);
  CHECK(visual_studio.status == 1);
  CHECK(contains(
      visual_studio.out,
      "the first field that differs is scale: it is at 24, but at 20 by the specification"));
  CHECK(contains(layout("", "").out,
                 "the first field that differs is counts: it is at 16, but at 4"));
  CHECK(layout("#pragma pack(1)", "--host-abi msvc").status == 0);
  CHECK(layout("#include <PshPack1.h>", "--host-abi msvc").status == 0);
  CHECK(layout("#include <pshpack1.h>\n#include \"poppack.h\"", "--host-abi msvc").status == 1);
  CHECK(contains(
      layout("#pragma pack(1)", "--host-abi msvc", rewriting("__attribute__((packed))", "")).out,
      "On device 0, the first field that differs is counts"));
}

TEST_CASE("layout: numbers are compared by place and kind, not by grouping") {
  const Sandbox sandbox;
  write(sandbox, "k.cl",
        "typedef struct { float4 p; float m; int n; } S;\n__kernel void k() { struct Inner { int "
        "a; } inner; }\n");
  write(sandbox, "h.h",
        "struct alignas(16) Same { float x, y, z, w, m; int n; };\nstruct alignas(16) Swapped { "
        "float p[4]; int m; float n; };\n");
  CHECK(contains(sandbox.shell("clgauge layout k.cl --host h.h --pair Same=S").out,
                 "device 0  host Same (native)"));
  CHECK(sandbox.shell("clgauge layout k.cl --host h.h --pair Same=S").status == 0);
  CHECK(contains(sandbox.shell("clgauge layout k.cl --host h.h --pair Swapped=S").out,
                 "differs is m: it is int, but float in the kernel"));
}

TEST_CASE("field report: a kernel adds into an output that nobody wrote") {
  const Finished finished = Sandbox().shell("clgauge check " + probe_file("nearest-neighbour") +
                                            " --arg 'distances[64]=out' --out out");
  CHECK(finished.status_of("check/nearest_neighbour/no-std") == "invalid");
  CHECK(contains(
      finished.out,
      "nearest-neighbour.cl:14: work-item 0 reads distances[0] before anything has written it"));
  CHECK(contains(finished.out, "no driver is to blame"));
}

}  // namespace
}  // namespace clgauge::test
