#include "frontend/source/setting.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"

#include <pugixml.hpp>

#include <charconv>
#include <unordered_set>

namespace ktrc::frontend {

struct XmlDocument::Tree {
  pugi::xml_document xml;
  std::unordered_set<const void *> consumed;
};

static pugi::xml_node nodeOf(void *element) {
  return pugi::xml_node(static_cast<pugi::xml_node_struct *>(element));
}

/// Kettle reads an element's first child only.
static pugi::xml_node textOf(void *element) {
  pugi::xml_node child = nodeOf(element).first_child();
  return child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata ? child : pugi::xml_node();
}

static std::string declaredEncoding(std::string_view bytes) {
  pugi::xml_document prolog;
  std::string_view declaration = bytes.substr(0, bytes.starts_with("<?xml") ? bytes.find("?>") + 2 : 0);
  prolog.load_buffer(declaration.data(), declaration.size(), pugi::parse_declaration | pugi::parse_fragment);
  return prolog.first_child().attribute("encoding").as_string("UTF-8");
}

namespace {

/// Finds an element nested far deeper than any that Kettle saves. Readers walk the tree by recursion.
struct DepthCheck final : pugi::xml_tree_walker {
  static constexpr int deepest = 500;

  bool for_each(pugi::xml_node &node) override {
    offset = static_cast<size_t>(node.offset_debug());
    return depth() < deepest;
  }

