package dev.penstock.quality.internal.rows;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.value.BeanProperties;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The method handles that read a batch's columns from objects of one class.
 *
 * @param handles from {@code Object} to long, double or {@code Object}
 * @param filter from {@code Object} to whether the row passes every sieve. It is one composed
 *     handle, which the JVM compiles much as it would a loop written for the class by hand.
 */
record RowGetters(List<MethodHandle> handles, MethodHandle filter, Map<String, ColumnGap> gaps) {
  private static final MethodHandle NOTHING =
      MethodHandles.empty(MethodType.methodType(Object.class, Object.class));
  private static final MethodHandle NO =
      MethodHandles.empty(MethodType.methodType(boolean.class, Object.class));
  private static final MethodHandle YES =
      MethodHandles.dropArguments(MethodHandles.constant(boolean.class, true), 0, Object.class);

  static RowGetters of(Class<?> type, RowBatch batch, Map<DataColumn, CellFilter> filters) {
    BeanProperties shape = new BeanProperties(type);
    List<String> names = shape.names();
    HeaderIndex header =
        new HeaderIndex("the class " + type.getSimpleName(), names, batch.names(), true);
    List<MethodHandle> handles = new ArrayList<>();
    List<MethodHandle> tests = new ArrayList<>();
    for (int i = 0; i < batch.top().size(); i++) {
      MethodHandle getter =
          header.position(i) < 0 ? NOTHING : widened(shape.getter(names.get(header.position(i))));
      CellFilter filter = filters.get(batch.top().get(i).column());
      handles.add(getter);
      if (filter != null) {
        tests.add(
            MethodHandles.filterReturnValue(getter, test(filter, getter.type().returnType())));
      }
    }
    return new RowGetters(handles, all(tests), header.gaps());
  }

  private static MethodHandle widened(MethodHandle getter) {
    Class<?> type = getter.type().returnType();
    Class<?> kind =
        type == double.class
            ? type
            : List.of(long.class, int.class, short.class, byte.class).contains(type)
                ? long.class
                : Object.class;
    return getter.asType(MethodType.methodType(kind, Object.class));
  }

  private static MethodHandle test(CellFilter filter, Class<?> kind) {
    try {
      return MethodHandles.lookup()
          .findVirtual(CellFilter.class, "passes", MethodType.methodType(boolean.class, kind))
          .bindTo(filter);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Sieve has no test for " + kind, e);
    }
  }

  /** Joins the tests in a balanced tree, so that thousands of columns need no deep stack. */
  private static MethodHandle all(List<MethodHandle> tests) {
    int half = tests.size() / 2;
    return half == 0
        ? tests.stream().findAny().orElse(YES)
        : MethodHandles.guardWithTest(
            all(tests.subList(0, half)), all(tests.subList(half, tests.size())), NO);
  }
}
