// A Locale travels as its name, such as "pt_BR", and a TimeZone as its id. Empty means the default.
#pragma once

#include "runtime/base/context.h"
#include "runtime/locale/locale.h"
#include "runtime/time/time_zone.h"

namespace ktrc::java {

/// Unlike the look-ups that they stand for, these take no lock once a thread has seen the name.
const Locale &localeOf(Str name);
const TimeZone &zoneOf(Str id);

/// The mask of DateFormat.getDateTimeInstance. A null style leaves that part out.
Str dateMask(Context &context, Str locale, std::optional<int64_t> date, std::optional<int64_t> time);

} // namespace ktrc::java
