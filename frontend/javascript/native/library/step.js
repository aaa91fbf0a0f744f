// What Kettle shows a step's script, besides the functions of runtime/javascript/kettle_functions.h.

var stepGlobal_CONTINUE_TRANSFORMATION = 0, stepGlobal_SKIP_TRANSFORMATION = 1,
    stepGlobal_ABORT_TRANSFORMATION = -1, stepGlobal_ERROR_TRANSFORMATION = -2;
var stepGlobal__step_ = $host("Step"), stepGlobal_rowMeta = $host("RowMeta", 0),
    stepGlobal_LoadScriptFile = $host("LoadScriptFile");

function javaString(text) { return text == null ? null : $("js.same_text:java", text); }

function stepGlobal_LoadScriptFromTab(name) { $loadTab(name); }
function stepGlobal_createRowCopy() { return $copyRow(); }
function stepGlobal_putRow(row) { $putRow(row); }
function stepGlobal_isDate(value) {
  return value == null ? value : $is(value, "date") || value instanceof java.util.Date;
}
function stepGlobal_getProcessCount(which) {
  var letter = $text(which).toLowerCase();
  return letter == "r" ? $rowsRead() : letter == "w" ? $rowsWritten() : 0;
}
// Pairs of a match and a result, and perhaps a default. A field, being an object, matches nothing.
function stepGlobal_decode(value, first) {
  if (value === null || first === null) return null;
  if (value === undefined || first === undefined) return undefined;
  var result = value, isFound = false, takesNext = false, position = 0, count = $count();
  $each(1, function(argument) {
    position++;
    if (position % 2 == 0) {
      if (takesNext) result = argument, isFound = true, takesNext = false;
    } else if (position == count - 1) {
      if (!isFound) result = argument;
    } else {
      takesNext = !isFound && value === argument;
    }
  });
  return result;
}

function Step_getStepname() { return $("js.step_name:java", $step()); }
function Step_getCopy() { return $("js.step_copy", $step()); }
function Step_getLinesRead() { return $rowsRead(); }
function Step_getLinesWritten() { return $rowsWritten(); }
function Step_getVariable(name, fallback) {
  return $("js.step_variable:java?", $step(), name) || javaString(fallback);
}
function Step_setVariable(name, value) { $("js.step_set_variable", $step(), name, value); }
function Step_environmentSubstitute(text) {
  return text == null ? null : $("js.step_expand:java", $step(), text);
}
function Step_logError(text) { $("log.line", $step(), 1, text); }
function Step_logMinimal(text) { $("log.line", $step(), 2, text); }
function Step_logBasic(text) { $("log.line", $step(), 3, text); }
function Step_logDetailed(text) { $("log.line", $step(), 4, text); }
function Step_logDebug(text) { $("log.line", $step(), 5, text); }
function Step_putError(layout, row, count, description, fields, code) {
  $putError(row, count, description, fields, code);
}
function Step_getTrans() { return $host("Trans"); }
var Step_getTransMeta = Step_getTrans, Step_getInputRowMeta = stepGlobal_getInputRowMeta,
    Step_getOutputRowMeta = stepGlobal_getOutputRowMeta;
function Trans_getName() { return javaString(getTransformationName()); }
function Trans_getParameterValue(name) { return $("js.parameter_value:java?", $step(), name); }

// The input layout has the key 0. A field's key counts the input's fields and then the output's.
function stepGlobal_getInputRowMeta() { return $host("RowMeta", 0); }
function stepGlobal_getOutputRowMeta() { return $host("RowMeta", 1); }
function RowMeta_size() { return $key(this) == 0 ? $inputSize() : $outputSize(); }
function firstFieldOf(layout) { return $key(layout) == 0 ? 0 : $inputSize(); }
function RowMeta_getValueMeta(index) {
  return index >= 0 && index < this.size() ? $host("ValueMeta", firstFieldOf(this) + $integer(index)) : null;
}
function RowMeta_indexOfValue(name) {
  for (var i = 0; i < this.size(); i++)
    if ($text($fieldName(firstFieldOf(this) + i)).equalsIgnoreCase(name)) return i;
  return -1;
}
function RowMeta_searchValueMeta(name) { return this.getValueMeta(this.indexOfValue(name)); }
function RowMeta_getFieldNames() {
  for (var names = [], i = 0; i < this.size(); i++) names[i] = this.getValueMeta(i).getName();
  return names;
}
function RowMeta_getString(row, field, fallback) {
  var index = $count() > 2 ? this.indexOfValue(field) : field;
  return index < 0 ? javaString(fallback) : this.getValueMeta(index).getString(row[index]);
}
function RowMeta_getInteger(row, index) {
  return row[index] == null ? null : new java.lang.Long($text($integer(Math.round(row[index]))));
}

function ValueMeta_getName() { return javaString($fieldName($key(this))); }
function ValueMeta_getTypeDesc() { return javaString($fieldType($key(this))); }
function ValueMeta_getLength() { return $fieldLength($key(this)); }
function ValueMeta_getPrecision() { return $fieldPrecision($key(this)); }
function ValueMeta_getString(value) { return javaString($fieldText($key(this), value)); }
function typeNumber(name) {
  return [
    "None", "Number", "String", "Date", "Boolean", "Integer", "BigNumber", "Serializable", "Binary",
    "Timestamp"
  ].indexOf($text(name));
}
function ValueMeta_getType() { return typeNumber(this.getTypeDesc()); }
function ValueMeta_isString() { return this.getTypeDesc() == "String"; }
function ValueMeta_isDate() { return this.getTypeDesc() == "Date" || this.getTypeDesc() == "Timestamp"; }
function ValueMeta_isBoolean() { return this.getTypeDesc() == "Boolean"; }
function ValueMeta_isInteger() { return this.getTypeDesc() == "Integer"; }
function ValueMeta_isNumber() { return this.getTypeDesc() == "Number"; }
function ValueMeta_isBigNumber() { return this.getTypeDesc() == "BigNumber"; }
function ValueMeta_isNumeric() { return this.isInteger() || this.isNumber() || this.isBigNumber(); }
