// Reads documents as people type them for MongoDB's shell: bare keys, single quotes, ObjectId() and
// ISODate().
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/mongodb/collection.h"

namespace ktrc::mongo {

/// Moves a string, in either kind of quotes, from the front of `text` to `json`.
static void takeString(std::string_view &text, std::string &json) {
  size_t at = 1;
  json += '"';
  for (; at < text.size() && text[at] != text[0]; ++at) {
    bool isEscaped = text[at] == '\\' && at + 1 < text.size();
    at += isEscaped;
    if (isEscaped ? text[at] != '\'' : text[at] == '"')
      json += '\\';
    json += text[at];
  }
  if (at < text.size())
    json += '"';
  text.remove_prefix(std::min(at + 1, text.size()));
}

static void takeWord(std::string_view &text, size_t size, std::string &json) {
  std::string_view word = text.substr(0, size);
  text = trimAscii(text.substr(word.size()));
  if (text.starts_with(':'))
    json += fmt::format("\"{}\"", word);
  else if (text.starts_with('(') && (word == "ObjectId" || word == "ISODate"))
    json += word == "ObjectId" ? R"({"$oid")" : R"({"$date")";
  else
    json.append(word) += ' ';
}

static std::string strictJson(std::string_view text) {
  std::string json;
  while (!text.empty()) {
    if (text[0] == '"' || text[0] == '\'') {
      takeString(text, json);
    } else if (size_t size = text.find_first_of("{}[](),:\"' \t\r\n"); size > 0) {
      takeWord(text, size, json);
    } else {
      json += text[0] == '(' ? ':' : text[0] == ')' ? '}' : text[0];
      text.remove_prefix(1);
    }
  }
  return json;
}

Document newDocument() { return {KTRC_BSON(new)(), KTRC_BSON(destroy)}; }

Document parseDocument(std::string_view text) {
  // The driver stops after the first document. Within an array, whatever follows it is noticed.
  std::string json = "[" + strictJson(text) + "]";
  bson_error_t error;
  Document list(
      KTRC_BSON(new_from_json)(reinterpret_cast<const uint8_t *>(json.data()), std::ssize(json), &error),
      KTRC_BSON(destroy));
  if (!list)
    fail("the text is not JSON that MongoDB reads: {}", error.message);
  bson_iter_t item;
  if (KTRC_BSON(count_keys)(list.get()) != 1 || !KTRC_BSON(iter_init_find)(&item, list.get(), "0") ||
      KTRC_BSON(iter_type)(&item) != BSON_TYPE_DOCUMENT)
    fail("the text is not one JSON object");
  const auto &bytes = KTRC_BSON(iter_value)(&item)->value.v_doc;
  return {KTRC_BSON(new_from_data)(bytes.data, bytes.data_len), KTRC_BSON(destroy)};
}

} // namespace ktrc::mongo
