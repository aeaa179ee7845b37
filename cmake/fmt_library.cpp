// {fmt}, compiled once. Distributions ship it only as a shared library, which would bring in the
// system's libstdc++; and as headers alone it costs each source file three seconds.
#include <fmt/format-inl.h>

namespace detail = fmt::detail;

template auto detail::dragonbox::to_decimal(float) noexcept -> decimal_fp<float>;
template auto detail::dragonbox::to_decimal(double) noexcept -> decimal_fp<double>;
template auto detail::locale_ref::get<std::locale>() const -> std::locale;
template auto detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto detail::decimal_point_impl(locale_ref) -> char;
