// Documents with a DOCTYPE pass through expat, which applies it and refuses entities that expand without
// bound. The parser then sees plain XML. A reference to an external entity stays, for the parser to refuse.
#include "runtime/base/error.h"
#include "runtime/xml/escape.h"
#include "runtime/xml/source.h"

#include <expat.h>

namespace ktrc::xml {
namespace {

class ExpandedSource final : public Source {
public:
  ExpandedSource(Str start, std::unique_ptr<Source> rest, int64_t line)
      : rest(std::move(rest)), linesBefore(line - 1) {
    raw.assign(start);
    XML_SetUserData(expat, this);
    XML_SetDefaultHandlerExpand(expat, [](void *self, const char *text, int size) {
      if (!of(self).isInDocumentType)
        of(self).out->append({text, static_cast<size_t>(size)});
    });
    XML_SetDoctypeDeclHandler(
        expat, [](void *, const char *, const char *, const char *, int) {},
        [](void *self) {
          of(self).isInDocumentType = false;
          of(self).out->append(std::string(XML_GetCurrentLineNumber(of(self).expat) - 1, '\n'));
        });
    XML_SetElementHandler(
        expat, [](void *self, const char *name, const char **pairs) { of(self).writeStart(name, pairs); },
        [](void *self, const char *name) { of(self).out->append(fmt::format("</{}>", name)); });
  }
  ExpandedSource(const ExpandedSource &) = delete;
  ~ExpandedSource() override { XML_ParserFree(expat); }

  bool read(TextBuffer &text, size_t wanted) override {
    out = &text;
    bool hasMore = rest && rest->read(raw, wanted);
    if (XML_Parse(expat, raw.data(), static_cast<int>(raw.size()), !hasMore) != XML_STATUS_OK)
      fail("line {}: malformed XML: {}", linesBefore + XML_GetCurrentLineNumber(expat),
           XML_ErrorString(XML_GetErrorCode(expat)));
    raw.resize(0);
    return hasMore;
  }

private:
  static ExpandedSource &of(void *self) { return *static_cast<ExpandedSource *>(self); }

  void writeStart(Str name, const char **pairs) {
    Output tag(arena, {Dialect::Transformer});
    tag << "<" << name;
    for (; *pairs; pairs += 2)
      tag.attribute(pairs[0], arena.copy(pairs[1]));
    tag << ">";
    out->append(tag.finish());
    arena.reset();
  }

  XML_Parser expat = XML_ParserCreate("UTF-8");
  std::unique_ptr<Source> rest;
  int64_t linesBefore;
  bool isInDocumentType = true;
  TextBuffer raw;
  TextBuffer *out = nullptr;
  Arena arena;
};

} // namespace

std::unique_ptr<Source> expandedSource(Str start, std::unique_ptr<Source> rest, int64_t line) {
  return std::make_unique<ExpandedSource>(start, std::move(rest), line);
}

} // namespace ktrc::xml
