#include "runtime/streamsets/script/libraries.h"

#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/quickjs/allocator.h"
#include "runtime/quickjs/handle.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

namespace ktrc::streamsets {

static std::optional<std::string> realPath(const std::string &path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) ? std::optional<std::string>(resolved) : std::nullopt;
}

std::string grantedPath(std::string_view location, std::span<const std::string> grants) {
  std::string path = localPath(location);
  std::optional<std::string> real = realPath(path);
  const std::string &target = real ? *real : path;
  if (std::ranges::none_of(grants, [&](const std::string &grant) {
        std::string folder = realPath(grant).value_or(normalisePath(grant));
        return target.starts_with(folder == "/" ? folder : folder + "/");
      }))
    fail("a script may not read {}; grant its folder with --allow-read {}", target, parentFolder(target));
  if (!real)
    fail("the library {} does not exist", path);
  return target;
}

std::string readScript(const std::string &path) {
  Arena arena;
  std::string_view bytes = arena.copy(readFile(path));
  Encoding encoding = Encoding::utf8().afterByteOrderMark(bytes);
  return std::string(encoding.decodeChecked(arena, bytes));
}

std::string compileScript(const std::string &source, const std::string &name) {
  quickjs::Allocator allocator;
  JSRuntime *runtime = JS_NewRuntime2(&quickjs::Allocator::functions, &allocator);
  JSContext *js = runtime ? JS_NewContextRaw(runtime) : nullptr;
  if (!js || JS_AddIntrinsicBaseObjects(js) || JS_AddIntrinsicEval(js))
    throw std::bad_alloc();
  JS_AddIntrinsicRegExpCompiler(js);
  JS_SetStripInfo(runtime, JS_STRIP_SOURCE);
  JSValue code = JS_Eval(js, source.c_str(), source.size(), name.c_str(), JS_EVAL_FLAG_COMPILE_ONLY);
  if (JS_IsException(code)) {
    JSValue error = JS_GetException(js);
    auto part = [&](const char *key) { return JS_ToCString(js, JS_GetPropertyStr(js, error, key)); };
    fail("SCRIPTING_03 - {}, line {}: {}", name, part("lineNumber"), part("message"));
  }
  size_t size;
  const uint8_t *bytes = JS_WriteObject(js, &size, code, JS_WRITE_OBJ_BYTECODE);
  if (!bytes)
    throw std::bad_alloc();
  return {bytes, bytes + size};
}

} // namespace ktrc::streamsets
