// PostgreSQL: many rows at once, in the text format of COPY.
#include "runtime/base/text_builder.h"
#include "runtime/database/drivers/postgresql.h"
#include "runtime/database/sql_text.h"
#include "runtime/digest/hex.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ktrc::db::postgresql {
namespace {

constexpr std::string_view escapedBytes = "\b\f\n\r\t\v\\", escapeLetters = "bfnrtv\\";

/// The offset of the first control character or backslash, or else the size. It reads past the end.
size_t findSpecial(const char *text, size_t size) {
  for (size_t at = 0; at < size; at += 16) {
    __m128i bytes = load16(text + at);
    __m128i controls = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8('\r')), bytes);
    if (int found = _mm_movemask_epi8(controls | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'))))
      return std::min(size, at + __builtin_ctz(found));
  }
  return size;
}

class CopyCursor final : public Cursor {
public:
  CopyCursor(Link &link, const std::string &query, std::vector<Column> described)
      : link(link), described(std::move(described)), mayCancel(!link.inTransaction()) {
    link.sent(PQ(sendQuery)(link.handle(), fmt::format("COPY ({}) TO STDOUT", query).c_str()));
    if (Reply reply = link.nextReply(); PQ(resultStatus)(reply.get()) != PGRES_COPY_OUT) {
      link.finish();
      throw link.errorOf(reply.get());
    }
  }

  ~CopyCursor() override {
    // A short query is left to end, since a cancelled one is rolled back.
    constexpr int patience = 10000;
    try {
      Arena arena;
      for (int lines = 0; !nextLine(arena).empty(); arena.reset())
        if (++lines == patience && mayCancel)
          link.cancel();
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): nobody wants the rest of the rows.
    }
  }

  std::vector<Column> columns() override { return described; }
  int64_t changedRows() override { return 0; }

  bool next(Arena &arena, std::span<const Type> types, Value *row) override {
    std::span<char> line = nextLine(arena);
    if (line.empty())
      return false;
    char *at = line.data(), *end = at + line.size();
    for (size_t i = 0; i < types.size(); ++i, ++at) {
      if (at >= end)
        fail("the query gave fewer columns than it was to");
      char *start = at;
      at += findSpecial(at, end - at);
      if (at == start && at[0] == '\\' && at[1] == 'N') {
        row[i] = Value();
        at += 2;
        continue;
      }
      Str text(start, *at == '\t' || *at == '\n' ? at : unescape(at));
      row[i] = types[i] == Type::String ? Value::ofText(text) : readCell(arena, text, types[i]);
    }
    return true;
  }

private:
  /// Rewrites the rest of a field in place. Moves `at` to its separator, and returns the end of its text.
  static char *unescape(char *&at) {
    char *to = at;
    for (; *at != '\t' && *at != '\n'; ++at) {
      size_t escape = *at == '\\' ? escapeLetters.find(*++at) : Str::npos;
      *to++ = escape == Str::npos ? *at : escapedBytes[escape];
    }
    return to;
  }

  /// With its line feed. Empty at the end.
  std::span<char> nextLine(Arena &arena) {
    if (hasEnded)
      return {};
    char *bytes = nullptr;
    int size;
    hasEnded = true;
    while ((size = PQ(getCopyData)(link.handle(), &bytes, 1)) == 0)
      link.awaitInput();
    if (size < 0) {
      link.finish();
      link.sent(size == -1);
      return {};
    }
    hasEnded = false;
    std::span line(arena.allocate(size), size);
    std::memcpy(line.data(), bytes, size);
    PQ(freemem)(bytes);
    return line;
  }

  Link &link;
  std::vector<Column> described;
  bool mayCancel;
  bool hasEnded = false;
};

class CopyLoader final : public Loader {
public:
  CopyLoader(Link &link, const InsertTarget &target, std::vector<Oid> columnTypes)
      : link(link), sql(fmt::format("COPY {} ({}) FROM STDIN", target.table, joined(target.columns))),
        types(target.types), columnTypes(std::move(columnTypes)) {}

  void load(std::span<const Value *const> rows, std::optional<size_t> &failedRow) override {
    // The server starts on one piece while the next is written.
    constexpr size_t pieceBytes = 16 << 10;
    link.sent(PQ(sendQuery)(link.handle(), sql.c_str()));
    if (Reply reply = link.nextReply(); PQ(resultStatus)(reply.get()) != PGRES_COPY_IN) {
      link.finish();
      throw link.errorOf(reply.get());
    }
    for (size_t row = 0; row < rows.size();) {
      arena.reset();
      TextBuilder piece = TextBuilder::start(arena, 2 * pieceBytes);
      for (; row < rows.size() && piece.size < pieceBytes; ++row)
        for (size_t i = 0; i < types.size(); ++i) {
          appendCell(piece, rows[row][i], i);
          piece.append(arena, i + 1 < types.size() ? '\t' : '\n');
        }
      link.sent(PQ(putCopyData)(link.handle(), piece.data, static_cast<int>(piece.size)));
    }
    link.sent(PQ(putCopyEnd)(link.handle(), nullptr));
    try {
      link.finish();
    } catch (Error &error) {
      takeLineNumber(error.message, failedRow);
      throw;
    }
  }

private:
  /// The server's line number counts within one COPY, which means nothing to the reader.
  static void takeLineNumber(std::string &message, std::optional<size_t> &failedRow) {
    size_t context = message.rfind("COPY "), start = message.find(", line ", context), line = 0;
    if (start == message.npos)
      return;
    const char *end = std::from_chars(&message[start] + 7, message.data() + message.size(), line).ptr;
    message.erase(start, end - &message[start]);
    if (line > 0)
      failedRow = line - 1;
  }

