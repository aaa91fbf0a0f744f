// XSLT 1.0 and EXSLT, as built-ins and as a job entry. libxslt exists only as a shared library, and brings
// its own libxml2. Stylesheets may read files, but neither write any nor reach the network.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/shared_library.h"
#include "runtime/encoding/encoding.h"
#include "runtime/engine/step_run.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/job/file_work.h"
#include "runtime/xml/compiled_cache.h"
#include "runtime/xml/plain_text.h"

#include <cstdarg>
#include <libexslt/exslt.h>
#include <libxslt/documents.h>
#include <libxslt/imports.h>
#include <libxslt/security.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>

namespace ktrc::xml {
namespace {

/// It depends on the other two, so their functions are found through it.
SharedLibrary libexslt("libexslt.so.0");
#define LIBRARY(function) KTRC_SHARED(libexslt, function)

thread_local std::string messages;

void noteMessage(void *, const char *format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  constexpr size_t longest = 2000;
  for (const char *c = text; *c && messages.size() < longest; ++c)
    messages += *c == '\n' ? ' ' : *c;
}

const xmlChar *bytesOf(const std::string &text) { return reinterpret_cast<const xmlChar *>(text.c_str()); }
Str textOf(const xmlChar *bytes) { return bytes ? reinterpret_cast<const char *>(bytes) : ""; }

using Document = std::unique_ptr<xmlDoc, void (*)(xmlDoc *)>;

Document parse(Str source, bool isFile) {
  std::string text = plainText(source, isFile), address = isFile ? addressOf(source) : "";
  xmlDoc *document = LIBRARY(xmlReadMemory)(text.data(), static_cast<int>(text.size()),
                                            isFile ? address.c_str() : nullptr, nullptr, XML_PARSE_NODICT);
  if (!document)
    fail("the document cannot be read: {}", trimAscii(messages));
  return {document, LIBRARY(xmlFreeDoc)};
}

thread_local bool hasFailedToLoad = false;

xmlDoc *loadDocument(const xmlChar *address, xmlDict *, int, void *, xsltLoadType) {
  try {
    return parse(textOf(address), true).release();
  } catch (const Error &error) {
    messages += error.message + " ";
    hasFailedToLoad = true;
    return nullptr;
  }
}

void prepareLibrary() {
  [[maybe_unused]] static const bool isReady = [] {
    LIBRARY(xmlInitParser)();
    LIBRARY(xsltInit)();
    LIBRARY(exsltRegisterAll)();
    LIBRARY(xsltSetGenericErrorFunc)(nullptr, noteMessage);
    LIBRARY(xsltSetLoaderFunc)(loadDocument);
    xsltSecurityPrefs *rules = LIBRARY(xsltNewSecurityPrefs)();
    for (xsltSecurityOption option :
         {XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY, XSLT_SECPREF_WRITE_NETWORK})
      LIBRARY(xsltSetSecurityPrefs)(rules, option, LIBRARY(xsltSecurityForbid));
    LIBRARY(xsltSetDefaultSecurityPrefs)(rules);
    return true;
  }();
  LIBRARY(xmlSetGenericErrorFunc)(nullptr, noteMessage);
  messages.clear();
  hasFailedToLoad = false;
}

struct Stylesheet {
  std::unique_ptr<xsltStylesheet, void (*)(xsltStylesheet *)> compiled;
  std::string encodingName;
  bool isIndented;
};

struct Transformed {
  Str text;
  Encoding encoding;
};

class Xslt {
public:
  Xslt(const Attr &options, const Variables &variables) : isSaxon(options["saxon"].flag()) {
    for (const Attr &parameter : options["parameters"].items())
      parameterNames.push_back(variables.expand(parameter["name"].text()));
    for (const Attr &property : options["properties"].items())
      properties[property["name"].text()] = variables.expand(property["value"].text());
  }

  struct Input {
    Str source;
    bool isFile;
  };

  /// Parameters are text, never XPath. A null one keeps its default.
  Transformed transform(Arena &arena, Input sheet, Input input, std::span<const Value> parameters) {
    prepareLibrary();
    std::shared_ptr<Stylesheet> style = sheets.get(sheet.source, [&] { return compile(sheet); });
    Document document = parse(input.source, input.isFile);
    std::unique_ptr<xsltTransformContext, void (*)(xsltTransformContext *)> run(
        LIBRARY(xsltNewTransformContext)(style->compiled.get(), document.get()),
        LIBRARY(xsltFreeTransformContext));
    for (size_t i = 0; i < parameters.size(); ++i)
      if (!parameters[i].isNull())
        LIBRARY(xsltQuoteOneUserParam)(run.get(), bytesOf(parameterNames[i]),
                                       bytesOf(std::string(parameters[i].text())));
    Document result(LIBRARY(xsltApplyStylesheetUser)(style->compiled.get(), document.get(), nullptr, nullptr,
                                                     nullptr, run.get()),
                    LIBRARY(xmlFreeDoc));
    if (!result || run->state != XSLT_STATE_OK || hasFailedToLoad)
      fail("the XSL transformation failed: {}", trimAscii(messages));
    return print(arena, *result, *style);
  }

private:
  /// The step's output properties become a last `xsl:output`, and replace those of the others.
  void applyProperties(xmlNode &root) const {
    for (xmlNode *child = root.children; child; child = child->next)
      for (const auto &[name, value] : properties)
        if (child->ns == root.ns && textOf(child->name) == "output")
          LIBRARY(xmlUnsetProp)(child, bytesOf(name));
    xmlNode *output = LIBRARY(xmlNewChild)(&root, root.ns, bytesOf("output"), nullptr);
    for (const auto &[name, value] : properties)
      if (!name.starts_with('{'))
        LIBRARY(xmlSetProp)(output, bytesOf(name), bytesOf(value));
  }

