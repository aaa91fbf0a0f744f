#include "runtime/quickjs/compile.h"

#include "runtime/quickjs/allocator.h"

#include <quickjs.h>

#include <algorithm>

namespace ktrc::quickjs {

JSContext *newContext(Allocator &allocator) {
  JSRuntime *runtime = JS_NewRuntime2(&Allocator::functions, &allocator);
  JSContext *js = runtime ? JS_NewContextRaw(runtime) : nullptr;
  if (!js || JS_AddIntrinsicBaseObjects(js) || JS_AddIntrinsicEval(js) || JS_AddIntrinsicJSON(js) ||
      JS_AddIntrinsicProxy(js))
    throw std::bad_alloc();
  return js;
}

std::string compile(const std::string &source, const std::string &name) {
  Allocator allocator;
  JSContext *js = newContext(allocator);
  JS_SetStripInfo(JS_GetRuntime(js), name.empty() ? JS_STRIP_DEBUG : 0);
  JSValue code = JS_Eval(js, source.c_str(), source.size(), name.c_str(), JS_EVAL_FLAG_COMPILE_ONLY);
  if (JS_IsException(code)) {
    JSValue error = JS_GetException(js);
    int32_t line = 0;
    JS_ToInt32(js, &line, JS_GetPropertyStr(js, error, "lineNumber"));
    const char *message = JS_ToCString(js, JS_GetPropertyStr(js, error, "message"));
    throw CompileError{message ? message : "", static_cast<size_t>(std::max(line, 1))};
  }
  size_t size;
  const uint8_t *bytes = JS_WriteObject(js, &size, code, JS_WRITE_OBJ_BYTECODE);
  if (!bytes)
    throw std::bad_alloc();
  return {bytes, bytes + size};
}

} // namespace ktrc::quickjs
