package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.spi.sink.BuiltInSinks;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkCapability;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Finds the sinks on the classpath. */
public final class InstalledSinks {
  private static final List<SinkType> BUILT_IN =
      List.of(
          BuiltInSinks.directory(),
          BuiltInSinks.hadoop(),
          BuiltInSinks.jdbc(),
          BuiltInSinks.iceberg());

  private static final Set<SinkCapability> WAYS_TO_PUBLISH =
      Set.of(
          SinkCapability.KEEPS_VERSIONS,
          SinkCapability.REPLACES,
          SinkCapability.APPENDS,
          SinkCapability.MERGES);

  private InstalledSinks() {}

  /**
   * The types that a definition may use: Penstock's own, with or without their jars, and the rest.
   */
  public static List<SinkType> types() {
    return Stream.concat(
            BUILT_IN.stream(),
            providers().values().stream().map(SinkProvider::type).filter(it -> !isBuiltIn(it)))
        .toList();
  }

  /** The variables that the sink with this name needs; none if it is built in or not installed. */
  public static Set<String> variablesOf(String name) {
    SinkProvider provider = builtIn(name).isPresent() ? null : providers().get(name);
    return provider == null ? Set.of() : provider.type().variables();
  }

  public static Optional<SinkType> builtIn(String name) {
    return BUILT_IN.stream().filter(type -> type.name().equals(name)).findFirst();
  }

  public static boolean isBuiltIn(SinkType type) {
    return BUILT_IN.contains(type);
  }

  /** Opens each provider's sink, and gives them by name. The variables are the worker's. */
  public static Map<String, Sink> open(SinkEnvironment environment, Map<String, String> variables) {
    Map<String, Sink> sinks = new TreeMap<>();
    providers()
        .forEach(
            (name, provider) -> {
              List<String> secrets =
                  provider.type().variables().stream()
                      .filter(variables::containsKey)
                      .map(variables::get)
                      .toList();
              sinks.put(name, SecretMaskingProxy.around(open(provider, environment), secrets));
            });
    return sinks;
  }

  /** The sink that takes a URI, opened with no options and no connections. */
  public static Optional<Sink> openFor(String uri) {
    String scheme = uri.replaceFirst("(?s):.*", "").toLowerCase(Locale.ROOT);
    Map<String, SinkProvider> providers = providers();
    return providers.values().stream()
        .filter(provider -> provider.type().schemes().contains(scheme))
        .findFirst()
        .or(() -> Optional.ofNullable(providers.get(BuiltInSinks.hadoop().name())))
        .map(provider -> open(provider, new EmptyEnvironment()));
  }

  /** What a message calls an output of the sink with this name. */
  public static String noun(String name) {
    return types().stream()
        .filter(type -> type.name().equals(name))
        .map(SinkType::noun)
        .findFirst()
        .orElse("an output of the sink " + name);
  }

  private static Map<String, SinkProvider> providers() {
    Map<String, SinkProvider> byName = new TreeMap<>();
    for (SinkProvider provider : ServiceLookup.load(SinkProvider.class)) {
      SinkType type = provider.type();
      if (byName.put(type.name(), provider) != null
          || (builtIn(type.name()).isPresent() && !isBuiltIn(type))) {
        throw refused(provider, "another sink is called " + type.name() + " too. Remove one");
      }
      if (type.capabilities().contains(SinkCapability.KEEPS_VERSIONS)
          && (type.capabilities().size() > 1 || !type.staging().isFolder())) {
        throw refused(
            provider, "a sink that keeps versions stages in a folder, and has no other capability");
      }
      if (Collections.disjoint(type.capabilities(), WAYS_TO_PUBLISH)) {
        throw refused(provider, "it neither keeps versions, replaces, appends nor merges");
      }
    }
    return byName;
  }

  private static Sink open(SinkProvider provider, SinkEnvironment environment) {
    Sink sink = provider.open(environment);
    Set<SinkCapability> stated = provider.type().capabilities();
    boolean keepsVersions = stated.contains(SinkCapability.KEEPS_VERSIONS);
    boolean takesIncrements =
        stated.contains(SinkCapability.APPENDS) || stated.contains(SinkCapability.MERGES);
    Map.of(
            VersionedSink.class, keepsVersions,
            InPlaceSink.class, !keepsVersions,
            IncrementalSink.class, takesIncrements,
            SnapshotSink.class, stated.contains(SinkCapability.KEEPS_SNAPSHOTS))
        .forEach(
            (contract, expected) -> {
              if (contract.isInstance(sink) != expected) {
                throw refused(
                    provider,
                    "its capabilities say that its sink %s %s, and the sink disagrees. Change either"
                        .formatted(
                            expected ? "implements" : "does not implement",
                            contract.getSimpleName()));
              }
            });
    return sink;
  }

  private static PipelineException refused(SinkProvider provider, String cause) {
    return PipelineException.invalid(
        "Cannot install %s: %s.".formatted(provider.getClass().getName(), cause));
  }

  private static final class EmptyEnvironment implements SinkEnvironment {
    @Override
    public Optional<String> option(Destination destination, String name) {
      return Optional.empty();
    }

    @Override
    public String variable(String name) {
      throw PipelineException.invalid("Cannot read the variable " + name + " outside a runtime.");
    }

    @Override
    public DataSource connection(String name) {
      throw PipelineException.invalid(
          "Cannot use the connection '" + name + "' outside a runtime.");
    }
  }
}
