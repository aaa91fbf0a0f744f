#include "runtime/xml/source.h"

#include "runtime/base/error.h"
#include "runtime/text/wtf8.h"

namespace ktrc::xml {

Str declaredValue(Str declaration, Str name) {
  size_t open = declaration.find_first_of("\"'", declaration.find(name));
  if (open == Str::npos)
    return {};
  Str value = declaration.substr(open + 1);
  return value.substr(0, value.find(declaration[open]));
}

namespace {

class DecodedSource final : public Source {
public:
  DecodedSource(std::unique_ptr<InputFile> input, Encoding ifUndeclared)
      : file(std::move(input)), encoding(ifUndeclared) {
    constexpr size_t longestDeclaration = 256;
    while (!hasEnded && raw.size() < longestDeclaration)
      readRaw(longestDeclaration);
    Str start = raw.view();
    encoding = encoding.afterByteOrderMark(start);
    if (start.size() < raw.size())
      raw.dropFront(raw.size() - start.size());
    else if (start.starts_with(Str("<\0", 2)) || start.starts_with(Str("\0<", 2)))
      encoding = Encoding::named(start[0] ? "UTF-16LE" : "UTF-16BE");
    else if (start.starts_with("<?xml"))
      obey(declaredValue(start.substr(0, start.find("?>")), "encoding"));
  }

  bool read(TextBuffer &text, size_t wanted) override {
    readRaw(wanted);
    Str whole = raw.view();
    if (!hasEnded && !whole.empty() && !isAsciiByte(whole.back())) {
      size_t last = whole.size();
      previousCodePoint(whole, last);
      whole = whole.substr(0, last);
    }
    Encoding::Progress progress = {whole.size(), whole.size()};
    if (encoding.isUtf8() && isValidUtf8(whole))
      std::memcpy(text.reserve(whole.size()), whole.data(), whole.size());
    else
      progress = encoding.decodePiece(raw.view(), text.reserve(3 * raw.size()), hasEnded);
    text.resize(text.size() + progress.written);
    raw.dropFront(progress.read);
    return !hasEnded;
  }

private:
  void obey(Str declared) {
    if (declared.empty())
      return;
    std::optional<Encoding> named = Encoding::find(declared);
    if (!named || !named->extendsAscii())
      fail("{}, line 1: the document cannot be read in its declared encoding '{}'", file->path(), declared);
    encoding = *named;
  }

  void readRaw(size_t wanted) {
    size_t size = hasEnded ? 0 : file->read(raw.reserve(wanted), wanted);
    raw.resize(raw.size() + size);
    hasEnded = size == 0;
  }

  std::unique_ptr<InputFile> file;
  Encoding encoding;
  TextBuffer raw;
  bool hasEnded = false;
};

} // namespace

std::unique_ptr<Source> decodedSource(std::unique_ptr<InputFile> file, Encoding ifUndeclared) {
  return std::make_unique<DecodedSource>(std::move(file), ifUndeclared);
}

} // namespace ktrc::xml
