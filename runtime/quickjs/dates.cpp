// The script's Date, on the built-ins of the native tier and so in the run's zone. Its opaque is its time.
#include "runtime/javascript/times.h"
#include "runtime/quickjs/engine.h"
#include "runtime/quickjs/property_order.h"
#include "runtime/time/time_zone.h"

#include <bit>
#include <cmath>

extern "C" ktrc::Builtin::Function ktrc_js_clip_time, ktrc_js_parse_time, ktrc_js_replace_parts,
    ktrc_js_time_part, ktrc_js_time_text, ktrc_js_utc_text, ktrc_js_utc_to_local, ktrc_kettle_date2str;

namespace ktrc::quickjs {

std::optional<double> timeOfDate(JSValue value) {
  JSClassID id;
  void *bits = JS_GetAnyOpaque(value, &id);
  return id == DateClass ? std::optional(std::bit_cast<double>(bits)) : std::nullopt;
}

static double timeOfReceiver(const Call &call) {
  std::optional<double> time = timeOfDate(call.self);
  if (!time)
    Engine::raise("TypeError", "a method of Date was called on something else");
  return *time;
}

static double clipped(Engine &engine, double time) {
  return engine.invoke(ktrc_js_clip_time, {Value::ofNumber(time)}).number;
}
static double toLocal(Engine &engine, double time) {
  return engine.invoke(ktrc_js_utc_to_local, {Value::ofNumber(time)}).number;
}
static double parsed(Engine &engine, JSValue text) {
  return engine.invoke(ktrc_js_parse_time, {engine.textValue(text)}).number;
}

static Handle setTime(Engine &engine, JSValue date, double time) {
  time = clipped(engine, time);
  JS_SetOpaque(date, std::bit_cast<void *>(time));
  return Handle::number(time);
}

static Handle timeText(Engine &engine, double time, bool withDate, bool withClock) {
  return engine.string(engine
                           .invoke(ktrc_js_time_text, {Value::ofNumber(time), Value::ofInteger(withDate),
                                                       Value::ofInteger(withClock)})
                           .text());
}

static double fullYear(double year) { return year >= 0 && year <= 99 ? year + 1900 : year; }

static double timeFromParts(Engine &engine, const Call &call) {
  double parts[] = {NAN, 0, 1, 0, 0, 0, 0};
  for (size_t i = 0; i < std::min(call.size(), std::size(parts)); ++i)
    parts[i] = engine.number(call[i]);
  return javascript::makeTime(fullYear(parts[0]), parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]);
}

static double timeFromArguments(Engine &engine, const Call &call) {
  if (call.size() != 1)
    return call.size() == 0 ? static_cast<double>(currentMillis())
                            : javascript::localToUtc(timeFromParts(engine, call));
  // Rhino reads another date by its text, and so drops the milliseconds.
  JSClassID id = JS_GetClassID(call[0]);
  bool isNumber = id == NumberWrapperClass || id == BooleanWrapperClass ||
                  (!JS_IsObject(call[0]) && !JS_IsString(call[0]));
  return isNumber ? engine.number(call[0]) : parsed(engine, call[0]);
}

/// Replaces the parts from `first` on. The year is part 0, and the milliseconds are part 6.
static Handle setParts(Engine &engine, const Call &call, int64_t first, bool isLocal) {
  double time = isLocal ? toLocal(engine, timeOfReceiver(call)) : timeOfReceiver(call);
  auto given = [&](size_t index) { return Value::ofNumber(engine.number(call[index])); };
  time = engine
             .invoke(ktrc_js_replace_parts,
                     {Value::ofNumber(first == 0 && std::isnan(time) ? 0 : time), Value::ofInteger(first),
                      Value::ofInteger(std::max<int64_t>(std::ssize(call), 1)), given(0), given(1), given(2),
                      given(3)})
             .number;
  return setTime(engine, call.self, isLocal ? javascript::localToUtc(time) : time);
}

static double partOf(Engine &engine, const Call &call, int64_t part, bool isLocal) {
  double time = isLocal ? toLocal(engine, timeOfReceiver(call)) : timeOfReceiver(call);
  return engine.invoke(ktrc_js_time_part, {Value::ofNumber(time), Value::ofInteger(part)}).number;
}