  std::shared_ptr<Stylesheet> compile(Input sheet) const {
    Document document = parse(sheet.source, sheet.isFile);
    xmlNode &root = *LIBRARY(xmlDocGetRootElement)(document.get());
    xmlAttr *version = LIBRARY(xmlHasProp)(&root, bytesOf("version"));
    if (isSaxon && version && version->children && !textOf(version->children->content).starts_with('1'))
      fail("the stylesheet is for XSLT {}, and ktrc has XSLT 1.0", textOf(version->children->content));
    if (!properties.empty() && root.ns && textOf(root.ns->href) == textOf(XSLT_NAMESPACE))
      applyProperties(root);
    xsltStylesheet *style = LIBRARY(xsltParseStylesheetDoc)(document.get());
    if (!style)
      fail("the stylesheet cannot be used: {}", trimAscii(messages));
    std::ignore = document.release();
    auto result = std::make_shared<Stylesheet>(Stylesheet{{style, LIBRARY(xsltFreeStylesheet)}});
    for (; style; style = LIBRARY(xsltNextImport)(style)) {
      result->isIndented |= style->indent == 1;
      if (result->encodingName.empty())
        result->encodingName = textOf(style->encoding);
    }
    if (result->encodingName.empty())
      result->compiled->encoding = LIBRARY(xmlStrdup)(bytesOf(result->encodingName = "UTF-8"));
    return result;
  }

  /// Java writes no line break after the declaration, nor at the end, unless it indents.
  static Transformed print(Arena &arena, xmlDoc &result, const Stylesheet &style) {
    xmlChar *bytes = nullptr;
    int size = 0;
    if (LIBRARY(xsltSaveResultToString)(&bytes, &size, &result, style.compiled.get()) != 0)
      fail("the result cannot be written in {}", style.encodingName);
    Str encoded = arena.copy({reinterpret_cast<char *>(bytes), static_cast<size_t>(size)});
    free(bytes);
    Encoding encoding = Encoding::named(style.encodingName), marked = encoding.afterByteOrderMark(encoded);
    Str text = marked.decode(arena, encoded);
    if (style.isIndented || result.type != XML_DOCUMENT_NODE || textOf(style.compiled->method) == "text")
      return {text, encoding};
    text.remove_suffix(text.ends_with(">\n"));
    if (size_t end = text.find("?>\n"); text.starts_with("<?xml ") && end != Str::npos)
      text = arena.copy(std::string(text).erase(end + 2, 1));
    return {text, encoding};
  }

  bool isSaxon;
  std::vector<std::string> parameterNames;
  std::map<std::string, std::string> properties;
  CompiledCache<Stylesheet> sheets;
};

Xslt &create(Context &context, const StepRun &step, const Attr &options) {
  return context.arena.make<Xslt>(options, step.variables);
}

Str transformField(Context &context, Xslt &xslt, std::optional<Str> sheet, bool sheetIsFile,
                   std::optional<Str> document, std::span<const Value> parameters) {
  if (!sheet || !document)
    fail("the field that should hold the {} is null", sheet ? "XML" : "stylesheet");
  return xslt.transform(context.arena, {*sheet, sheetIsFile}, {*document, false}, parameters).text;
}

/// The line names the document, the stylesheet and the output.
void transformFile(EntryRun &run, Xslt &xslt, const Line &line) {
  enum { MakeUnique, Skip, Fail };
  std::string output = localPath(line[2]);
  int64_t ifExists = pathExists(output) ? run.settings["ifExists"].integer() : -1;
  if (ifExists == Skip)
    return;
  if (ifExists == Fail)
    fail("'{}' exists already", output);
  if (ifExists == MakeUnique)
    output = uniquePath(run, parentFolder(output), baseName(output), "_yyyyddMM_hhmmssSSS", true);
  Arena arena;
  std::vector<Value> parameters;
  for (const Attr &parameter : run.settings["options"]["parameters"].items())
    parameters.push_back(Value::ofText(arena.copy(run.variables.expand(parameter["value"].text()))));
  Transformed result = xslt.transform(arena, {line[1], true}, {line[0], true}, parameters);
  createParentFolders(output);
  OutputFile file(output);
  file.write(result.encoding.encode(arena, result.text));
  file.publish();
  if (run.flag("addToResult"))
    run.addResultFile(output);
}

bool transformFiles(EntryRun &run) {
  Xslt xslt(run.settings["options"], run.variables);
  std::vector<Line> lines = readLines(run, {"xml", "xsl", "output"});
  int64_t done = 0;
  for (size_t i = 0; i < lines.size() && !run.job.isStopped(); ++i)
    done += run.attempt([&] { transformFile(run, xslt, lines[i]); });
  run.result.lines[Counter::Written] = done;
  return done == std::ssize(lines);
}

} // namespace

KTRC_BUILTIN(xslt_create, create, Reads);
KTRC_BUILTIN(xslt_transform, transformField, Reads);
KTRC_ENTRY(xslt_transform_files, transformFiles);

} // namespace ktrc::xml
