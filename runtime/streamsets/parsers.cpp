#include "runtime/base/error.h"
#include "runtime/json/scanner.h"
#include "runtime/number/java_number.h"
#include "runtime/streamsets/expression.h"
#include "runtime/streamsets/formats.h"

#include <algorithm>
#include <charconv>

namespace ktrc::streamsets {

Format::Format(const Attr &settings, const Scope &scope) : encoding(Encoding::utf8()) {
  auto text = [&](const char *key) { return expandSetting(settings[key].text(), scope); };
  auto integer = [&](const char *key) {
    Arena arena;
    return settings[key].isSet() ? converted(arena, Field::ofText(text(key)), FieldType::Long).integer : 0;
  };
  auto character = [&](const char *key) {
    std::string given = text(key);
    if (given.size() > 1)
      fail("{} must be one ASCII character, not `{}`", key, given);
    return given[0];
  };
  std::string name = text("dataFormat"), dialect = text("csvFileFormat");
  kind = name == "JSON"        ? Kind::Json
         : name == "DELIMITED" ? Kind::Delimited
         : name == "TEXT"      ? Kind::Text
                               : Kind::RecordJson;
  if (settings["charset"].isSet())
    encoding = Encoding::named(text("charset"));
  longest = integer(kind == Kind::Json   ? "jsonMaxObjectLen"
                    : kind == Kind::Text ? "textMaxLineLen"
                                         : "csvMaxObjectLen");
  isArray = text("jsonContent") == "ARRAY_OBJECTS" || text("jsonMode") == "ARRAY_OBJECTS";

  skipsEmptyLines = dialect != "RFC4180" && dialect != "EXCEL" && text("csvIgnoreEmptyLines") != "false";
  trims = dialect == "TDF";
  delimiter = trims ? '\t' : ',';
  if (dialect == "CUSTOM") {
    delimiter = character("csvCustomDelimiter");
    quote = character("csvCustomQuote");
    escape = character("csvCustomEscape");
    escape = escape == quote ? 0 : escape;
  }
  usesHeader = text("csvHeader") == "WITH_HEADER";
  hasHeader = usesHeader || text("csvHeader") == "IGNORE_HEADER";
  allowsExtraColumns = text("csvAllowExtraColumns") == "true";
  extraColumnPrefix = text("csvExtraColumnPrefix");
  skippedLines = integer("csvSkipStartLines");
  if (text("parseNull") == "true")
    nullText = text("nullConstant");
  if (text("csvReplaceNewLines") == "true")
    lineBreakReplacement = text("csvReplaceNewLinesString");

  textField = text("textFieldPath");
  ignoresMissingText = text("textFieldMissingAction") == "IGNORE";
  textSeparator = text("textRecordSeparator");
  for (auto [spelling, meaning] : {std::pair("\\n", "\n"), {"\\r", "\r"}, {"\\t", "\t"}})
    for (size_t at; (at = textSeparator.find(spelling)) != Str::npos;)
      textSeparator.replace(at, 2, meaning);
}

RecordParser::RecordParser(const Format &format, std::string_view bytes) : format(format) {
  Arena scratch;
  Encoding encoding = format.encoding.afterByteOrderMark(bytes);
  Str text = encoding.decodeChecked(scratch, scratch.copy(bytes));
  char *copy = storage.allocate(text.size() + 1);
  *std::ranges::copy(text, copy).out = 0;
  rest = document = {copy, text.size()};
}

void RecordParser::failHere(Str problem) const {
  fail("line {}: {}", 1 + std::count(document.data(), rest.data(), '\n'), problem);
}

RecordParser::Parsed RecordParser::checked(Arena &arena, Field root, Str source, std::string problem) const {
  if (source.size() > format.longest && utf16Length(source) > format.longest)
    problem = fmt::format("the record is longer than the {} characters that the data format's settings allow",
                          format.longest);
  Member text = {"text", Field::ofText(source)};
  return {problem.empty() ? root : Field::ofMembers(arena, {&text, 1}), std::move(problem)};
}

namespace {

class JsonReader {
public:
  JsonReader(Arena &arena, Str document, std::vector<Member> &stack)
      : arena(arena), scanner(arena, document, {}), stack(stack) {}

