package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.launch.Services;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.Closest;
import dev.penstock.runtime.spi.EventSubscriber;
import dev.penstock.runtime.spi.OutputCheck;
import dev.penstock.runtime.spi.Sink;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The implementations that a runtime works with. */
public record Ports(
    List<Sink> sinks, Optional<OutputCheck> check, List<EventSubscriber> subscribers) {

  /** Adds those on the classpath, behind any that were given by hand. */
  public static Ports find(
      List<Sink> sinks, Optional<OutputCheck> check, List<EventSubscriber> subscribers) {
    return new Ports(
        byName(sinks, Sink.class, Sink::name),
        check.or(() -> Services.load(OutputCheck.class).stream().findFirst()),
        byName(subscribers, EventSubscriber.class, EventSubscriber::name));
  }

  Optional<Sink> findSink(String name) {
    return sinks.stream().filter(sink -> sink.name().equals(name)).findFirst();
  }

  Sink sink(Layout layout) {
    return findSink(layout.sink())
        .orElseThrow(
            () ->
                layout.sink().equals(OutputSpec.DEFAULT_SINK)
                    ? Services.missing("stage " + layout.asset(), "pipeline-boundary-core")
                    : PipelineException.invalid(
                        "Cannot stage %s: there is no sink '%s' on the classpath%s."
                            .formatted(
                                layout.asset(),
                                layout.sink(),
                                Closest.hint(
                                    layout.sink(), sinks.stream().map(Sink::name).toList()))));
  }

  OutputCheck engine(String asset) {
    return check.orElseThrow(
        () -> Services.missing("check the contract of " + asset, "pipeline-quality-core"));
  }

  private static <T> List<T> byName(List<T> given, Class<T> port, Function<T, String> name) {
    Map<String, T> found = new LinkedHashMap<>();
    Stream.concat(given.stream(), Services.load(port).stream())
        .forEach(each -> found.putIfAbsent(name.apply(each), each));
    return List.copyOf(found.values());
  }
}