  void appendCell(TextBuilder &piece, Value value, size_t column) {
    Type type = types[column];
    Oid target = columnTypes[column];
    if (value.isNull())
      return piece.append(arena, "\\N");
    if (type == Type::String)
      return appendEscaped(piece, value.text());
    if (type == Type::Boolean && !link.settings.hasBooleans)
      return piece.append(arena, yesOrNo(value).text());
    if (type == Type::Binary) {
      piece.append(arena, "\\\\x");
      return piece.append(arena, toHex(arena, value.text()));
    }
    // An INSERT would cast the double, which keeps 15 digits.
    if (type == Type::Number && target == oid::numeric && std::isfinite(value.number)) {
      char *to = piece.reserve(arena, longestScalar);
      piece.size +=
          std::to_chars(to, to + longestScalar, value.number, std::chars_format::general, 15).ptr - to;
      return;
    }
    // The server would parse, and then drop, what the column does not hold.
    Str text =
        formatCell(arena, value, type, {.withOffset = target != oid::date && target != oid::timestamp});
    piece.append(arena, target == oid::date && !text.ends_with("BC") ? text.substr(0, text.find(' ')) : text);
  }

  void appendEscaped(TextBuilder &piece, Str text) {
    for (size_t plain; (plain = findSpecial(text.data(), text.size())) < text.size();
         text.remove_prefix(plain + 1)) {
      piece.append(arena, text.substr(0, plain));
      size_t escape = escapedBytes.find(text[plain]);
      if (escape != Str::npos)
        piece.append(arena, '\\');
      piece.append(arena, escape == Str::npos ? text[plain] : escapeLetters[escape]);
    }
    piece.append(arena, text);
  }

  Link &link;
  std::string sql;
  std::vector<Type> types;
  std::vector<Oid> columnTypes;
  Arena arena;
};

/// Whether the column reads the value's text as it would take the bound value.
bool readsAlike(Type type, Oid column, bool hasBooleans) {
  bool isText = column == oid::text || column == oid::varchar || column == oid::paddedText;
  bool isWide = column == oid::numeric || column == oid::float8;
  switch (type) {
  case Type::String:
    return isText;
  case Type::Integer:
    return isText || isWide || column == oid::int2 || column == oid::int4 || column == oid::int8;
  case Type::Number:
  case Type::BigNumber:
    return isWide;
  case Type::Boolean:
    return hasBooleans ? column == oid::boolean : isText;
  case Type::Binary:
    return column == oid::bytea;
  default:
    return true;
  }
}

/// Finds a table that has nothing which COPY skips, or does at another time: rules, row security, triggers, a
/// key that refers to the table itself, and identities that refuse values.
constexpr std::string_view plainTableQuery =
    "SELECT 1 FROM pg_class c WHERE c.oid = to_regclass({0}) AND c.relkind IN ('r', 'p') AND NOT "
    "c.relhasrules "
    "AND NOT c.relrowsecurity AND has_table_privilege(c.oid, 'SELECT') "
    "AND NOT EXISTS (SELECT 1 FROM pg_trigger WHERE NOT tgisinternal AND (tgrelid = c.oid OR tgrelid IN "
    "(SELECT inhrelid FROM pg_inherits WHERE inhparent = c.oid))) "
    "AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE conrelid = c.oid AND confrelid = c.oid) "
    "AND NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = c.oid AND attidentity = 'a')";

} // namespace

std::unique_ptr<Cursor> copyOut(Link &link, const std::string &query, std::vector<Column> columns) {
  return std::make_unique<CopyCursor>(link, query, std::move(columns));
}

std::unique_ptr<Loader> Link::loader(const InsertTarget &target, bool always) {
  constexpr int version10 = 100000;
  std::vector<Oid> columnTypes(target.types.size());
  if (!always) {
    Arena unused;
    if (PQ(serverVersion)(handle()) < version10 || target.types.empty() ||
        !execute(fillPattern(plainTableQuery, sqlString(target.table, *settings.dialect)))
             ->next(unused, {}, nullptr))
      return nullptr;
    sent(PQ(sendQuery)(
        handle(),
        fmt::format("SELECT {} FROM {} WHERE false", joined(target.columns), target.table).c_str()));
    Reply reply = finish();
    for (size_t i = 0; i < columnTypes.size(); ++i)
      if (columnTypes[i] = PQ(ftype)(reply.get(), static_cast<int>(i));
          !readsAlike(target.types[i], columnTypes[i], settings.hasBooleans))
        return nullptr;
  }
  return std::make_unique<CopyLoader>(*this, target, std::move(columnTypes));
}

} // namespace ktrc::db::postgresql
