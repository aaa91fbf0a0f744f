// YAML input: a row for each document, with the values of some of its top-level keys.
//
// A cell is a letter for the kind of value, as YAML 1.1 resolves it, and then the text that Java gives it.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/files/document_reader.h"
#include "runtime/io/input_file.h"
#include "runtime/number/java_number.h"
#include "runtime/time/civil.h"
#include "runtime/time/date_format.h"

#include <yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ktrc::yaml {
namespace {

constexpr char Text = 's', Whole = 'i', Fraction = 'f', Truth = 'b', Moment = 'd';

bool isOneOf(Str text, std::initializer_list<Str> words) {
  return std::ranges::any_of(words, [&](Str word) { return equalsIgnoringAsciiCase(text, word); });
}

template <class T, class... Base>
std::optional<T> parseAll(Str text, Base... base) {
  T value{};
  auto [end, problem] = std::from_chars(text.begin(), text.end(), value, base...);
  return end == text.end() && problem == std::errc() ? std::optional(value) : std::nullopt;
}

/// `2001-12-14`, perhaps with `T21:59:43.10` and a zone. Without one it is UTC.
std::optional<int64_t> parseMoment(const std::string &text) {
  CivilDate date{};
  int hour = 0, minute = 0, used = 0, zoneHours = 0, zoneMinutes = 0;
  double seconds = 0;
  if (std::sscanf(text.c_str(), "%4d-%2d-%2d%n", &date.year, &date.month, &date.day, &used) != 3 ||
      text[4] != '-' || date.month < 1 || date.month > 12)
    return std::nullopt;
  const char *rest = text.c_str() + used;
  if (*rest && std::sscanf(rest, "%*[Tt ]%2d:%2d:%lf %n", &hour, &minute, &seconds, &used) != 3)
    return std::nullopt;
  rest += *rest ? used : 0;
  if (*rest && Str(rest) != "Z" && std::sscanf(rest, "%d:%2d", &zoneHours, &zoneMinutes) < 1)
    return std::nullopt;
  minute -= zoneHours * 60 + (*rest == '-' ? -zoneMinutes : zoneMinutes);
  return daysOf(date) * millisPerDay + hour * millisPerHour + minute * millisPerMinute +
         std::llround(seconds * 1000);
}

/// The cell of an unquoted scalar. Empty for null.
std::string resolve(Arena &arena, std::string text) {
  if (isOneOf(text, {"", "~", "null"}))
    return {};
  if (bool isTrue = isOneOf(text, {"true", "yes", "on"}); isTrue || isOneOf(text, {"false", "no", "off"}))
    return Truth + std::string(isTrue ? "true" : "false");
  if (std::optional<int64_t> millis = parseMoment(text))
    return Moment + std::to_string(*millis);
  std::string digits = text.substr(text[0] == '+' || text[0] == '-');
  int sign = text[0] == '-' ? -1 : 1;
  if (isOneOf(digits, {".inf", ".nan"}))
    return Fraction + std::string(javaNumberText(arena, sign * *parseAll<double>(digits.substr(1))));
  if (!isAsciiDigit(digits[0]) && digits[0] != '.')
    return Text + text;
  std::erase(digits, '_');
  int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : digits.starts_with('0') ? 8 : 10;
  if (std::optional<int64_t> whole =
          parseAll<int64_t>(Str(digits).substr(base == 16 || base == 2 ? 2 : 0), base))
    return Whole + std::to_string(sign * *whole);
  if (std::ranges::all_of(digits, isAsciiDigit))
    return (base == 10 ? Whole : Text) + text;
  std::optional<double> number = parseAll<double>(digits);
  return number ? Fraction + std::string(javaNumberText(arena, sign * *number)) : Text + text;
}

std::string textOfCell(Str cell) {
  return cell.empty()        ? "null"
         : cell[0] == Moment ? javaDateText(*parseAll<int64_t>(cell.substr(1)))
                             : std::string(cell.substr(1));
}

class Documents {
public:
  Documents(std::string source, std::string place) : source(std::move(source)), place(std::move(place)) {
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char *>(this->source.data()),
                                 this->source.size());
  }
  Documents(const Documents &) = delete;
  ~Documents() {
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
  }

