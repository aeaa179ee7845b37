// Preloaded, this moves clgauge's clock on by an hour for each byte in the file `hung`, to which
// the fault layer adds while it hangs. So a test of a timeout neither waits nor needs a fast
// machine.
#include <dlfcn.h>
#include <sys/stat.h>

#include <cstdlib>
#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static const auto real =
      reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int status = real(clock, time);
  const bool is_worker = std::getenv("POCL_CACHE_DIR") != nullptr;
  struct stat hung{};
  if (clock == CLOCK_MONOTONIC && !is_worker && stat("hung", &hung) == 0)
    time->tv_sec += 3600 * hung.st_size;
  return status;
}
