package dev.penstock.controlplane.internal.calls;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.databind.BeanDescription;
import dev.penstock.internal.shaded.jackson.databind.DeserializationContext;
import dev.penstock.internal.shaded.jackson.databind.JsonDeserializer;
import dev.penstock.internal.shaded.jackson.databind.KeyDeserializer;
import dev.penstock.internal.shaded.jackson.databind.SerializationConfig;
import dev.penstock.internal.shaded.jackson.databind.deser.DeserializationProblemHandler;
import dev.penstock.internal.shaded.jackson.databind.module.SimpleModule;
import dev.penstock.internal.shaded.jackson.databind.ser.BeanPropertyWriter;
import dev.penstock.internal.shaded.jackson.databind.ser.BeanSerializerModifier;
import dev.penstock.internal.shaded.jackson.databind.ser.std.ToStringSerializer;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.model.asset.DefaultArrival;
import dev.penstock.runtime.internal.model.asset.StoredAsset;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredAuditEntry;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.governance.StoredPolicy;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.model.run.StoredEffect;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.model.run.StoredStaleRun;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Explanation;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Policy;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.StaleRun;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Tells databind how to read and write the types of calls that are not plain records. */
public final class WireTypes {
  /** The record that stands for each of the API's interfaces. */
  public static final Map<Class<?>, Class<?>> RECORDS =
      Map.ofEntries(
          Map.entry(RunRecord.class, StoredRun.class),
          Map.entry(Attempt.class, StoredAttempt.class),
          Map.entry(Failure.class, StoredFailure.class),
          Map.entry(Materialization.class, StoredVersion.class),
          Map.entry(Asset.class, StoredAsset.class),
          Map.entry(AssetStatus.class, StoredStatus.class),
          Map.entry(AssetConsumer.class, StoredConsumer.class),
          Map.entry(AssetGraph.class, StoredGraph.class),
          Map.entry(StaleRun.class, StoredStaleRun.class),
          Map.entry(Explanation.class, StoredExplanation.class),
          Map.entry(Arrival.class, DefaultArrival.class),
          Map.entry(Approval.class, StoredApproval.class),
          Map.entry(AuditEntry.class, StoredAuditEntry.class),
          Map.entry(Backfill.class, StoredBackfill.class),
          Map.entry(BackfillRequest.class, DefaultBackfillRequest.class),
          Map.entry(Definition.class, LoadedDefinition.class),
          Map.entry(Deployment.class, StoredDeployment.class),
          Map.entry(Effect.class, StoredEffect.class),
          Map.entry(Policy.class, StoredPolicy.class),
          Map.entry(PolicyDecision.class, StoredPolicyDecision.class),
          Map.entry(Pruning.class, PruneSummary.class),
          Map.entry(StoreExport.class, ExportSummary.class));

  /** The stand-ins for constants that a later version added, in enums that are only shown. */
  private static final Map<Class<?>, Object> FALLBACKS =
      Map.of(
          Reason.class, Reason.UNKNOWN,
          FailureClass.class, FailureClass.UNCLASSIFIED,
          AssetState.class, AssetState.UNKNOWN);

  private WireTypes() {}

  static SimpleModule module() {
    SimpleModule module =
        new SimpleModule()
            .addSerializer(Path.class, ToStringSerializer.instance)
            .addDeserializer(Path.class, new PathDeserializer())
            .addKeyDeserializer(AssetSlot.class, new SlotKeyDeserializer())
            .addDeserializer(EnvReferences.class, new ReferenceDiscarder())
            .setSerializerModifier(new ReferenceFilter());
    RECORDS.forEach((api, record) -> map(module, api, record));
    return module;
  }

  static DeserializationProblemHandler laterConstants() {
    return new DeserializationProblemHandler() {
      @Override
      public Object handleWeirdStringValue(
          DeserializationContext context, Class<?> type, String value, String message) {
        return FALLBACKS.getOrDefault(type, NOT_HANDLED);
      }
    };
  }

  private static <T> void map(SimpleModule module, Class<T> api, Class<?> record) {
    module.addAbstractTypeMapping(api, record.asSubclass(api));
  }

  /** Reads a path as plain text, where databind would look for a file system that fits a URI. */
  private static final class PathDeserializer extends JsonDeserializer<Path> {
    @Override
    public Path deserialize(JsonParser parser, DeserializationContext context) throws IOException {
      return Path.of(context.readValue(parser, String.class));
    }
  }

  private static final class SlotKeyDeserializer extends KeyDeserializer {
    @Override
    public AssetSlot deserializeKey(String key, DeserializationContext context) {
      String[] parts = key.split(" ", 2);
      return new AssetSlot(parts[0], parts.length == 2 ? parts[1] : "");
    }
  }

  /** Leaves out a worker's environment variables, which must never leave its process. */
  private static final class ReferenceFilter extends BeanSerializerModifier {
    @Override
    public List<BeanPropertyWriter> changeProperties(
        SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> properties) {
      properties.removeIf(property -> property.getType().hasRawClass(EnvReferences.class));
      return properties;
    }
  }

  private static final class ReferenceDiscarder extends JsonDeserializer<EnvReferences> {
    @Override
    public EnvReferences deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      parser.skipChildren();
      return EnvReferences.UNRESOLVED;
    }

    @Override
    public EnvReferences getNullValue(DeserializationContext context) {
      return EnvReferences.UNRESOLVED;
    }
  }
}
