package dev.penstock.kafka.internal.codec;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.databind.BeanDescription;
import dev.penstock.internal.shaded.jackson.databind.DeserializationConfig;
import dev.penstock.internal.shaded.jackson.databind.DeserializationContext;
import dev.penstock.internal.shaded.jackson.databind.JsonDeserializer;
import dev.penstock.internal.shaded.jackson.databind.JsonMappingException;
import dev.penstock.internal.shaded.jackson.databind.PropertyName;
import dev.penstock.internal.shaded.jackson.databind.deser.BeanDeserializer;
import dev.penstock.internal.shaded.jackson.databind.deser.BeanDeserializerModifier;
import dev.penstock.internal.shaded.jackson.databind.deser.CreatorProperty;
import dev.penstock.internal.shaded.jackson.databind.deser.SettableBeanProperty;
import dev.penstock.internal.shaded.jackson.databind.deser.ValueInstantiator;
import dev.penstock.internal.shaded.jackson.databind.deser.std.DelegatingDeserializer;
import dev.penstock.quality.internal.rows.HeaderIndex;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds a record or a bean from a JSON object. Unlike Jackson, it matches names as a contract
 * does, so that {@code order_id} fills {@code orderId}, and it refuses a field that comes twice and
 * a primitive that is missing.
 */
final class RowDeserializer extends DelegatingDeserializer {
  private static final long serialVersionUID = 1;
  private static final int MAX_SPELLINGS = 10_000;
  private static final int UNKNOWN = -1;
  private static final Object NULL = new Object();

  private final transient Map<String, Integer> spellings = new HashMap<>();
  private final transient Map<String, Integer> byLetters = new HashMap<>();
  private transient SettableBeanProperty[] properties = {};
  private final transient Set<String> ignored;

  /** Puts this class in front of Jackson's own deserializer for each bean. */
  static final class Installer extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> standard) {
      if (!(standard instanceof BeanDeserializer)) {
        return standard;
      }
      Set<String> ignored = new HashSet<>(bean.getIgnoredPropertyNames());
      var listed = config.getDefaultPropertyIgnorals(bean.getBeanClass(), bean.getClassInfo());
      if (listed != null) {
        ignored.addAll(listed.findIgnoredForDeserialization());
      }
      return new RowDeserializer(standard, ignored);
    }
  }

  private RowDeserializer(JsonDeserializer<?> standard, Set<String> ignored) {
    super(standard);
    this.ignored = ignored;
  }

  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
    return new RowDeserializer(standard, ignored);
  }

  @Override
  public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
    BeanDeserializer standard = (BeanDeserializer) _delegatee;
    ValueInstantiator creator = standard.getValueInstantiator();
    if (!in.isExpectedStartObjectToken()
        || creator.canCreateUsingDelegate()
        || !(creator.canCreateFromObjectWith() || creator.canCreateUsingDefault())) {
      return standard.deserialize(in, context);
    }
    if (properties.length == 0) {
      index(standard, context);
    }
    @Nullable Object[] values = new Object[properties.length];
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      int index = indexOf(name);
      in.nextToken();
      if (index == UNKNOWN) {
        in.skipChildren();
      } else if (values[index] != null) {
        throw at(properties[index], new BadRecordException("comes twice"));
      } else {
        values[index] = read(properties[index], in, context);
      }
    }
    return build(creator, values, context);
  }

  private Object read(SettableBeanProperty property, JsonParser in, DeserializationContext context)
      throws IOException {
    try {
      Object value = property.deserialize(in, context);

      return value == null ? NULL : value;
    } catch (IOException | RuntimeException e) {
      throw at(property, e);
    }
  }

  private Object build(
      ValueInstantiator creator, @Nullable Object[] values, DeserializationContext context)
      throws IOException {
    @Nullable Object[] arguments =
        creator.canCreateFromObjectWith()
            ? new Object[creator.getFromObjectArguments(context.getConfig()).length]
            : null;
    for (int i = 0; i < values.length; i++) {
      SettableBeanProperty property = properties[i];
      if (values[i] == null
          && !ignored.contains(property.getName())
          && (property.isRequired() || property.getType().isPrimitive())) {
        throw at(property, new BadRecordException("is missing"));
      }
      if (arguments != null && property instanceof CreatorProperty) {
        arguments[property.getCreatorIndex()] =
            values[i] == null ? absent(property, context) : values[i] == NULL ? null : values[i];
      }
    }
    Object row =
        arguments == null
            ? creator.createUsingDefault(context)
            : creator.createFromObjectWith(context, arguments);
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null && !(properties[i] instanceof CreatorProperty)) {
        properties[i].set(row, values[i] == NULL ? null : values[i]);
      }
    }
    return row;
  }

  private static @Nullable Object absent(
      SettableBeanProperty property, DeserializationContext context) throws JsonMappingException {
    return property.getType().isPrimitive()
        ? property.getValueDeserializer().getEmptyValue(context)
        : property.getValueDeserializer().getAbsentValue(context);
  }

  private void index(BeanDeserializer standard, DeserializationContext context) {
    Map<String, SettableBeanProperty> all = new LinkedHashMap<>();
    standard.creatorProperties().forEachRemaining(it -> all.put(it.getName(), it));
    standard.properties().forEachRemaining(it -> all.putIfAbsent(it.getName(), it));
    properties = all.values().toArray(SettableBeanProperty[]::new);
    for (int i = 0; i < properties.length; i++) {
      if (!ignored.contains(properties[i].getName())) {
        spellings.put(properties[i].getName(), i);
        byLetters.merge(
            HeaderIndex.letters(properties[i].getName()), i, (first, second) -> UNKNOWN);
        for (PropertyName alias : properties[i].findAliases(context.getConfig())) {
          spellings.putIfAbsent(alias.getSimpleName(), i);
        }
      }
    }
    byLetters.remove("");
  }

  private int indexOf(String name) {
    Integer known = spellings.get(name);
    if (known != null) {
      return known;
    }
    int index = byLetters.getOrDefault(HeaderIndex.letters(name), UNKNOWN);
    if (spellings.size() < MAX_SPELLINGS && name.length() < 200) {
      spellings.put(name, index);
    }
    return index;
  }

  private JsonMappingException at(SettableBeanProperty property, Exception fault) {
    return JsonMappingException.wrapWithPath(fault, handledType(), property.getName());
  }
}
