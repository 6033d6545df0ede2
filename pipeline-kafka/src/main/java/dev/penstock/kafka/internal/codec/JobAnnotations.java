package dev.penstock.kafka.internal.codec;

import dev.penstock.internal.shaded.jackson.annotation.JsonAlias;
import dev.penstock.internal.shaded.jackson.annotation.JsonProperty;
import dev.penstock.internal.shaded.jackson.databind.cfg.MapperConfig;
import dev.penstock.internal.shaded.jackson.databind.introspect.Annotated;
import dev.penstock.internal.shaded.jackson.databind.introspect.AnnotatedClass;
import dev.penstock.internal.shaded.jackson.databind.introspect.AnnotatedMember;
import dev.penstock.internal.shaded.jackson.databind.introspect.JacksonAnnotationIntrospector;
import dev.penstock.runtime.PipelineException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets our relocated Jackson see the annotations of the job's own Jackson. Those that name or leave
 * out properties are honoured. Any other is refused, since ignoring it would change the rows.
 */
final class JobAnnotations extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;

  private static final Pattern JACKSON =
      Pattern.compile("(.+\\.)?(fasterxml|tools)\\.jackson\\..*");

  private static final List<String> HONOURED =
      List.of(
          "JsonProperty",
          "JsonAlias",
          "JsonIgnore",
          "JsonIgnoreProperties",
          "JsonCreator",
          "JsonValue",
          "JsonInclude",
          "JsonPropertyOrder");
  private static final List<String> HARMLESS =
      List.of("JsonPropertyDescription", "JsonClassDescription");

  @Override
  protected <A extends Annotation> @Nullable A _findAnnotation(Annotated annotated, Class<A> ours) {
    for (Annotation theirs : all(annotated)) {
      Class<?> type = theirs.annotationType();
      if (!JACKSON.matcher(type.getName()).matches()) {
        continue;
      }
      if (!HONOURED.contains(type.getSimpleName()) && !HARMLESS.contains(type.getSimpleName())) {
        throw PipelineException.invalid(
            "Cannot use %s for rows: Penstock does not honour its @%s. Remove that, or use a class without it. These are honoured: @%s."
                .formatted(
                    annotated instanceof AnnotatedMember member
                        ? member.getDeclaringClass().getName()
                        : annotated.getName(),
                    type.getSimpleName(),
                    String.join(", @", HONOURED)));
      }
      if (type.getSimpleName().equals(ours.getSimpleName())) {
        return translated(theirs, ours);
      }
    }
    return null;
  }

  @Override
  protected boolean _hasAnnotation(Annotated annotated, Class<? extends Annotation> ours) {
    return _findAnnotation(annotated, ours) != null;
  }

  /** Jackson reads the names of an enum's constants past {@link #_findAnnotation}. */
  @Override
  public String[] findEnumValues(
      MapperConfig<?> config, AnnotatedClass type, Enum<?>[] values, String[] names) {
    for (int i = 0; i < values.length; i++) {
      var named = ofConstant(type, values[i], JsonProperty.class);
      if (named != null && !named.value().isEmpty()) {
        names[i] = named.value();
      }
    }
    return names;
  }

  @Override
  public void findEnumAliases(
      MapperConfig<?> config, AnnotatedClass type, Enum<?>[] values, String[][] aliases) {
    for (int i = 0; i < values.length; i++) {
      var named = ofConstant(type, values[i], JsonAlias.class);
      if (named != null) {
        aliases[i] = named.value();
      }
    }
  }

  private <A extends Annotation> @Nullable A ofConstant(
      AnnotatedClass type, Enum<?> constant, Class<A> ours) {
    for (Annotated field : type.fields()) {
      if (field.getName().equals(constant.name())) {
        return _findAnnotation(field, ours);
      }
    }
    return null;
  }

  private static Iterable<Annotation> all(Annotated annotated) {
    if (annotated instanceof AnnotatedMember member) {
      return member.getAllAnnotations() == null
          ? List.of()
          : member.getAllAnnotations().annotations();
    }
    List<Annotation> all = new ArrayList<>();
    for (Class<?> type = annotated.getRawType(); type != null; type = type.getSuperclass()) {
      all.addAll(List.of(type.getDeclaredAnnotations()));
      Stream.of(type.getInterfaces())
          .forEach(it -> all.addAll(List.of(it.getDeclaredAnnotations())));
    }
    return all;
  }

  private static <A extends Annotation> A translated(Annotation theirs, Class<A> ours) {
    return ours.cast(
        Proxy.newProxyInstance(
            ours.getClassLoader(),
            new Class<?>[] {ours},
            (proxy, method, arguments) -> element(theirs, method)));
  }

  private static Object element(Annotation theirs, Method ours)
      throws ReflectiveOperationException {
    Object value;
    try {
      value = theirs.annotationType().getMethod(ours.getName()).invoke(theirs);
    } catch (NoSuchMethodException olderJackson) {
      return ours.getDefaultValue();
    }
    return value instanceof Enum<?> constant
        ? ours.getReturnType().getField(constant.name()).get(null)
        : value;
  }
}