  /// A document that is a list gives a row for each item.
  bool readRow(Arena &arena, std::span<const std::string> keys, Value *cells) {
    while (pending.empty()) {
      yaml_document_delete(&document);
      if (!yaml_parser_load(&parser, &document))
        fail("{}, line {}, column {}: malformed YAML: {}", place, parser.problem_mark.line + 1,
             parser.problem_mark.column + 1, parser.problem ? parser.problem : "no memory");
      const yaml_node_t *root = yaml_document_get_root_node(&document);
      if (!root)
        return false;
      if (root->type == YAML_SEQUENCE_NODE)
        pending.assign(std::reverse_iterator(root->data.sequence.items.top),
                       std::reverse_iterator(root->data.sequence.items.start));
      else if (root->type == YAML_MAPPING_NODE)
        pending = {1};
      splitsList = pending.size() > 1 && keys.size() == 1;
    }
    int item = pending.back();
    pending.pop_back();
    for (size_t i = 0; i < keys.size(); ++i) {
      budget = 16 * source.size() + 1024;
      int found = node(item).type == YAML_MAPPING_NODE && !keys[i].empty() && !splitsList
                      ? valueAt(item, keys[i], 0)
                  : i == 0 ? item
                           : 0;
      std::string cell = found ? cellOf(arena, found, 0) : "";
      cells[i] = cell.empty() ? Value() : Value::ofText(arena.copy(cell));
    }
    return true;
  }

private:
  const yaml_node_t &node(int id) { return *yaml_document_get_node(&document, id); }

  Str scalarOf(int id) {
    const yaml_node_t &found = node(id);
    return found.type == YAML_SCALAR_NODE
               ? Str(reinterpret_cast<const char *>(found.data.scalar.value), found.data.scalar.length)
               : Str();
  }

  /// Aliases can make a small document stand for a huge or endless one.
  void spend(size_t amount, int depth) {
    constexpr int deepest = 200;
    if (depth > deepest || amount > budget)
      fail("{}: a YAML value is nested too deeply, or its aliases repeat too much", place);
    budget -= amount;
  }

  /// Zero if the key is missing, also from the maps that `<<` merges in.
  int valueAt(int id, Str key, int depth) {
    spend(1, depth);
    const yaml_node_t &holder = node(id);
    int own = 0, merged = 0;
    if (holder.type == YAML_SEQUENCE_NODE)
      for (int item : std::span(holder.data.sequence.items.start, holder.data.sequence.items.top))
        merged = merged ? merged : valueAt(item, key, depth + 1);
    if (holder.type == YAML_MAPPING_NODE)
      for (auto [name, value] : std::span(holder.data.mapping.pairs.start, holder.data.mapping.pairs.top)) {
        own = scalarOf(name) == key ? value : own;
        merged = scalarOf(name) == "<<" ? valueAt(value, key, depth + 1) : merged;
      }
    return own ? own : merged;
  }

  /// A map inside a list is written as Java does, and other maps as Kettle does.
  std::string cellOf(Arena &arena, int id, int depth, bool isInList = false) {
    spend(1 + scalarOf(id).size(), depth);
    const yaml_node_t &found = node(id);
    if (found.type == YAML_SCALAR_NODE)
      return found.data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? resolve(arena, std::string(scalarOf(id)))
                                                                : Text + std::string(scalarOf(id));
    if (found.type == YAML_SEQUENCE_NODE && depth == 0)
      return Text + dump(arena, id);
    isInList |= found.type == YAML_SEQUENCE_NODE;
    std::string parts;
    auto part = [&](int inner) { return textOfCell(cellOf(arena, inner, depth + 1, isInList)); };
    if (found.type == YAML_MAPPING_NODE) {
      for (auto [key, value] : std::span(found.data.mapping.pairs.start, found.data.mapping.pairs.top))
        parts += (parts.empty() ? ""
                  : isInList    ? ", "
                                : ",") +
                 part(key) + (isInList ? "=" : ":  ") + part(value);
      return fmt::format("s{{{}}}", parts);
    }
    for (int item : std::span(found.data.sequence.items.start, found.data.sequence.items.top))
      parts += (parts.empty() ? "" : ", ") + part(item);
    return fmt::format("s[{}]", parts);
  }

  /// Copies a node with its scalars normalised. A collection of plain scalars takes the flow style.
  int copyTo(yaml_document_t &copy, Arena &arena, int id, int depth) {
    spend(1, depth);
    const yaml_node_t &found = node(id);
    if (found.type == YAML_SCALAR_NODE) {
      std::string cell = cellOf(arena, id, depth), text = textOfCell(cell);
      bool isText = cell.starts_with(Text);
      if (cell.starts_with(Moment))
        text = scalarOf(id);
      yaml_scalar_style_t style = text.find('\n') != text.npos             ? YAML_LITERAL_SCALAR_STYLE
                                  : isText && resolve(arena, text) != cell ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                                                           : YAML_PLAIN_SCALAR_STYLE;
      return yaml_document_add_scalar(&copy, nullptr, reinterpret_cast<const yaml_char_t *>(text.data()),
                                      static_cast<int>(text.size()), style);
    }
    bool isMap = found.type == YAML_MAPPING_NODE;
    int made = isMap ? yaml_document_add_mapping(&copy, nullptr, YAML_FLOW_MAPPING_STYLE)
                     : yaml_document_add_sequence(&copy, nullptr, YAML_FLOW_SEQUENCE_STYLE);
    bool isFlat = true;
    auto inner = [&](int part) {
      isFlat &= node(part).type == YAML_SCALAR_NODE && scalarOf(part).find('\n') == Str::npos;
      return copyTo(copy, arena, part, depth + 1);
    };
    if (isMap)
      for (auto [key, value] : std::span(found.data.mapping.pairs.start, found.data.mapping.pairs.top))
        yaml_document_append_mapping_pair(&copy, made, inner(key), inner(value));
    else
      for (int item : std::span(found.data.sequence.items.start, found.data.sequence.items.top))
        yaml_document_append_sequence_item(&copy, made, inner(item));
    if (!isFlat && isMap)
      yaml_document_get_node(&copy, made)->data.mapping.style = YAML_BLOCK_MAPPING_STYLE;
    else if (!isFlat)
      yaml_document_get_node(&copy, made)->data.sequence.style = YAML_BLOCK_SEQUENCE_STYLE;
    return made;
  }

