#include "harness/report/report_files.hpp"

#include "harness/files.hpp"

namespace clgauge {

void write_reports(const std::filesystem::path& folder, const RunResults& run) {
  write_file(folder / "junit.xml", junit_xml(run));
  write_file(folder / "report.html", html_page(run));
}

}  // namespace clgauge
