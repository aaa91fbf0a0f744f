// Kettle's API for Java classes, and what needs to call back into a user's code, written in Java.
//
// Its methods are inlined and its final fields are evaluated where they are read, so with constant names all
// of it folds away. Here alone, a cast turns a handle into its number and back. The `native` methods are
// those of ClassStage.
#include "frontend/java/program.h"

namespace ktrc::frontend::janino {

std::string_view librarySource() {
  return R"java(
import java.math.*;
import java.util.*;
import java.sql.Timestamp;
import org.pentaho.di.core.*;
import org.pentaho.di.core.exception.*;
import org.pentaho.di.core.row.*;
import org.pentaho.di.core.logging.*;
import org.pentaho.di.trans.*;
import org.pentaho.di.trans.step.*;
import org.pentaho.di.trans.steps.userdefinedjavaclass.*;

interface java.io.Serializable {}
interface java.lang.Cloneable {}
interface java.lang.Runnable { void run(); }
interface java.util.Comparator { int compare(Object a, Object b); }

abstract class java.lang.Enum implements Comparable {
  String $name;
  int $ordinal;
  String name() { return $name; }
  int ordinal() { return $ordinal; }
  String toString() { return $name; }
  int compareTo(Object other) { return $ordinal - ((Enum) other).$ordinal; }
  static Object $find(Object[] all, String name) {
    for (Object each : all) if (((Enum) each).$name.equals(name)) return each;
    throw new IllegalArgumentException("No enum constant " + name);
  }
}

class ktrc.Reversed implements Comparator {
  Comparator order;
  Comparator of(Comparator order) { this.order = order; return this; }
  public int compare(Object a, Object b) { return ktrc.Sorting.compare(order, b, a); }
}
class ktrc.IgnoringCase implements Comparator {
  public int compare(Object a, Object b) { return ((String) a).compareToIgnoreCase((String) b); }
}

class ktrc.Sorting {
  static Comparator ignoringCase() { return new ktrc.IgnoringCase(); }
  static Comparator reverseOrder() { return reverseOrder(null); }
  static Comparator reverseOrder(Comparator order) { return new ktrc.Reversed().of(order); }
  static int compare(Comparator order, Object a, Object b) {
    return order == null ? ((Comparable) a).compareTo(b) : order.compare(a, b);
  }
  static void sort(Object[] items, Comparator order) {
    Object[] left = new Object[items.length];
    for (int width = 1; width < items.length; width *= 2)
      for (int low = 0; low + width < items.length; low += 2 * width) {
        int i = 0, j = low + width, high = Math.min(j + width, items.length);
        for (int k = 0; k < width; k++) left[k] = items[low + k];
        for (int k = low; i < width; k++)
          items[k] = j < high && compare(order, left[i], items[j]) > 0 ? items[j++] : left[i++];
      }
  }
  static void sort(List list, Comparator order) {
    Object[] items = list.toArray();
    sort(items, order);
    for (int i = 0; i < items.length; i++) list.set(i, items[i]);
  }
  static Object extreme(Collection items, Comparator order, int sign) {
    Iterator each = items.iterator();
    Object best = each.next();
    while (each.hasNext()) {
      Object next = each.next();
      if (sign * (long) compare(order, next, best) > 0) best = next;
    }
    return best;
  }
  static Object max(Collection items, Comparator order) { return extreme(items, order, 1); }
  static Object min(Collection items, Comparator order) { return extreme(items, order, -1); }
}

class ktrc.Printing {
  static String text(Object value) {
    if (!(value instanceof Map || value instanceof Collection)) return "" + value;
    boolean isMap = value instanceof Map;
    Iterator each = isMap ? ((Map) value).entrySet().iterator() : ((Collection) value).iterator();
    StringBuilder all = new StringBuilder(isMap ? "{" : "[");
    while (each.hasNext()) {
      Object item = each.next();
      if (isMap) {
        all.append(text(((Map.Entry) item).getKey())).append("=");
        item = ((Map.Entry) item).getValue();
      }
      all.append(text(item)).append(each.hasNext() ? ", " : "");
    }
    return all.append(isMap ? "}" : "]").toString();
  }
  static String toString(Object[] items) { return items == null ? "null" : text(Arrays.asList(items)); }
}

class org.pentaho.di.core.Const {
  static final String CR = "\n", FILE_SEPARATOR = "/";
  static boolean isEmpty(String text) { return text == null || text.isEmpty(); }
  static String NVL(String text, String fallback) { return isEmpty(text) ? fallback : text; }
  static String nullToEmpty(String text) { return text == null ? "" : text; }
  static String trim(String text) { return text == null ? null : text.trim(); }
  static int toInt(String text, int fallback) {
    try { return Integer.parseInt(text); } catch (Exception e) { return fallback; }
  }
  static long toLong(String text, long fallback) {
    try { return Long.parseLong(text); } catch (Exception e) { return fallback; }
  }
  static double toDouble(String text, double fallback) {
    try { return Double.parseDouble(text); } catch (Exception e) { return fallback; }
  }
}
class org.pentaho.di.core.util.Utils {
  static boolean isEmpty(String text) { return Const.isEmpty(text); }
}

native class org.pentaho.di.core.row.ValueMetaInterface {
  static final int TYPE_NONE = 0, TYPE_NUMBER = 1, TYPE_STRING = 2, TYPE_DATE = 3, TYPE_BOOLEAN = 4,
      TYPE_INTEGER = 5, TYPE_BIGNUMBER = 6, TYPE_SERIALIZABLE = 7, TYPE_BINARY = 8, TYPE_TIMESTAMP = 9,
      TYPE_INET = 10;
  native int $position();
  native String getName();
  native int getType();
  native String getTypeDesc();
  native int getLength();
  native int getPrecision();
  native String getOrigin();
  native String getString(Object value);
  native Long getInteger(Object value);
  native Double getNumber(Object value);
  native BigDecimal getBigNumber(Object value);
  native Date getDate(Object value);
  native Timestamp getTimestamp(Object value);
  native Boolean getBoolean(Object value);
  native byte[] getBinary(Object value);
  native boolean isNull(Object value);
  Object convertToNormalStorageType(Object value) { return value; }
  Object cloneValueData(Object value) { return value; }
  boolean isString() { return getType() == TYPE_STRING; }
  boolean isNumber() { return getType() == TYPE_NUMBER; }
  boolean isInteger() { return getType() == TYPE_INTEGER; }
  boolean isBigNumber() { return getType() == TYPE_BIGNUMBER; }
  boolean isNumeric() { return isNumber() || isInteger() || isBigNumber(); }
  boolean isDate() { return getType() == TYPE_DATE || getType() == TYPE_TIMESTAMP; }
  boolean isBoolean() { return getType() == TYPE_BOOLEAN; }
  boolean isBinary() { return getType() == TYPE_BINARY; }
}

native class org.pentaho.di.core.row.RowMetaInterface {
  native int $firstField();
  native int size();
  native int indexOfValue(String name);
  RowMetaInterface clone() { return this; }
  boolean isEmpty() { return size() == 0; }
  ValueMetaInterface getValueMeta(int i) {
    return i < 0 || i >= size() ? null : (ValueMetaInterface) ($firstField() + i);
  }
  ValueMetaInterface searchValueMeta(String name) { return getValueMeta(indexOfValue(name)); }
  String[] getFieldNames() {
    String[] names = new String[size()];
    for (int i = 0; i < names.length; i++) names[i] = getValueMeta(i).getName();
    return names;
  }
  List getValueMetaList() {
    List all = new ArrayList();
    for (int i = 0; i < size(); i++) all.add(getValueMeta(i));
    return all;
  }
  Object[] cloneRow(Object[] row) { return RowDataUtil.createResizedCopy(row, 0); }
  boolean isNull(Object[] row, int i) { return getValueMeta(i).isNull(row[i]); }
  String getString(Object[] row, int i) { return getValueMeta(i).getString(row[i]); }
  Long getInteger(Object[] row, int i) { return getValueMeta(i).getInteger(row[i]); }
  Double getNumber(Object[] row, int i) { return getValueMeta(i).getNumber(row[i]); }
  BigDecimal getBigNumber(Object[] row, int i) { return getValueMeta(i).getBigNumber(row[i]); }
  Date getDate(Object[] row, int i) { return getValueMeta(i).getDate(row[i]); }
  Boolean getBoolean(Object[] row, int i) { return getValueMeta(i).getBoolean(row[i]); }
  byte[] getBinary(Object[] row, int i) { return getValueMeta(i).getBinary(row[i]); }
  String getString(Object[] row, String name, String ifAbsent) {
    return indexOfValue(name) < 0 ? ifAbsent : getString(row, indexOfValue(name));
  }
  Long getInteger(Object[] row, String name, Long ifAbsent) {
    return indexOfValue(name) < 0 ? ifAbsent : getInteger(row, indexOfValue(name));
  }
  Date getDate(Object[] row, String name, Date ifAbsent) {
    return indexOfValue(name) < 0 ? ifAbsent : getDate(row, indexOfValue(name));
  }
  String getString(Object[] row) {
    String text = "";
    for (int i = 0; i < size(); i++) text += (i > 0 ? ", [" : "[") + getString(row, i) + "]";
    return text;
  }
}

class org.pentaho.di.core.row.RowDataUtil {
  static final int OVER_ALLOCATE_SIZE = 10;
  static native Object[] allocateRowData(int size);
  static native Object[] createResizedCopy(Object[] row, int size);
  static native Object[] resizeArray(Object[] row, int size);
  static Object[] addValueData(Object[] row, int length, Object value) {
    Object[] longer = resizeArray(row, length + 1);
    longer[length] = value;
    return longer;
  }
  static Object[] addRowData(Object[] row, int length, Object[] more) {
    Object[] longer = resizeArray(row, length + more.length);
    for (int i = 0; i < more.length; i++) longer[length + i] = more[i];
    return longer;
  }
  static Object[] removeItem(Object[] row, int index) {
    Object[] shorter = new Object[row.length - 1];
    for (int i = 0; i < shorter.length; i++) shorter[i] = row[i < index ? i : i + 1];
    return shorter;
  }
}

native class org.pentaho.di.core.RowSet {
  RowMetaInterface getRowMeta() { return (RowMetaInterface) ((int) this < 0 ? 1 : (int) this); }
}

native class org.pentaho.di.trans.steps.userdefinedjavaclass.Fields {
  static final Fields In = (Fields) 0, Out = (Fields) 1, Info = (Fields) 2;
}

native class org.pentaho.di.trans.steps.userdefinedjavaclass.FieldHelper {
  ValueMetaInterface getValueMeta() { return (ValueMetaInterface) this; }
  int indexOfValue() { return getValueMeta().$position(); }
  void setValue(Object[] row, Object value) { row[indexOfValue()] = value; }
  Object getObject(Object[] row) { return row[indexOfValue()]; }
  String getString(Object[] row) { return getValueMeta().getString(getObject(row)); }
  Long getLong(Object[] row) { return getValueMeta().getInteger(getObject(row)); }
  Long getInteger(Object[] row) { return getLong(row); }
  Double getDouble(Object[] row) { return getValueMeta().getNumber(getObject(row)); }
  Double getNumber(Object[] row) { return getDouble(row); }
  BigDecimal getBigDecimal(Object[] row) { return getValueMeta().getBigNumber(getObject(row)); }
  BigDecimal getBigNumber(Object[] row) { return getBigDecimal(row); }
  Date getDate(Object[] row) { return getValueMeta().getDate(getObject(row)); }
  Timestamp getTimestamp(Object[] row) { return getValueMeta().getTimestamp(getObject(row)); }
  Boolean getBoolean(Object[] row) { return getValueMeta().getBoolean(getObject(row)); }
  byte[] getBinary(Object[] row) { return getValueMeta().getBinary(getObject(row)); }
}

interface org.pentaho.di.trans.step.StepMetaInterface {}
interface org.pentaho.di.trans.step.StepDataInterface {}
class org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClassMeta implements StepMetaInterface {
  static native boolean isClearingResultFields();
}
class org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClassData implements StepDataInterface {
  static final RowMetaInterface inputRowMeta = (RowMetaInterface) 0, outputRowMeta = (RowMetaInterface) 1;
}

class org.pentaho.di.core.variables.VariableSpace {
  static native String getVariable(String name, String fallback);
  static String getVariable(String name) { return getVariable(name, null); }
  static native String environmentSubstitute(String text);
}
class org.pentaho.di.trans.TransMeta extends org.pentaho.di.core.variables.VariableSpace {
  static native String getName();
}
class org.pentaho.di.trans.Trans extends TransMeta {
  static void stopAll() { TransformClassBase.stopAll(); }
}

class org.pentaho.di.trans.steps.userdefinedjavaclass.TransformClassBase
    extends org.pentaho.di.core.variables.VariableSpace {
  static boolean first = true;
  static final UserDefinedJavaClass parent = null;
  static final UserDefinedJavaClassMeta meta = null;
  static final UserDefinedJavaClassData data = null;

  static native Object[] getRow();
  static native Object[] getRowFrom(RowSet rows);
  static native void putRow(RowMetaInterface layout, Object[] row);
  static native void putRowTo(RowMetaInterface layout, Object[] row, RowSet target);
  static native void putError(RowMetaInterface layout, Object[] row, long count, String description,
                              String fields, String code);
  static void setOutputDone() {}
  static RowMetaInterface getInputRowMeta() { return data.inputRowMeta; }
  static native Object[] createOutputRow(Object[] row, int size);
  static native void $refuseField(Fields side, String name);
  static FieldHelper get(Fields side, String name) {
    ValueMetaInterface field = ((RowMetaInterface) side).searchValueMeta(name);
    if (field == null) $refuseField(side, name);
    return (FieldHelper) field;
  }

  static native String getParameter(String tag);
  static native RowSet findInputRowSet(String step);
  static native RowSet findOutputRowSet(String step);
  static native String $infoStep(String tag);
  static native String $targetStep(String tag);
  static RowSet $required(RowSet found, String kind, String tag) {
    if (found == null && tag != null)
      throw new KettleException("no hop joins this step to " + kind + " step with the tag '" + tag + "'");
    return found;
  }
  static RowSet findInfoRowSet(String tag) { return $required(findInputRowSet($infoStep(tag)), "an info", tag); }
  static RowSet findTargetRowSet(String tag) {
    return $required(findOutputRowSet($targetStep(tag)), "a target", tag);
  }

  static boolean init(StepMetaInterface m, StepDataInterface d) { return true; }
  static void dispose(StepMetaInterface m, StepDataInterface d) {}
  static native void setVariable(String name, String value);
  static native String getStepname();
  static native int getCopy();
  static int getUniqueStepNrAcrossSlaves() { return getCopy(); }
  static TransMeta getTransMeta() { return null; }
  static Trans getTrans() { return null; }
  static native void stopAll();
  static boolean isStopped() { return $isStopping(); }
  static native boolean $isStopping();
  static native boolean checkFeedback(long lines);

  static native long $count(int counter);
  static native void $addTo(int counter, long amount);
  static long getLinesInput() { return $count(0); }
  static long getLinesOutput() { return $count(1); }
  static long getLinesRead() { return $count(2); }
  static long getLinesWritten() { return $count(3); }
  static long getLinesUpdated() { return $count(4); }
  static long getLinesRejected() { return $count(5); }
  static long getErrors() { return $count(6); }
  static long incrementLinesInput() { $addTo(0, 1); return $count(0); }
  static long incrementLinesOutput() { $addTo(1, 1); return $count(1); }
  static long incrementLinesRead() { $addTo(2, 1); return $count(2); }
  static long incrementLinesWritten() { $addTo(3, 1); return $count(3); }
  static long incrementLinesUpdated() { $addTo(4, 1); return $count(4); }
  static long incrementLinesRejected() { $addTo(5, 1); return $count(5); }
  static native void setErrors(long count);

  static native void $log(int level, String text);
  static native boolean $logs(int level);
  static void logError(String text) { $log(1, text); }
  static void logError(String text, Throwable cause) { $log(1, text + "\n" + cause); }
  static void logMinimal(String text) { $log(2, text); }
  static void logBasic(String text) { $log(3, text); }
  static void logDetailed(String text) { $log(4, text); }
  static void logDebug(String text) { $log(5, text); }
  static void logRowlevel(String text) { $log(6, text); }
}

class org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClass extends TransformClassBase {
  static boolean initImpl(StepMetaInterface m, StepDataInterface d) { return true; }
  static void disposeImpl(StepMetaInterface m, StepDataInterface d) {}
  static boolean isBasic() { return $logs(3); }
  static boolean isDetailed() { return $logs(4); }
  static boolean isDebug() { return $logs(5); }
  static boolean isRowLevel() { return $logs(6); }
}
)java";
}

} // namespace ktrc::frontend::janino