static void addParts(Engine &engine, JSValue prototype) {
  for (int64_t part = 0;
       Str name : {"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds", "Day"}) {
    for (bool isLocal : {true, false}) {
      std::string ending = (isLocal ? "" : "UTC") + std::string(name);
      engine.defineMethod(prototype, "get" + ending, [&engine, part, isLocal](const Call &call) {
        return Handle::number(partOf(engine, call, part, isLocal));
      });
      if (name != "Day")
        engine.defineMethod(prototype, "set" + ending, [&engine, part, isLocal](const Call &call) {
          return setParts(engine, call, part, isLocal);
        });
    }
    ++part;
  }
  engine.defineMethod(prototype, "getYear",
                      [&](const Call &call) { return Handle::number(partOf(engine, call, 0, true) - 1900); });
  engine.defineMethod(prototype, "setYear", [&](const Call &call) {
    JSValue year = Handle::number(fullYear(engine.number(call[0])));
    return setParts(engine, {call.self, {&year, 1}}, 0, true);
  });
  for (const char *name : {"getTime", "valueOf"})
    engine.defineMethod(prototype, name,
                        [](const Call &call) { return Handle::number(timeOfReceiver(call)); });
  engine.defineMethod(prototype, "setTime", [&](const Call &call) {
    timeOfReceiver(call);
    return setTime(engine, call.self, engine.number(call[0]));
  });
  engine.defineMethod(prototype, "getTimezoneOffset", [&](const Call &call) {
    return Handle::number((timeOfReceiver(call) - toLocal(engine, timeOfReceiver(call))) / millisPerMinute);
  });
}

static void addTexts(Engine &engine, JSValue prototype) {
  for (auto [name, mask] : {std::pair<Str, Str>("", "MMMM d, yyyy h:mm:ss a z"),
                            {"Date", "MMMM d, yyyy"},
                            {"Time", "h:mm:ss a z"}}) {
    engine.defineMethod(prototype, fmt::format("to{}String", name), [&engine, name](const Call &call) {
      return timeText(engine, timeOfReceiver(call), name != "Time", name != "Date");
    });
    engine.defineMethod(prototype, fmt::format("toLocale{}String", name), [&engine, mask](const Call &call) {
      double time = timeOfReceiver(call);
      if (std::isnan(time))
        return timeText(engine, time, true, true);
      return engine.string(engine
                               .invoke(ktrc_kettle_date2str,
                                       {Value::ofInteger(static_cast<int64_t>(time)), Value::ofText(mask)})
                               .text());
    });
  }
  for (const char *name : {"toUTCString", "toGMTString"})
    engine.defineMethod(prototype, name, [&](const Call &call) {
      return engine.string(engine.invoke(ktrc_js_utc_text, {Value::ofNumber(timeOfReceiver(call))}).text());
    });
  engine.defineMethod(prototype, "toISOString", [&](const Call &call) {
    return engine.string(javascript::isoText(timeOfReceiver(call)));
  });
  engine.defineMethod(prototype, "toJSON", [&](const Call &call) {
    return std::isnan(timeOfReceiver(call)) ? Handle::null()
                                            : engine.string(javascript::isoText(timeOfReceiver(call)));
  });
}

void addDates(Engine &engine) {
  JSValue prototype = engine.defineClass(DateClass, "Date", nullptr, [&](const Call &call) {
    if (JS_IsUndefined(call.self))
      return timeText(engine, static_cast<double>(currentMillis()), true, true);
    Handle date = engine.own(JS_NewObjectClass(engine.js, DateClass));
    setTime(engine, date, timeFromArguments(engine, call));
    return date;
  });
  addParts(engine, prototype);
  addTexts(engine, prototype);

  Handle constructor = engine.get(engine.global, "Date");
  engine.defineMethod(constructor, "now",
                      [](const Call &) { return Handle::number(static_cast<double>(currentMillis())); });
  engine.defineMethod(constructor, "parse",
                      [&](const Call &call) { return Handle::number(parsed(engine, call[0])); });
  engine.defineMethod(constructor, "UTC", [&](const Call &call) {
    return Handle::number(clipped(engine, timeFromParts(engine, call)));
  });
}

} // namespace ktrc::quickjs