  size_t offset = 0;
};

} // namespace

XmlDocument::XmlDocument(std::string path, std::string_view bytes, Diagnostics &diagnostics)
    : file{std::move(path)}, diagnostics(diagnostics), tree(std::make_unique<Tree>()) {
  std::string name = declaredEncoding(bytes);
  std::optional<Encoding> declared = Encoding::find(name);
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  Encoding encoding =
      (declared && declared->extendsAscii() ? *declared : Encoding::utf8()).afterByteOrderMark(bytes);
  Arena arena;
  file.text = encoding.decode(arena, arena.copy(bytes));
  if (!declared) {
    diagnostics.error({&file, 0}, "malformed-xml",
                      fmt::format("the file declares the unknown encoding `{}`", name));
    return;
  }
  if (encoding.isUtf8() && !isValidUtf8(bytes)) {
    diagnostics.error({&file, file.text.find("\uFFFD")}, "malformed-xml",
                      "the file is not valid UTF-8; declare its encoding in its first line");
    return;
  }
  pugi::xml_parse_result result =
      tree->xml.load_buffer(file.text.data(), file.text.size(),
                            pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
  if (!result) {
    diagnostics.error({&file, static_cast<size_t>(result.offset)}, "malformed-xml",
                      fmt::format("malformed XML: {}", asciiLower(result.description())));
    tree->xml.reset();
  } else if (DepthCheck check; !tree->xml.traverse(check)) {
    diagnostics.error({&file, check.offset}, "malformed-xml",
                      fmt::format("elements are nested more than {} deep", DepthCheck::deepest));
    tree->xml.reset();
  }
}

XmlDocument::~XmlDocument() = default;

Setting XmlDocument::root() {
  void *element = tree->xml.document_element().internal_object();
  return {this, element, element};
}

std::vector<Setting> Setting::children() const {
  std::vector<Setting> found;
  for (pugi::xml_node child : nodeOf(element))
    if (child.type() == pugi::node_element)
      found.push_back({document, child.internal_object(), child.internal_object()});
  return found;
}

std::vector<Setting> Setting::all(std::string_view tag) const {
  std::vector<Setting> found = children();
  std::erase_if(found, [&](const Setting &child) { return !equalsIgnoringAsciiCase(child.tag(), tag); });
  return found;
}

Setting Setting::operator[](std::string_view tag) const {
  for (pugi::xml_node child : nodeOf(element))
    if (child.type() == pugi::node_element && equalsIgnoringAsciiCase(child.name(), tag))
      return {document, child.internal_object(), child.internal_object()};
  return {document, nullptr, nearest};
}

std::string_view Setting::tag() const { return nodeOf(element).name(); }

Location Setting::location() const {
  const SourceFile &file = document->file;
  if (pugi::xml_node text = textOf(element); text && !trimAscii(text.value()).empty()) {
    auto offset = static_cast<size_t>(text.offset_debug());
    return {&file, offset, file.text.find(text.type() == pugi::node_cdata ? "]]>" : "<", offset) - offset};
  }
  pugi::xml_node node = nodeOf(nearest);
  return {&file, node ? static_cast<size_t>(node.offset_debug()) : 0, std::string_view(node.name()).size()};
}

Location Setting::locationOfByte(size_t offset, size_t length) const {
  Location whole = location();
  pugi::xml_node node = textOf(element);
  std::string_view source = whole.file->text, text = node.value();
  size_t at = whole.offset;
  for (size_t i = 0; i < std::min(offset, text.size()) && at < source.size();) {
    if (source[at] == '&' && node.type() == pugi::node_pcdata) {
      // An entity stands for one character.
      at = std::min(source.find(';', at), source.size() - 1) + 1;
      do
        ++i;
      while (i < text.size() && (text[i] & 0xC0) == 0x80);
    } else {
      at += source.substr(at).starts_with("\r\n") ? 2 : 1;
      ++i;
    }
  }
  return {whole.file, at, length};
}

void Setting::ignore() const { document->tree->consumed.insert(element); }

void Setting::ignore(std::initializer_list<std::string_view> tags) const {
  for (std::string_view tag : tags)
    for (const Setting &child : all(tag))
      child.ignore();
}

std::string Setting::text() const {
  pugi::xml_node node = textOf(element);
  if (node)
    ignore();
  return node.value();
}

std::string Setting::textOr(std::string_view ifEmpty) const {
  std::string found = text();
  return found.empty() ? std::string(ifEmpty) : found;
}

bool Setting::flag(bool ifEmpty) const {
  std::string found = text();
  return found.empty() ? ifEmpty : equalsIgnoringAsciiCase(found, "Y");
}

int64_t Setting::integer(int64_t ifEmpty) const {
  std::string found = text();
  std::string_view digits = trimAscii(found);
  int64_t value = ifEmpty;
  auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value);
  if (digits.empty() || (problem == std::errc() && end == digits.end()))
    return value;
  error("bad-setting", fmt::format("needs a whole number for <{}>, not `{}`", tag(), found));
  return ifEmpty;
}

size_t Setting::choice(std::span<const std::string_view> options, size_t ifEmpty) const {
  std::string found = text();
  if (found.empty())
    return ifEmpty;
  for (size_t i = 0; i < options.size(); ++i)
    if (equalsIgnoringAsciiCase(options[i], found))
      return i;
  error("bad-setting",
        fmt::format("has the unknown value `{}` for <{}>{}", found, tag(),
                    didYouMean(found, std::vector<std::string>(options.begin(), options.end()))));
  return ifEmpty;
}

size_t Setting::choice(std::initializer_list<std::string_view> options, size_t ifEmpty) const {
  return choice(std::span(options.begin(), options.size()), ifEmpty);
}

void Setting::reportUnconsumed() const {
  if (document->tree->consumed.contains(element))
    return;
  if (std::string_view value = trimAscii(textOf(element).value()); !value.empty() && value != "N")
    error("unsupported-setting", fmt::format("sets <{}>, which ktrc does not support", tag()));
  for (const Setting &child : children())
    child.reportUnconsumed();
}

Diagnostics &Setting::diagnostics() const { return document->diagnostics; }

void Setting::error(std::string_view id, std::string_view message) const {
  diagnostics().error(location(), id, message);
}

void Setting::warning(std::string_view id, std::string_view message) const {
  diagnostics().warning(location(), id, message);
}

void Setting::unsupported(std::string_view what) const {
  ignore();
  error("unsupported-setting", fmt::format("uses {}, which ktrc does not support", what));
}

} // namespace ktrc::frontend