  const char *read(const char *start, Field &field) {
    if (*start == '{' || *start == '[')
      return readContainer(start, field);
    Str token(start, scanner.skipValue(start));
    if (*start == '"')
      field = Field::ofText(token.find('\\') == Str::npos ? token.substr(1, token.size() - 2)
                                                          : json::decodeString(arena, token));
    else
      field = json::startsNumber(*start) ? number(token)
              : *start == 'n'            ? Field()
                                         : Field::ofFlag(*start == 't');
    return token.end();
  }

private:
  const char *readContainer(const char *start, Field &field) {
    size_t base = stack.size();
    auto add = [&](Str name, const char *at) {
      Field value;
      const char *end = read(at, value);
      auto earlier = *start == '{' ? std::ranges::find(stack.begin() + base, stack.end(), name, &Member::name)
                                   : stack.end();
      (earlier == stack.end() ? stack.emplace_back() : *earlier) = {name, value};
      return end;
    };
    const char *end = *start == '{'
                          ? scanner.readObject(start, add)
                          : scanner.readList(start, ']', [&](const char *at) { return add({}, at); });
    field = Field::ofMembers(arena, std::span(stack).subspan(base),
                             *start == '{' ? FieldType::Map : FieldType::List);
    stack.resize(base);
    return end;
  }

  Field number(Str token) const {
    if (token.find_first_of(".eE") != Str::npos) {
      double value;
      bool isInRange = std::from_chars(token.begin(), token.end(), value).ec == std::errc();
      return isInRange ? Field::ofNumber(value) : converted(arena, Field::ofText(token), FieldType::Double);
    }
    int64_t value;
    if (std::from_chars(token.begin(), token.end(), value).ec != std::errc())
      return converted(arena, Field::ofText(token), FieldType::Decimal);
    return Field::of(value == static_cast<int32_t>(value) ? FieldType::Integer : FieldType::Long, value);
  }

