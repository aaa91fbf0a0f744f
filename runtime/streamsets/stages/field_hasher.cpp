// Field Hasher: fields in place first, then target fields, then the whole record.
//
// Numbers and dates count as their little-endian bytes, as in Guava's sinks.
#include "runtime/digest/digest.h"
#include "runtime/digest/hex.h"
#include "runtime/streamsets/stage.h"

#include <algorithm>
#include <bit>

namespace ktrc::streamsets {
namespace {

using enum FieldType;

/// MurmurHash3's 128-bit form for x64, with a seed of zero.
Str murmur3(Arena &arena, Str bytes) {
  constexpr uint64_t factors[] = {0x87C37B91114253D5, 0x4CF5AD432745937F},
                     addends[] = {0x52DCE729, 0x38495AB5};
  uint64_t h[2] = {};
  for (size_t at = 0; at < bytes.size(); at += 16) {
    uint64_t block[2] = {};
    bool isFull = bytes.copy(reinterpret_cast<char *>(block), 16, at) == 16;
    for (int i : {0, 1}) {
      h[i] ^= std::rotl(block[i] * factors[i], 31 + 2 * i) * factors[1 - i];
      if (isFull)
        h[i] = (std::rotl(h[i], 27 + 4 * i) + h[1 - i]) * 5 + addends[i];
    }
  }
  auto cross = [&] { h[1] += h[0] += h[1]; };
  for (uint64_t &half : h)
    half ^= bytes.size();
  cross();
  for (uint64_t &half : h) {
    for (uint64_t factor : {0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53})
      half = (half ^ half >> 33) * factor;
    half ^= half >> 33;
  }
  cross();
  return arena.copy({reinterpret_cast<const char *>(h), sizeof h});
}

Str bytesOf(Arena &arena, const Field &field) {
  auto raw = [&](auto value, size_t size) {
    return arena.copy({reinterpret_cast<const char *>(&value), size});
  };
  if (field.type == Float)
    return raw(static_cast<float>(field.number), 4);
  if (field.type == Char)
    return raw(*utf16UnitAt(field.text(), 0), 2);
  if (field.type == Decimal || field.type == String)
    return toUtf8(arena, textOf(arena, field));
  if (field.type == ByteArray)
    return field.text();
  return raw(field.integer, field.type == Boolean || field.type == Byte ? 1
                            : field.type == Short                       ? 2
                            : field.type == Integer                     ? 4
                                                                        : 8);
}

class FieldHasher final : public Stage {
public:
  using Stage::Stage;

private:
  struct Hashing {
    std::vector<FieldPath> sources;
    /// Nothing for MurmurHash3.
    std::optional<DigestKind> kind;
    FieldPath targetField;
    Str headerAttribute;
    Str separator;
  };

  Hashing read(const Attr &entry, const Attr &group) {
    Str type = text(entry["hashType"]);
    return {paths(entry["sourceFieldsToHash"]),
            type == "MURMUR3_128"
                ? std::nullopt
                : std::optional(type == "MD5" ? DigestKind::Md5
                                              : digestKindNamed(fmt::format("SHA-{}", type.substr(3)))),
            path(entry["targetField"]), text(entry["headerAttribute"]),
            text(group["useSeparator"]) == "true" ? text(group["separatorCharacter"]) : Str()};
  }

  void prepare() override {
    isStrict = text("onStagePreConditionFailure") == "TO_ERROR";
    if (const Attr &whole = settings["record"]; whole.isSet())
      ofRecord = read(whole, whole);
    for (const Attr &entry : settings["targetFieldHasherConfigs"].items())
      toTargets.push_back(read(entry, settings));
    for (const Attr &entry : settings["inPlaceFieldHasherConfigs"].items())
      inPlace.push_back(read(entry, settings));
  }

  static Field hash(Arena &arena, const Hashing &hashing, std::span<const FoundField> fields) {
    TextBuilder bytes = TextBuilder::start(arena, 64);
    for (const FoundField &field : fields) {
      bytes.append(arena, bytesOf(arena, field.value));
      bytes.append(arena, hashing.separator);
    }
    if (!hashing.kind)
      return Field::ofText(toHex(arena, murmur3(arena, bytes.view())));
    Digest digest(*hashing.kind);
    digest.add(bytes.view());
    return Field::ofText(toHex(arena, digest.finish(arena)));
  }

  static bool isUnhashable(const FoundField &field) {
    return field.value.isNull || field.value.isContainer();
  }

  std::vector<FoundField> sourcesOf(Arena &arena, const Field &root, const Hashing &hashing) const {
    std::vector<FoundField> all;
    for (FieldPath pattern : hashing.sources) {
      std::vector<FoundField> found =
          findFields(arena, root, [&](FieldPath path) { return matches(pattern, path); });
      if (isStrict && (found.empty() ? !hasWildcards(pattern) : std::ranges::any_of(found, isUnhashable)))
        fail("cannot hash {}, which is missing, null, a map or a list", pathText(arena, pattern));
      all.insert(all.end(), found.begin(), found.end());
    }
    std::erase_if(all, isUnhashable);
    return all;
  }

  void store(Arena &arena, Record &record, const Hashing &hashing, std::vector<FoundField> fields) const {
    std::ranges::sort(fields, {}, &FoundField::path);
    fields.erase(std::ranges::unique(fields, {}, &FoundField::path).begin(), fields.end());
    if (fields.empty())
      return;
    Field digest = hash(arena, hashing, fields);
    if (!hashing.targetField.empty())
      record.root = withField(arena, record.root, hashing.targetField, digest);
    if (!hashing.headerAttribute.empty())
      record.attributes = record.attributes.with(arena, hashing.headerAttribute, digest);
  }

  void process(Work &work, const Record &input) override {
    Arena &arena = work.context.arena;
    Record &record = input.edited(arena);
    for (const Hashing &hashing : inPlace)
      for (const FoundField &field : sourcesOf(arena, record.root, hashing))
        record.root =
            withField(arena, record.root, parsePath(arena, field.path), hash(arena, hashing, {&field, 1}));
    for (const Hashing &hashing : toTargets)
      store(arena, record, hashing, sourcesOf(arena, record.root, hashing));
    if (ofRecord) {
      std::vector<FoundField> all = findFields(arena, record.root, [](FieldPath) { return true; });
      std::erase_if(all, isUnhashable);
      store(arena, record, *ofRecord, std::move(all));
    }
    emit(work, record);
  }

  bool isStrict = false;
  std::optional<Hashing> ofRecord;
  std::vector<Hashing> toTargets;
  std::vector<Hashing> inPlace;
};

} // namespace

KTRC_OPERATOR(sdc_hash, FieldHasher);

} // namespace ktrc::streamsets
