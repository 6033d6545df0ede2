package dev.penstock.controlplane.internal.calls;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One method of one part of {@link StoreCalls}, such as {@code runs.cancel}. Overloads count as one
 * call, whose extra arguments are optional.
 */
public final class StoreCall {
  /** The routes of all calls start with this. */
  public static final String ROOT = "/api/v1/store/";

  /** Every call, by its {@link #name}. */
  public static final SortedMap<String, StoreCall> ALL = findAll();

  private final Method part;

  /** The overloads, longest first. */
  private final List<Method> forms;

  private StoreCall(Method part, List<Method> forms) {
    this.part = part;
    this.forms =
        forms.stream().sorted(Comparator.comparing(Method::getParameterCount).reversed()).toList();
  }

  public static StoreCall named(String name) {
    return requireNonNull(ALL.get(name), name);
  }

  public String name() {
    return part.getName() + "." + forms.get(0).getName();
  }

  public String path() {
    return ROOT + name().replace('.', '/');
  }

  /** Returns the parameters' types by name, in the method's order. */
  public Map<String, Type> parameters() {
    Map<String, Type> types = new LinkedHashMap<>();
    for (Parameter parameter : forms.get(0).getParameters()) {
      types.put(parameter.getName(), parameter.getParameterizedType());
    }
    return types;
  }

  /** Returns the parameters that every overload has, except those of type {@link Optional}. */
  public List<String> required() {
    return Stream.of(forms.get(forms.size() - 1).getParameters())
        .filter(parameter -> parameter.getType() != Optional.class)
        .map(Parameter::getName)
        .toList();
  }

  public Type result() {
    return forms.get(0).getGenericReturnType();
  }

  /** Whether the call moves a caller's file, which is then the body of the request or the reply. */
  public boolean isTransfer() {
    return parameters().containsValue(Path.class);
  }

  /** Makes the call. The arguments must include all that are {@link #required}. */
  public @Nullable Object invoke(StoreCalls store, Map<String, Object> arguments) {
    Predicate<Parameter> isGiven =
        it -> arguments.containsKey(it.getName()) || it.getType() == Optional.class;
    Method form =
        forms.stream()
            .filter(it -> Stream.of(it.getParameters()).allMatch(isGiven))
            .findFirst()
            .orElseThrow();
    Object[] values =
        Stream.of(form.getParameters())
            .map(parameter -> arguments.getOrDefault(parameter.getName(), Optional.empty()))
            .toArray();
    try {
      return form.invoke(part.invoke(store), values);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return name();
  }

  private static SortedMap<String, StoreCall> findAll() {
    SortedMap<String, StoreCall> calls = new TreeMap<>();
    for (Method part :
        remote(StoreCalls.class).filter(it -> it.getReturnType().isInterface()).toList()) {
      remote(part.getReturnType()).collect(groupingBy(Method::getName)).values().stream()
          .map(forms -> new StoreCall(part, forms))
          .forEach(call -> calls.put(call.name(), call));
    }
    return Collections.unmodifiableSortedMap(calls);
  }

  private static Stream<Method> remote(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> Modifier.isAbstract(method.getModifiers()));
  }
}