  Arena &arena;
  json::Scanner scanner;
  std::vector<Member> &stack;
};

} // namespace

Field parseJson(Arena &arena, Str text) {
  Str document = arena.copy(std::string(text) + '\0').substr(0, text.size());
  std::vector<Member> stack;
  Field root;
  json::Scanner(arena, document, {}).readDocument([&](const char *start) {
    return JsonReader(arena, document, stack).read(start, root);
  });
  return root;
}

void RecordParser::skipSpaces() {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
}

std::optional<RecordParser::Parsed> RecordParser::nextJson(Arena &arena) {
  auto accept = [&](char symbol) {
    skipSpaces();
    return rest.starts_with(symbol) && (rest.remove_prefix(1), true);
  };
  skipSpaces();
  if (rest.empty() && !hasStarted)
    return std::nullopt;
  if (format.isArray) {
    if (!hasStarted && !accept('['))
      failHere("expected `[`, since the JSON content is set to ARRAY_OBJECTS");
    if (accept(']')) {
      hasStarted = false;
      return nextJson(arena);
    }
    if (std::exchange(hasStarted, true) && !accept(','))
      failHere("malformed JSON: expected ',' or ']'");
    skipSpaces();
  }
  Field root;
  members.clear();
  Str source(rest.data(), JsonReader(arena, document, members).read(rest.data(), root));
  rest.remove_prefix(source.size());
  return checked(arena, root, source);
}

Str RecordParser::takeLine() {
  Str line = rest.substr(0, findAny(rest, 0, '\r', '\n'));
  rest.remove_prefix(line.size());
  rest.remove_prefix(rest.starts_with("\r\n") ? 2 : !rest.empty());
  return line;
}

std::optional<RecordParser::Parsed> RecordParser::nextLine(Arena &arena) {
  if (rest.empty())
    return std::nullopt;
  Member line = {"text", Field::ofText(takeLine())};
  return checked(arena, Field::ofMembers(arena, {&line, 1}), line.value.text());
}

bool RecordParser::readCells(Arena &arena) {
  auto endsCell = [&](char c) { return c == format.delimiter || c == '\n' || c == '\r'; };
  auto skipBlanks = [&] {
    while (rest.starts_with(' ') && format.delimiter != ' ')
      rest.remove_prefix(1);
  };
  while (format.skipsEmptyLines && (rest.starts_with('\n') || rest.starts_with('\r')))
    rest.remove_prefix(1);
  members.clear();
  if (rest.empty())
    return false;
  while (true) {
    if (format.trims)
      skipBlanks();
    bool isQuoted = format.quote && rest.starts_with(format.quote);
    TextBuilder cell = TextBuilder::start(arena, 32);
    size_t at = isQuoted;
    for (; at < rest.size() && (isQuoted || !endsCell(rest[at])); ++at) {
      char c = rest[at];
      if (format.escape && c == format.escape && at + 1 < rest.size()) {
        char next = rest[at + 1];
        size_t control = Str("btnfr").find(next);
        if (control != Str::npos || next == c || next == format.quote || endsCell(next)) {
          c = control != Str::npos ? "\b\t\n\f\r"[control] : next;
          ++at;
        }
      } else if (isQuoted && c == format.quote) {
        if (!rest.substr(at + 1).starts_with(c))
          break;
        ++at;
      }
      cell.append(arena, c);
    }
    if (isQuoted && at++ == rest.size())
      failHere("a quote is never closed");
    rest.remove_prefix(at);
    skipBlanks();
    if (!rest.empty() && !endsCell(rest[0]))
      failHere("text follows a closing quote");
    Str text = cell.finish(arena);
    members.push_back({{}, Field::ofText(format.trims && !isQuoted ? trimAscii(text) : text)});
    if (!rest.starts_with(format.delimiter))
      return takeLine(), true;
    rest.remove_prefix(1);
  }
}

std::optional<RecordParser::Parsed> RecordParser::nextDelimited(Arena &arena) {
  if (!std::exchange(hasStarted, true)) {
    for (int64_t i = 0; i < format.skippedLines && !rest.empty(); ++i)
      takeLine();
    if (format.hasHeader && readCells(storage) && format.usesHeader)
      for (const Member &cell : members) {
        Str name =
            cell.value.size > 0 ? cell.value.text() : javaIntegerText(storage, std::ssize(columnNames));
        if (std::ranges::count(columnNames, name) > 0)
          fail("the header names the column `{}` twice", name);
        columnNames.push_back(name);
      }
    headerSize = columnNames.size();
  }
  const char *start = rest.data();
  if (!readCells(arena))
    return std::nullopt;
  for (size_t i = 0; i < members.size(); ++i) {
    if (i == columnNames.size())
      columnNames.push_back(storage.copy(
          format.usesHeader ? fmt::format("{}{:02}", format.extraColumnPrefix, i - headerSize + 1)
                            : std::to_string(i)));
    members[i] = {columnNames[i], members[i].value.text() == format.nullText ? Field() : members[i].value};
  }
  bool isTooWide = format.usesHeader && !format.allowsExtraColumns && members.size() > headerSize;
  return checked(
      arena, Field::ofMembers(arena, members, FieldType::ListMap), trimAscii({start, rest.data()}),
      isTooWide ? fmt::format("the line has {} columns, and the header only {}", members.size(), headerSize)
                : "");
}

std::optional<RecordParser::Parsed> RecordParser::next(Arena &arena) {
  return format.kind == Format::Kind::Json   ? nextJson(arena)
         : format.kind == Format::Kind::Text ? nextLine(arena)
                                             : nextDelimited(arena);
}

} // namespace ktrc::streamsets
