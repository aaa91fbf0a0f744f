// Add a checksum: a digest of Java's own text of some fields, or of all of them.
#include "frontend/steps/strings/string_fields.h"

namespace ktrc::frontend {
namespace {

using ir::Ref;

enum class Algorithm : uint8_t { Crc32, Adler32, Md5, Sha1, Sha256 };
enum class Form : uint8_t { Decimal, Hexadecimal, Binary };

constexpr std::string_view digestBuiltins[] = {"digest.crc32", "digest.adler32", "digest.md5", "digest.sha1",
                                               "digest.sha256"};

/// ASCII text is usually its own bytes, which spares a call.
Ref encode(StageBuilder &b, Ref encoding, Ref text) {
  Ref extendsAscii = b.once([&] { return b.call("convert.encoding_extends_ascii", {encoding}); });
  return b.choose(
      b.call("boolean.and", {extendsAscii, b.call("string.is_ascii", {text})}),
      [&] { return b.callAs(Type::Binary, "value.reinterpret", {text}); },
      [&] { return b.call("convert.parse_binary", {encoding, text}); });
}

Ref joinFields(StageBuilder &b, Ref encoding) {
  std::vector<Field> fields;
  for (const Setting &field : b.step["fields"].all("field"))
    fields.push_back(b.field(field["name"]));
  if (fields.empty())
    fields = b.row.fields;

  Ref forNull = b.constant(Type::Binary, Value::ofText(""));
  if (readYes(b.step["oldChecksumBehaviour"], true))
    forNull = b.once([&] { return b.call("convert.parse_binary", {encoding, b.string("null")}); });
  std::string separator = b.step["fieldSeparatorString"].text();

  std::vector<Ref> parts;
  for (const Field &field : fields) {
    if (!parts.empty() && !separator.empty())
      parts.push_back(b.constant(Type::Binary, Value::ofText(separator)));
    Ref bytes = field.meta.type == Type::Binary ? materialize(b, field).value
                                                : encode(b, encoding, javaText(b, field));
    parts.push_back(b.call("value.or_else", {bytes, forNull}));
  }
  return parts.size() == 1 ? parts.front() : b.call("bytes.concat", parts);
}

Ref checksum(StageBuilder &b) {
  auto algorithm =
      static_cast<Algorithm>(b.step["checksumtype"].choice({"CRC32", "ADLER32", "MD5", "SHA-1", "SHA-256"}));
  auto form = static_cast<Form>(b.step["resultType"].choice({"string", "hexadecimal", "binary"}));
  bool isCompatible = readYes(b.step["compatibilityMode"], true);
  Ref encoding = b.once([&] { return b.call("convert.encoding", {b.string("")}); });
  Ref message = joinFields(b, encoding);

  if (algorithm == Algorithm::Md5 && form == Form::Hexadecimal && !isCompatible)
    return b.call("digest.md5_hex", {message});
  Ref digest = b.call(digestBuiltins[static_cast<size_t>(algorithm)], {message});
  if (b.typeOf(digest) == Type::Integer || form == Form::Binary)
    return digest;
  if (form == Form::Decimal)
    return b.call("bytes.to_decimals", {digest});
  if (isCompatible)
    return b.call("string.units_to_hex", {b.call("convert.format_binary", {encoding, digest}), b.integer(2)});
  return b.call("bytes.to_hex", {digest});
}

void lowerCheckSum(Step &step) {
  // Some files hold these twice, and Kettle reads the first of each.
  for (std::string_view tag : {"checksumtype", "resultfieldName", "resultType", "compatibilityMode",
                               "oldChecksumBehaviour", "fieldSeparatorString"})
    for (const Setting &occurrence : step.settings().all(tag))
      occurrence.ignore();
  std::string name = step.resolved(step["resultfieldName"]);
  if (name.empty())
    step["resultfieldName"].error("bad-setting", "names no field for its result");
  step.transform("CheckSum001", [&](StageBuilder &b) {
    Ref result = checksum(b);
    FieldMeta meta = step.newField(name, b.typeOf(result));
    if (meta.type == Type::Integer)
      meta.precision = 0;
    b.row.add(meta, result);
  });
}

} // namespace

KTRC_STEP(CheckSum, lowerCheckSum);

} // namespace ktrc::frontend
