#include "runtime/javascript/strings.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/javascript/errors.h"
#include "runtime/text/search.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>

namespace ktrc::javascript {

namespace {

/// Spare room after a long text, which lets `text += piece` in a loop grow it in place.
struct Room {
  /// Null once the arena has been reset, which any thread may do.
  std::atomic<const Arena *> arena;
  char *next;
  char *end;
};

struct RoomLease {
  explicit RoomLease(std::shared_ptr<Room> room) : room(std::move(room)) {}
  RoomLease(const RoomLease &) = delete;
  ~RoomLease() { room->arena = nullptr; }
  std::shared_ptr<Room> room;
};

} // namespace

Str appendLong(Arena &arena, Str left, Str right) {
  constexpr size_t shortestWithRoom = 512;
  // A script may grow several texts at once.
  thread_local std::array<std::shared_ptr<Room>, 8> rooms;
  thread_local size_t roomsMade = 0;
  size_t size = left.size() + right.size();
  bool wantsRoom = left.size() >= shortestWithRoom && size < INT32_MAX / 2;
  for (const std::shared_ptr<Room> &room :
       std::span(rooms).first(wantsRoom ? std::min(roomsMade, rooms.size()) : 0))
    if (room->arena == &arena && room->next == left.end() &&
        right.size() <= static_cast<size_t>(room->end - room->next) && !startsWithLowSurrogate(right)) {
      room->next = std::ranges::copy(right, room->next).out;
      return {left.begin(), size};
    }

  TextBuilder out = TextBuilder::start(arena, 0);
  out.reserve(arena, wantsRoom ? size + size / 2 : size);
  out.append(arena, left);
  appendText(arena, out, right);
  if (wantsRoom)
    rooms[roomsMade++ % rooms.size()] =
        arena.make<RoomLease>(std::make_shared<Room>(&arena, out.data + out.size, out.data + out.capacity))
            .room;
  return out.view();
}

static Str unitText(Context &context, int64_t unit) noexcept {
  auto narrowed = static_cast<char16_t>(unit);
  return fromUtf16(context.arena, {&narrowed, 1});
}
static int64_t lastIndexOf(Context &context, Str text, Str part, int64_t from) noexcept {
  return lastIndexOfText(context.arena, text, part, std::max<int64_t>(from, 0));
}
KTRC_BUILTIN(js_unit_text, unitText, Pure);
KTRC_BUILTIN(js_last_index_of, lastIndexOf, Pure);

Table &splitAtText(Context &context, Str text, Str separator, int64_t limit) noexcept {
  Table &pieces = makeArray(context);
  if (separator.empty())
    for (char16_t unit : toUtf16(context.arena, text))
      pieces.push(context, Item::of(unitText(context, unit)));
  for (size_t start = 0, end; !separator.empty() && start <= text.size(); start = end + separator.size()) {
    end = std::min(findBytes(text, separator, start), text.size());
    pieces.push(context, Item::of(text.substr(start, end - start)));
  }
  pieces.setLength(context, std::min<size_t>(pieces.size(), limit));
  return pieces;
}

void appendReplacement(Arena &arena, TextBuilder &out, Str replacement, Str subject,
                       std::span<const size_t> offsets) {
  for (size_t dollar; (dollar = replacement.find('$')) != Str::npos && dollar + 1 < replacement.size();) {
    appendText(arena, out, replacement.substr(0, dollar));
    Str rest = replacement.substr(dollar + 1), inserted = "$";
    size_t used = 1, group = 0;
    for (size_t digits = 1; digits <= 2 && digits <= rest.size() && isAsciiDigit(rest[digits - 1]); ++digits)
      if (size_t longer = group * 10 + rest[digits - 1] - '0';
          2 * longer < offsets.size() && (digits == 1 || group > 0 || rest[0] == '0'))
        group = longer, used = digits;
    if (group > 0 || rest[0] == '&')
      inserted = offsets[2 * group] == Str::npos
                     ? Str()
                     : subject.substr(offsets[2 * group], offsets[2 * group + 1] - offsets[2 * group]);
    else if (rest[0] == '`' || rest[0] == '\'')
      inserted = rest[0] == '`' ? subject.substr(0, offsets[0]) : subject.substr(offsets[1]);
    else if (rest[0] != '$')
      used = 0;
    appendText(arena, out, inserted);
    replacement = rest.substr(used);
  }
  appendText(arena, out, replacement);
}

static Str replaceFirst(Context &context, Str text, Str wanted, Str replacement) {
  size_t start = findBytes(text, wanted);
  if (start == Str::npos)
    return text;
  TextBuilder out = TextBuilder::start(context.arena, text.size() + replacement.size());
  out.append(context.arena, text.substr(0, start));
  appendReplacement(context.arena, out, replacement, text, {{start, start + wanted.size()}});
  appendText(context.arena, out, text.substr(start + wanted.size()));
  return out.finish(context.arena);
}
KTRC_BUILTIN(js_replace_first, replaceFirst, Pure);

constexpr Str uriSeparators = ";/?:@&=+$,#";

static bool isAlphanumericOr(char32_t c, Str others) {
  char lower = asciiLower(static_cast<char>(c));
  return c < 0x80 &&
         ((lower >= 'a' && lower <= 'z') || isAsciiDigit(lower) || others.find(lower) != Str::npos);
}

static void appendHex(Arena &arena, TextBuilder &out, Str prefix, uint32_t number, int digits) {
  out.append(arena, prefix);
  while (digits-- > 0)
    out.append(arena, "0123456789ABCDEF"[number >> 4 * digits & 15]);
}

/// The number whose digits follow the prefix at the start of the text.
static std::optional<uint32_t> hexAfter(Str text, Str prefix, size_t digits) {
  uint32_t number;
  const char *start = text.data() + prefix.size();
  bool isThere = text.starts_with(prefix) && text.size() >= prefix.size() + digits &&
                 std::from_chars(start, start + digits, number, 16).ptr == start + digits;
  return isThere ? std::optional(number) : std::nullopt;
}

static Str escape(Context &context, Str text) {
  std::u16string_view units = toUtf16(context.arena, text);
  TextBuilder out = TextBuilder::start(context.arena, text.size());
  for (char16_t unit : units) {
    if (isAlphanumericOr(unit, "@*_+-./"))
      out.append(context.arena, static_cast<char>(unit));
    else
      appendHex(context.arena, out, unit < 256 ? "%" : "%u", unit, unit < 256 ? 2 : 4);
  }
  return out.finish(context.arena);
}

static Str unescape(Context &context, Str text) {
  TextBuilder out = TextBuilder::start(context.arena, text.size());
  for (size_t at = 0; at < text.size();) {
    std::optional<uint32_t> wide = hexAfter(text.substr(at), "%u", 4),
                            narrow = hexAfter(text.substr(at), "%", 2);
    at += wide ? 6 : narrow ? 3 : 0;
    appendCodePoint(context.arena, out, wide ? *wide : narrow ? *narrow : nextCodePoint(text, at));
  }
  return out.finish(context.arena);
}

[[noreturn]] static void refuseUri() { throwScriptError("InternalError", "Malformed URI sequence."); }

static Str encodeUri(Context &context, Str text, bool keepsSeparators) {
  if (toUtf8(context.arena, text) != text)
    refuseUri();
  TextBuilder out = TextBuilder::start(context.arena, text.size());
  for (unsigned char byte : text) {
    if (isAlphanumericOr(byte, "-_.!~*'()") || (keepsSeparators && isAlphanumericOr(byte, uriSeparators)))
      out.append(context.arena, static_cast<char>(byte));
    else
      appendHex(context.arena, out, "%", byte, 2);
  }
  return out.finish(context.arena);
}

static Str decodeUri(Context &context, Str text, bool keepsSeparators) {
  TextBuilder out = TextBuilder::start(context.arena, text.size());
  auto takeByte = [&] {
    std::optional<uint32_t> byte = hexAfter(text, "%", 2);
    if (!byte)
      refuseUri();
    text.remove_prefix(3);
    return static_cast<uint8_t>(*byte);
  };
  for (size_t percent; (percent = text.find('%')) != Str::npos;) {
    out.append(context.arena, text.substr(0, percent));
    text.remove_prefix(percent);
    Str escaped = text.substr(0, 3);
    uint8_t lead = takeByte();
    int size = std::countl_one(lead);
    char32_t c = lead & 0x7F >> size;
    for (int i = 1; i < size; ++i) {
      uint8_t byte = takeByte();
      if (!isContinuationByte(static_cast<char>(byte)))
        refuseUri();
      c = c << 6 | (byte & 0x3F);
    }
    if (size == 1 || c > 0x10FFFF)
      refuseUri();
    if (keepsSeparators && size == 0 && uriSeparators.find(static_cast<char>(c)) != Str::npos)
      out.append(context.arena, escaped);
    else
      appendCodePoint(context.arena, out, c);
  }
  out.append(context.arena, text);
  return out.finish(context.arena);
}
KTRC_BUILTIN(js_escape, escape, Pure);
KTRC_BUILTIN(js_unescape, unescape, Pure);
KTRC_BUILTIN(js_encode_uri, encodeUri, Pure);
KTRC_BUILTIN(js_decode_uri, decodeUri, Pure);

} // namespace ktrc::javascript
