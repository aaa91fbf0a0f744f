// The functions of the expression language. As in JSP, a null argument is empty text or zero.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin_table.h"
#include "runtime/base/context.h"
#include "runtime/base/error.h"
#include "runtime/java/recent.h"
#include "runtime/number/java_number.h"
#include "runtime/regex/regex.h"
#include "runtime/streamsets/expression.h"
#include "runtime/streamsets/field_path.h"
#include "runtime/text/wtf8.h"
#include "runtime/time/date_format.h"

#include <sys/random.h>

extern "C" ktrc::Builtin::Function ktrc_string_upper, ktrc_string_lower, ktrc_string_replace;

namespace ktrc::streamsets {

const DateFormat &dateFormat(Str mask, const TimeZone &zone, Str locale) {
  struct Known {
    std::string locale;
    DateFormat format;
  };
  thread_local java::Recent<Known> recent;
  return recent
      .find(
          [&](const Known &known) {
            return known.format.mask() == mask && &known.format.zone() == &zone && known.locale == locale;
          },
          [&] { return Known{std::string(locale), DateFormat(mask, Locale::named(locale), zone, true)}; })
      .format;
}

Str formatDate(Arena &arena, const DateFormat &format, int64_t millis) {
  char *start = arena.allocate(format.maxSize());
  return {start, format.format(start, millis)};
}

int64_t parseDate(const DateFormat &format, Str text) {
  std::optional<int64_t> millis = format.parse(text);
  if (!millis)
    fail("'{}' is no date of the form {}", text, format.mask());
  return *millis;
}

std::string randomUuid() {
  uint16_t bits[8];
  if (getrandom(bits, sizeof bits, 0) != sizeof bits)
    failWithErrno("draw", "a random number");
  return fmt::format("{:04x}{:04x}-{:04x}-4{:03x}-{:04x}-{:04x}{:04x}{:04x}", bits[0], bits[1], bits[2],
                     bits[3] & 0xFFF, (bits[4] & 0x3FFF) | 0x8000, bits[5], bits[6], bits[7]);
}

namespace {

using Call = const Function::Call &;
using enum FieldType;
using enum Varies;

Field text(Str value) { return Field::ofText(value); }
Field flag(bool value) { return Field::ofFlag(value); }
Field orElse(const Field *field, Field fallback = {}) { return field && !field->isNull ? *field : fallback; }

const Field *fieldAt(Call c) { return findField(c.subject.record->root, parsePath(c.arena, c.text(0))); }
const Field *attribute(Call c, Str name) { return c.subject.record->attributes.find(name); }
const Field *fieldAttribute(Call c) {
  const Field *all = c.subject.record->fieldAttributes.find(pathText(c.arena, parsePath(c.arena, c.text(0))));
  return all ? all->find(c.text(1)) : nullptr;
}

const Regex &regexAt(Call c, size_t index) {
  using Known = std::pair<std::string, std::unique_ptr<Regex>>;
  thread_local java::Recent<Known> recent;
  Str pattern = c.text(index);
  return *recent
              .find([&](const Known &known) { return known.first == pattern; },
                    [&] { return Known(pattern, std::make_unique<Regex>(pattern)); })
              .second;
}

Field captured(Call c) {
  Match match = regexAt(c, 1).find(c.text(0));
  if (match && static_cast<uint64_t>(c.integer(2)) > match.groupCount)
    fail("`{}` has no group {}", c.text(1), c.integer(2));
  std::optional<Str> group = match ? match.group(c.integer(2)) : std::nullopt;
  return group ? text(*group) : Field();
}

template <Builtin::Function *builtin, uint32_t count>
Field byBuiltin(Call c) {
  thread_local Context context;
  context.arena.reset();
  Value arguments[count], result;
  for (size_t i = 0; i < count; ++i)
    arguments[i] = Value::ofText(c.text(i));
  builtin(context, arguments, count, result);
  return text(c.arena.copy(result.text()));
}

Field substring(Call c, int64_t from, int64_t to) {
  if (from < 0 || to < from)
    fail("cannot take the characters from {} to {}", from, to);
  return text(utf16Substring(c.arena, c.text(0), from, to));
}

Field position(Call c, size_t offset) {
  return Field::of(Integer,
                   offset == Str::npos ? -1 : static_cast<int64_t>(utf16Length(c.text(0).substr(0, offset))));
}

Field concatenated(Call c) {
  TextBuilder joined = TextBuilder::start(c.arena, 0);
  for (size_t i : {0, 1})
    appendText(c.arena, joined, c.text(i));
  return text(joined.finish(c.arena));
}

int64_t now(Call c) { return c.subject.now ? c.subject.now : currentMillis(); }

Field clockPart(Call c, Str mask) {
  return text(formatDate(c.arena, dateFormat(mask, c.subject.zone ? *c.subject.zone : TimeZone::byDefault()),
                         now(c)));
}

Field dateText(Call c, size_t mask, const TimeZone &zone) {
  return text(c.arguments[0].isNull ? c.text(0)
                                    : formatDate(c.arena, dateFormat(c.text(mask), zone),
                                                 converted(c.arena, c.arguments[0], DateTime).integer));
}

Field dateFrom(Call c, size_t mask, const TimeZone &zone) {
  return c.text(0).empty() ? Field::null(DateTime)
                           : Field::of(DateTime, parseDate(dateFormat(c.text(mask), zone), c.text(0)));
}

Field absolute(Call c) {
  const Field &value = c.arguments[0];
  return value.isWhole()
             ? Field::of(value.type, value.integer < 0
                                         ? static_cast<int64_t>(-static_cast<uint64_t>(value.integer))
                                         : value.integer)
             : Field::ofNumber(std::fabs(c.number(0)));
}

Field extreme(Call c, bool isLargest) {
  if (c.arguments[0].isWhole() && c.arguments[1].isWhole())
    return Field::of(Long, c.integer((c.integer(0) < c.integer(1)) == isLargest));
  return Field::ofNumber(c.number((c.number(0) < c.number(1)) == isLargest));
}

constexpr Function functions[] = {
    {"record:value", 1, WithRecord, [](Call c) { return orElse(fieldAt(c)); }},
    {"record:valueOrDefault", 2, WithRecord, [](Call c) { return orElse(fieldAt(c), c.arguments[1]); }},
    {"record:exists", 1, WithRecord, [](Call c) { return flag(fieldAt(c)); }},
    {"record:type", 1, WithRecord,
     [](Call c) {
       const Field *field = fieldAt(c);
       return field ? text(c.arena.copy(nameOf(field->type))) : Field();
     }},
    {"record:id", 0, WithRecord, [](Call c) { return text(c.subject.record->id(c.arena)); }},
    {"record:attribute", 1, WithRecord, [](Call c) { return orElse(attribute(c, c.text(0))); }},
    {"record:attributeOrDefault", 2, WithRecord,
     [](Call c) { return orElse(attribute(c, c.text(0)), text(c.text(1))); }},
    {"record:fieldAttribute", 2, WithRecord, [](Call c) { return orElse(fieldAttribute(c)); }},
    {"record:fieldAttributeOrDefault", 3, WithRecord,
     [](Call c) { return orElse(fieldAttribute(c), text(c.text(2))); }},
    {"record:eventType", 0, WithRecord, [](Call c) { return orElse(attribute(c, eventTypeAttribute)); }},
    {"record:eventVersion", 0, WithRecord, [](Call c) { return orElse(attribute(c, "sdc.event.version")); }},

    {"str:concat", 2, Never, concatenated},
    {"str:contains", 2, Never, [](Call c) { return flag(c.text(0).find(c.text(1)) != Str::npos); }},
    {"str:startsWith", 2, Never, [](Call c) { return flag(c.text(0).starts_with(c.text(1))); }},
    {"str:endsWith", 2, Never, [](Call c) { return flag(c.text(0).ends_with(c.text(1))); }},
    {"str:indexOf", 2, Never, [](Call c) { return position(c, c.text(0).find(c.text(1))); }},
    {"str:lastIndexOf", 2, Never, [](Call c) { return position(c, c.text(0).rfind(c.text(1))); }},
    {"str:isNullOrEmpty", 1, Never, [](Call c) { return flag(c.text(0).empty()); }},
    {"str:length", 1, Never, [](Call c) { return position(c, c.text(0).size()); }},
    {"str:matches", 2, Never, [](Call c) { return flag(bool(regexAt(c, 1).matchWhole(c.text(0)))); }},
    {"str:regExCapture", 3, Never, captured},
    {"str:replace", 3, Never, byBuiltin<ktrc_string_replace, 3>},
    {"str:replaceAll", 3, Never,
     [](Call c) { return text(regexAt(c, 1).replace(c.arena, c.text(0), c.text(2))); }},
    {"str:substring", 3, Never, [](Call c) { return substring(c, c.integer(1), c.integer(2)); }},
    {"str:truncate", 2, Never, [](Call c) { return substring(c, 0, c.integer(1)); }},
    {"str:toLower", 1, Never, byBuiltin<ktrc_string_lower, 1>},
    {"str:toUpper", 1, Never, byBuiltin<ktrc_string_upper, 1>},
    {"str:trim", 1, Never, [](Call c) { return text(trimAscii(c.text(0))); }},

    {"math:abs", 1, Never, absolute},
    {"math:ceil", 1, Never, [](Call c) { return Field::ofNumber(std::ceil(c.number(0))); }},
    {"math:floor", 1, Never, [](Call c) { return Field::ofNumber(std::floor(c.number(0))); }},
    {"math:round", 1, Never, [](Call c) { return Field::of(Long, roundToLong(c.number(0))); }},
    {"math:max", 2, Never, [](Call c) { return extreme(c, true); }},
    {"math:min", 2, Never, [](Call c) { return extreme(c, false); }},
    {"length", 1, Never, [](Call c) { return Field::of(Integer, std::ssize(c.arguments[0].members())); }},
    {"size", 1, Never, [](Call c) { return Field::of(Integer, std::ssize(c.arguments[0].members())); }},
    {"emptyList", 0, Never, [](Call c) { return Field::ofMembers(c.arena, {}, List); }},
    {"emptyMap", 0, Never, [](Call c) { return Field::ofMembers(c.arena, {}); }},
    {"uuid:uuid", 0, WithTime, [](Call c) { return text(c.arena.copy(randomUuid())); }},

    {"time:now", 0, WithTime, [](Call c) { return Field::of(DateTime, now(c)); }},
    {"time:millisecondsToDateTime", 1, Never, [](Call c) { return Field::of(DateTime, c.integer(0)); }},
    {"time:dateTimeToMilliseconds", 1, Never, [](Call c) { return Field::of(Long, c.integer(0)); }},
    {"time:extractStringFromDate", 2, Never, [](Call c) { return dateText(c, 1, TimeZone::byDefault()); }},
    {"time:extractStringFromDateTZ", 3, Never,
     [](Call c) { return dateText(c, 2, TimeZone::named(c.text(1))); }},
    {"time:extractDateFromString", 2, Never, [](Call c) { return dateFrom(c, 1, TimeZone::byDefault()); }},
    {"time:createDateFromStringTZ", 3, Never,
     [](Call c) { return dateFrom(c, 2, TimeZone::named(c.text(1))); }},
    {"YYYY", 0, WithTime, [](Call c) { return clockPart(c, "yyyy"); }},
    {"YY", 0, WithTime, [](Call c) { return clockPart(c, "yy"); }},
    {"MM", 0, WithTime, [](Call c) { return clockPart(c, "MM"); }},
    {"DD", 0, WithTime, [](Call c) { return clockPart(c, "dd"); }},
    {"hh", 0, WithTime, [](Call c) { return clockPart(c, "HH"); }},
    {"mm", 0, WithTime, [](Call c) { return clockPart(c, "mm"); }},
    {"ss", 0, WithTime, [](Call c) { return clockPart(c, "ss"); }},
};

} // namespace

const Function *findFunction(Str name) {
  auto found = std::ranges::find(functions, name, &Function::name);
  return found == std::end(functions) ? nullptr : found;
}

} // namespace ktrc::streamsets
