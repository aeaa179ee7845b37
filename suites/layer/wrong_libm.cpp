// Preloaded, this gives the screen a faulty system library: its cube root is a millionth too large.
#include <dlfcn.h>

extern "C" long double cbrtl(long double x) {
  static const auto real =
      reinterpret_cast<long double (*)(long double)>(dlsym(RTLD_NEXT, "cbrtl"));
  return real(x) * (1 + 1e-6L);
}
