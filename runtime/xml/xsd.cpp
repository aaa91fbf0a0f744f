// The XSD validator, as built-ins and as a job entry, on libxml2.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/job/entry.h"
#include "runtime/xml/compiled_cache.h"
#include "runtime/xml/plain_text.h"

#include <libxml/parserInternals.h>
#include <libxml/xmlschemas.h>
#include <unicode/uvernum.h>

// libxml2 can convert encodings with ICU, whose tables would add 30 MB to the executable. It is given only
// UTF-8, so these stand in for the converters.
#define KTRC_NO_CONVERTER(name)                                                                              \
  extern "C" [[gnu::weak]] void *unused_##name() __asm__(#name KTRC_SPELT(U_ICU_VERSION_SUFFIX));            \
  extern "C" void *unused_##name() { return nullptr; }
#define KTRC_SPELT(macro) KTRC_QUOTED(macro)
#define KTRC_QUOTED(text) #text
KTRC_NO_CONVERTER(ucnv_open)
KTRC_NO_CONVERTER(ucnv_close)
KTRC_NO_CONVERTER(ucnv_convertEx)
KTRC_NO_CONVERTER(ucnv_setFromUCallBack)
KTRC_NO_CONVERTER(ucnv_setToUCallBack)
KTRC_NO_CONVERTER(UCNV_FROM_U_CALLBACK_STOP)
KTRC_NO_CONVERTER(UCNV_TO_U_CALLBACK_STOP)

namespace ktrc::xml {
namespace {

thread_local std::string firstFault;

void noteFault(void *, xmlError *error) {
  if (firstFault.empty() && error->level >= XML_ERR_ERROR)
    firstFault = (error->line > 0 ? fmt::format("line {}: ", error->line) : "") +
                 std::string(trimAscii(error->message));
}

/// Gives libxml2 the schemas that others include, if they are files.
xmlParserInput *loadSchema(const char *address, const char *, xmlParserCtxt *parser) {
  try {
    std::string text = plainText(address, true);
    xmlParserInput *input = xmlNewIOInputStream(
        parser,
        xmlParserInputBufferCreateMem(text.data(), static_cast<int>(text.size()), XML_CHAR_ENCODING_NONE),
        XML_CHAR_ENCODING_NONE);
    input->filename = xmlMemStrdup(address);
    return input;
  } catch (const Error &error) {
    if (firstFault.empty())
      firstFault = error.message;
    return nullptr;
  }
}

template <class T>
std::unique_ptr<T, void (*)(T *)> owned(T *object, void (*release)(T *)) {
  return {object, release};
}

class Validator {
public:
  explicit Validator(bool allowsDocumentType) : allowsDocumentType(allowsDocumentType) {
    [[maybe_unused]] static const bool isReady = [] {
      xmlInitParser();
      xmlSetExternalEntityLoader(loadSchema);
      return true;
    }();
  }

  /// Why the document is not valid, or nothing. With no schema, the document names its own.
  std::string findFault(std::optional<Str> schemaName, Str source, bool isFile) {
    firstFault.clear();
    xmlSetStructuredErrorFunc(nullptr, noteFault);
    try {
      std::shared_ptr<xmlSchema> schema =
          schemaName ? schemas.get(*schemaName, [&] { return compile(*schemaName); }) : nullptr;
      std::string text = plainText(source, isFile, allowsDocumentType),
                  address = isFile ? addressOf(source) : "";
      auto document = owned(xmlReadMemory(text.data(), static_cast<int>(text.size()),
                                          isFile ? address.c_str() : nullptr, nullptr, XML_PARSE_BIG_LINES),
                            xmlFreeDoc);
      auto validation = owned(xmlSchemaNewValidCtxt(schema.get()), xmlSchemaFreeValidCtxt);
      xmlSchemaSetValidStructuredErrors(validation.get(), noteFault, nullptr);
      if (document && firstFault.empty() && xmlSchemaValidateDoc(validation.get(), document.get()) == 0)
        return {};
      return firstFault.empty() ? "the document is not valid" : firstFault;
    } catch (const Error &error) {
      return error.message;
    }
  }

private:
  static std::shared_ptr<xmlSchema> compile(Str name) {
    auto parser = owned(xmlSchemaNewParserCtxt(addressOf(name).c_str()), xmlSchemaFreeParserCtxt);
    xmlSchemaSetParserStructuredErrors(parser.get(), noteFault, nullptr);
    std::shared_ptr<xmlSchema> schema = owned(xmlSchemaParse(parser.get()), xmlSchemaFree);
    if (!schema)
      fail("the schema '{}' cannot be used: {}", name, firstFault);
    firstFault.clear();
    return schema;
  }

  bool allowsDocumentType;
  CompiledCache<xmlSchema> schemas;
};

/// A missing file is an error of the run, not a fault of the document.
Str requireFile(Str name) {
  InputFile file(localPath(name));
  return name;
}

Validator &create(Context &context, bool allowsDocumentType) {
  return context.arena.make<Validator>(allowsDocumentType);
}

std::optional<Str> findFault(Context &context, Validator &validator, std::optional<Str> schema,
                             std::optional<Str> source, bool isFile) {
  std::string fault =
      validator.findFault(schema, isFile ? requireFile(source.value_or("")) : source.value_or(""), isFile);
  return fault.empty() ? std::nullopt : std::optional(context.arena.copy(fault));
}

void requireValid(Str source, bool isFile) {
  if (std::string fault = Validator(false).findFault(std::nullopt, source, isFile); !fault.empty())
    fail("{} is not valid by the XML schema that it names (ktrc validates by no DTD): {}",
         isFile ? source : "the document", fault);
}

/// As in Kettle, an invalid document is logged and takes the failure hop, but counts as no error.
bool validateFile(EntryRun &run) {
  std::string document = run.path("xml"), schema = run.path("xsd");
  std::string fault =
      Validator(run.flag("allowsDocumentType")).findFault(requireFile(schema), requireFile(document), true);
  if (!fault.empty())
    run.log(LogLevel::Error, fmt::format("'{}' is not valid: {}", document, fault));
  return fault.empty();
}

} // namespace

KTRC_BUILTIN(xsd_create, create, Reads);
KTRC_BUILTIN(xsd_require, requireFile, Reads);
KTRC_BUILTIN(xsd_find_fault, findFault, Reads);
KTRC_BUILTIN(xsd_require_valid, requireValid, Mutates);
KTRC_ENTRY(xsd_validate_file, validateFile);

} // namespace ktrc::xml