  /// A list that is a field's value becomes YAML again.
  std::string dump(Arena &arena, int id) {
    yaml_document_t copy;
    yaml_document_initialize(&copy, nullptr, nullptr, nullptr, 1, 1);
    try {
      copyTo(copy, arena, id, 0);
    } catch (...) {
      yaml_document_delete(&copy);
      throw;
    }
    std::string text;
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_unicode(&emitter, 1);
    auto append = [](void *out, unsigned char *bytes, size_t size) {
      static_cast<std::string *>(out)->append(reinterpret_cast<char *>(bytes), size);
      return 1;
    };
    yaml_emitter_set_output(&emitter, append, &text);
    // This deletes the copy.
    bool succeeded = yaml_emitter_dump(&emitter, &copy) && yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);
    if (!succeeded)
      fail("{}: a YAML list cannot be written as text", place);
    return text;
  }

  std::string source;
  std::string place;
  yaml_parser_t parser = {};
  yaml_document_t document = {};
  /// The nodes of the document that are yet to give a row, last first.
  std::vector<int> pending;
  /// A lone field takes each item of a longer list whole, whatever its key.
  bool splitsList = false;
  size_t budget = 0;
};

using Keys = std::vector<std::string>;

Keys readKeys(const Attr &settings, const Variables &variables) {
  Keys keys;
  for (const Attr &key : settings["fields"].items())
    keys.push_back(variables.expand(key.text()));
  return keys;
}

class YamlReader final : public DocumentReader {
public:
  using DocumentReader::DocumentReader;

private:
  void openDocument(const std::string &path) override { documents.emplace(readFile(path), path); }
  bool readRow(Arena &arena, Value *cells) override { return documents->readRow(arena, keys, cells); }

  Keys keys = readKeys(settings, step.variables);
  std::optional<Documents> documents;
};

} // namespace

static Keys &makeQuery(Context &context, const StepRun &step, const Attr &settings) {
  return context.arena.make<Keys>(readKeys(settings, step.variables));
}

static CellTable &selectRows(Context &context, const Keys &keys, std::optional<Str> text) {
  auto &table = context.arena.make<CellTable>(keys.size());
  Documents documents(std::string(text.value_or("")), "the document in the field");
  while (documents.readRow(context.arena, keys, table.reserveRow(context.arena)))
    ++table.rows;
  return table;
}

static Str toText(Context &context, Str cell) { return context.arena.copy(textOfCell(cell)); }

template <class T>
static T toNumber(Str cell, Str field) {
  std::optional<T> number = cell[0] == Moment ? std::nullopt : parseAll<T>(cell.substr(1));
  if (!number)
    fail("field '{}' cannot hold the YAML value '{}'", field, textOfCell(cell));
  return *number;
}

static bool toBoolean(Str cell, Str field) {
  if (cell[0] != Truth)
    fail("field '{}' is a Boolean, and the YAML value '{}' is none", field, textOfCell(cell));
  return cell[1] == 't';
}

static Date toDate(Str cell, Str field) {
  if (cell[0] != Moment)
    fail("field '{}' is a date, and the YAML value '{}' is none", field, textOfCell(cell));
  return {*parseAll<int64_t>(cell.substr(1))};
}

KTRC_OPERATOR(yaml_read, YamlReader);
KTRC_BUILTIN(yaml_query, makeQuery, Reads);
KTRC_BUILTIN(yaml_select, selectRows, Reads);
KTRC_BUILTIN(yaml_text, toText, PerRun);
KTRC_BUILTIN(yaml_integer, toNumber<int64_t>, PerRun);
KTRC_BUILTIN(yaml_number, toNumber<double>, PerRun);
KTRC_BUILTIN(yaml_boolean, toBoolean, PerRun);
KTRC_BUILTIN(yaml_date, toDate, PerRun);

} // namespace ktrc::yaml
